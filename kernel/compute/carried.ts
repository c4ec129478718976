// Takes the rows that only go on with their key's window, for `change` and `integral`. `CarriedCall.observe` is the twin.
import { KEPT_LENGTH, LARGEST_PARTIAL, TAG_BOOLEAN, TAG_COMPUTED, TAG_LONG } from "../../src/core/expressions/layout";
import { ROW_HIGH, ROW_LOW } from "../../src/core/rows/layout";
import {
  LATEST_BYTES,
  LATEST_INDEX,
  LATEST_NUMBER,
  LATEST_PLACES,
  LATEST_SLOT,
  LATEST_TAG,
  LATEST_TAKES,
  LATEST_TIME,
  LATEST_UNITS,
  MOST_KEPT_PARTIALS,
  STATE_BYTES,
  TAKES_ALL_VALUES,
  TAKES_LATER_VALUES,
  TAKES_NO_VALUES,
} from "../../src/operators/window/layout";
import { wordAt } from "../operate/lists";
import { multiplyHigh } from "../powers";
import { isSkipped } from "./aggregates";
import { decimalPlacesAt, digitsAt } from "./exact";
import { LOW_LIMIT, rowAt } from "./steps";
import { numberAt, powerOfTen, tagAt } from "./vector";
import { addPartial, addWider, loadWide, MOST_DIVIDED_PLACES, storeWide } from "./wide";

const TICK_PLACES = 9;

/**
 * `states` are those of an integral by slot, or 0. `places` is the scale of its times. Returns the first place that it leaves.
 */
export function followRows(
  latests: u32,
  states: u32,
  places: i32,
  vector: u32,
  rows: u32,
  series: u32,
  slots: u32,
  from: u32,
  to: u32,
): u32 {
  for (; from < to; from++) {
    const latest = latests + wordAt(series, from) * LATEST_BYTES;
    const slot = wordAt(slots, from);
    if (slot == 0 || load<u32>(latest, LATEST_SLOT) != slot) break;
    const tag = tagAt(vector, from);
    if (isSkipped(tag, numberAt(vector, from))) continue;
    const takes = load<u8>(latest, LATEST_TAKES);
    if (takes == TAKES_NO_VALUES || (tag > u32(TAG_BOOLEAN) && tag != TAG_LONG)) break;
    const row = rowAt(rows, from);
    const high = load<f64>(row, ROW_HIGH) - load<f64>(latest, LATEST_TIME);
    const low = load<f64>(row, ROW_LOW) - load<f64>(latest, LATEST_TIME + 8);
    if (high == 0 && low == 0) {
      if (takes == TAKES_LATER_VALUES) break;
    } else if (states && !inline.always(hold(states + slot * STATE_BYTES, latest, high, low, places))) break;
    inline.always(noteLatest(latest, vector, from, row));
    store<u8>(latest, TAKES_ALL_VALUES, LATEST_TAKES);
  }
  return from;
}

/** For an entry that is a double or LONG. The row is an address. */
export function noteLatest(latest: u32, vector: u32, index: u32, row: u32): void {
  const tag = tagAt(vector, index);
  const number = numberAt(vector, index);
  v128.store(latest, v128.load(row, ROW_HIGH), LATEST_TIME);
  store<f64>(latest, number, LATEST_NUMBER);
  store<u8>(latest, tag + 1, LATEST_TAG);
  store<u32>(latest, tag == TAG_LONG ? index + 1 : 0, LATEST_INDEX);
  if (tag == TAG_COMPUTED) return;
  store<u64>(latest, tag == TAG_BOOLEAN ? u64(number != 0) : digitsAt(vector, index), LATEST_UNITS);
  store<u8>(latest, tag == TAG_BOOLEAN ? 0 : decimalPlacesAt(vector, index), LATEST_PLACES);
}

/** Adds the latest value times so many ticks. Returns whether it could. `Integral.holdUntil` is the twin. */
function hold(state: u32, latest: u32, high: f64, low: f64, places: i32): bool {
  let dropped = TICK_PLACES;
  let count = low / 1e9;
  while (count != floor(count)) count = low / powerOfTen((dropped -= 3));
  count += high * powerOfTen(15 - dropped);
  places -= dropped;
  if (count >= LOW_LIMIT || places < 0 || places > i32(MOST_DIVIDED_PLACES)) return false;
  const number = load<f64>(latest, LATEST_NUMBER);
  if (load<u8>(latest, LATEST_TAG) == TAG_COMPUTED + 1) {
    const term = number * (count / powerOfTen(places));
    if (abs(term) > LARGEST_PARTIAL || load<i32>(state, KEPT_LENGTH) == MOST_KEPT_PARTIALS) return false;
    addPartial(state, term);
    return true;
  }
  const units = load<u64>(latest, LATEST_UNITS);
  const factor = u64(i64(count));
  loadWide(state);
  if (!addWider(units * factor, multiplyHigh(units, factor), number < 0, places + load<u8>(latest, LATEST_PLACES)))
    return false;
  storeWide(state);
  return true;
}
