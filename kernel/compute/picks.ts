// The aggregates that give one of their values. `window/aggregates/picks.ts` is the twin.
import {
  IS_TEXT,
  IS_TYPED_CELL,
  KEPT_COUNT,
  NO_ENTRY,
  TAG_BOOLEAN,
  TAG_LONG,
  TAG_MISSING,
  UNDECIDED,
} from "../../src/core/expressions/layout";
import {
  KEPT_DIGITS,
  KEPT_DIGIT_PLACES,
  KEPT_NUMBER,
  KEPT_SPELLING,
  KEPT_SPELLING_LENGTH,
  KEPT_TAG,
  MOST_PICKED_BYTES,
  OF_FIRST,
  OF_LAST,
  OF_MAX,
  OF_MIN,
} from "../../src/operators/window/layout";
import { copy } from "../bytes";
import { findExtreme, isEmpty } from "./aggregates";
import {
  numberAt,
  placesAt,
  setDigits,
  setEntry,
  setSpelling,
  spellingLengthAt,
  spellingStartAt,
  tagAt,
  unitsAt,
} from "./vector";

export function isPick(aggregate: i32): bool {
  return aggregate >= OF_MIN && aggregate <= OF_LAST;
}

/** Gives `out` the one of these entries that is picked. This and the next return whether that is plain. */
export function pickInto(aggregate: i32, vector: u32, from: u32, to: u32, out: u32, window: u32): bool {
  const index = pickAmong(aggregate, vector, from, to);
  if (index == NO_ENTRY) setEntry(out, window, TAG_MISSING, NaN);
  if (index < 0) return index == NO_ENTRY;
  setEntry(out, window, tagAt(vector, index), numberAt(vector, index));
  if (tagAt(vector, index) != TAG_LONG) return true;
  setDigits(out, window, unitsAt(vector, index), placesAt(vector, index));
  setSpelling(out, window, spellingStartAt(vector, index), spellingLengthAt(vector, index));
  return true;
}

/** Picks among a state's entry and these later ones. */
export function addPick(aggregate: i32, vector: u32, from: u32, to: u32, state: u32): bool {
  const hasOne = load<f64>(state, KEPT_COUNT) != 0;
  if (hasOne && aggregate == OF_FIRST) return true;
  const index = pickAmong(aggregate, vector, from, to);
  if (index < 0) return index == NO_ENTRY;
  if (hasOne && aggregate != OF_LAST) {
    const lead = (numberAt(vector, index) - load<f64>(state, KEPT_NUMBER)) * signOf(aggregate);
    if (lead <= 0) return lead < 0 || isSameDecimal(vector, index, state);
  }
  keep(vector, index, state);
  return true;
}

/** The state must have an entry, and outlast that of `out`. */
export function finishPick(state: u32, out: u32, window: u32): void {
  setEntry(out, window, load<u32>(state, KEPT_TAG), load<f64>(state, KEPT_NUMBER));
  if (load<u32>(state, KEPT_TAG) != TAG_LONG) return;
  setDigits(out, window, load<u64>(state, KEPT_DIGITS), load<u32>(state, KEPT_DIGIT_PLACES));
  setSpelling(out, window, state + KEPT_SPELLING, load<i32>(state, KEPT_SPELLING_LENGTH));
}

/** UNDECIDED too if the entry is neither a double, nor a boolean, nor a long number with a short spelling of its own. */
function pickAmong(aggregate: i32, vector: u32, from: u32, to: u32): i32 {
  if (aggregate == OF_FIRST) while (from < to && isEmptyAt(vector, from)) from++;
  if (aggregate == OF_LAST) while (from < to && isEmptyAt(vector, to - 1)) to--;
  if (from == to) return NO_ENTRY;
  const index: i32 =
    aggregate == OF_FIRST ? from : aggregate == OF_LAST ? to - 1 : findExtreme(vector, from, to, signOf(aggregate));
  if (index < 0 || tagAt(vector, index) <= u32(TAG_BOOLEAN)) return index;
  const isNumber = tagAt(vector, index) == TAG_LONG && !(placesAt(vector, index) & IS_TEXT);
  const length = lengthAt(vector, index);
  return isNumber && length > 0 && length <= u32(MOST_PICKED_BYTES) ? index : UNDECIDED;
}

function keep(vector: u32, index: u32, state: u32): void {
  store<f64>(state, 1, KEPT_COUNT);
  store<u32>(state, tagAt(vector, index), KEPT_TAG);
  store<f64>(state, numberAt(vector, index), KEPT_NUMBER);
  if (tagAt(vector, index) != TAG_LONG) return;
  store<u64>(state, unitsAt(vector, index), KEPT_DIGITS);
  store<u32>(state, placesAt(vector, index), KEPT_DIGIT_PLACES);
  store<i32>(state, spellingLengthAt(vector, index), KEPT_SPELLING_LENGTH);
  copy(state + KEPT_SPELLING, spellingStartAt(vector, index), lengthAt(vector, index));
}

/** Of two whose doubles are equal. False where it cannot tell. */
function isSameDecimal(vector: u32, index: u32, state: u32): bool {
  const isLong = tagAt(vector, index) == TAG_LONG;
  if (isLong != (load<u32>(state, KEPT_TAG) == TAG_LONG)) return false;
  return !isLong || unitsAt(vector, index) == load<u64>(state, KEPT_DIGITS);
}

function signOf(aggregate: i32): f64 {
  return aggregate == OF_MAX ? 1 : -1;
}

function lengthAt(vector: u32, index: u32): u32 {
  return spellingLengthAt(vector, index) & ~IS_TYPED_CELL;
}

function isEmptyAt(vector: u32, index: u32): bool {
  return isEmpty(tagAt(vector, index), numberAt(vector, index));
}
