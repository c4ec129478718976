// The running state of one aggregate in one window. The accumulators of `window/aggregates/` are the twin.
import {
  KEPT_COUNT,
  KEPT_LENGTH,
  KEPT_PARTIALS,
  STATE_COUNT,
  STATE_LENGTH,
  STATE_LIST,
  STATE_MEAN,
  STATE_PLACES,
  STATE_SQUARES,
  STATE_TOTAL,
  TAG_COMPUTED,
  TAG_LONG,
  TAG_MISSING,
} from "../../src/core/expressions/layout";
import {
  KEPT_MEAN,
  KEPT_SQUARES,
  MOST_KEPT_PARTIALS,
  OF_COUNT,
  OF_RMS,
  OF_ROWS,
  OF_STD,
  OF_SUM,
} from "../../src/operators/window/layout";
import { addDeviations, countValues, sumDoubles, sumShort } from "./aggregates";
import { decimalPlacesAt, digitsAt, setShort } from "./exact";
import { addPick, finishPick, isPick } from "./picks";
import { numberAt, setEntry, setState, stateAt, tagAt } from "./vector";
import { addWide, doubleOfWide, isNarrow, loadWide, storeWide, sumOfPartials, Wide } from "./wide";

export function clearState(state: u32): void {
  v128.store(state, f64x2.splat(0));
  v128.store(state, f64x2.splat(0), 16);
}

/** Returns false if these entries are not plain, and then leaves the state as it was. So do the functions that it calls. */
export function addToState(aggregate: i32, vector: u32, from: u32, to: u32, state: u32): bool {
  if (isPick(aggregate)) return addPick(aggregate, vector, from, to, state);
  if (aggregate == OF_COUNT)
    return countValues(vector, from, to) == to && addCount(state, stateAt(vector, STATE_COUNT));
  if (aggregate == OF_STD) return addSpread(vector, from, to, state);
  if (aggregate == OF_RMS) return addDoubles(vector, from, to, state, true);
  return addDecimals(vector, from, to, state) || addDoubles(vector, from, to, state, false);
}

/** Makes its result an entry of `out`. Returns whether that is plain. */
export function finishState(aggregate: i32, state: u32, out: u32, window: u32): bool {
  const count = load<f64>(state, KEPT_COUNT);
  if (aggregate == OF_ROWS || aggregate == OF_COUNT) setEntry(out, window, TAG_COMPUTED, count);
  else if (count == 0) setEntry(out, window, TAG_MISSING, NaN);
  else if (isPick(aggregate)) finishPick(state, out, window);
  else if (aggregate == OF_STD) setEntry(out, window, TAG_COMPUTED, sqrt(load<f64>(state, KEPT_SQUARES) / (count - 1)));
  else return finishSum(aggregate, state, out, window);
  return true;
}

function addCount(state: u32, count: f64): bool {
  store<f64>(state, load<f64>(state, KEPT_COUNT) + count, KEPT_COUNT);
  return true;
}

function addSpread(vector: u32, from: u32, to: u32, state: u32): bool {
  const count = load<f64>(state, KEPT_COUNT);
  if (addDeviations(vector, from, to, count, load<f64>(state, KEPT_MEAN), load<f64>(state, KEPT_SQUARES)) < to)
    return false;
  store<f64>(state, stateAt(vector, STATE_COUNT), KEPT_COUNT);
  store<f64>(state, stateAt(vector, STATE_MEAN), KEPT_MEAN);
  store<f64>(state, stateAt(vector, STATE_SQUARES), KEPT_SQUARES);
  return true;
}

function addDecimals(vector: u32, from: u32, to: u32, state: u32): bool {
  from = sumShort(vector, from, to);
  const total = stateAt(vector, STATE_TOTAL);
  let count = stateAt(vector, STATE_COUNT);
  loadWide(state);
  if (!addWide(u64(i64(abs(total))), total < 0, i32(stateAt(vector, STATE_PLACES)))) return false;
  for (; from < to; from++) {
    const tag = tagAt(vector, from);
    if (tag == TAG_MISSING) continue;
    if (tag >= u32(TAG_COMPUTED) && tag != TAG_LONG) return false;
    if (!addWide(digitsAt(vector, from), numberAt(vector, from) < 0, decimalPlacesAt(vector, from))) return false;
    count++;
  }
  storeWide(state);
  return addCount(state, count);
}

function addDoubles(vector: u32, from: u32, to: u32, state: u32, squares: bool): bool {
  let length = load<i32>(state, KEPT_LENGTH);
  setState(vector, STATE_LENGTH, length);
  for (let place = 0; place < length; place++)
    setState(vector, STATE_LIST + place, load<f64>(state + place * 8, KEPT_PARTIALS));
  if (sumDoubles(vector, from, to, squares) < to) return false;
  length = i32(stateAt(vector, STATE_LENGTH));
  if (length > MOST_KEPT_PARTIALS) return false;
  store<i32>(state, length, KEPT_LENGTH);
  for (let place = 0; place < length; place++)
    store<f64>(state + place * 8, stateAt(vector, STATE_LIST + place), KEPT_PARTIALS);
  return addCount(state, stateAt(vector, STATE_COUNT));
}

function finishSum(aggregate: i32, state: u32, out: u32, window: u32): bool {
  const length = load<i32>(state, KEPT_LENGTH);
  loadWide(state);
  if (aggregate == OF_SUM && length == 0) return isNarrow() && setShort(out, window, i64(Wide.low), Wide.places);
  let total = sumOfPartials(state) + doubleOfWide();
  if (aggregate != OF_SUM) total /= load<f64>(state, KEPT_COUNT);
  setEntry(out, window, TAG_COMPUTED, aggregate == OF_RMS ? sqrt(total) : total);
  return !isNaN(total);
}
