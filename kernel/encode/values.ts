// Spells one value of a column, unless it is a text or a finite double. `ValueType.spell` is the twin.
import {
  AS_BOOLEAN,
  AS_DAY,
  AS_DECIMAL,
  AS_DOUBLE,
  AS_FLOAT,
  AS_INSTANT,
  AS_JULIAN_TIME,
  AS_LONG_DECIMAL,
  AS_SIGNED,
  AS_TIME_OF_DAY,
  AS_UNSIGNED,
  AS_UUID,
  COLUMN_KIND,
  COLUMN_SCALE,
  COLUMN_VALUES,
  COLUMN_WIDTH,
  JULIAN_DAY_OF_1970,
} from "../../src/core/rows/column-layout";
import { CAPITAL_Z, LETTER_E, MINUS, POINT, WORD_FALS, WORD_TRUE, byteAt, copy, put } from "../bytes";
import { Scratch } from "../scratch";
import { JSON_INFINITY, JSON_NAN } from "../text";
import { spellFloat } from "./float";
import { digitsOf, lengthOfWhole, SIXTEEN_DIGITS } from "./spread";
import { spellDate, spellWhole } from "./time";

const HEX_DIGITS = memory.data<u64>([0x3736353433323130, 0x6665646362613938], 16);
const EIGHT_DIGITS: u64 = 100000000;
const DAY_LENGTH = 10;
const SECONDS_IN_DAY: i64 = 86400;

export function spellValue(out: u32, column: u32, pick: u32): u32 {
  const kind = load<i32>(column, COLUMN_KIND);
  const width = load<u32>(column, COLUMN_WIDTH);
  const scale = load<u32>(column, COLUMN_SCALE);
  const at = load<u32>(column, COLUMN_VALUES) + pick * width;
  const whole = width == 4 ? i64(load<i32>(at)) : load<i64>(at);
  const sign = whole >> 63;
  switch (kind) {
    case AS_DOUBLE:
      return spellNotFinite(out, load<f64>(at));
    case AS_FLOAT:
      return isFinite(load<f32>(at)) ? spellFloat(out, load<f32>(at)) : spellNotFinite(out, load<f32>(at));
    case AS_BOOLEAN:
      store<u32>(out, select<u32>(WORD_TRUE, WORD_FALS, byteAt(at)));
      return put(out + 4, LETTER_E) - u32(byteAt(at) != 0);
    case AS_SIGNED:
      return spellWhole(putSign(out, sign), (whole ^ sign) - sign);
    case AS_UNSIGNED:
      return spellWhole(out, width == 4 ? u64(u32(whole)) : whole);
    case AS_DECIMAL:
      return spellUnits(out, sign, whole, scale);
    case AS_LONG_DECIMAL:
      return spellLongDecimal(out, at, width, scale);
    case AS_DAY:
      return spellDate(out, 0, 0, 9, f64(whole * SECONDS_IN_DAY)) ? out + DAY_LENGTH : out;
    case AS_JULIAN_TIME:
      return spellTimestamp(out, whole, 1000000000, i64(load<i32>(at, 8) - JULIAN_DAY_OF_1970) * SECONDS_IN_DAY);
    case AS_TIME_OF_DAY:
      return copy(out, out + DAY_LENGTH + 1, spellTimestamp(out, whole, scale, 0) - out - DAY_LENGTH - 1);
    case AS_UUID:
      return spellUuid(out, v128.load(at));
  }
  out = spellTimestamp(out, whole, scale, 0);
  return kind == AS_INSTANT ? put(out, CAPITAL_Z) : out;
}

/** `sign` is 0 or -1. */
function putSign(out: u32, sign: i64): u32 {
  store<u8>(out, MINUS);
  return out - i32(sign);
}

function spellNotFinite(out: u32, value: f64): u32 {
  if (isNaN(value)) {
    store<u32>(out, JSON_NAN);
    return out + 3;
  }
  if (value < 0) out = put(out, MINUS);
  store<u64>(out, JSON_INFINITY);
  return out + 8;
}

function spellLongDecimal(out: u32, at: u32, width: u32, places: u32): u32 {
  const high = bswap(load<i64>(at)) >> u64((width > 8 ? 16 - width : 8 - width) * 8);
  return width > 8
    ? spellUnits(out, high, bswap(load<i64>(at + width - 8)), places)
    : spellUnits(out, high >> 63, high, places);
}

/** Of a signed number in two words. It keeps the zeros of its places. */
function spellUnits(out: u32, high: i64, low: u64, places: u32): u32 {
  const sign = high >> 63;
  out = putSign(out, sign);
  low = (low ^ sign) - sign;
  high = (high ^ sign) - (low == 0 ? sign : 0);
  const end = Scratch.digits + 48;
  let first = end;
  // Sixteen digits at a time, from the last.
  for (; high != 0 || low >= SIXTEEN_DIGITS || end - first + 16 <= places; low = Quotient.low) {
    const last = divide(high, low);
    v128.store((first -= 16), digitsOf(divide(Quotient.high, Quotient.low) * EIGHT_DIGITS + last));
    high = Quotient.high;
  }
  v128.store(first - 16, digitsOf(low));
  const point = end - places;
  first = min(first - lengthOfWhole(low), point - 1);
  out = copy(out, first, point - first);
  return places == 0 ? out : copy(put(out, POINT), point, places);
}

class Quotient {
  static high: u64 = 0;
  static low: u64 = 0;
}

/** By 10^8. Returns the remainder. */
function divide(high: u64, low: u64): u64 {
  const upper = ((high % EIGHT_DIGITS) << 32) | (low >> 32);
  const lower = ((upper % EIGHT_DIGITS) << 32) | u64(u32(low));
  Quotient.high = high / EIGHT_DIGITS;
  Quotient.low = ((upper / EIGHT_DIGITS) << 32) | (lower / EIGHT_DIGITS);
  return lower % EIGHT_DIGITS;
}

function spellTimestamp(out: u32, count: i64, rate: i64, addedSeconds: i64): u32 {
  const seconds = count / rate;
  const rest = count - seconds * rate;
  const borrowed = i64(rest < 0);
  return spellDate(out, 0, f64(rest + borrowed * rate) * (1e9 / f64(rate)), 9, f64(addedSeconds + seconds - borrowed));
}

function spellUuid(out: u32, bytes: v128): u32 {
  const highs = i8x16.swizzle(v128.load(HEX_DIGITS), i8x16.shr_u(bytes, 4));
  const lows = i8x16.swizzle(v128.load(HEX_DIGITS), v128.and(bytes, i8x16.splat(15)));
  const digits = Scratch.digits;
  v128.store(digits, i8x16.shuffle(highs, lows, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
  v128.store(digits, i8x16.shuffle(highs, lows, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31), 16);
  out = copy(out, digits, 8);
  for (let from: u32 = 8; from < 20; from += 4) out = copy(put(out, MINUS), digits + from, 4);
  return copy(put(out, MINUS), digits + 20, 12);
}
