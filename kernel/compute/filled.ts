// Finds the rows in which each cell has bytes. Where few do, one pass over each row costs far less than one for each cell.
// A table has a byte for each cell, which says whether any row fills it, and then for each cell a bit for each row.
import { ROW_BOUNDS } from "../../src/core/rows/layout";
import { wordAt } from "../operate/lists";
import { rowAt } from "./steps";

/** For a list of rows with so many cells. */
export function markFilled(table: u32, rows: u32, count: u32, cells: u32): void {
  const marks = table + ((cells + 7) & ~7);
  const stride = strideOf(count);
  memory.fill(table, 0, marks - table + cells * stride);
  for (let place: u32 = 0; place < count; place++) {
    const bounds = rowAt(rows, place) + ROW_BOUNDS;
    for (let first: u32 = 0; first < cells; first += 16) {
      for (let filled = filledFrom(bounds + first * 4); filled; filled &= filled - 1) {
        const cell = first + ctz(filled);
        if (cell >= cells) break;
        const at = marks + cell * stride + (place >> 3);
        store<u8>(at, u32(load<u8>(at)) | (u32(1) << (place & 7)));
        store<u8>(table + cell, 1);
      }
    }
  }
}

/** Puts in `out` those of the same rows that fill one cell. Returns how many do. */
export function listFilled(table: u32, rows: u32, count: u32, cells: u32, cell: u32, out: u32): u32 {
  const marks = table + ((cells + 7) & ~7) + cell * strideOf(count);
  let listed: u32 = 0;
  for (let first: u32 = 0; first < count; first += 64) {
    for (let bits = load<u64>(marks + (first >> 3)); bits; bits &= bits - 1)
      store<u32>(out + listed++ * 4, wordAt(rows, first + u32(ctz(bits))));
  }
  return listed;
}

function strideOf(count: u32): u32 {
  return ((count + 63) >> 6) * 8;
}

/** A bit for each of 16 cells. */
function filledFrom(bounds: u32): u32 {
  const low = i16x8.narrow_i32x4_s(areBlank(bounds), areBlank(bounds + 16));
  const high = i16x8.narrow_i32x4_s(areBlank(bounds + 32), areBlank(bounds + 48));
  return u32(i8x16.bitmask(i8x16.narrow_i16x8_s(low, high))) ^ 0xffff;
}

function areBlank(bounds: u32): v128 {
  return i32x4.eq(i32x4.sub(v128.load(bounds, 4), v128.load(bounds)), i32x4.splat(1));
}
