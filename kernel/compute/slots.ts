// Keeps the aggregates of open windows from batch to batch. `WindowOperator.place` and the accumulators are the twin.
import { HANDED_OVER, KEPT_COUNT, KEPT_HIGH, TAG_MISSING } from "../../src/core/expressions/layout";
import { ROW_HIGH, ROW_LINE } from "../../src/core/rows/layout";
import { SLOT_ROWS, SLOT_SERIES, SLOT_STATES, SPAN_BYTES, STATE_BYTES } from "../../src/operators/window/layout";
import { keepFetched } from "../fetch";
import { wordAt } from "../operate/lists";
import { addToState, clearState, finishState } from "./states";
import { rowAt } from "./steps";
import { tagAt } from "./vector";

const FETCHED_STATES: u32 = 32;

/**
 * Lists in `out` the slot of each of these series, and opens any that is new. `ofSeries` may name any slot for a series that
 * has none. Returns how many slots are then in use.
 */
export function findSlots(slots: u32, stride: u32, used: u32, ofSeries: u32, present: u32, count: u32, out: u32): u32 {
  for (let group: u32 = 0; group < count; group++) {
    const series = wordAt(present, group);
    let number = wordAt(ofSeries, series);
    if (number >= used || load<u32>(slots + number * stride, SLOT_SERIES) != series) {
      store<u32>(ofSeries + series * 4, (number = used++));
      openSlot(slots + number * stride, stride, series);
    }
    store<u32>(out + group * 4, number);
  }
  return used;
}

/** Gives each of so many series an empty slot. None may be in use. */
export function openSlots(slots: u32, stride: u32, ofSeries: u32, count: u32): void {
  for (let series: u32 = 0; series < count; series++) {
    store<u32>(ofSeries + series * 4, series);
    openSlot(slots + series * stride, stride, series);
  }
}

export function openSlot(slot: u32, stride: u32, series: u32): void {
  store<f64>(slot, 0, ROW_LINE);
  store<f64>(slot, 0, SLOT_ROWS);
  store<u32>(slot, series, SLOT_SERIES);
  for (let state = slot + SLOT_STATES; state < slot + stride; state += STATE_BYTES) clearState(state);
}

/** Counts each group of rows in its slot. */
export function countGroups(slots: u32, stride: u32, numbers: u32, count: u32, spans: u32, rows: u32): void {
  for (let group: u32 = 0; group < count; group++, spans += SPAN_BYTES) {
    const from = load<u32>(spans);
    const to = load<u32>(spans, 4);
    const slot = slots + wordAt(numbers, group) * stride;
    if (load<f64>(slot, SLOT_ROWS) == 0) store<f64>(slot, load<f64>(rowAt(rows, from), ROW_LINE), ROW_LINE);
    v128.store(slot, v128.load(rowAt(rows, to - 1), ROW_HIGH), ROW_HIGH);
    store<f64>(slot, load<f64>(slot, SLOT_ROWS) + f64(to - from), SLOT_ROWS);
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
    if (group % FETCHED_STATES == 0)
      fetchStates(vector, spans, numbers, group, min(group + FETCHED_STATES, count), states, stride);
    const state = states + wordAt(numbers, group) * stride;
    const span = spans + group * SPAN_BYTES;
    const to = load<u32>(span, 4);
    let from = load<u32>(span);
    // A state is seldom in the cache, so it is not even looked at for a field that the group lacks.
    while (from < to && tagAt(vector, from) == TAG_MISSING) from++;
    if (from < to && (isHandedOver(state) || !addToState(aggregate, vector, from, to, state))) return group;
  }
  return count;
}

/** Touching the states of several groups lets the processor wait for them side by side. It goes by each one's first entry. */
function fetchStates(vector: u32, spans: u32, numbers: u32, from: u32, to: u32, states: u32, stride: u32): void {
  let sum: u32 = 0;
  for (let group = from; group < to; group++) {
    const isMissing = tagAt(vector, load<u32>(spans + group * SPAN_BYTES)) == TAG_MISSING;
    const state = states + select<u32>(0, wordAt(numbers, group), isMissing) * stride;
    sum += load<u32>(state) + load<u32>(state, KEPT_HIGH);
  }
  keepFetched(sum);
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
  for (let window = first; window < count; window++) {
    const state = states + wordAt(numbers, window) * stride;
    if (isHandedOver(state) || !finishState(aggregate, state, out, window)) return window;
  }
  return count;
}

function isHandedOver(state: u32): bool {
  return load<f64>(state, KEPT_COUNT) == HANDED_OVER;
}
