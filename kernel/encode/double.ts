// Spells doubles. Each function returns the end of its text, and may write up to 48 bytes in all.
import { LETTER_E, MINUS, PLUS, POINT, ZERO, put } from "../bytes";
import { powerOfTen } from "../compute/vector";
import { valuesOf } from "../digits";
import { Shortest, shortestDigits } from "./shortest";

const EIGHT_DIGITS: u64 = 100000000;
const SIXTEEN_DIGITS: u64 = EIGHT_DIGITS * EIGHT_DIGITS;
const ZEROS: u64 = 0x3030303030303030;
/** "0.000000" */
const POINT_AND_ZEROS: u64 = 0x3030303030302e30;

// V8 takes several instructions to make a constant vector, and one to load it.
const BY_MYRIAD = memory.data<u32>([109951163]);
const MYRIAD = memory.data<u32>([10000]);
const BY_HUNDRED = memory.data<u32>([5243]);
const HUNDRED = memory.data<u32>([100]);
const BY_TEN = memory.data<u16>([103, 103]);
/** Takes ten from the high byte, and adds one to the low. */
const CARRY = memory.data<u16>([2559, 2559]);
const PLACES = memory.data<u8>([
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
]);

/** As JavaScript's `String` does. The double must be finite. */
export function spellDouble(out: u32, value: f64): u32 {
  if (value == 0) return put(out, ZERO);
  store<u8>(out, MINUS);
  let digits = shortestDigits(abs(value));
  const isShort = digits < SIXTEEN_DIGITS;
  let point = Shortest.exponent + 17 - i32(isShort);
  digits *= 1 + 9 * u64(isShort);
  // Only a subnormal has fewer than 16.
  for (; digits < SIXTEEN_DIGITS; point--) digits *= 10;
  return layOut(out + u32(value < 0), digits, point);
}

/** As `toFixed` does, but with the sign of -0. Gives 0 unless the double is the nearest to a decimal of 15 digits. */
export function spellFixed(out: u32, value: f64, places: i32): u32 {
  const scale = powerOfTen(places);
  const units = nearest(abs(value) * scale);
  if (!(units < 1e15 && units / scale == abs(value))) return 0;
  store<u8>(out, MINUS);
  out += u32(reinterpret<u64>(value) >> 63);
  const high = u64(i64(units)) / EIGHT_DIGITS;
  const values = spread(u32(high), u32(u64(i64(units)) - high * EIGHT_DIGITS));
  const zeros = min(ctz(i8x16.bitmask(i8x16.gt_s(values, i8x16.splat(0)))), 15 - places);
  const digits = valuesOf(values);
  v128.store(out, without(digits, zeros));
  out += 16 - places - zeros;
  return places == 0 ? out : putFraction(out, digits, 16 - places) + places;
}

/** There are 17 digits, and the point follows this many of them. */
function layOut(out: u32, digits: u64, point: i32): u32 {
  const nine = u32(digits / EIGHT_DIGITS);
  const first = nine / u32(EIGHT_DIGITS);
  const values = spread(nine - first * u32(EIGHT_DIGITS), u32(digits - u64(nine) * EIGHT_DIGITS));
  const count = 33 - clz(i8x16.bitmask(i8x16.gt_s(values, i8x16.splat(0))));
  const rest = valuesOf(values);
  if (point <= 0 && point > -6) {
    store<u64>(out, POINT_AND_ZEROS);
    out += 2 - point;
    v128.store(put(out, ZERO + first), rest);
    return out + count;
  }
  v128.store(put(out, ZERO + first), rest);
  if (point <= 0 || point > 21)
    return putExponent(count > 1 ? putFraction(out + 1, rest, 0) + count - 1 : out + 1, point - 1);
  if (point < count) return putFraction(out + point, rest, point - 1) + count - point;
  store<u64>(out, ZEROS, 17);
  return out + point;
}

/** A point, and the digits but for the first few. Returns where those begin. */
function putFraction(out: u32, digits: v128, skipped: i32): u32 {
  v128.store(put(out, POINT), without(digits, skipped));
  return out + 1;
}

function without(bytes: v128, skipped: i32): v128 {
  return i8x16.swizzle(bytes, v128.load(skipped, PLACES));
}

function putExponent(out: u32, exponent: i32): u32 {
  out = put(put(out, LETTER_E), exponent < 0 ? MINUS : PLUS);
  const digits = u64(i64x2.extract_lane(spread(abs(exponent), 0), 0));
  const zeros = ctz(digits) >> 3;
  store<u64>(out, (digits | ZEROS) >> (zeros * 8));
  return out + 8 - u32(zeros);
}

/** The eight digits of each number, one to a byte. Each step halves all groups at once, and divides by multiplying. */
function spread(first: u32, second: u32): v128 {
  const eights = i32x4.replace_lane(i32x4.splat(first), 1, second);
  const high = i64x2.shr_u(i64x2.extmul_low_i32x4_u(eights, v128.load32_splat(BY_MYRIAD)), 40);
  const low = i32x4.sub(i64x2.extend_low_i32x4_u(eights), i32x4.dot_i16x8_s(high, v128.load32_splat(MYRIAD)));
  const fours = v128.or(high, i64x2.shl(low, 32));
  const hundreds = i32x4.shr_u(i32x4.dot_i16x8_s(fours, v128.load32_splat(BY_HUNDRED)), 19);
  const twos = v128.or(hundreds, i32x4.shl(i32x4.sub(fours, i16x8.mul(hundreds, v128.load32_splat(HUNDRED))), 16));
  const tens = i16x8.shr_u(i16x8.mul(twos, v128.load32_splat(BY_TEN)), 10);
  return i16x8.sub(i16x8.shl(twos, 8), i16x8.mul(tens, v128.load32_splat(CARRY)));
}
