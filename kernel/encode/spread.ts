// From a number to sixteen digits at once, a byte each.
import { PLACES, valuesOf } from "../digits";

const EIGHT_DIGITS: u64 = 100000000;
export const SIXTEEN_DIGITS: u64 = EIGHT_DIGITS * EIGHT_DIGITS;
const WHOLE_POWERS = memory.data<u64>([
  1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000, 10000000000, 100000000000, 1000000000000,
  10000000000000, 100000000000000, 1000000000000000, 10000000000000000,
]);

// V8 takes several instructions to make a constant vector, and one to load it.
const BY_MYRIAD = memory.data<u32>([109951163]);
const MYRIAD = memory.data<u32>([10000]);
const BY_HUNDRED = memory.data<u32>([5243]);
const HUNDRED = memory.data<u32>([100]);
const BY_TEN = memory.data<u16>([103, 103]);
/** Takes ten from the high byte, and adds one to the low. */
const CARRY = memory.data<u16>([2559, 2559]);

/** Of up to 16 digits. It is known long before they are, so what follows them need not wait. */
export function lengthOfWhole(number: u64): u32 {
  const most = ((64 - u32(clz(number | 1))) * 1233) >> 12;
  return most + u32((number | 1) >= load<u64>(WHOLE_POWERS + most * 8));
}

/** As characters, with zeros in front. */
export function digitsOf(number: u64): v128 {
  return valuesOf(spread(splitInEights(number)));
}

/** Sixteen digits as two numbers of eight, with the first in the lower half. */
export function splitInEights(digits: u64): u64 {
  const high = digits / EIGHT_DIGITS;
  return high | ((digits - high * EIGHT_DIGITS) << 32);
}

/** The eight digits of each half, one to a byte. Each step halves all groups at once, and divides by multiplying. */
export function spread(both: u64): v128 {
  const eights = i64x2.splat(both);
  const high = i64x2.shr_u(i64x2.extmul_low_i32x4_u(eights, v128.load32_splat(BY_MYRIAD)), 40);
  const low = i32x4.sub(i64x2.extend_low_i32x4_u(eights), i32x4.dot_i16x8_s(high, v128.load32_splat(MYRIAD)));
  const fours = v128.or(high, i64x2.shl(low, 32));
  const hundreds = i32x4.shr_u(i32x4.dot_i16x8_s(fours, v128.load32_splat(BY_HUNDRED)), 19);
  const twos = v128.or(hundreds, i32x4.shl(i32x4.sub(fours, i16x8.mul(hundreds, v128.load32_splat(HUNDRED))), 16));
  const tens = i16x8.shr_u(i16x8.mul(twos, v128.load32_splat(BY_TEN)), 10);
  return i16x8.sub(i16x8.shl(twos, 8), i16x8.mul(tens, v128.load32_splat(CARRY)));
}

export function without(bytes: v128, skipped: i32): v128 {
  return i8x16.swizzle(bytes, v128.load(skipped, PLACES));
}
