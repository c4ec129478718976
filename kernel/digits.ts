// Sixteen digits at once, a byte each.

// V8 takes several instructions to make a constant vector, and one to load it.
const ZERO_BYTES = memory.data<u64>([0x3030303030303030, 0x3030303030303030], 16);
const PAST_NINE = memory.data<u64>([0x7676767676767676, 0x7676767676767676], 16);
const HALF_MASK = memory.data<i64>([0, 0, -1, -1], 32);
const TENS = memory.data<u16>([2561, 2561, 2561, 2561, 2561, 2561, 2561, 2561], 16);
const HUNDREDS = memory.data<u16>([100, 1, 100, 1, 100, 1, 100, 1], 16);
const MYRIADS = memory.data<u16>([10000, 1, 10000, 1, 10000, 1, 10000, 1], 16);
/** Each byte has its own place. */
export const PLACES = memory.data<u8>([
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
]);

/** Eight bytes from each of two addresses. */
export function halves(first: u32, second: u32): v128 {
  return v128.load64_lane(second, v128.load64_zero(first), 1);
}

/** The digits' characters become their values, and the other way round. */
export function valuesOf(bytes: v128): v128 {
  return v128.xor(bytes, v128.load(ZERO_BYTES));
}

/** Sets the top bit of each value that is above nine. */
export function notDigits(values: v128): v128 {
  return i8x16.add_sat_u(values, v128.load(PAST_NINE));
}

/** A mask of that many. */
export function lastBytes(count: u32): v128 {
  return v128.load(count, HALF_MASK);
}

/** The first two 32-bit lanes get the numbers that each eight values spell. Neighbours are joined into twos and fours first. */
export function eightsOf(values: v128): v128 {
  const twos = i16x8.shr_u(i16x8.mul(values, v128.load(TENS)), 8);
  const fours = i32x4.dot_i16x8_s(twos, v128.load(HUNDREDS));
  return i32x4.dot_i16x8_s(i16x8.narrow_i32x4_u(fours, fours), v128.load(MYRIADS));
}

export function numberOf(values: v128): u64 {
  const eights = u64(i64x2.extract_lane(eightsOf(values), 0));
  return u64(u32(eights)) * 100000000 + (eights >> 32);
}
