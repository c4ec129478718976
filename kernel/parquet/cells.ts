// Cuts the cells that have waited into rows, and reads a column of them. A value takes 64 bits: a whole number, a double, or
// the address and the length of a text. `Column.typeOf` and `numberOf` are the twins, and take what this leaves.
import { LOCAL_DATE, ROW_HIGH, ROW_LOW, ZONED_DATE } from "../../src/core/rows/layout";
import {
  BOOLEAN,
  DOUBLE,
  INSTANT,
  INT64,
  LOCAL_TIME,
  STRING,
  TIME_MARK,
  TYPED_MARK,
} from "../../src/formats/recordings/parquet/write/layout";
import { BACKSLASH, LINE_FEED, MINUS, QUOTE, WORD_FALS, WORD_NULL, WORD_TRUE } from "../bytes";
import { byteAt, skipDigits } from "../bytes";
import { lowerWordAt, WORD_NAN } from "../compute/cell";
import { kindOf, mayNameZone } from "../compute/dates";
import { Decimal, isShortNumber, readLong, readShort } from "../compute/decimal";
import { areShortest } from "../compute/exact";
import { unquoteJson } from "../json-string";
import { Scratch } from "../scratch";
import { find, skipSign } from "../text";
import { LOW_LIMIT } from "../time/number";

/** A time whose high part is within this fits 64 bits, whatever its low part. */
const MOST_HIGH: f64 = 9222;

/**
 * Fills the lists of a `RowGroup`, until each has `stride` bytes or the cells take `bytes`. Returns how many rows that is. If there are
 * too few for either, it gives none, unless no more are to come.
 */
export function listCells(start: u32, end: u32, columns: u32, bytes: u32, isLast: bool, list: u32, stride: u32): u32 {
  const enough = start + bytes;
  let entry = list;
  let rowEnd = list + columns * stride;
  let rows: u32 = 0;
  store<u32>(entry, start);
  for (let at = start; at < end; at += 64) {
    let feeds = feedsAt(at) | (feedsAt(at + 16) << 16) | (feedsAt(at + 32) << 32) | (feedsAt(at + 48) << 48);
    if (end - at < 64) feeds &= (u64(1) << u64(end - at)) - 1;
    for (; feeds; feeds &= feeds - 1) {
      const next = at + u32(ctz(feeds)) + 1;
      store<u32>((entry += stride), next);
      if (entry != rowEnd) continue;
      if (++rows * 4 == stride || next >= enough) return rows;
      store<u32>((entry = list + rows * 4), next);
      rowEnd += 4;
    }
  }
  return isLast ? rows : 0;
}

function feedsAt(at: u32): u64 {
  return u64(i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(i8(LINE_FEED)))));
}

/** Returns the first row whose cell is neither a null nor a short number of this type. */
export function skipShortCells(list: u32, stride: u32, rows: u32, type: i32): u32 {
  let row: u32 = 0;
  for (; row < rows; row++, list += 4) {
    const start = load<u32>(list) + 1;
    const end = load<u32>(list + stride) - 1;
    if (start != end && !isShortNumber(start, end, type == DOUBLE) && !isNull(start, end)) break;
  }
  return row;
}

function isNull(start: u32, end: u32): bool {
  return start == end || load<u32>(start) == WORD_NULL;
}

/**
 * Gives each row from `row` on its value, and its level: 1, or 0 for a null. Returns the first row that it leaves, as it does
 * one whose digits a double loses unless it `mayRound`. Dates are read by the settings of `useTimeSettings`.
 */
export function readCells(
  list: u32,
  stride: u32,
  row: u32,
  rows: u32,
  type: i32,
  mayRound: bool,
  values: u32,
  levels: u32,
): u32 {
  if (type == INT64 || type == DOUBLE) row = readShortCells(list, stride, row, rows, type, values, levels);
  for (; row < rows; row++) {
    const start = load<u32>(list + row * 4) + 1;
    const end = load<u32>(list + stride + row * 4) - 1;
    const hasValue = !isNull(start, end);
    store<u32>(levels + row * 4, u32(hasValue));
    if (hasValue && !readValue(start, end, type, mayRound, values + row * 8)) break;
  }
  return row;
}

/** The same for short numbers and nulls alone, which makes a much tighter loop. */
function readShortCells(list: u32, stride: u32, row: u32, rows: u32, type: i32, values: u32, levels: u32): u32 {
  for (list += row * 4; row < rows; row++, list += 4) {
    const start = load<u32>(list) + 1;
    const end = load<u32>(list + stride) - 1;
    const number = start == end ? NaN : readShort(start, end);
    store<u32>(levels + row * 4, u32(!isNaN(number)));
    if (isNaN(number)) {
      if (!isNull(start, end)) break;
    } else if (type == DOUBLE) store<f64>(values + row * 8, number);
    else if (Decimal.places == 0) store<i64>(values + row * 8, i64(number));
    else break;
  }
  return row;
}

function readValue(start: u32, end: u32, type: i32, mayRound: bool, value: u32): bool {
  if (type == INT64 || type == DOUBLE) {
    const number = readShort(start, end);
    if (isNaN(number)) return readOtherNumber(start, end, type, mayRound, value);
    if (type == DOUBLE) store<f64>(value, number);
    else store<i64>(value, i64(number));
    return type == DOUBLE || Decimal.places == 0;
  }
  if (type == INSTANT || type == LOCAL_TIME) return byteAt(start - 1) == TIME_MARK && readDate(start, end, type, value);
  if (type == STRING) return readText(start, end, value);
  store<u64>(value, u64(load<u32>(start) == WORD_TRUE));
  return type == BOOLEAN && (load<u32>(start) == WORD_TRUE || load<u32>(start) == WORD_FALS);
}

function readOtherNumber(start: u32, end: u32, type: i32, mayRound: bool, value: u32): bool {
  const quotes = u32(byteAt(start) == QUOTE);
  if (quotes && byteAt(start - 1) == TYPED_MARK) return false;
  start += quotes;
  end -= quotes;
  const number = readLong(start, end);
  store<f64>(value, number);
  if (isNaN(number)) return type == DOUBLE && end - start == 3 && lowerWordAt(start) == WORD_NAN;
  const units = Decimal.units;
  if (Decimal.isCode || !(mayRound || areShortest(units, number))) return false;
  if (type == DOUBLE) return true;
  store<i64>(value, byteAt(start) == MINUS ? -i64(units) : i64(units));
  return i64(units) >= 0 && skipDigits(skipSign(start)) == end;
}

function readDate(start: u32, end: u32, type: i32, value: u32): bool {
  const time = Scratch.doubles;
  const kind = kindOf(time, start, end);
  if (type == INSTANT ? kind != ZONED_DATE : kind != LOCAL_DATE || mayNameZone(start, end)) return false;
  const high = load<f64>(time, ROW_HIGH);
  if (abs(high) > MOST_HIGH) return false;
  store<i64>(value, i64(high) * LOW_LIMIT + i64(load<f64>(time, ROW_LOW)));
  return true;
}

/** Escapes are undone in place. */
function readText(start: u32, end: u32, value: u32): bool {
  if (byteAt(start) == QUOTE) {
    end = find(start, end, BACKSLASH) == end ? end - 1 : unquoteJson(start + 1, start, end);
    start++;
  }
  store<u32>(value, start);
  store<u32>(value, end - start, 4);
  return true;
}
