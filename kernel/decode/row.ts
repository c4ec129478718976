// What the table and JSON scanners share: lines, and the closing of a row.
import {
  ROW_BOUNDS,
  RISING,
  ROUNDED,
  ROW_HIGH,
  ROW_KEY,
  ROW_LOW,
  SAME_SCHEMA,
  SAME_STATUS,
  SCAN_LIST,
  SCAN_LISTED,
  SCAN_TRAITS,
  ROW_LINE,
  ROW_SCHEMA,
  ROW_SIZE,
  ROW_STATUS,
  SCAN_DATE_ORDER,
  SCAN_TIME_FORMAT,
  SCHEMA_ID,
  COMMENT,
  KIND_MASK,
} from "../../src/core/rows/layout";
import { LINE_FEED, RETURN, byteAt, isLineEnd } from "../bytes";
import { readRowTime, useTimeSettings } from "../time/index";
import { Rounding } from "../time/number";

export function findLineEnd(at: u32, end: u32): u32 {
  while (at < end && !isLineEnd(byteAt(at))) at++;
  return at;
}

/** Whether this byte ends a line, counting CRLF at its LF. */
export function endsLine(at: u32): bool {
  return byteAt(at) == LINE_FEED || (byteAt(at) == RETURN && byteAt(at + 1) != LINE_FEED);
}

/** Fills in the header, and returns where the next row goes. The key holds the schema's address until times are read. */
export function closeRow(row: u32, end: u32, schema: u32, line: f64, status: i32): u32 {
  store<f64>(row, line, ROW_LINE);
  store<u32>(row, load<u32>(schema, SCHEMA_ID), ROW_SCHEMA);
  store<u32>(row, end - row, ROW_SIZE);
  store<u32>(row, schema, ROW_KEY);
  store<i32>(row, status, ROW_STATUS);
  return (end + 7) & ~7;
}

/** Stores bound number `index`, which is where cell `index` starts. */
export function storeBound(row: u32, index: u32, at: u32): void {
  store<u32>(row + index * 4, at - row, ROW_BOUNDS);
}

export function firstCell(row: u32, cells: u32): u32 {
  const start = row + ROW_BOUNDS + (cells + 1) * 4;
  storeBound(row, 0, start);
  return start;
}

/**
 * Reads the times in a pass of its own, because loading bytes that were only just stored would stall the processor. The
 * pass also lists the rows, and notes what they have in common, which spares the caller a look at each.
 */
export function finishBatch(scanner: u32, first: u32, end: u32): void {
  useTimeSettings(load<u32>(scanner, SCAN_TIME_FORMAT), load<i32>(scanner, SCAN_DATE_ORDER));
  const list = load<u32>(scanner, SCAN_LIST);
  const firstSchema = load<u32>(first, ROW_KEY);
  let count: u32 = 0;
  let traits = SAME_STATUS | SAME_SCHEMA | RISING;
  let lastStatus = 0;
  Rounding.hasHappened = false;
  let lastHigh = -Infinity;
  let lastLow: f64 = 0;
  for (let row = first; row < end; row += (load<u32>(row, ROW_SIZE) + 7) & ~7) {
    const schema = load<u32>(row, ROW_KEY);
    let status = load<i32>(row, ROW_STATUS);
    if ((status & KIND_MASK) < COMMENT) status |= readRowTime(row, schema);
    store<i32>(row, status, ROW_STATUS);
    store<u32>(row, 0, ROW_KEY);
    const high = load<f64>(row, ROW_HIGH);
    const low = load<f64>(row, ROW_LOW);
    if (!((high - lastHigh) * 1e15 + (low - lastLow) > 0)) traits &= ~RISING;
    if (schema != firstSchema) traits &= ~SAME_SCHEMA;
    if (status != lastStatus && count > 0) traits &= ~SAME_STATUS;
    store<u32>(list + count++ * 4, row >> 3);
    lastHigh = high;
    lastLow = low;
    lastStatus = status;
  }
  store<u32>(scanner, count, SCAN_LISTED);
  store<i32>(scanner, Rounding.hasHappened ? traits | ROUNDED : traits, SCAN_TRAITS);
}
