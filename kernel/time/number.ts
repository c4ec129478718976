// An exact decimal as two doubles: its millions, and the rest in billionths.
import { HUGE_NUMBER, NO_TIME, NUMBER, ROW_HIGH, ROW_LOW } from "../../src/core/rows/layout";
import { LETTER_E, MINUS, POINT, ZERO, byteAt, countDigits, lowerAt, skipDigits } from "../bytes";
import { eightsOf, halves, lastBytes, notDigits, valuesOf } from "../digits";
import { isDecimal, skipSign } from "../text";

const POWERS = u32(
  memory.data<i64>([
    1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000, 10000000000, 100000000000, 1000000000000,
    10000000000000, 100000000000000, 1000000000000000,
  ]),
);
/** One of a time's `high` is so many of its `low`. */
export const LOW_LIMIT: i64 = 1000000000000000;
const EIGHT_AND_SIX = memory.data<i64>([-1, -1 << 16], 16);
const TICKS = memory.data<f64>([1, 1e9], 16);

/** Notes that a time had digits past the ninth decimal. */
export class Rounding {
  static hasHappened: bool = false;
}

/** The commonest time of all: a whole number of 7 to 19 digits. Returns false for any other text. */
export function readWholeNumber(row: u32, start: u32, end: u32): bool {
  const digits = end - start;
  if (digits - 7 > 12) return false;
  const values = lastDigitsOf(end, keptOf(digits));
  if (i8x16.bitmask(notDigits(values)) || (digits > 14 && countDigits(start) < digits - 14)) return false;
  const front = digits > 14 ? f64(valueOf(start, digits - 14) * 100000000) : 0;
  v128.store(row, f64x2.add(halvesOf(eightsOf(values)), f64x2(front, 0)), ROW_HIGH);
  return true;
}

/** The last six digits are one half of a time, and up to eight before them the other. This is their mask. */
export function keptOf(digits: u32): v128 {
  return v128.and(lastBytes(min<u32>(digits + 2, 16)), v128.load(EIGHT_AND_SIX));
}

export function lastDigitsOf(end: u32, kept: v128): v128 {
  return v128.and(valuesOf(halves(end - 14, end - 8)), kept);
}

export function halvesOf(eights: v128): v128 {
  return f64x2.mul(f64x2.convert_low_i32x4_s(eights), v128.load(TICKS));
}

export function readNumber(row: u32, start: u32, end: u32): i32 {
  let digits = countDigits(start);
  if (digits == 16) digits += countDigits(start + 16);
  const point = start + digits;
  if (digits - 1 >= 19) return readAnyNumber(row, start, end);
  let low: i64 = 0;
  if (point != end) {
    const places = end - point - 1;
    if (byteAt(point) != POINT || places - 1 >= 9 || countDigits(point + 1) != places) {
      return readAnyNumber(row, start, end);
    }
    low = billionths(point + 1, places);
  }
  let high: i64 = 0;
  if (digits > 14) high = valueOf(start, digits - 14) * 100000000 + valueOf(point - 14, 8);
  else if (digits > 6) high = valueOf(start, digits - 6);
  const units = min<u32>(digits, 6);
  store<f64>(row, f64(high), ROW_HIGH);
  store<f64>(row, f64(low + valueOf(point - units, units) * 1000000000), ROW_LOW);
  return NUMBER;
}

/** One to nine decimal places. */
export function billionths(at: u32, places: u32): i64 {
  if (places == 9) return valueOf(at, 8) * 10 + i64(byteAt(at + 8) - ZERO);
  return valueOf(at, places) * power(9 - i32(places));
}

/** One to eight digits, converted in pairs, fours and eights within one word. */
function valueOf(at: u32, count: u32): i64 {
  let word = (load<u64>(at) & 0x0f0f0f0f0f0f0f0f) << u64(64 - 8 * count);
  word = ((word * 2561) >> 8) & 0x00ff00ff00ff00ff;
  word = ((word * 6553601) >> 16) & 0x0000ffff0000ffff;
  return i64((word * 42949672960001) >> 32);
}

function power(exponent: i32): i64 {
  return load<i64>(POWERS + exponent * 8);
}

/** Signs, exponents and long fractions, a digit at a time. */
function readAnyNumber(row: u32, start: u32, end: u32): i32 {
  if (!isDecimal(start, end, POINT)) return NO_TIME;
  const first = skipSign(start);
  let last = first;
  while (last < end && lowerAt(last) != LETTER_E) last++;
  let place = i32(skipDigits(first) - first) - 1 + (last < end ? readExponent(last + 1, end) : 0);
  let high: i64 = 0;
  let low: i64 = 0;
  for (let at = first; at < last; at++) {
    if (byteAt(at) == POINT) continue;
    const digit = i64(byteAt(at) - ZERO);
    if (place >= 19) {
      if (digit > 0) return HUGE_NUMBER;
    } else if (place >= 6) high += digit * power(place - 6);
    else if (place >= -9) low += digit * power(place + 9);
    else if (digit > 0) {
      Rounding.hasHappened = true;
      if (place == -10 && digit >= 5) low++;
    }
    place--;
  }
  if (byteAt(start) == MINUS) {
    high = -high - 1;
    low = LOW_LIMIT - low;
  }
  const carry = i64(low == LOW_LIMIT);
  store<f64>(row, f64(high + carry), ROW_HIGH);
  store<f64>(row, f64(low - carry * LOW_LIMIT), ROW_LOW);
  return NUMBER;
}

function readExponent(start: u32, end: u32): i32 {
  let exponent = 0;
  for (let at = skipSign(start); at < end; at++) exponent = min(exponent * 10 + i32(byteAt(at) - ZERO), 100000000);
  return byteAt(start) == MINUS ? -exponent : exponent;
}
