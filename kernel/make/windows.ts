// Cuts a batch into the steps of `--every`, and makes their records. `Steps` and `Records.build` are the twin.
import {
  NUMBER,
  ROW_BOUNDS,
  ROW_HIGH,
  ROW_KEY,
  ROW_LINE,
  ROW_LOW,
  ROW_SCHEMA,
  ROW_STATUS,
} from "../../src/core/rows/layout";
import {
  WHOLE_BOUNDS,
  WHOLE_CELLS,
  WHOLE_IS_DATE,
  WHOLE_IS_TYPED,
  WHOLE_OFFSET,
  WHOLE_PLACES,
  WHOLE_ROWS,
  WHOLE_SCHEMA,
  WHOLE_STARTS,
  WHOLE_STEP,
  WHOLE_SUFFIX,
  WHOLE_SUFFIX_LENGTH,
  WHOLE_VECTORS,
} from "../../src/operators/window/layout";
import { COMMA, QUOTE, put } from "../bytes";
import { spellDate, spellDecimal } from "../encode/time";
import { spellEntry } from "./extend";
import { finishRow, setMadeEnd } from "./row";

const LOW_LIMIT: f64 = 1e15;

/**
 * Lists the steps that have rows, and that a later one of these rows has passed. Returns how many. `high` and `low` are
 * the start of any step that is no later than the first row.
 */
export function findSteps(task: u32, from: u32, to: u32, high: f64, low: f64): u32 {
  const bounds = load<u32>(task, WHOLE_BOUNDS);
  const stepHigh = load<f64>(task, WHOLE_STEP);
  const stepLow = load<f64>(task, WHOLE_STEP + 8);
  let count: u32 = 0;
  for (; ; count++) {
    const start = load<u32>(task, WHOLE_STARTS) + count * 16;
    store<u32>(bounds + count * 4, from);
    store<f64>(start, high);
    store<f64>(start, low, 8);
    while (stride(start, rowAt(task, from), stepHigh, stepLow));
    low = load<f64>(start, 8) + stepLow;
    high = load<f64>(start) + stepHigh + f64(low >= LOW_LIMIT);
    if (low >= LOW_LIMIT) low -= LOW_LIMIT;
    if (isBefore(rowAt(task, to - 1), high, low)) break;
    from = firstNotBefore(task, from, to - 1, high, low);
  }
  return count;
}

/** The row at `from` is before this time, and that at `last` is not. It gallops, so a short step costs little too. */
function firstNotBefore(task: u32, from: u32, last: u32, high: f64, low: f64): u32 {
  let leap: u32 = 1;
  for (; leap < last - from && isBefore(rowAt(task, from + leap), high, low); leap <<= 1) from += leap;
  while ((leap >>= 1)) from += leap < last - from && isBefore(rowAt(task, from + leap), high, low) ? leap : 0;
  return from + 1;
}

/** Moves a time towards the row's by the longest doubling of a step that fits, so a gap needs no long division. */
function stride(time: u32, row: u32, stepHigh: f64, stepLow: f64): bool {
  const fromHigh = load<f64>(time);
  const fromLow = load<f64>(time, 8);
  let hasMoved = false;
  for (; ; hasMoved = true) {
    const carry = f64(fromLow + stepLow >= LOW_LIMIT);
    const high = fromHigh + stepHigh + carry;
    const low = fromLow + stepLow - carry * LOW_LIMIT;
    if (isBefore(row, high, low)) break;
    store<f64>(time, high);
    store<f64>(time, low, 8);
    const stepCarry = f64(2 * stepLow >= LOW_LIMIT);
    stepHigh = 2 * stepHigh + stepCarry;
    stepLow = 2 * stepLow - stepCarry * LOW_LIMIT;
  }
  return hasMoved;
}

function rowAt(task: u32, index: u32): u32 {
  return load<u32>(load<u32>(task, WHOLE_ROWS) + index * 4) * 8;
}

function isBefore(row: u32, high: f64, low: f64): bool {
  const own = load<f64>(row, ROW_HIGH);
  return own < high || (own == high && load<f64>(row, ROW_LOW) < low);
}

/** Lists a record for each of the first windows, for which there must be room. Returns how many were plain. */
export function makeRecords(task: u32, count: u32, out: u32, list: u32): u32 {
  let window: u32 = 0;
  for (; window < count; window++) {
    const end = makeRecord(out, task, window);
    if (end == 0) break;
    store<u32>(list + window * 4, out / 8);
    out = end;
  }
  setMadeEnd(out);
  return window;
}

/** Returns where the next row may start, or 0. */
function makeRecord(made: u32, task: u32, window: u32): u32 {
  const cells = load<u32>(task, WHOLE_CELLS);
  const first = rowAt(task, load<u32>(load<u32>(task, WHOLE_BOUNDS) + window * 4));
  v128.store(made, v128.load(load<u32>(task, WHOLE_STARTS) + window * 16), ROW_HIGH);
  store<f64>(made, load<f64>(first, ROW_LINE), ROW_LINE);
  store<u32>(made, load<u32>(task, WHOLE_SCHEMA), ROW_SCHEMA);
  store<u32>(made, 0, ROW_KEY);
  store<u32>(made, NUMBER, ROW_STATUS);
  let out = made + ROW_BOUNDS + (cells + 2) * 4;
  store<u32>(made, out - made, ROW_BOUNDS);
  out = spellStart(out, task, load<f64>(made, ROW_HIGH), load<f64>(made, ROW_LOW));
  for (let cell: u32 = 0; out != 0; cell++) {
    out = put(out, COMMA);
    store<u32>(made + cell * 4, out - made, ROW_BOUNDS + 4);
    if (cell == cells) return finishRow(made, out);
    out = spellEntry(out, task + WHOLE_VECTORS, cells, cell, window, load<bool>(task, WHOLE_IS_TYPED));
  }
  return 0;
}

function spellStart(out: u32, task: u32, high: f64, low: f64): u32 {
  const places = load<u32>(task, WHOLE_PLACES);
  if (!load<bool>(task, WHOLE_IS_DATE)) return spellDecimal(out, high, low, places);
  const isTyped = load<bool>(task, WHOLE_IS_TYPED);
  out = spellDate(isTyped ? put(out, QUOTE) : out, high, low, places, load<f64>(task, WHOLE_OFFSET));
  if (out == 0) return 0;
  store<u64>(out, load<u64>(task, WHOLE_SUFFIX));
  out += load<u32>(task, WHOLE_SUFFIX_LENGTH);
  return isTyped ? put(out, QUOTE) : out;
}
