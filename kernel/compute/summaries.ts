// Works out an aggregate of a vector for each of several windows. The accumulators of `window/aggregates/` are the twin.
import {
  NO_ENTRY,
  STATE_COUNT,
  STATE_LENGTH,
  STATE_LIST,
  STATE_PLACES,
  STATE_SQUARES,
  STATE_TOTAL,
  TAG_COMPUTED,
  TAG_MISSING,
  UNDECIDED,
  VECTOR_TAGS,
} from "../../src/core/expressions/layout";
import {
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
  SPAN_BYTES,
  TIMES_BYTES,
  TIMES_END,
} from "../../src/operators/window/layout";
import { LOW_LIMIT } from "../time/number";
import { addDeviations, countValues, findExtreme, isEmpty, sumDoubles, sumShort } from "./aggregates";
import { isShort } from "./exact";
import { numberAt, powerOfTen, setEntry, setState, stateAt, tagAt } from "./vector";

/** With a greater upper half, ticks may not fit in 64 bits. */
const MOST_HIGH: f64 = 9000;

/** Gives `out` an entry for each window of a list, from the `first` on. Returns the first that is not plain. */
export function summarise(aggregate: i32, vector: u32, spans: u32, first: u32, count: u32, out: u32): u32 {
  for (let window = first; window < count; window++) {
    const from = load<u32>(spans + window * SPAN_BYTES);
    const to = load<u32>(spans + window * SPAN_BYTES, 4);
    if (aggregate != OF_ROWS && endOfPlain(vector, from, to) < to) return window;
    if (!summariseOne(aggregate, vector, from, to, out, window)) return window;
  }
  return count;
}

/** The same for their lengths, of whose ticks the last `places` digits lie after the point. */
export function measureWindows(times: u32, places: u32, first: u32, count: u32, out: u32): u32 {
  for (let window = first; window < count; window++) {
    const start = times + window * TIMES_BYTES;
    const high = load<f64>(start, TIMES_END) - load<f64>(start);
    const low = load<f64>(start + 8, TIMES_END) - load<f64>(start + 8);
    if (high > MOST_HIGH || !setShort(out, window, i64(high) * LOW_LIMIT + i64(low), places)) return window;
  }
  return count;
}

/** The first entry that is neither a short decimal, nor computed, nor missing. It may lie past `to`. */
export function endOfPlain(vector: u32, from: u32, to: u32): u32 {
  for (; from < to; from += 16) {
    const tags = v128.load(vector + from, VECTOR_TAGS);
    const others = i8x16.bitmask(
      v128.and(i8x16.gt_u(tags, i8x16.splat(i8(TAG_COMPUTED))), i8x16.ne(tags, i8x16.splat(i8(TAG_MISSING)))),
    );
    if (others != 0) return from + ctz(others);
  }
  return to;
}

function summariseOne(aggregate: i32, vector: u32, from: u32, to: u32, out: u32, window: u32): bool {
  if (aggregate == OF_ROWS) return setNumber(out, window, f64(to - from));
  if (aggregate == OF_COUNT) {
    countValues(vector, from, to);
    return setNumber(out, window, stateAt(vector, STATE_COUNT));
  }
  while (from < to && isEmptyAt(vector, from)) from++;
  if (from == to) {
    setEntry(out, window, TAG_MISSING, NaN);
    return true;
  }
  if (aggregate == OF_FIRST) return pick(vector, from, out, window);
  if (aggregate == OF_LAST) {
    while (isEmptyAt(vector, to - 1)) to--;
    return pick(vector, to - 1, out, window);
  }
  if (aggregate == OF_MIN || aggregate == OF_MAX) {
    const best = findExtreme(vector, from, to, aggregate == OF_MAX ? 1 : -1);
    return best != UNDECIDED && best != NO_ENTRY && pick(vector, best, out, window);
  }
  if (aggregate == OF_STD) {
    addDeviations(vector, from, to, 0, 0, 0);
    return setNumber(out, window, sqrt(stateAt(vector, STATE_SQUARES) / (stateAt(vector, STATE_COUNT) - 1)));
  }
  if (aggregate == OF_RMS || tagAt(vector, from) == TAG_COMPUTED)
    return addUpDoubles(aggregate, vector, from, to, out, window);
  if (sumShort(vector, from, to) < to) return false;
  const units = stateAt(vector, STATE_TOTAL);
  const places = u32(stateAt(vector, STATE_PLACES));
  if (aggregate == OF_SUM) return setShort(out, window, i64(units), places);
  return setNumber(out, window, units / powerOfTen(places) / stateAt(vector, STATE_COUNT));
}

function addUpDoubles(aggregate: i32, vector: u32, from: u32, to: u32, out: u32, window: u32): bool {
  setState(vector, STATE_LENGTH, 0);
  if (sumDoubles(vector, from, to, aggregate == OF_RMS) < to) return false;
  const length = i32(stateAt(vector, STATE_LENGTH));
  let total: f64 = 0;
  for (let place = length - 1; place >= 0; place--) total += stateAt(vector, STATE_LIST + place);
  if (aggregate == OF_SUM) return length == 0 ? setShort(out, window, 0, 0) : setNumber(out, window, total);
  const mean = total / stateAt(vector, STATE_COUNT);
  return setNumber(out, window, aggregate == OF_MEAN ? mean : sqrt(mean));
}

export function isEmptyAt(vector: u32, index: u32): bool {
  return isEmpty(tagAt(vector, index), numberAt(vector, index));
}

// These three return whether the entry is plain.
function pick(vector: u32, index: u32, out: u32, window: u32): bool {
  setEntry(out, window, tagAt(vector, index), numberAt(vector, index));
  return true;
}

export function setNumber(out: u32, window: u32, number: f64): bool {
  setEntry(out, window, TAG_COMPUTED, number);
  return true;
}

export function setShort(out: u32, window: u32, units: i64, places: u32): bool {
  for (; places > 0 && units % 10 == 0; places--) units /= 10;
  setEntry(out, window, places, f64(units) / powerOfTen(places));
  return isShort(abs(f64(units)), places);
}
