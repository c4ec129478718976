// An exact sum. Its decimals are 128 bits with a sign, in units of their last place. `Sum`, on bigints, is the twin.
import { KEPT_HIGH, KEPT_LENGTH, KEPT_LOW, KEPT_PARTIALS, KEPT_PLACES } from "../../src/core/expressions/layout";
import { nearestDouble } from "./nearest";
import { MOST_EXACT, powerOfTen } from "./vector";

/** Of the upper half, so that two can be added. */
const MOST_HIGH: i64 = i64(1) << 61;
const LOWER_BITS: u64 = 0xffffffff;
export const MOST_DIVIDED_PLACES: u32 = 22;

/** The sum in hand. */
export class Wide {
  static low: u64 = 0;
  static high: i64 = 0;
  static places: u32 = 0;
}

let scaledLow: u64 = 0;
let scaledHigh: i64 = 0;

/** Takes in hand the decimals of a kept sum. */
export function loadWide(state: u32): void {
  Wide.low = load<u64>(state, KEPT_LOW);
  Wide.high = load<i64>(state, KEPT_HIGH);
  Wide.places = load<u32>(state, KEPT_PLACES);
}

export function storeWide(state: u32): void {
  store<u64>(state, Wide.low, KEPT_LOW);
  store<i64>(state, Wide.high, KEPT_HIGH);
  store<u32>(state, Wide.places, KEPT_PLACES);
}

/** The rest of a kept sum, which is that of its computed terms. */
export function sumOfPartials(state: u32): f64 {
  let total: f64 = 0;
  for (let place = load<i32>(state, KEPT_LENGTH) - 1; place >= 0; place--)
    total += load<f64>(state + place * 8, KEPT_PARTIALS);
  return total;
}

/** To a kept sum, which must have room for one more. */
export function addPartial(state: u32, term: f64): void {
  store<u32>(state, addToPartials(state + KEPT_PARTIALS, load<u32>(state, KEPT_LENGTH), term), KEPT_LENGTH);
}

/** The same for any list of so many. Returns its new length. `Sum.addDouble` is the twin. */
export function addToPartials(list: u32, length: u32, term: f64): u32 {
  let kept: u32 = 0;
  for (let place: u32 = 0; place < length; place++) {
    const partial = load<f64>(list + place * 8);
    const sum = term + partial;
    const share = sum - term;
    const error = term - (sum - share) + (partial - share);
    store<f64>(list + kept * 8, error);
    kept += u32(error != 0);
    term = sum;
  }
  store<f64>(list + kept * 8, term);
  return kept + u32(term != 0);
}

/** Returns false if the sum may not fit, and then leaves it spoilt. */
export function addWide(units: u64, isNegative: bool, places: u32): bool {
  return inline.always(addWider(units, 0, isNegative, places));
}

/** The same for units that have an upper half, which must be below 2^60. */
export function addWider(units: u64, upper: u64, isNegative: bool, places: u32): bool {
  if (places > Wide.places) {
    if (!scale(Wide.low, Wide.high, places - Wide.places)) return false;
    Wide.low = scaledLow;
    Wide.high = scaledHigh;
    Wide.places = places;
  }
  if (!scale(units, upper, Wide.places - places)) return false;
  // To subtract is to add the complement, and one.
  const flip = -i64(isNegative);
  const partial = Wide.low + (scaledLow ^ flip);
  const low = partial + u64(isNegative);
  Wide.high += (scaledHigh ^ flip) + i64(partial < Wide.low) + i64(low < partial);
  Wide.low = low;
  return abs(Wide.high) < MOST_HIGH;
}

/** Whether `Wide.low`, with a sign, is all of it. */
export function isNarrow(): bool {
  return Wide.high == i64(Wide.low) >> 63;
}

/** The nearest, or NaN where that is hard to tell. */
export function doubleOfWide(): f64 {
  const units = f64(i64(Wide.low));
  if (isNarrow() && abs(units) <= MOST_EXACT && Wide.places <= MOST_DIVIDED_PLACES)
    return units / powerOfTen(Wide.places);
  const isNegative = Wide.high < 0;
  const low = isNegative ? -Wide.low : Wide.low;
  const high = u64(isNegative ? ~Wide.high + i64(low == 0) : Wide.high);
  const size = high == 0 ? nearestDouble(low, -i32(Wide.places)) : nearestOfUpperBits(low, high);
  return isNegative ? -size : size;
}

/** The number lies between its first 63 bits and those plus one, so it has their double if both have the same. */
function nearestOfUpperBits(low: u64, high: u64): f64 {
  const dropped = 65 - clz(high);
  const upper = (high << (64 - dropped)) | (low >> dropped);
  const size = nearestDouble(upper, -i32(Wide.places));
  return size == nearestDouble(upper + 1, -i32(Wide.places)) ? size * f64(u64(1) << dropped) : NaN;
}

/** By a power of ten. */
function scale(low: u64, high: i64, exponent: u32): bool {
  while (exponent > 0) {
    const digits = min<u32>(exponent, 9);
    if (f64(abs(high) + 1) * powerOfTen(digits) > f64(MOST_HIGH)) return false;
    const factor = u64(i32(powerOfTen(digits)));
    const least = (low & LOWER_BITS) * factor;
    const middle = (low >> 32) * factor + (least >> 32);
    high = high * i64(factor) + i64(middle >> 32);
    low = (middle << 32) | (least & LOWER_BITS);
    exponent -= digits;
  }
  scaledLow = low;
  scaledHigh = high;
  return true;
}
