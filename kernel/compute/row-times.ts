// Reads the times of rows that have one schema into a vector. `cell` has their text, unless it is negative. `RowTime.valueOf`
// is the twin.
import {
  IS_TEXT,
  IS_ZONED,
  NO_SPELLING,
  TAG_LONG,
  TAG_UNREAD,
  UNKNOWN_OFFSET,
  VECTOR_STATE,
} from "../../src/core/expressions/layout";
import { ROW_HIGH, ROW_LOW, ZONED_DATE } from "../../src/core/rows/layout";
import { QUOTE, byteAt } from "../bytes";
import { cellEnd, cellStart } from "../make/row";
import { lastOffset } from "../time/date";
import { readCell } from "./cell";
import { kindOf } from "./dates";
import { doubleOf, setCalculated } from "./exact";
import { placesAt, powerOfTen, setDate, setEntry, setSpelling, tagAt } from "./vector";

const LOW_DIGITS: u32 = 15;
const MOST_UNITS: f64 = 9e18;

export function readRowDates(
  rows: u32,
  stride: u32,
  from: u32,
  to: u32,
  cell: i32,
  isTyped: bool,
  flags: u32,
  vector: u32,
): void {
  for (; from < to; from++) {
    const row = load<u32>(rows + from * stride) << 3;
    let offset = UNKNOWN_OFFSET;
    // A date is a text, so as a number of JSON it would need quotes.
    if (cell < 0 || (isTyped && byteAt(cellStart(row, cell)) != QUOTE)) setSpelling(vector, from, 0, NO_SPELLING);
    else {
      const start = cellStart(row, cell);
      const end = cellEnd(row, cell);
      setSpelling(vector, from, start, end - start, isTyped);
      if (flags & IS_ZONED && kindOf(vector + VECTOR_STATE, start, end) == ZONED_DATE) offset = lastOffset();
    }
    setDate(vector, from, load<f64>(row, ROW_HIGH), load<f64>(row, ROW_LOW), offset, flags);
  }
}

/** Each becomes LONG however short it is, or else UNREAD. Of the ticks, the last `places` digits lie after the point. */
export function readRowNumbers(
  rows: u32,
  stride: u32,
  from: u32,
  to: u32,
  cell: i32,
  isTyped: bool,
  places: u32,
  vector: u32,
): void {
  for (; from < to; from++) {
    const row = load<u32>(rows + from * stride) << 3;
    if (cell >= 0) readCell(cellStart(row, cell), cellEnd(row, cell), isTyped, vector, from);
    else readTicks(load<f64>(row, ROW_HIGH), u64(i64(load<f64>(row, ROW_LOW))), places, vector, from);
    if (tagAt(vector, from) != TAG_LONG || placesAt(vector, from) & IS_TEXT) setEntry(vector, from, TAG_UNREAD, NaN);
  }
}

function readTicks(high: f64, low: u64, places: u32, vector: u32, index: u32): void {
  let dropped: u32 = 0;
  for (; dropped + 3 <= min(places, LOW_DIGITS) && low % 1000 == 0; dropped += 3) low /= 1000;
  const scale = powerOfTen(LOW_DIGITS - dropped);
  const units = high >= 0 && (high + 1) * scale < MOST_UNITS ? u64(i64(high) * i64(scale)) + low : 0;
  const number = units > 0 ? doubleOf(units, places - dropped) : NaN;
  if (isNaN(number)) setEntry(vector, index, TAG_UNREAD, NaN);
  else setCalculated(vector, index, number, units, places - dropped);
}
