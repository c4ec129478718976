// Exact work on decimals whose digits fit in 64 bits. `core/numbers/exact.ts`, on bigints, is the twin.
import { CALCULATED, IS_TEXT, TAG_COMPUTED, TAG_LONG } from "../../src/core/expressions/layout";
import { shortestDigits } from "../encode/shortest";
import { nearestDouble } from "./nearest";
import { MOST_EXACT, numberAt, placesAt, powerOfTen, setDigits, setEntry, setSpelling, tagAt, unitsAt } from "./vector";

/** The sum of two that are below this fits in 63 bits. */
const MOST_UNITS: f64 = 4.6e18;
const MOST_PLACES: u32 = 18;
const NO_DECIMAL: u32 = 0xff;
/** No double needs more than 17 digits. */
const PAST_SHORTEST: u64 = 100000000000000000;

/** Makes the entry of `out` a sum or a difference: as a decimal, or as the nearest double. Returns false if it cannot. */
export function addDecimals(left: u32, right: u32, index: u32, sign: i32, keepsDigits: bool, out: u32): bool {
  const places = max(decimalPlacesAt(left, index), decimalPlacesAt(right, index));
  if (places > MOST_PLACES) return false;
  if (max(abs(numberAt(left, index)), abs(numberAt(right, index))) * powerOfTen(places) > MOST_UNITS) return false;
  const total = scaledAt(left, index, places) + sign * scaledAt(right, index, places);
  const size = doubleOf(u64(abs(total)), places);
  const number = total < 0 ? -size : size;
  if (isNaN(number)) return false;
  if (keepsDigits) setDecimal(out, index, number, u64(abs(total)), places);
  else setEntry(out, index, TAG_COMPUTED, number);
  return true;
}

/** Whether its digits and its point take up to 15 bytes. */
function isShort(units: f64, places: u32): bool {
  return places < 14 && units < (places == 0 ? 1e15 : 1e14);
}

/** Returns whether it is short, once it has no zeros at the end of its decimals. Otherwise the entry means nothing. */
export function setShort(vector: u32, index: u32, units: i64, places: u32): bool {
  for (; places > 0 && units % 10 == 0; places--) units /= 10;
  if (!isShort(abs(f64(units)), places)) return false;
  setEntry(vector, index, places, f64(units) / powerOfTen(places));
  return true;
}

/** Without zeros at the end of its decimals. */
export function setDecimal(vector: u32, index: u32, number: f64, units: u64, places: u32): void {
  for (; places > 0 && units % 10 == 0; places--) units /= 10;
  if (isShort(f64(units), places)) setEntry(vector, index, places, units == 0 ? 0 : number);
  else setCalculated(vector, index, number, units, places);
}

export function setCalculated(vector: u32, index: u32, number: f64, units: u64, places: u32): void {
  setEntry(vector, index, TAG_LONG, number);
  setDigits(vector, index, units, places);
  setSpelling(vector, index, 0, CALCULATED);
}

/**
 * A decimal without its last `places` whole digits, so that a time in a finer unit becomes whole seconds. NaN if it is
 * negative, or goes on past nine places of those.
 */
export function wholeAt(vector: u32, index: u32, places: u32): f64 {
  const own = decimalPlacesAt(vector, index);
  if (own + places > 9 || !(numberAt(vector, index) >= 0)) return NaN;
  return f64(digitsAt(vector, index) / u64(i32(powerOfTen(own + places))));
}

/** Whether a long decimal is the one that its double is printed as, but for zeros at the end. */
export function isShortest(vector: u32, index: u32): bool {
  return areShortest(unitsAt(vector, index), numberAt(vector, index));
}

/** The same for the digits of any decimal, and its nearest double. */
export function areShortest(units: u64, number: f64): bool {
  if (f64(units) < 1e15) return true;
  while (units % 10 == 0) units /= 10;
  if (units >= PAST_SHORTEST) return false;
  let shortest = shortestDigits(abs(number));
  while (shortest % 10 == 0) shortest /= 10;
  return units == shortest;
}

/** A computed number counts as a decimal only where it is whole and exact. */
export function decimalPlacesAt(vector: u32, index: u32): u32 {
  const tag = tagAt(vector, index);
  if (tag < u32(TAG_COMPUTED)) return tag;
  if (tag == TAG_LONG) return placesAt(vector, index) & ~IS_TEXT;
  const number = numberAt(vector, index);
  return tag == TAG_COMPUTED && abs(number) <= MOST_EXACT && number == floor(number) ? 0 : NO_DECIMAL;
}

export function digitsAt(vector: u32, index: u32): u64 {
  if (tagAt(vector, index) == TAG_LONG) return unitsAt(vector, index);
  return u64(i64(nearest(abs(numberAt(vector, index)) * powerOfTen(decimalPlacesAt(vector, index)))));
}

function scaledAt(vector: u32, index: u32, places: u32): i64 {
  const units = i64(digitsAt(vector, index)) * i64(powerOfTen(places - decimalPlacesAt(vector, index)));
  return numberAt(vector, index) < 0 ? -units : units;
}

/** The nearest, or NaN where that is hard to tell. */
export function doubleOf(units: u64, places: u32): f64 {
  return units < u64(MOST_EXACT) ? f64(units) / powerOfTen(places) : nearestDouble(units, -i32(places));
}
