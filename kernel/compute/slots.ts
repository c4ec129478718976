// Keeps the aggregates of open windows from batch to batch. The accumulators of `window/aggregates/` are the twin.
import {
  NO_ENTRY,
  STATE_COUNT,
  STATE_LENGTH,
  STATE_LIST,
  STATE_MEAN,
  STATE_PLACES,
  STATE_SQUARES,
  STATE_TOTAL,
  TAG_MISSING,
} from "../../src/core/expressions/layout";
import { ROW_HIGH, ROW_LINE } from "../../src/core/rows/layout";
import {
  HANDED_OVER,
  KEPT_COUNT,
  KEPT_LENGTH,
  KEPT_MEAN,
  KEPT_NUMBER,
  KEPT_PARTIALS,
  KEPT_PLACES,
  KEPT_SQUARES,
  KEPT_TAG,
  KEPT_UNITS,
  MOST_KEPT_PARTIALS,
  OF_COUNT,
  OF_FIRST,
  OF_LAST,
  OF_MAX,
  OF_MEAN,
  OF_MIN,
  OF_RMS,
  OF_ROWS,
  OF_STD,
  OF_SUM,
  SLOT_ROWS,
  SLOT_SERIES,
  SLOT_STATES,
  SPAN_BYTES,
  STATE_BYTES,
} from "../../src/operators/window/layout";
import { wordAt } from "../operate/lists";
import { addDeviations, countValues, findExtreme, sumDoubles, sumShort } from "./aggregates";
import { rowAt } from "./steps";
import { endOfPlain, isEmptyAt, setNumber, setShort } from "./summaries";
import { MOST_EXACT, numberAt, powerOfTen, setEntry, setState, stateAt, tagAt } from "./vector";

/**
 * Lists in `out` the slot of each group of rows, and counts the rows there. `ofSeries` may name any slot for a series that
 * has none. Returns how many slots are then in use.
 */
export function enterGroups(
  slots: u32,
  stride: u32,
  used: u32,
  ofSeries: u32,
  present: u32,
  count: u32,
  spans: u32,
  rows: u32,
  out: u32,
): u32 {
  for (let group: u32 = 0; group < count; group++, spans += SPAN_BYTES) {
    const series = wordAt(present, group);
    const from = load<u32>(spans);
    const to = load<u32>(spans, 4);
    let number = wordAt(ofSeries, series);
    if (number >= used || load<u32>(slots + number * stride, SLOT_SERIES) != series) {
      store<u32>(ofSeries + series * 4, (number = used++));
      open(slots + number * stride, stride, series, rowAt(rows, from));
    }
    const slot = slots + number * stride;
    v128.store(slot, v128.load(rowAt(rows, to - 1), ROW_HIGH), ROW_HIGH);
    store<f64>(slot, load<f64>(slot, SLOT_ROWS) + f64(to - from), SLOT_ROWS);
    store<u32>(out + group * 4, number);
  }
  return used;
}

function open(slot: u32, stride: u32, series: u32, first: u32): void {
  store<f64>(slot, load<f64>(first, ROW_LINE), ROW_LINE);
  store<f64>(slot, 0, SLOT_ROWS);
  store<u32>(slot, series, SLOT_SERIES);
  for (let state = slot + SLOT_STATES; state < slot + stride; state += STATE_BYTES) {
    v128.store(state, f64x2.splat(0));
    v128.store(state, f64x2.splat(0), 16);
  }
}

/**
 * Adds each group's entries to a state of its slot, from the `first` group on. `states` is where the first slot has that.
 * Returns the first group that is not plain, whose state stays as it was.
 */
export function accumulate(
  aggregate: i32,
  vector: u32,
  spans: u32,
  numbers: u32,
  first: u32,
  count: u32,
  states: u32,
  stride: u32,
): u32 {
  for (let group = first; group < count; group++) {
    const state = states + wordAt(numbers, group) * stride;
    const span = spans + group * SPAN_BYTES;
    if (kept(state, KEPT_COUNT) == HANDED_OVER || !add(aggregate, vector, load<u32>(span), load<u32>(span, 4), state))
      return group;
  }
  return count;
}

/** Gives `out` the result of each of these slots, from the `first` on. Returns the first that is not plain. */
export function finishStates(
  aggregate: i32,
  numbers: u32,
  first: u32,
  count: u32,
  states: u32,
  stride: u32,
  out: u32,
): u32 {
  for (let window = first; window < count; window++)
    if (!finish(aggregate, states + wordAt(numbers, window) * stride, out, window)) return window;
  return count;
}

// All of these return whether they could.
function add(aggregate: i32, vector: u32, from: u32, to: u32, state: u32): bool {
  if (aggregate == OF_COUNT) return countValues(vector, from, to) == to && addCount(vector, state);
  if (aggregate == OF_SUM || aggregate == OF_MEAN)
    return sumShort(vector, from, to) == to ? addShorts(vector, state) : addDoubles(vector, from, to, state, false);
  if (aggregate == OF_RMS) return addDoubles(vector, from, to, state, true);
  if (aggregate == OF_STD) return addSpread(vector, from, to, state);
  if (endOfPlain(vector, from, to) < to) return false;
  const picked = pickAmong(aggregate, vector, from, to, state);
  if (picked != NO_ENTRY) {
    keep(state, KEPT_COUNT, 1);
    keep(state, KEPT_TAG, tagAt(vector, picked));
    keep(state, KEPT_NUMBER, numberAt(vector, picked));
  }
  return true;
}

function addCount(vector: u32, state: u32): bool {
  keep(state, KEPT_COUNT, kept(state, KEPT_COUNT) + stateAt(vector, STATE_COUNT));
  return true;
}

/** Those that `sumShort` has just added up. */
function addShorts(vector: u32, state: u32): bool {
  const own = i32(stateAt(vector, STATE_PLACES));
  const other = i32(kept(state, KEPT_PLACES));
  const places = max(own, other);
  const units = stateAt(vector, STATE_TOTAL) * powerOfTen(places - own);
  const before = kept(state, KEPT_UNITS) * powerOfTen(places - other);
  if (abs(before) + abs(units) > MOST_EXACT) return false;
  keep(state, KEPT_UNITS, before + units);
  keep(state, KEPT_PLACES, places);
  return addCount(vector, state);
}

function addDoubles(vector: u32, from: u32, to: u32, state: u32, squares: bool): bool {
  let length = i32(kept(state, KEPT_LENGTH));
  setState(vector, STATE_LENGTH, length);
  for (let place = 0; place < length; place++) setState(vector, STATE_LIST + place, kept(state, KEPT_PARTIALS + place));
  if (sumDoubles(vector, from, to, squares) < to) return false;
  length = i32(stateAt(vector, STATE_LENGTH));
  if (length > MOST_KEPT_PARTIALS) return false;
  keep(state, KEPT_LENGTH, length);
  for (let place = 0; place < length; place++) keep(state, KEPT_PARTIALS + place, stateAt(vector, STATE_LIST + place));
  return addCount(vector, state);
}

function addSpread(vector: u32, from: u32, to: u32, state: u32): bool {
  const count = kept(state, KEPT_COUNT);
  if (addDeviations(vector, from, to, count, kept(state, KEPT_MEAN), kept(state, KEPT_SQUARES)) < to) return false;
  keep(state, KEPT_COUNT, stateAt(vector, STATE_COUNT));
  keep(state, KEPT_MEAN, stateAt(vector, STATE_MEAN));
  keep(state, KEPT_SQUARES, stateAt(vector, STATE_SQUARES));
  return true;
}

function finish(aggregate: i32, state: u32, out: u32, window: u32): bool {
  const count = kept(state, KEPT_COUNT);
  if (count == HANDED_OVER) return false;
  if (aggregate == OF_ROWS || aggregate == OF_COUNT) return setNumber(out, window, count);
  if (count == 0) setEntry(out, window, TAG_MISSING, NaN);
  else if (aggregate == OF_STD) setNumber(out, window, sqrt(kept(state, KEPT_SQUARES) / (count - 1)));
  else if (aggregate == OF_SUM || aggregate == OF_MEAN || aggregate == OF_RMS)
    return finishSum(aggregate, state, out, window);
  else setEntry(out, window, i32(kept(state, KEPT_TAG)), kept(state, KEPT_NUMBER));
  return true;
}

function finishSum(aggregate: i32, state: u32, out: u32, window: u32): bool {
  const length = i32(kept(state, KEPT_LENGTH));
  const places = i32(kept(state, KEPT_PLACES));
  if (aggregate == OF_SUM && length == 0) return setShort(out, window, i64(kept(state, KEPT_UNITS)), places);
  let total: f64 = 0;
  for (let place = length - 1; place >= 0; place--) total += kept(state, KEPT_PARTIALS + place);
  total += kept(state, KEPT_UNITS) / powerOfTen(places);
  if (aggregate != OF_SUM) total /= kept(state, KEPT_COUNT);
  return setNumber(out, window, aggregate == OF_RMS ? sqrt(total) : total);
}

/** The place of the entry that takes the state's, if one does. They must be plain. */
function pickAmong(aggregate: i32, vector: u32, from: u32, to: u32, state: u32): i32 {
  const isEmpty = kept(state, KEPT_COUNT) == 0;
  if (aggregate == OF_MIN || aggregate == OF_MAX) {
    const sign: f64 = aggregate == OF_MAX ? 1 : -1;
    const best = findExtreme(vector, from, to, sign);
    const isBetter = best != NO_ENTRY && (isEmpty || numberAt(vector, best) * sign > kept(state, KEPT_NUMBER) * sign);
    return isBetter ? best : NO_ENTRY;
  }
  if (aggregate == OF_LAST) {
    while (from < to) if (!isEmptyAt(vector, --to)) return to;
  } else if (aggregate == OF_FIRST && isEmpty) {
    for (; from < to; from++) if (!isEmptyAt(vector, from)) return from;
  }
  return NO_ENTRY;
}

function kept(state: u32, place: u32): f64 {
  return load<f64>(state + (place << 3));
}

function keep(state: u32, place: u32, number: f64): void {
  store<f64>(state + (place << 3), number);
}
