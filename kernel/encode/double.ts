// Spells doubles. Each function returns the end of its text, and may write up to 48 bytes in all.
import { DOUBLE_TEXT_BYTES } from "../../src/core/rows/making";
import { LETTER_E, MINUS, PLUS, POINT, ZERO, put } from "../bytes";
import { powerOfTen } from "../compute/vector";
import { valuesOf } from "../digits";
import { Scratch } from "../scratch";
import { Shortest, shortestDigits } from "./shortest";
import { SIXTEEN_DIGITS, splitInEights, spread, without } from "./spread";
import { FIRST_DIGIT, isUsual, magnitudeOf, placesOf, roundPair, scalePair, splitPair } from "./usual-digits";

const ZEROS: u64 = 0x3030303030303030;
/** "0.000000" */
const POINT_AND_ZEROS: u64 = 0x3030303030302e30;

/** Where in its room a text's length is kept. No text is written so far. */
const TEXT_LENGTH = DOUBLE_TEXT_BYTES - 4;

/** As JavaScript's `String` does. The double must be finite. */
export function spellDouble(out: u32, value: f64): u32 {
  if (!isUsual(magnitudeOf(value))) return spellUnusual(out, value);
  v128.store(Scratch.doubles, f64x2.splat(value));
  scalePair(Scratch.doubles, Scratch.texts);
  roundPair(Scratch.texts);
  splitPair(Scratch.texts);
  return spellUsual(out, value, Scratch.texts);
}

/**
 * The same for a list, and quicker: each step is a loop so short that the processor overlaps its turns. The
 * texts are for `putDouble`. Both lists need room for an even number.
 */
export function spellDoubles(doubles: u32, count: u32, texts: u32): void {
  const end = texts + count * DOUBLE_TEXT_BYTES;
  for (let work = texts, pair = doubles; work < end; work += 2 * DOUBLE_TEXT_BYTES, pair += 16) scalePair(pair, work);
  for (let work = texts; work < end; work += 2 * DOUBLE_TEXT_BYTES) roundPair(work);
  for (let work = texts; work < end; work += 2 * DOUBLE_TEXT_BYTES) splitPair(work);
  for (let text = texts; text < end; text += DOUBLE_TEXT_BYTES, doubles += 8) {
    const value = load<f64>(doubles);
    const last = isUsual(magnitudeOf(value)) ? spellUsual(text, value, text) : spellUnusual(text, value);
    store<u32>(text, last - text, TEXT_LENGTH);
  }
}

export function putDouble(out: u32, text: u32): u32 {
  v128.store(out, v128.load(text));
  v128.store(out, v128.load(text, 16), 16);
  return out + load<u32>(text, TEXT_LENGTH);
}

function spellUsual(out: u32, value: f64, digits: u32): u32 {
  const first = load<u32>(digits, FIRST_DIGIT);
  const eights = load<u64>(digits);
  store<u8>(out, MINUS);
  return layOut(out + u32(reinterpret<u64>(value) >> 63), first, eights, 16 - placesOf(magnitudeOf(value)));
}

function spellUnusual(out: u32, value: f64): u32 {
  if (value == 0) return put(out, ZERO);
  store<u8>(out, MINUS);
  let digits = shortestDigits(abs(value));
  let point = Shortest.exponent + 16;
  for (; digits < SIXTEEN_DIGITS; point--) digits *= 10;
  return layOut(out + u32(value < 0), u32(digits / SIXTEEN_DIGITS), splitInEights(digits % SIXTEEN_DIGITS), point);
}

/** As `toFixed` does, but with the sign of -0. Gives 0 unless the double is the nearest to a decimal of 15 digits. */
export function spellFixed(out: u32, value: f64, places: i32): u32 {
  const scale = powerOfTen(places);
  const units = nearest(abs(value) * scale);
  if (!(units < 1e15 && units / scale == abs(value))) return 0;
  store<u8>(out, MINUS);
  out += u32(reinterpret<u64>(value) >> 63);
  const values = spread(splitInEights(i64(units)));
  const zeros = min(ctz(i8x16.bitmask(i8x16.gt_s(values, i8x16.splat(0)))), 15 - places);
  const digits = valuesOf(values);
  v128.store(out, without(digits, zeros));
  out += 16 - places - zeros;
  return places == 0 ? out : putFraction(out, digits, 16 - places) + places;
}

/** A first digit, which is left out if it is 0, and 16 more. The point follows so many of those. */
export function layOut(out: u32, first: u32, eights: u64, point: i32): u32 {
  const values = spread(eights);
  const count = 32 - clz(i8x16.bitmask(i8x16.gt_s(values, i8x16.splat(0))));
  const rest = valuesOf(values);
  const hasFirst = i32(first != 0);
  const whole = point + hasFirst;
  const isSmall = u32(whole + 5) <= 5;
  if (isSmall) {
    store<u64>(out, POINT_AND_ZEROS);
    out += 2 - whole;
  }
  store<u8>(out, ZERO + first);
  v128.store((out += hasFirst), rest);
  if (isSmall) return out + count;
  if (u32(point) < u32(count)) return putFraction(out + point, rest, point) + count - point;
  if (u32(whole) > 21) return putExponent(count > 0 ? putFraction(out, rest, 0) + count : out, point);
  store<u64>(out, ZEROS, 16);
  return out + point;
}

/** A point, and the digits but for the first few. Returns where those begin. */
function putFraction(out: u32, digits: v128, skipped: i32): u32 {
  v128.store(put(out, POINT), without(digits, skipped));
  return out + 1;
}

function putExponent(out: u32, exponent: i32): u32 {
  out = put(put(out, LETTER_E), exponent < 0 ? MINUS : PLUS);
  const digits = u64(i64x2.extract_lane(spread(abs(exponent)), 0));
  const zeros = ctz(digits) >> 3;
  store<u64>(out, (digits | ZEROS) >> (zeros * 8));
  return out + 8 - u32(zeros);
}
