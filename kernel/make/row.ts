// What the makers of rows have in common.
import { ROW_BOUNDS, ROW_SIZE } from "../../src/core/rows/layout";
import { WORD_NULL, copyLong } from "../bytes";

let top: u32 = 0;

/** Where the next row would have gone when the latest maker stopped. */
export function madeEnd(): u32 {
  return top;
}

export function setMadeEnd(end: u32): void {
  top = end;
}

export function cellStart(row: u32, cell: u32): u32 {
  return row + load<u32>(row + cell * 4, ROW_BOUNDS);
}

export function cellEnd(row: u32, cell: u32): u32 {
  return cellStart(row, cell + 1) - 1;
}

/** In a union, most cells may have none. */
export function hasBytes(row: u32, cell: u32): bool {
  return cellStart(row, cell) != cellEnd(row, cell);
}

export function putCell(out: u32, row: u32, cell: u32): u32 {
  return copyLong(out, cellStart(row, cell), cellEnd(row, cell) - cellStart(row, cell));
}

export function putEmpty(out: u32, isTyped: bool): u32 {
  store<u32>(out, WORD_NULL);
  return isTyped ? out + 4 : out;
}

/** Returns where the next row may start. */
export function finishRow(row: u32, end: u32): u32 {
  store<u32>(row, end - row, ROW_SIZE);
  return (end + 7) & ~7;
}
