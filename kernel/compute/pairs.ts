// The quickest path for a column: decimals of up to eight bytes after the sign, two rows at a time, one in each half of
// a SIMD vector.
import { TAG_MISSING, VECTOR_TAGS } from "../../src/core/expressions/layout";
import { ROW_BOUNDS, ROW_SCHEMA } from "../../src/core/rows/layout";
import { MINUS, byteAt } from "../bytes";
import { eightsOf, halves, notDigits, valuesOf } from "../digits";

/** From its byte N on, a mask of the last N bytes of eight. */
const LAST_BYTES = u32(memory.data<i64>([0, -1], 16));
const POINTS = memory.data<u64>([0x1e1e1e1e1e1e1e1e, 0x1e1e1e1e1e1e1e1e], 16);
const ONES = memory.data<u64>([1, 1], 16);
/** By the number of places, and then by the sign. A blank takes the last, and 0 / 0 is NaN. */
const DIVISORS = u32(memory.data<f64>([1, -1, 1e1, -1e1, 1e2, -1e2, 1e3, -1e3, 1e4, -1e4, 1e5, -1e5, 1e6, -1e6, 0]));
const BLANK_PLACES: u32 = 7;

/**
 * Goes on while both rows of a pair have such decimals. Returns the place of the first row that it has not read. Blanks come at
 * random, so no branch depends on them. Each call is inlined, so one that takes none pays nothing for them.
 */
export function readPairs(
  rows: u32,
  stride: u32,
  from: u32,
  to: u32,
  schema: u32,
  cell: u32,
  vector: u32,
  takesBlanks: bool,
): u32 {
  const bound = cell << 2;
  for (rows += from * stride; from + 1 < to; from += 2, rows += stride << 1) {
    const rowA = load<u32>(rows) << 3;
    const rowB = load<u32>(rows + stride) << 3;
    if ((load<u32>(rowA, ROW_SCHEMA) ^ schema) | (load<u32>(rowB, ROW_SCHEMA) ^ schema)) break;
    const startA = load<u32>(rowA + bound, ROW_BOUNDS);
    const startB = load<u32>(rowB + bound, ROW_BOUNDS);
    const nextA = load<u32>(rowA + bound, ROW_BOUNDS + 4);
    const nextB = load<u32>(rowB + bound, ROW_BOUNDS + 4);
    const signA = u32(byteAt(rowA + startA) == MINUS);
    const signB = u32(byteAt(rowB + startB) == MINUS);
    const lastA = nextA - startA - signA - 2;
    const lastB = nextB - startB - signB - 2;
    const blankA = takesBlanks ? u32(nextA - startA == 1) : 0;
    const blankB = takesBlanks ? u32(nextB - startB == 1) : 0;
    if (((lastA + blankA) | (lastB + blankB)) > 7) break;
    const kept = halves(LAST_BYTES + 1 + lastA, LAST_BYTES + 1 + lastB);
    const values = v128.and(valuesOf(halves(rowA + nextA - 9, rowB + nextB - 9)), kept);
    const points = i8x16.eq(values, v128.load(POINTS));
    // The digits before the first point move up over it. A second one stays, and is no digit.
    const upToPoint = v128.xor(points, i64x2.sub(points, v128.load(ONES)));
    const moved = v128.andnot(i8x16.ne(upToPoint, i64x2.splat(0)), i64x2.eq(points, i64x2.splat(0)));
    const digits = v128.bitselect(i64x2.shl(values, 8), values, moved);
    if (i8x16.bitmask(v128.or(notDigits(digits), misplaced(values, kept, points)))) break;
    const bits = u32(i8x16.bitmask(points));
    const placesA = clz(bits << 24) & 7;
    const placesB = clz((bits << 16) & 0xff000000) & 7;
    const divisors = halves(divisorOf(placesA, signA, blankA), divisorOf(placesB, signB, blankB));
    v128.store(vector + (from << 3), f64x2.div(f64x2.convert_low_i32x4_s(eightsOf(digits)), divisors));
    store<u16>(vector + from, placesA | (placesB << 8) | ((blankA | (blankB << 8)) * TAG_MISSING), VECTOR_TAGS);
  }
  return from;
}

function divisorOf(places: u32, sign: u32, blank: u32): u32 {
  return DIVISORS + ((places + blank * BLANK_PLACES) << 4) + (sign << 3);
}

/** Marks a point that is first or last, and a digit after a first that is zero. */
function misplaced(values: v128, kept: v128, points: v128): v128 {
  const first = v128.andnot(kept, i64x2.shl(kept, 8));
  const afterZero = i64x2.shl(v128.and(i8x16.eq(values, i64x2.splat(0)), first), 8);
  return v128.or(v128.bitselect(first, afterZero, points), i64x2.shr_u(points, 56));
}
