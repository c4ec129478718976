// Reads a decimal. Each reader gives the nearest double, or NaN for what it does not take.
import { LETTER_E, MINUS, PLUS, POINT, ZERO, byteAt, countDigits, digitBits, lowerAt, skipDigits } from "../bytes";
import { lastBytes, notDigits, numberOf, valuesOf } from "../digits";
import { nearestDouble } from "./nearest";
import { powerOfTen } from "./vector";

const ZEROS: u64 = 0x3030303030303030;
export const MOST_DIGITS = 19;

/** The number that was read last. A short one sets only `places`, which an exponent can make negative. */
export class Decimal {
  static units: u64 = 0;
  static digits: i32 = 0;
  static places: i32 = 0;
  /** Whether it has zeros in front. */
  static isCode: bool = false;
}

/** It takes no code. */
export function readDouble(start: u32, end: u32): f64 {
  let number = readShort(start, end);
  if (!isNaN(number)) return number;
  number = readLong(start, end);
  return Decimal.isCode ? NaN : number;
}

/** As JSON spells it, with up to 15 bytes after the sign, and no exponent. No branch depends on a sign or a length. */
export function readShort(start: u32, end: u32): f64 {
  const isNegative = u32(byteAt(start) == MINUS);
  const first = start + isNegative;
  let length = end - first;
  if (length - 1 >= 15) return NaN;
  let bytes = v128.load(end - 16);
  const others = u32(i8x16.bitmask(notDigits(valuesOf(bytes)))) >> (16 - length);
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
  const units = numberOf(v128.and(valuesOf(bytes), lastBytes(length)));
  Decimal.places = places;
  return signed(f64(i64(units)) / powerOfTen(places), isNegative);
}

/** Whether `readShort` would take it, at about half the cost. */
export function isShortNumber(start: u32, end: u32, mayHavePoint: bool): bool {
  const first = start + u32(byteAt(start) == MINUS);
  const length = end - first;
  if (length - 1 >= 15) return false;
  const others = ~digitBits(v128.load(first)) & ((1 << length) - 1);
  const whole = ctz(others | (1 << length));
  if (others) {
    if (!mayHavePoint || ((others >> whole) ^ 1) | (byteAt(first + whole) ^ POINT)) return false;
    if (whole * (length - 1 - whole) == 0) return false;
  }
  return ((byteAt(first) ^ ZERO) | u32(whole == 1)) != 0;
}

/** Up to 19 digits, not counting zeros in front. It may have a plus, or a point at either end. */
export function readLong(start: u32, end: u32): f64 {
  const isNegative = u32(byteAt(start) == MINUS);
  let first = start + isNegative + u32(byteAt(start) == PLUS);
  const point = min(skipDigits(first), end);
  const last = point < end && byteAt(point) == POINT ? min(skipDigits(point + 1), end) : point;
  let fraction = min(point + 1, last);
  if (point < first || (point == first && fraction == last)) return NaN;
  Decimal.isCode = byteAt(first) == ZERO && point > first + 1;
  Decimal.places = i32(last - fraction) - (last < end ? exponentAt(last, end) : 0);
  while (first < point && byteAt(first) == ZERO) first++;
  if (first == point) while (fraction < last && byteAt(fraction) == ZERO) fraction++;
  Decimal.digits = i32(point - first + last - fraction);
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
