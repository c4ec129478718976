// Each takes a stretch of a vector's entries as far as they are of its sort or missing, and returns where it stopped.
// What it has found, with the count of the entries that it took, is in the vector's state.
import {
  LARGEST_PARTIAL,
  MOST_LONG_PLACES,
  MOST_SCALED,
  NO_ENTRY,
  STATE_COUNT,
  STATE_LEAST_PLACES,
  STATE_LENGTH,
  STATE_LIST,
  STATE_MEAN,
  STATE_PLACES,
  STATE_SQUARES,
  STATE_TOTAL,
  TAG_COMPUTED,
  TAG_LONG,
  TAG_MISSING,
  TAG_OTHER,
  UNDECIDED,
  VECTOR_STATE,
  VECTOR_TAGS,
} from "../../src/core/expressions/layout";
import { decimalPlacesAt, digitsAt } from "./exact";
import { isDouble } from "./operations";
import { MOST_EXACT, numberAt, powerOfTen, setState, stateAt, tagAt, unitsAt } from "./vector";
import { addToPartials } from "./wide";

export function isEmpty(tag: u32, number: f64): bool {
  return tag == TAG_MISSING || (tag == TAG_COMPUTED && !isFinite(number));
}

/** The same, or NaN as it was written, in a vector that has only numbers. */
export function isSkipped(tag: u32, number: f64): bool {
  return isEmpty(tag, number) || (tag == TAG_OTHER && isNaN(number));
}

export function countValues(vector: u32, from: u32, to: u32): u32 {
  let count = 0;
  for (; from < to && tagAt(vector, from) != TAG_OTHER; from++)
    count += i32(!isEmpty(tagAt(vector, from), numberAt(vector, from)));
  setState(vector, STATE_COUNT, count);
  return from;
}

/** Short decimals, while a double holds their total in units of the last place. */
export function sumShort(vector: u32, from: u32, to: u32): u32 {
  if (to - from >= 16 && sumAllShort(vector, from, to)) return to;
  let total: f64 = 0;
  let places: u32 = 0;
  let count = 0;
  for (; from < to; from++) {
    const tag = tagAt(vector, from);
    if (tag == TAG_MISSING) continue;
    if (tag >= u32(TAG_COMPUTED)) break;
    let units = nearest(numberAt(vector, from) * powerOfTen(tag));
    let before = total;
    if (tag != places) {
      before *= powerOfTen(max(tag, places) - places);
      units *= powerOfTen(max(tag, places) - tag);
    }
    if (abs(before) + abs(units) > MOST_EXACT) break;
    total = before + units;
    places = max(tag, places);
    count++;
  }
  setState(vector, STATE_COUNT, count);
  setState(vector, STATE_TOTAL, total);
  setState(vector, STATE_PLACES, places);
  return from;
}

/** The same for 16 or more that are all short or missing. Returns false if they are not, or are too large. */
function sumAllShort(vector: u32, from: u32, to: u32): bool {
  let greatest = i8x16.splat(0);
  let gaps = i8x16.splat(0);
  for (let at = from; at < to; at += 16) {
    const tags = v128.load(vector + min(at, to - 16), VECTOR_TAGS);
    const missing = i8x16.eq(tags, i8x16.splat(i8(TAG_MISSING)));
    greatest = i8x16.max_u(greatest, v128.andnot(tags, missing));
    gaps = v128.or(gaps, missing);
  }
  greatest = i8x16.max_u(greatest, i64x2.shr_u(greatest, 32));
  greatest = i8x16.max_u(greatest, i64x2.shr_u(greatest, 16));
  greatest = i8x16.max_u(greatest, i64x2.shr_u(greatest, 8));
  const places: u32 = max(i8x16.extract_lane_u(greatest, 0), i8x16.extract_lane_u(greatest, 8));
  if (places >= u32(TAG_COMPUTED)) return false;
  setState(vector, STATE_PLACES, places);
  const scale = powerOfTen(places);
  return (
    (v128.any_true(gaps) ? sumAmongGaps(vector, from, to, scale) : sumPairs(vector, from, to, scale)) <= MOST_SCALED
  );
}

/** Adds up the units, and returns the total of their sizes. */
function sumPairs(vector: u32, from: u32, to: u32, scale: f64): f64 {
  const scales = f64x2.splat(scale);
  const isOdd = (to - from) & 1;
  let totals = isOdd ? f64x2.nearest(f64x2.mul(v128.load64_zero(vector + (from << 3)), scales)) : f64x2.splat(0);
  let sizes = f64x2.abs(totals);
  for (let at = vector + ((from + isOdd) << 3); at < vector + (to << 3); at += 16) {
    const units = f64x2.nearest(f64x2.mul(v128.load(at), scales));
    totals = f64x2.add(totals, units);
    sizes = f64x2.add(sizes, f64x2.abs(units));
  }
  setState(vector, STATE_COUNT, to - from);
  setState(vector, STATE_TOTAL, sumOfLanes(totals));
  return sumOfLanes(sizes);
}

/** The same among gaps. They come at random, so they are masked and not branched on. */
function sumAmongGaps(vector: u32, from: u32, to: u32, scale: f64): f64 {
  let total: f64 = 0;
  let size: f64 = 0;
  let count: i64 = 0;
  for (; from < to; from++) {
    const mask = (i64(tagAt(vector, from)) - TAG_COMPUTED) >> 63;
    const units = nearest(reinterpret<f64>(reinterpret<i64>(numberAt(vector, from)) & mask) * scale);
    total += units;
    size += abs(units);
    count -= mask;
  }
  setState(vector, STATE_COUNT, f64(count));
  setState(vector, STATE_TOTAL, total);
  return size;
}

function sumOfLanes(lanes: v128): f64 {
  return f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
}

/** Decimals of any length. For each number of places, the list has the totals of their upper and their lower 32 bits. */
export function sumLong(vector: u32, from: u32, to: u32): u32 {
  let count = 0;
  let least: u32 = MOST_LONG_PLACES;
  let most: u32 = 0;
  for (let place = 0; place < 2 * (MOST_LONG_PLACES + 1); place++) setState(vector, STATE_LIST + place, 0);
  for (; from < to; from++) {
    const tag = tagAt(vector, from);
    if (tag == TAG_MISSING) continue;
    if (tag >= u32(TAG_COMPUTED) && tag != TAG_LONG) break;
    const number = numberAt(vector, from);
    const units = digitsAt(vector, from);
    const places = decimalPlacesAt(vector, from);
    const place = STATE_LIST + 2 * places;
    least = min(least, places);
    most = max(most, places);
    setState(vector, place, stateAt(vector, place) + copysign(f64(u32(units >> 32)), number));
    setState(vector, place + 1, stateAt(vector, place + 1) + copysign(f64(u32(units)), number));
    count++;
  }
  setState(vector, STATE_LEAST_PLACES, least);
  setState(vector, STATE_PLACES, most);
  setState(vector, STATE_COUNT, count);
  return from;
}

/** Adds computed numbers, or the squares of any, to the partial sums in the list. */
export function sumDoubles(vector: u32, from: u32, to: u32, squares: bool): u32 {
  let length = i32(stateAt(vector, STATE_LENGTH));
  let count = 0;
  for (; from < to; from++) {
    const tag = tagAt(vector, from);
    let term = numberAt(vector, from);
    if (isEmpty(tag, term)) continue;
    if (squares) term *= term;
    if (!(squares ? isDouble(tag) : tag == TAG_COMPUTED) || abs(term) > LARGEST_PARTIAL) break;
    length = inline.always(addToPartials(vector + VECTOR_STATE + STATE_LIST * 8, length, term));
    count++;
  }
  setState(vector, STATE_COUNT, count);
  setState(vector, STATE_LENGTH, length);
  return from;
}

/** Goes on with Welford's method, from these three. It takes every entry but those with a value. */
export function addDeviations(vector: u32, from: u32, to: u32, count: f64, mean: f64, squares: f64): u32 {
  for (; from < to && tagAt(vector, from) != TAG_OTHER; from++) {
    const number = numberAt(vector, from);
    if (isEmpty(tagAt(vector, from), number)) continue;
    const step = number - mean;
    mean += step / ++count;
    squares += step * (number - mean);
  }
  setState(vector, STATE_COUNT, count);
  setState(vector, STATE_MEAN, mean);
  setState(vector, STATE_SQUARES, squares);
  return from;
}

/** Returns the place of the first that is greatest when multiplied by `sign`, if doubles can tell. */
export function findExtreme(vector: u32, from: u32, to: u32, sign: f64): i32 {
  let best = NO_ENTRY;
  let most: f64 = -Infinity;
  for (; from < to; from++) {
    const tag = tagAt(vector, from);
    const number = numberAt(vector, from) * sign;
    if (isEmpty(tag, number)) continue;
    if (!isDouble(tag) || (number == most && !areSameDecimal(vector, from, best))) return UNDECIDED;
    if (number <= most) continue;
    best = from;
    most = number;
  }
  return best;
}

/** Of two whose doubles are equal. */
function areSameDecimal(vector: u32, one: u32, other: u32): bool {
  const isLong = tagAt(vector, one) == TAG_LONG;
  if (isLong != (tagAt(vector, other) == TAG_LONG)) return false;
  return !isLong || unitsAt(vector, one) == unitsAt(vector, other);
}
