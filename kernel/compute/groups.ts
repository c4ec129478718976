// Brings together the rows of each key. `Grouping` is the twin.
import { ROW_KEY } from "../../src/core/rows/layout";
import { SPAN_BYTES } from "../../src/operators/window/layout";
import { wordAt } from "../operate/lists";
import { rowAt } from "./steps";

/** `ofKeys` has one more than the number of each key's series, or 0. Returns the first place for which it has none. */
export function findSeries(rows: u32, from: u32, to: u32, ofKeys: u32, out: u32): u32 {
  for (; from < to; from++) {
    const series = wordAt(ofKeys, load<u32>(rowAt(rows, from), ROW_KEY));
    if (series == 0) break;
    store<u32>(out + from * 4, series - 1);
  }
  return from;
}

/** Counts the rows of each series in `tallies`, and lists those that have any. Returns how many do. */
export function tallySeries(ofRows: u32, from: u32, to: u32, tallies: u32, present: u32): u32 {
  let count: u32 = 0;
  for (; from < to; from++) {
    const series = wordAt(ofRows, from);
    const tally = wordAt(tallies, series);
    store<u32>(tallies + series * 4, tally + 1);
    store<u32>(present + count * 4, series);
    count += u32(tally == 0);
  }
  return count;
}

/**
 * Gives each series of a list a span of `order`, from `placed` on, with the places of its rows. It leaves the tallies at 0.
 */
export function placeSeries(
  ofRows: u32,
  from: u32,
  to: u32,
  tallies: u32,
  present: u32,
  count: u32,
  spans: u32,
  order: u32,
  placed: u32,
): void {
  for (let group: u32 = 0; group < count; group++, spans += SPAN_BYTES) {
    const tally = tallies + wordAt(present, group) * 4;
    const end = placed + load<u32>(tally);
    store<u32>(tally, placed);
    store<u32>(spans, placed);
    store<u32>(spans, (placed = end), 4);
  }
  for (; from < to; from++) {
    const tally = tallies + wordAt(ofRows, from) * 4;
    store<u32>(order + load<u32>(tally) * 4, from);
    store<u32>(tally, load<u32>(tally) + 1);
  }
  for (let group: u32 = 0; group < count; group++) store<u32>(tallies + wordAt(present, group) * 4, 0);
}
