// Moving sums and means of all keys, as far as they are plain. `MovingSums.step` and `dropFirst` are the twin.
import {
  HANDED_OVER,
  KEPT_COUNT,
  KEPT_LENGTH,
  LARGEST_PARTIAL,
  MOST_MOVING_PARTIALS,
  MOVING_HEAD,
  MOVING_HEAD_LIMIT,
  MOVING_IS_MEAN,
  MOVING_SPAN,
  MOVING_STATE_BYTES,
  MOVING_STATES,
  MOVING_TAIL,
  MOVING_TAIL_LIMIT,
  TAG_BOOLEAN,
  TAG_COMPUTED,
  TAG_LONG,
  TAG_MISSING,
  TAG_OTHER,
  TERM_BYTES,
  TERM_EXPIRY,
  TERM_IS_NEGATIVE,
  TERM_KEY,
  TERM_PLACES,
  TERM_TAG,
  TERM_VALUE,
} from "../../src/core/expressions/layout";
import { ROW_HIGH, ROW_LOW } from "../../src/core/rows/layout";
import { wordAt } from "../operate/lists";
import { isSkipped } from "./aggregates";
import { decimalPlacesAt, digitsAt } from "./exact";
import { isBefore, LOW_LIMIT } from "./steps";
import { numberAt, setEntry, tagAt } from "./vector";
import { addPartial, addWide, doubleOfWide, loadWide, storeWide, sumOfPartials } from "./wide";

/**
 * The rows are `stride` bytes apart. Returns the first place at which it has come to the end of a page, or cannot drop a
 * term that is too old, or cannot take the row.
 */
export function moveSums(task: u32, rows: u32, stride: u32, keys: u32, vector: u32, from: u32, to: u32, out: u32): u32 {
  const states = load<u32>(task, MOVING_STATES);
  const headLimit = load<u32>(task, MOVING_HEAD_LIMIT);
  const tailLimit = load<u32>(task, MOVING_TAIL_LIMIT);
  let head = load<u32>(task, MOVING_HEAD);
  let tail = load<u32>(task, MOVING_TAIL);
  for (; from < to && tail != tailLimit; from++) {
    const row = load<u32>(rows + from * stride) << 3;
    while (head != tail && head != headLimit && hasExpired(head, row) && inline.always(drop(head, states)))
      head += TERM_BYTES;
    if (head == headLimit || (head != tail && hasExpired(head, row))) break;
    const key = wordAt(keys, from);
    const state = states + key * MOVING_STATE_BYTES;
    const tag = tagAt(vector, from);
    const isTerm = !isSkipped(tag, numberAt(vector, from));
    if (!isOpen(state) || (isTerm && !inline.always(makeTerm(task, row, vector, from, key, tail)))) break;
    const isComputed = isTerm && tag == TAG_COMPUTED;
    loadWide(state);
    if (isTerm && !isComputed && !addDecimal(tail, false)) break;
    const decimals = doubleOfWide();
    if (isNaN(decimals)) break;
    storeWide(state);
    if (isComputed) addPartial(state, load<f64>(tail, TERM_VALUE));
    const count = load<f64>(state, KEPT_COUNT) + f64(isTerm);
    const total = sumOfPartials(state) + decimals;
    store<f64>(state, count, KEPT_COUNT);
    tail += u32(isTerm) * TERM_BYTES;
    setEntry(
      out,
      from,
      count > 0 ? TAG_COMPUTED : TAG_MISSING,
      load<u32>(task, MOVING_IS_MEAN) ? total / count : total,
    );
  }
  store<u32>(task, head, MOVING_HEAD);
  store<u32>(task, tail, MOVING_TAIL);
  return from;
}

function hasExpired(term: u32, row: u32): bool {
  return !isBefore(row, load<f64>(term, TERM_EXPIRY), load<f64>(term, TERM_EXPIRY + 8));
}

/** Whether the state is the kernel's, and has room for another partial sum. */
function isOpen(state: u32): bool {
  return load<f64>(state, KEPT_COUNT) != HANDED_OVER && load<i32>(state, KEPT_LENGTH) < MOST_MOVING_PARTIALS;
}

/** Returns whether the entry is plain. */
function makeTerm(task: u32, row: u32, vector: u32, index: u32, key: u32, term: u32): bool {
  const tag = tagAt(vector, index);
  const number = numberAt(vector, index);
  const low = load<f64>(row, ROW_LOW) + load<f64>(task, MOVING_SPAN + 8);
  const carry = f64(low >= LOW_LIMIT);
  store<f64>(term, load<f64>(row, ROW_HIGH) + load<f64>(task, MOVING_SPAN) + carry, TERM_EXPIRY);
  store<f64>(term, low - carry * LOW_LIMIT, TERM_EXPIRY + 8);
  store<u32>(term, key, TERM_KEY);
  if (tag == TAG_COMPUTED) {
    store<u8>(term, TAG_COMPUTED, TERM_TAG);
    store<f64>(term, number, TERM_VALUE);
    return abs(number) <= LARGEST_PARTIAL;
  }
  if (tag > u32(TAG_BOOLEAN) && tag != TAG_LONG) return false;
  store<u8>(term, TAG_LONG, TERM_TAG);
  store<u64>(term, tag == TAG_BOOLEAN ? u64(number != 0) : digitsAt(vector, index), TERM_VALUE);
  store<u8>(term, tag == TAG_BOOLEAN ? 0 : decimalPlacesAt(vector, index), TERM_PLACES);
  store<u8>(term, number < 0, TERM_IS_NEGATIVE);
  return true;
}

/** Returns whether it could. */
function drop(term: u32, states: u32): bool {
  const state = states + load<u32>(term, TERM_KEY) * MOVING_STATE_BYTES;
  const tag = load<u8>(term, TERM_TAG);
  if (!isOpen(state) || tag == TAG_OTHER) return false;
  if (tag == TAG_COMPUTED) addPartial(state, -load<f64>(term, TERM_VALUE));
  else {
    loadWide(state);
    if (!addDecimal(term, true)) return false;
    storeWide(state);
  }
  store<f64>(state, load<f64>(state, KEPT_COUNT) - 1, KEPT_COUNT);
  return true;
}

function addDecimal(term: u32, isLeaving: bool): bool {
  return addWide(
    load<u64>(term, TERM_VALUE),
    load<bool>(term, TERM_IS_NEGATIVE) != isLeaving,
    load<u8>(term, TERM_PLACES),
  );
}
