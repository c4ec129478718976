// Reads the times of rows that have been scanned. That is a pass of its own, because loading bytes that were only just
// stored would stall the processor. It also lists the rows, and notes what they have in common, which spares the caller a
// look at each.
import {
  COMMENT,
  KIND_MASK,
  NUMBER,
  RISING,
  ROUNDED,
  ROW_HIGH,
  ROW_KEY,
  ROW_LOW,
  ROW_SCHEMA,
  ROW_SIZE,
  ROW_STATUS,
  SAME_SCHEMA,
  SAME_STATUS,
  SCAN_DATE_ORDER,
  SCAN_LIST,
  SCAN_LISTED,
  SCAN_TIME_FORMAT,
  SCAN_TRAITS,
} from "../../src/core/rows/layout";
import { SAME_MINUTE, readRowTime, useTimeSettings } from "../time/index";
import { Rounding } from "../time/number";
import { finishSameLength, SameLength } from "../time/same-length";
import { finishSameMinute } from "../time/same-minute";

/** A scanner finishes its rows after about so many bytes, while they are still in the processor's nearest cache. */
const STRETCH_BYTES: u32 = 12 << 10;

export function beginBatch(scanner: u32): void {
  store<u32>(scanner, 0, SCAN_LISTED);
  store<i32>(scanner, SAME_STATUS | SAME_SCHEMA | RISING, SCAN_TRAITS);
}

/** Where the stretch of rows that begins here stops, in a batch that stops there. */
export function stretchStop(row: u32, stop: u32): u32 {
  return row < stop ? row + min(stop - row, STRETCH_BYTES) : stop;
}

/** Adds the rows between two addresses to the batch. */
export function finishStretch(scanner: u32, first: u32, end: u32): void {
  useTimeSettings(load<u32>(scanner, SCAN_TIME_FORMAT), load<i32>(scanner, SCAN_DATE_ORDER));
  const list = load<u32>(scanner, SCAN_LIST);
  let count = load<u32>(scanner, SCAN_LISTED);
  let traits = load<i32>(scanner, SCAN_TRAITS);
  let mayBeWhole = !load<u32>(scanner, SCAN_TIME_FORMAT);
  Rounding.hasHappened = false;
  for (let row = first; row < end; row += (load<u32>(row, ROW_SIZE) + 7) & ~7) {
    const schema = load<u32>(row, ROW_KEY);
    const flags = load<i32>(row, ROW_STATUS);
    const status = (flags & KIND_MASK) < COMMENT ? flags | readRowTime(row, schema) : flags;
    store<i32>(row, status & ~SAME_MINUTE, ROW_STATUS);
    store<u32>(row, 0, ROW_KEY);
    if (count > 0) traits &= traitsOf(load<u32>(list + count * 4 - 4) << 3, row);
    store<u32>(list + count++ * 4, row >> 3);
    if (flags) continue;
    if (status & SAME_MINUTE) count += finishSameMinute(row, end, schema, list + count * 4);
    else if (status == NUMBER && mayBeWhole) {
      const added = finishSameLength(row, end, schema, list + count * 4);
      count += added;
      mayBeWhole = added > 0;
      if (SameLength.hasStalled) traits &= ~RISING;
    } else continue;
    row = load<u32>(list + count * 4 - 4) << 3;
  }
  store<u32>(scanner, count, SCAN_LISTED);
  store<i32>(scanner, Rounding.hasHappened ? traits | ROUNDED : traits, SCAN_TRAITS);
}

/** All bits but those of the traits that these two neighbours rule out. */
function traitsOf(last: u32, row: u32): i32 {
  const gain =
    (load<f64>(row, ROW_HIGH) - load<f64>(last, ROW_HIGH)) * 1e15 +
    (load<f64>(row, ROW_LOW) - load<f64>(last, ROW_LOW));
  let traits = gain > 0 ? -1 : ~RISING;
  if (load<u32>(row, ROW_SCHEMA) != load<u32>(last, ROW_SCHEMA)) traits &= ~SAME_SCHEMA;
  return load<i32>(row, ROW_STATUS) == load<i32>(last, ROW_STATUS) ? traits : traits & ~SAME_STATUS;
}
