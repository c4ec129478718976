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
  SCHEMA_TIME_CELLS,
  SCHEMA_TIME_COUNT,
  NUMBER,
  COMMENT,
  KIND_MASK,
} from "../../src/core/rows/layout";
import { LINE_FEED, RETURN, byteAt, isLineEnd } from "../bytes";
import { SAME_MINUTE, readRowTime, useTimeSettings } from "../time/index";
import { readWholeNumber, Rounding } from "../time/number";
import { finishSameMinute } from "../time/same-minute";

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
  const mayBeWhole =
    first < end && !load<u32>(scanner, SCAN_TIME_FORMAT) && load<u32>(firstSchema, SCHEMA_TIME_COUNT) == 1;
  let count = mayBeWhole ? finishRising(first, end, firstSchema, list) : 0;
  const last = count > 0 ? load<u32>(list + count * 4 - 4) << 3 : 0;
  let traits = SAME_STATUS | SAME_SCHEMA | RISING;
  let lastStatus = NUMBER;
  Rounding.hasHappened = false;
  let lastHigh = last ? load<f64>(last, ROW_HIGH) : -Infinity;
  let lastLow = last ? load<f64>(last, ROW_LOW) : 0;
  for (
    let row = last ? last + ((load<u32>(last, ROW_SIZE) + 7) & ~7) : first;
    row < end;
    row += (load<u32>(row, ROW_SIZE) + 7) & ~7
  ) {
    const schema = load<u32>(row, ROW_KEY);
    let status = load<i32>(row, ROW_STATUS);
    if ((status & KIND_MASK) < COMMENT) status |= readRowTime(row, schema);
    const mayLead = status & SAME_MINUTE && !load<i32>(row, ROW_STATUS);
    store<i32>(row, (status &= ~SAME_MINUTE), ROW_STATUS);
    store<u32>(row, 0, ROW_KEY);
    const high = load<f64>(row, ROW_HIGH);
    const low = load<f64>(row, ROW_LOW);
    if (!((high - lastHigh) * 1e15 + (low - lastLow) > 0)) traits &= ~RISING;
    if (schema != firstSchema) traits &= ~SAME_SCHEMA;
    if (status != lastStatus && count > 0) traits &= ~SAME_STATUS;
    store<u32>(list + count++ * 4, row >> 3);
    if (mayLead) {
      count += finishSameMinute(row, end, schema, list + count * 4);
      row = load<u32>(list + count * 4 - 4) << 3;
    }
    lastHigh = high;
    lastLow = load<f64>(row, ROW_LOW);
    lastStatus = status;
  }
  store<u32>(scanner, count, SCAN_LISTED);
  store<i32>(scanner, Rounding.hasHappened ? traits | ROUNDED : traits, SCAN_TRAITS);
}

/** The same for as long as rows have no flags, one schema, and whole numbers that rise. Returns how many. It makes no calls. */
function finishRising(row: u32, end: u32, schema: u32, list: u32): u32 {
  const bound = load<u32>(schema, SCHEMA_TIME_CELLS) * 4;
  const plain = u64(schema);
  let count: u32 = 0;
  // The key and the status lie side by side.
  for (let last: u64 = 0; row < end && load<u64>(row, ROW_KEY) == plain; row += (load<u32>(row, ROW_SIZE) + 7) & ~7) {
    const time = readWholeNumber(
      row,
      row + load<u32>(row + bound, ROW_BOUNDS),
      row + load<u32>(row + bound, ROW_BOUNDS + 4) - 1,
    );
    if (time <= last) break;
    last = time;
    store<u64>(row, u64(NUMBER) << 32, ROW_KEY);
    store<u32>(list + count++ * 4, row >> 3);
  }
  return count;
}
