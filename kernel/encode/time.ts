// Spells a computed time. Each returns the end of what it wrote, and takes the time as `high` × 10^15 + `low` ticks, of
// which the last `places` digits lie after the point.
import { COLON, MINUS, POINT, ZERO, byteAt, put } from "../bytes";

const LOW_DIGITS = 15;
const HIGH_DIGITS = 16;
const SECONDS_BEFORE_1970: i64 = 62167219200;
const SECONDS_TO_YEAR_10000: i64 = 315569520000;

export function spellDecimal(out: u32, high: f64, low: f64, places: u32): u32 {
  if (high < 0) {
    out = put(out, MINUS);
    high = low == 0 ? -high : -high - 1;
    low = low == 0 ? 0 : 1e15 - low;
  }
  const digits = out + 2;
  let end = putDigits(putDigits(digits, u64(high), HIGH_DIGITS), u64(low), LOW_DIGITS);
  const point = end - places;
  let at = digits;
  while (at < point - 1 && byteAt(at) == ZERO) at++;
  while (end > point && byteAt(end - 1) == ZERO) end--;
  for (; at < end; at++) out = put(at == point ? put(out, POINT) : out, byteAt(at));
  return out;
}

/** A whole number from its halves. */
export function spellInt64(out: u32, high: u32, low: u32, isNegative: bool): u32 {
  let value = (u64(high) << 32) | u64(low);
  if (isNegative) {
    out = put(out, MINUS);
    value = 0 - value;
  }
  const end = putDigits(putDigits(out, value / 1000000000000, 8), value % 1000000000000, 12);
  let first = out;
  while (first < end - 1 && byteAt(first) == ZERO) first++;
  for (; first < end; first++) out = put(out, byteAt(first));
  return out;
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
  out = put(putDay(out, days), 0x54);
  out = put(putDigits(out, inDay / 3600, 2), COLON);
  out = put(putDigits(out, (inDay / 60) % 60, 2), COLON);
  out = putDigits(out, inDay % 60, 2);
  if (billionths == 0) return out;
  putDigits(put(out, POINT), billionths, 9);
  return out + (billionths % 1000000 == 0 ? 4 : billionths % 1000 == 0 ? 7 : 10);
}

/** Counts in years that begin in March, from 400 years before year 0, which puts the leap day last. */
function putDay(out: u32, daysSinceYear0: u32): u32 {
  const days = daysSinceYear0 + 146097 - 60;
  const inEra = days % 146097;
  const yearInEra = (inEra - inEra / 1460 + inEra / 36524 - inEra / 146096) / 365;
  const inYear = inEra - (365 * yearInEra + yearInEra / 4 - yearInEra / 100);
  const sinceMarch = (5 * inYear + 2) / 153;
  const year = (days / 146097) * 400 + yearInEra + u32(sinceMarch >= 10) - 400;
  out = put(putDigits(out, year, 4), MINUS);
  out = put(putDigits(out, ((sinceMarch + 2) % 12) + 1, 2), MINUS);
  return putDigits(out, inYear - (153 * sinceMarch + 2) / 5 + 1, 2);
}

export function putDigits(out: u32, value: u64, count: u32): u32 {
  // Eight at a time, because dividing 32 bits is much quicker than dividing 64.
  if (count > 9)
    return putShortDigits(putShortDigits(out, u32(value / 100000000), count - 8), u32(value % 100000000), 8);
  return putShortDigits(out, u32(value), count);
}

function putShortDigits(out: u32, value: u32, count: u32): u32 {
  for (let at = out + count; at > out; value /= 10) store<u8>(--at, ZERO + (value % 10));
  return out + count;
}
