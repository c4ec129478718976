import { NO_TIME, NUMBER, ROW_BOUNDS, SCHEMA_TIME_CELLS, SCHEMA_TIME_COUNT } from "../../src/core/rows/layout";
import { CLOSE_BRACKET, COMMA, OPEN_BRACKET, QUOTE, SPACE, byteAt, copy, put } from "../bytes";
import { unquoteJson } from "../json-string";
import { Scratch } from "../scratch";
import { forgetDate, readDate, readSameMinute } from "./date";
import { joinFields } from "./joined";
import { readNumber, readWholeNumber } from "./number";

/** The whole of a cell was a date in the remembered minute. */
export const SAME_MINUTE: i32 = 1 << 30;
const MOST_TIME_BYTES: u32 = 960;
let pattern: u32 = 0;
let order = 0;
let lastWasDate = false;

export function useTimeSettings(timePattern: u32, dateOrder: i32): void {
  pattern = timePattern;
  order = dateOrder;
  lastWasDate = false;
  forgetDate();
}

/** Stores the row's time in it, and returns the time's status, perhaps with SAME_MINUTE. */
export function readRowTime(row: u32, schema: u32): i32 {
  const count = load<u32>(schema, SCHEMA_TIME_COUNT);
  if (count == 1) {
    const bounds = row + load<u32>(schema, SCHEMA_TIME_CELLS) * 4;
    const start = row + load<u32>(bounds, ROW_BOUNDS);
    const end = row + load<u32>(bounds, ROW_BOUNDS + 4) - 1;
    if (!lastWasDate && !pattern && readWholeNumber(row, start, end)) return NUMBER;
    // Times have no escapes, bar the rare `\/`, so the text within any quotes is tried as it stands.
    const quotes = u32(byteAt(start) == QUOTE);
    const sameMinute = lastWasDate ? readSameMinute(row, start + quotes, end - quotes) : 0;
    if (sameMinute) return sameMinute | SAME_MINUTE;
    const status = readTime(row, start + quotes, end - quotes);
    if (status != NO_TIME || !quotes) return status;
  }
  return readJoinedTime(row, schema, count);
}

function readJoinedTime(row: u32, schema: u32, count: u32): i32 {
  let out = Scratch.joinedTime;
  for (let index: u32 = 0; index < count; index++) {
    const bounds = row + load<u32>(schema + index * 4, SCHEMA_TIME_CELLS) * 4;
    const start = row + load<u32>(bounds, ROW_BOUNDS);
    const end = row + load<u32>(bounds, ROW_BOUNDS + 4) - 1;
    const quoted = byteAt(start) == QUOTE;
    if (out - Scratch.joinedTime + end - start > MOST_TIME_BYTES) return NO_TIME;
    if (index > 0) out = put(out, SPACE);
    out = quoted ? unquoteJson(out, start, end) : copy(out, start, end - start);
  }
  store<u8>(out, COMMA);
  if (count > 1 && !pattern) out = joinFields(Scratch.joinedTime, out, count);
  store<u8>(out, COMMA);
  return readTime(row, Scratch.joinedTime, out);
}

/** The byte at `end` must not continue a number. */
export function readTime(row: u32, start: u32, end: u32): i32 {
  const status = readBareTime(row, start, end);
  if (status != NO_TIME || end - start < 3) return status;
  const first = byteAt(start);
  const last = byteAt(end - 1);
  if (!(first == OPEN_BRACKET && last == CLOSE_BRACKET) && !(first == 0x28 && last == 0x29)) return status;
  do start++;
  while (byteAt(start) == SPACE);
  return readBareTime(row, start, end - 1);
}

function readBareTime(row: u32, start: u32, end: u32): i32 {
  if (lastWasDate) {
    const status = readSameMinute(row, start, end);
    if (status) return status;
  }
  if (!pattern) {
    const status = readNumber(row, start, end);
    if (status != NO_TIME) return status;
  }
  lastWasDate = true;
  return readDate(row, start, end, pattern, order);
}
