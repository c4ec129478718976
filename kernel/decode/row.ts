// What the table and JSON scanners share: lines, and the closing of a row.
import { ROW_BOUNDS, ROW_KEY, ROW_LINE, ROW_SCHEMA, ROW_SIZE, ROW_STATUS, SCHEMA_ID } from "../../src/core/rows/layout";
import { LINE_FEED, RETURN, byteAt, isLineEnd } from "../bytes";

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
