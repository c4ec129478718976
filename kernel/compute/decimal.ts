// Reads a number as JSON spells it. Each reader gives the nearest double, or NaN for what it does not take.
import { LETTER_E, MINUS, PLUS, POINT, ZERO, byteAt, countDigits, lowerAt, skipDigits } from "../bytes";
import { nearestDouble } from "./nearest";
import { powerOfTen } from "./vector";

const ZEROS: u64 = 0x3030303030303030;
export const MOST_DIGITS = 19;
// V8 takes several instructions to make a constant vector, and one to load it.
const ZERO_BYTES = memory.data<u64>([0x3030303030303030, 0x3030303030303030], 16);
const PAST_NINE = memory.data<u64>([0x7676767676767676, 0x7676767676767676], 16);
const HALF_MASK = memory.data<i64>([0, 0, -1, -1], 32);
const TENS = memory.data<u16>([2561, 2561, 2561, 2561, 2561, 2561, 2561, 2561], 16);
const HUNDREDS = memory.data<u16>([100, 1, 100, 1, 100, 1, 100, 1], 16);
const MYRIADS = memory.data<u16>([10000, 1, 10000, 1, 10000, 1, 10000, 1], 16);

/** The number that was read last. A short one sets only `places`, which an exponent can make negative. */
export class Decimal {
  static units: u64 = 0;
  static digits: i32 = 0;
  static places: i32 = 0;
}

export function readDouble(start: u32, end: u32): f64 {
  const short = readShort(start, end);
  return isNaN(short) ? readLong(start, end) : short;
}

/** Up to 15 bytes after the sign, and no exponent. No branch depends on a sign or a length. */
export function readShort(start: u32, end: u32): f64 {
  const isNegative = u32(byteAt(start) == MINUS);
  const first = start + isNegative;
  let length = end - first;
  if (length - 1 >= 15) return NaN;
  let bytes = v128.load(end - 16);
  const others =
    u32(i8x16.bitmask(i8x16.add_sat_u(v128.xor(bytes, v128.load(ZERO_BYTES)), v128.load(PAST_NINE)))) >> (16 - length);
  let whole = length;
  let places: u32 = 0;
  if (others) {
    whole = ctz(others);
    places = --length - whole;
    if (((others >> whole) ^ 1) | (byteAt(first + whole) ^ POINT)) return NaN;
    if (whole * places == 0) return NaN;
    // The digits before the point move up over it.
    bytes = v128.bitselect(bytes, v128.load(end - 17), lastBytes(places));
  }
  if (((byteAt(first) ^ ZERO) | u32(whole == 1)) == 0) return NaN;
  const units = valueOfVector(v128.and(v128.xor(bytes, v128.load(ZERO_BYTES)), lastBytes(length)));
  Decimal.places = places;
  return signed(f64(i64(units)) / powerOfTen(places), isNegative);
}

/** A mask of that many. */
function lastBytes(count: u32): v128 {
  return v128.load(count, HALF_MASK);
}

/** Of 16 digits, a byte each. Neighbours are joined into twos, fours and eights. */
function valueOfVector(digits: v128): u64 {
  const twos = i16x8.shr_u(i16x8.mul(digits, v128.load(TENS)), 8);
  const fours = i32x4.dot_i16x8_s(twos, v128.load(HUNDREDS));
  const eights = u64(i64x2.extract_lane(i32x4.dot_i16x8_s(i16x8.narrow_i32x4_u(fours, fours), v128.load(MYRIADS)), 0));
  return u64(u32(eights)) * 100000000 + (eights >> 32);
}

/** Up to 19 digits, not counting zeros in front. */
export function readLong(start: u32, end: u32): f64 {
  const isNegative = u32(byteAt(start) == MINUS);
  const first = start + isNegative;
  const point = min(skipDigits(first), end);
  const isBelowOne = byteAt(first) == ZERO;
  if (point <= first || (isBelowOne && point > first + 1)) return NaN;
  const last = point < end && byteAt(point) == POINT ? min(skipDigits(point + 1), end) : point;
  if (last == point + 1) return NaN;
  let fraction = min(point + 1, last);
  Decimal.places = i32(last - fraction) - (last < end ? exponentAt(last, end) : 0);
  if (isBelowOne) while (fraction < last && byteAt(fraction) == ZERO) fraction++;
  Decimal.digits = i32((isBelowOne ? u32(0) : point - first) + last - fraction);
  if (Decimal.digits > MOST_DIGITS) return NaN;
  Decimal.units = appendDigits(appendDigits(0, first, point), fraction, last);
  return signed(nearestDouble(Decimal.units, -Decimal.places), isNegative);
}

/** It is too large for any use if the bytes are not an exponent. */
function exponentAt(at: u32, end: u32): i32 {
  const sign = byteAt(at + 1);
  const first = at + 1 + u32(sign == MINUS || sign == PLUS);
  if (lowerAt(at) != LETTER_E || end - first - 1 >= 3 || first + countDigits(first) < end) return i32.MAX_VALUE;
  const exponent = i32(appendDigits(0, first, end));
  return sign == MINUS ? -exponent : exponent;
}

function appendDigits(units: u64, at: u32, end: u32): u64 {
  for (; end - at >= 8; at += 8) units = units * 100000000 + valueOfWord(load<u64>(at) ^ ZEROS);
  if (at == end) return units;
  return units * u64(i32(powerOfTen(end - at))) + valueOfWord((load<u64>(at) ^ ZEROS) << u64(64 - ((end - at) << 3)));
}

/** The same for eight, with the first in the lowest byte. */
function valueOfWord(digits: u64): u64 {
  const twos = ((digits * 2561) >> 8) & 0x00ff00ff00ff00ff;
  const fours = ((twos * 6553601) >> 16) & 0x0000ffff0000ffff;
  return (fours * 42949672960001) >> 32;
}

function signed(number: f64, isNegative: u32): f64 {
  return reinterpret<f64>(reinterpret<u64>(number) | (u64(isNegative) << 63));
}
