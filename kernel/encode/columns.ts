// Spells the rows of a table that is kept by columns.
import {
  AS_DOUBLE,
  AS_INSTANT,
  AS_INT32,
  AS_INT64,
  AS_NOTHING,
  AS_SPELT,
  COLUMN_BYTES,
  COLUMN_KIND,
  COLUMN_PICKS,
  COLUMN_RATE,
  COLUMN_VALUES,
  NO_VALUE,
} from "../../src/core/rows/column-layout";
import { DOUBLE_TEXT_BYTES, DOUBLES_AT_ONCE } from "../../src/core/rows/making";
import { CAPITAL_Z, COMMA, LINE_FEED, MINUS, QUOTE, copy, put } from "../bytes";
import { Scratch } from "../scratch";
import { putDouble, spellDoubles } from "./double";
import { spellDate, spellInt64 } from "./time";

/** As little-endian words. */
const WORD_NAN: u32 = 0x4e614e;
const WORD_INFINITY: u64 = 0x7974696e69666e49;
const MOST_EXACT: i64 = 1 << 53;

/** Writes lines of CSV, and returns the end. The caller knows that there is room. */
export function spellColumns(first: u32, end: u32, rows: u32, out: u32): u32 {
  let text: u32 = 0;
  let textsEnd: u32 = 0;
  for (let row: u32 = 0; row < rows; row++) {
    const line = out;
    for (let column = first; column < end; column += COLUMN_BYTES) {
      const pick = pickAt(column, row);
      if (isFinite(doubleOf(column, pick))) {
        if (text == textsEnd) textsEnd = (text = Scratch.texts) + spellAhead(first, end, rows, row, column);
        out = putDouble(out, text);
        text += DOUBLE_TEXT_BYTES;
      } else if (pick != NO_VALUE) out = spellOther(out, column, pick);
      out = put(out, COMMA);
    }
    // A line with nothing on it is no row.
    if (out - line == 1) out = put(put(put(line, QUOTE), QUOTE), COMMA);
    store<u8>(out - 1, LINE_FEED);
  }
  return out;
}

/** Spells the next finite doubles from this cell on, as a list of them is far quicker. Returns the bytes of their texts. */
function spellAhead(first: u32, end: u32, rows: u32, row: u32, column: u32): u32 {
  let count: u32 = 0;
  for (; row < rows && count < u32(DOUBLES_AT_ONCE); row++, column = first) {
    for (; column < end && count < u32(DOUBLES_AT_ONCE); column += COLUMN_BYTES) {
      const value = doubleOf(column, pickAt(column, row));
      store<f64>(Scratch.doubles + count * 8, value);
      count += u32(isFinite(value));
    }
  }
  spellDoubles(Scratch.doubles, count, Scratch.texts);
  return count * DOUBLE_TEXT_BYTES;
}

function pickAt(column: u32, row: u32): i32 {
  return load<u32>(column, COLUMN_KIND) == AS_NOTHING ? NO_VALUE : load<i32>(load<u32>(column, COLUMN_PICKS) + row * 4);
}

/** NaN unless it is a number that a double holds. */
function doubleOf(column: u32, pick: i32): f64 {
  if (pick == NO_VALUE) return NaN;
  const kind = load<u32>(column, COLUMN_KIND);
  const values = load<u32>(column, COLUMN_VALUES);
  if (kind == AS_DOUBLE) return load<f64>(values + pick * 8);
  if (kind != AS_INT64) return kind == AS_INT32 ? f64(load<i32>(values + pick * 4)) : NaN;
  const whole = load<i64>(values + pick * 8);
  return whole > -MOST_EXACT && whole < MOST_EXACT ? f64(whole) : NaN;
}

function spellOther(out: u32, column: u32, pick: u32): u32 {
  const kind = load<u32>(column, COLUMN_KIND);
  const values = load<u32>(column, COLUMN_VALUES);
  if (kind == AS_SPELT) {
    const start = load<u32>(values + pick * 4);
    return copy(out, values + start, load<u32>(values + pick * 4, 4) - start);
  }
  if (kind == AS_DOUBLE) return spellNotFinite(out, load<f64>(values + pick * 8));
  const whole = load<i64>(values + pick * 8);
  if (kind == AS_INT64) return spellInt64(out, u32(whole >> 32), u32(whole), whole < 0);
  out = spellTimestamp(out, whole, i64(load<u32>(column, COLUMN_RATE)));
  return kind == AS_INSTANT ? put(out, CAPITAL_Z) : out;
}

function spellNotFinite(out: u32, value: f64): u32 {
  if (isNaN(value)) {
    store<u32>(out, WORD_NAN);
    return out + 3;
  }
  if (value < 0) out = put(out, MINUS);
  store<u64>(out, WORD_INFINITY);
  return out + 8;
}

function spellTimestamp(out: u32, count: i64, rate: i64): u32 {
  const seconds = count / rate;
  const rest = count - seconds * rate;
  const borrowed = i64(rest < 0);
  return spellDate(out, 0, f64(rest + borrowed * rate) * (1e9 / f64(rate)), 9, f64(seconds - borrowed));
}
