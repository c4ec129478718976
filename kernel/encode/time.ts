// Spells a computed time. Each returns the end of what it wrote, and takes the time as `high` × 10^15 + `low` ticks, of
// which the last `places` digits lie after the point.
import { COLON, MINUS, POINT, ZERO, byteAt, put } from "../bytes";
import { valuesOf } from "../digits";
import { digitsOf, lengthOfWhole, SIXTEEN_DIGITS, spread, without } from "./spread";

const LOW_DIGITS = 15;
const HIGH_DIGITS = 16;
/** From the digits of YYYYMMDD00hhmmss to "YYYY-MM-DDThh:mm": the place of each, and the marks between them. */
const DATE_PLACES = memory.data<u8>([0, 1, 2, 3, 99, 4, 5, 99, 6, 7, 99, 10, 11, 99, 12, 13], 16);
const DATE_MARKS = memory.data<u8>([0, 0, 0, 0, 0x2d, 0, 0, 0x2d, 0, 0, 0x54, 0, 0, 0x3a, 0, 0], 16);
const SECONDS_BEFORE_1970: i64 = 62167219200;
const SECONDS_TO_YEAR_10000: i64 = 315569520000;

export function spellDecimal(out: u32, high: f64, low: f64, places: u32): u32 {
  if (high < 0) {
    out = put(out, MINUS);
    high = low == 0 ? -high : -high - 1;
    low = low == 0 ? 0 : 1e15 - low;
  }
  const digits = out + 2;
  let end = digits + HIGH_DIGITS + LOW_DIGITS;
  v128.store(end - 16, digitsOf(u64(low)));
  v128.store(digits, digitsOf(u64(high)));
  const point = end - places;
  let at = digits;
  while (at < point - 1 && byteAt(at) == ZERO) at++;
  while (end > point && byteAt(end - 1) == ZERO) end--;
  for (; at < end; at++) out = put(at == point ? put(out, POINT) : out, byteAt(at));
  return out;
}

/** A whole number from its halves. */
export function spellInt64(out: u32, high: u32, low: u32, isNegative: bool): u32 {
  const value = (u64(high) << 32) | u64(low);
  return isNegative ? spellWhole(put(out, MINUS), 0 - value) : spellWhole(out, value);
}

export function spellWhole(out: u32, value: u64): u32 {
  if (value < SIXTEEN_DIGITS) return putWhole(out, value);
  out = putWhole(out, value / SIXTEEN_DIGITS);
  v128.store(out, digitsOf(value % SIXTEEN_DIGITS));
  return out + 16;
}

/** Of up to 16 digits. It writes 16 bytes. */
function putWhole(out: u32, value: u64): u32 {
  const length = lengthOfWhole(value);
  v128.store(out, without(digitsOf(value), 16 - length));
  return out + length;
}

/** ISO 8601 on a clock that is `offset` seconds ahead of UTC, without the zone. Returns 0 outside the years 0 to 9999. */
export function spellDate(out: u32, high: f64, low: f64, places: u32, offset: f64): u32 {
  // With 18 places, a second is a thousand of `high`. With fewer, it is within `low`.
  const ticksInSecond = places == 9 ? 1e9 : places == 12 ? 1e12 : 1e15;
  const whole = places == 18 ? floor(high / 1000) : high * (1e15 / ticksInSecond) + floor(low / ticksInSecond);
  const rest = low - floor(low / ticksInSecond) * ticksInSecond;
  const billionths = u32(
    places == 18 ? (high - whole * 1000) * 1e6 + floor(low / 1e9) : floor(rest / (ticksInSecond / 1e9)),
  );
  if (abs(whole) > 1e12) return 0;
  const seconds = i64(whole + offset) + SECONDS_BEFORE_1970;
  if (seconds < 0 || seconds >= SECONDS_TO_YEAR_10000) return 0;
  const days = u32(seconds / 86400);
  const inDay = u32(seconds - i64(days) * 86400);
  const clock = (inDay / 3600) * 10000 + ((inDay / 60) % 60) * 100 + (inDay % 60);
  const digits = valuesOf(spread(u64(dayOf(days)) | (u64(clock) << 32)));
  v128.store(out, v128.or(i8x16.swizzle(digits, v128.load(DATE_PLACES)), v128.load(DATE_MARKS)));
  v128.store16_lane(put(out + 16, COLON), digits, 7);
  out += 19;
  if (billionths == 0) return out;
  const fraction = digitsOf(billionths);
  v128.store8_lane(put(out, POINT), fraction, 7);
  v128.store64_lane(out + 2, fraction, 1);
  return out + (billionths % 1000000 == 0 ? 4 : billionths % 1000 == 0 ? 7 : 10);
}

/** As the number YYYYMMDD. It counts in years that begin in March, from 400 years before year 0, which puts the leap day last. */
function dayOf(daysSinceYear0: u32): u32 {
  const days = daysSinceYear0 + 146097 - 60;
  const inEra = days % 146097;
  const yearInEra = (inEra - inEra / 1460 + inEra / 36524 - inEra / 146096) / 365;
  const inYear = inEra - (365 * yearInEra + yearInEra / 4 - yearInEra / 100);
  const sinceMarch = (5 * inYear + 2) / 153;
  const year = (days / 146097) * 400 + yearInEra + u32(sinceMarch >= 10) - 400;
  return year * 10000 + (((sinceMarch + 2) % 12) + 1) * 100 + inYear - (153 * sinceMarch + 2) / 5 + 1;
}

export function putTwoDigits(out: u32, value: u32): u32 {
  return put(put(out, ZERO + value / 10), ZERO + (value % 10));
}
