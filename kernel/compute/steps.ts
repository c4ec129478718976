// Cuts a batch into the steps of `--every`. `Steps` is the twin.
import { ROW_HIGH, ROW_LOW } from "../../src/core/rows/layout";
import { SPAN_BYTES, TIMES_BYTES, TIMES_END } from "../../src/operators/window/layout";

export const LOW_LIMIT: f64 = 1e15;

/**
 * Fills a `WindowList` with the steps that have rows, and that a later one of these rows has passed. Returns how many. The
 * list must begin with the start of any step that is no later than the first row.
 */
export function findSteps(rows: u32, from: u32, to: u32, spans: u32, times: u32, stepHigh: f64, stepLow: f64): u32 {
  let count: u32 = 0;
  for (; ; count++, spans += SPAN_BYTES, times += TIMES_BYTES) {
    while (stride(times, rowAt(rows, from), stepHigh, stepLow));
    let low = load<f64>(times, 8) + stepLow;
    const high = load<f64>(times) + stepHigh + f64(low >= LOW_LIMIT);
    if (low >= LOW_LIMIT) low -= LOW_LIMIT;
    if (isBefore(rowAt(rows, to - 1), high, low)) break;
    store<u32>(spans, from);
    store<u32>(spans, (from = firstNotBefore(rows, from, to - 1, high, low)), 4);
    v128.store(times, f64x2(high, low), TIMES_END);
    v128.store(times, f64x2(high, low), TIMES_BYTES);
  }
  return count;
}

/** The row at `from` is before this time, and that at `last` is not. It gallops, so a short step costs little too. */
function firstNotBefore(rows: u32, from: u32, last: u32, high: f64, low: f64): u32 {
  let leap: u32 = 1;
  for (; leap < last - from && isBefore(rowAt(rows, from + leap), high, low); leap <<= 1) from += leap;
  while ((leap >>= 1)) from += leap < last - from && isBefore(rowAt(rows, from + leap), high, low) ? leap : 0;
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

export function rowAt(rows: u32, index: u32): u32 {
  return load<u32>(rows + index * 4) * 8;
}

export function isBefore(row: u32, high: f64, low: f64): bool {
  const own = load<f64>(row, ROW_HIGH);
  return own < high || (own == high && load<f64>(row, ROW_LOW) < low);
}
