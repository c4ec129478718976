// Spells the rows of a table that is kept by columns, and the entries of a nested column's leaves.
import {
  AS_DOUBLE,
  AS_NOTHING,
  AS_SPELT,
  AS_TEXT,
  COLUMN_BOUNDS,
  COLUMN_BYTES,
  COLUMN_KIND,
  COLUMN_NEXT,
  COLUMN_PICKS,
  COLUMN_VALUES,
  ENTRY_LEVELS,
  ENTRY_TEXT,
  MOST_VALUE_BYTES,
  NO_VALUE,
  PIECE_END,
  PIECE_LINES,
} from "../../src/core/rows/column-layout";
import { DOUBLE_TEXT_BYTES, DOUBLES_AT_ONCE } from "../../src/core/rows/making";
import { COMMA, LINE_FEED, QUOTE, SPACE, byteAt, copy, put } from "../bytes";
import { fitsAsString, putString } from "../json-string";
import { setMadeEnd } from "../make/row";
import { Scratch } from "../scratch";
import { putQuoted } from "../text";
import { putDouble, spellDoubles } from "./double";
import { spellValue } from "./values";

/** Writes lines in the piece at `end` while they are sure to fit, and returns how many. */
export function spellColumns(first: u32, end: u32, rows: u32, outEnd: u32): u32 {
  const rowBytes = ((end - first) / COLUMN_BYTES) * (MOST_VALUE_BYTES + 1);
  let text: u32 = 0;
  let textsEnd: u32 = 0;
  let row: u32 = 0;
  let out = end + PIECE_LINES;
  for (store<u32>(end, out, PIECE_END); row < rows && outEnd - out >= rowBytes; row++) {
    const line = out;
    for (let column = first; column < end; column += COLUMN_BYTES) {
      const kind = load<i32>(column, COLUMN_KIND);
      const pick = pickAt(column, row);
      if (kind == AS_DOUBLE && isFinite(doubleOf(column, pick))) {
        if (text == textsEnd) textsEnd = (text = Scratch.texts) + spellAhead(first, end, rows, row, column);
        out = putDouble(out, text);
        text += DOUBLE_TEXT_BYTES;
      } else if (kind != AS_NOTHING && pick != NO_VALUE) {
        if (kind < AS_SPELT) out = spellValue(out, column, pick);
        else if (u64(lengthOf(column, pick)) * 2 + rowBytes > u64(outEnd - out)) return row;
        else out = putCell(out, startOf(column, pick), lengthOf(column, pick), kind);
      }
      out = put(out, COMMA);
    }
    // A line with nothing on it is no row.
    if (out - line == 1) out = put(put(put(line, QUOTE), QUOTE), COMMA);
    store<u8>(out - 1, LINE_FEED);
    store<u32>(end, out, PIECE_END);
  }
  return row;
}

/** Writes the entries of a leaf while they fit, and returns how many. Each has two bytes of levels. `madeEnd` has their end. */
export function spellEntries(column: u32, count: u32, levels: u32, isString: bool, out: u32, outEnd: u32): u32 {
  const kind = load<i32>(column, COLUMN_KIND);
  let text: u32 = 0;
  let textsEnd: u32 = 0;
  let entry: u32 = 0;
  for (; entry < count; entry++) {
    const pick = pickAt(column, entry);
    const start = out + ENTRY_TEXT;
    const room = i64(outEnd) - i64(start) - MOST_VALUE_BYTES - 2;
    const isText = kind >= AS_SPELT && pick != NO_VALUE;
    if (room < 0 || (isText && !fitsAsString(startOf(column, pick), lengthOf(column, pick), room))) break;
    let end = start;
    if (kind == AS_DOUBLE && isFinite(doubleOf(column, pick))) {
      if (text == textsEnd)
        textsEnd = (text = Scratch.texts) + spellAhead(column, column + COLUMN_BYTES, count, entry, column);
      end = putDouble(start, text);
      text += DOUBLE_TEXT_BYTES;
    } else if (pick != NO_VALUE) end = putJson(start, column, pick, isString);
    store<i32>(out, pick == NO_VALUE ? NO_VALUE : end - start);
    store<u16>(out, load<u16>(levels + entry * 2), ENTRY_LEVELS);
    out = end;
  }
  setMadeEnd(out);
  return entry;
}

function putJson(out: u32, column: u32, pick: u32, isString: bool): u32 {
  const kind = load<i32>(column, COLUMN_KIND);
  if (kind == AS_TEXT) return putString(out, startOf(column, pick), startOf(column, pick) + lengthOf(column, pick), 1);
  if (isString) out = put(out, QUOTE);
  out = kind == AS_SPELT ? copy(out, startOf(column, pick), lengthOf(column, pick)) : spellValue(out, column, pick);
  return isString ? put(out, QUOTE) : out;
}

/** Its bytes are kept even where they are not valid UTF-8. No byte after the comma ever needs quotes. */
function putCell(out: u32, start: u32, length: u32, kind: i32): u32 {
  if (kind == AS_SPELT || length == 0) return copy(out, start, length);
  let doubts = u32(min(byteAt(start), byteAt(start + length - 1)) <= COMMA);
  for (let done: u32 = 0; done < length; done += 16) {
    const bytes = v128.load(start + done);
    const doubtful = v128.andnot(i8x16.le_u(bytes, i8x16.splat(i8(COMMA))), i8x16.eq(bytes, i8x16.splat(i8(SPACE))));
    doubts |= i8x16.bitmask(doubtful) & ((1 << min<u32>(length - done, 16)) - 1);
    v128.store(out + done, bytes);
  }
  return doubts ? putQuoted(out, start, start + length) : out + length;
}

/** Spells the next finite doubles from this cell on, as a list of them is far quicker. Returns the bytes of their texts. */
function spellAhead(first: u32, end: u32, rows: u32, row: u32, column: u32): u32 {
  let count: u32 = 0;
  for (; row < rows && count < u32(DOUBLES_AT_ONCE); row++, column = first) {
    for (; column < end && count < u32(DOUBLES_AT_ONCE); column += COLUMN_BYTES) {
      if (load<i32>(column, COLUMN_KIND) != AS_DOUBLE) continue;
      const value = doubleOf(column, pickAt(column, row));
      store<f64>(Scratch.doubles + count * 8, value);
      count += u32(isFinite(value));
    }
  }
  spellDoubles(Scratch.doubles, count, Scratch.texts);
  return count * DOUBLE_TEXT_BYTES;
}

function pickAt(column: u32, row: u32): i32 {
  const entry = load<u32>(column, COLUMN_NEXT) + row;
  const picks = load<u32>(column, COLUMN_PICKS);
  return picks ? load<i32>(picks + entry * 4) : entry;
}

function doubleOf(column: u32, pick: i32): f64 {
  return pick == NO_VALUE ? NaN : load<f64>(load<u32>(column, COLUMN_VALUES) + pick * 8);
}

function startOf(column: u32, pick: u32): u32 {
  return load<u32>(column, COLUMN_VALUES) + load<u32>(load<u32>(column, COLUMN_BOUNDS) + pick * 8);
}

function lengthOf(column: u32, pick: u32): u32 {
  const bounds = load<u32>(column, COLUMN_BOUNDS) + pick * 8;
  return load<u32>(bounds, 4) - load<u32>(bounds);
}
