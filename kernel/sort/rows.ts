// Lists of rows.
import {
  RISING,
  ROW_HIGH,
  ROW_LOW,
  ROW_SCHEMA,
  ROW_SIZE,
  ROW_STATUS,
  SAME_SCHEMA,
  SAME_STATUS,
} from "../../src/core/rows/layout";
import { copy } from "../bytes";

export const FETCHED_ROWS: u32 = 32;

/** Only there so that loads that fetch ahead are not optimised away. */
// eslint-disable-next-line @typescript-eslint/no-unused-vars
let fetched: u32 = 0;

export function listedRow(list: u32, index: u32): u32 {
  return load<u32>(list + index * 4) << 3;
}

export function spaceOf(row: u32): u32 {
  return (load<u32>(row, ROW_SIZE) + 7) & ~7;
}

export function highOf(row: u32): i64 {
  return i64(load<f64>(row, ROW_HIGH));
}

export function lowOf(row: u32): i64 {
  return i64(load<f64>(row, ROW_LOW));
}

/** Sorted rows lie all over memory. Touching the next few at once lets the processor wait for them side by side. */
export function fetchRows(list: u32, from: u32, count: u32): void {
  const to = min(count, from + FETCHED_ROWS);
  let sum: u32 = 0;
  for (let index = from; index < to; index++) {
    const row = listedRow(list, index);
    sum += load<u32>(row) + load<u32>(row, 64) + load<u32>(row, 128);
  }
  keepFetched(sum);
}

export function keepFetched(sum: u32): void {
  fetched += sum;
}

/** Copies as many of the listed rows as fit before `end`, lists the copies, and returns how many. */
export function copyRows(list: u32, count: u32, out: u32, end: u32, copies: u32): u32 {
  let index: u32 = 0;
  for (; index < count; index++) {
    if (index % FETCHED_ROWS == 0) fetchRows(list, index, count);
    const row = listedRow(list, index);
    if (spaceOf(row) > end - out) break;
    store<u32>(copies + index * 4, out >> 3);
    out = copy(out, row, spaceOf(row));
  }
  return index;
}

/** What holds for all of some rows that are in order. */
export function traitsOfSorted(list: u32, count: u32): i32 {
  let traits = SAME_STATUS | SAME_SCHEMA | RISING;
  for (let index: u32 = 1; index < count; index++) {
    const last = listedRow(list, index - 1);
    const row = listedRow(list, index);
    if (i64x2.all_true(f64x2.eq(v128.load(row, ROW_HIGH), v128.load(last, ROW_HIGH)))) traits &= ~RISING;
    if (load<u32>(row, ROW_SCHEMA) != load<u32>(last, ROW_SCHEMA)) traits &= ~SAME_SCHEMA;
    if (load<u32>(row, ROW_STATUS) != load<u32>(last, ROW_STATUS)) traits &= ~SAME_STATUS;
  }
  return traits;
}
