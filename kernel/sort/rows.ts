// Lists of rows.
import {
  RISING,
  ROW_HIGH,
  ROW_LOW,
  ROW_SCHEMA,
  ROW_STATUS,
  SAME_SCHEMA,
  SAME_STATUS,
} from "../../src/core/rows/layout";

export function listedRow(list: u32, index: u32): u32 {
  return load<u32>(list + index * 4) << 3;
}

export function highOf(row: u32): i64 {
  return i64(load<f64>(row, ROW_HIGH));
}

export function lowOf(row: u32): i64 {
  return i64(load<f64>(row, ROW_LOW));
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
