// Gathers packed rows in a block, lists them in order of time, and gives them out in that order.
import { ROW_SIZE } from "../../src/core/rows/layout";
import {
  HELD_BASE,
  HELD_COUNT,
  HELD_COUNTS,
  HELD_END,
  HELD_LIST_END,
  HELD_NEXT,
  HELD_TOP,
  SPILL_BUFFER,
  SPILL_BUFFER_END,
  SPILL_HIGH,
  SPILL_LOW,
  SPILL_PIECE,
} from "../../src/core/rows/sort-layout";
import { keepFetched } from "../fetch";
import { copyLong } from "../bytes";
import { MOST_GROWTH, packedHigh, packedLength, packedLow, packRow, unpackedSize, unpackRow } from "./packed";
import { ENTRY_BYTES, KEY_BYTES, KEY_HIGH, KEY_LOW, KEY_ROW, keyOf, sortEntries } from "./radix";
import { highOf, listedRow, lowOf } from "./rows";

/** The rows for so many bytes of the list are fetched at once. */
const FETCHED_BYTES: u32 = 128;
/** Where a usual row may have crossed into its next line of the cache. */
const FETCHED_OFFSET = 44;

/** Packs as many of the listed rows as leave room to sort them, and returns how many. */
export function holdRows(held: u32, list: u32, count: u32): u32 {
  const before = load<u32>(held, HELD_COUNT);
  const base = load<u32>(held, HELD_BASE);
  let top = load<u32>(held, HELD_TOP);
  let key = load<u32>(held, HELD_END) - before * KEY_BYTES;
  let taken: u32 = 0;
  for (; taken < count; taken++) {
    const row = listedRow(list, taken);
    if (load<u32>(row, ROW_SIZE) + MOST_GROWTH + KEY_BYTES + (before + taken + 1) * 2 * ENTRY_BYTES > key - top) break;
    const high = highOf(row);
    const low = lowOf(row);
    key -= KEY_BYTES;
    store<i64>(key, high, KEY_HIGH);
    store<i64>(key, low, KEY_LOW);
    store<u32>(key, top, KEY_ROW);
    top = packRow(row, high, low, base, top);
  }
  store<u32>(held, top, HELD_TOP);
  store<u32>(held, before + taken, HELD_COUNT);
  return taken;
}

/** The list lies between the rows and their keys, so it lasts until more rows are held. */
export function sortHeld(held: u32): void {
  const count = load<u32>(held, HELD_COUNT);
  const entries = (load<u32>(held, HELD_TOP) + 7) & ~7;
  const spare = entries + count * ENTRY_BYTES;
  let key = load<u32>(held, HELD_END);
  for (let entry = entries; entry < spare; entry += ENTRY_BYTES) {
    key -= KEY_BYTES;
    store<u64>(entry, key);
  }
  sortEntries(entries, spare, spare, load<u32>(held, HELD_COUNTS));
  for (let index: u32 = 0; index < count; index++)
    store<u32>(spare + index * 4, load<u32>(keyOf(entries + index * ENTRY_BYTES), KEY_ROW));
  store<u32>(held, spare, HELD_NEXT);
  store<u32>(held, spare + count * 4, HELD_LIST_END);
}

/** Of the next sorted row, or 0 after the last. */
export function nextHeldSize(held: u32): u32 {
  const next = load<u32>(held, HELD_NEXT);
  return next < load<u32>(held, HELD_LIST_END) ? unpackedSize(load<u32>(next)) : 0;
}

/** Unpacks as many of the next rows as fit before `end`, lists them, and returns how many. */
export function unpackHeld(held: u32, out: u32, end: u32, list: u32): u32 {
  const first = load<u32>(held, HELD_NEXT);
  const last = load<u32>(held, HELD_LIST_END);
  let next = first;
  for (; next < last; next += 4) {
    if ((next - first) % FETCHED_BYTES == 0) fetchRows(next, last);
    const space = (unpackedSize(load<u32>(next)) + 7) & ~7;
    if (space > end - out) break;
    store<u32>(list + next - first, out >> 3);
    unpackRow(load<u32>(next), load<u32>(held, HELD_BASE), out);
    out += space;
  }
  store<u32>(held, next, HELD_NEXT);
  return (next - first) / 4;
}

/** Makes the next rows a piece of the file, and returns its length, or 0 after the last. */
export function gatherHeld(held: u32, spill: u32): u32 {
  const first = load<u32>(held, HELD_NEXT);
  const last = load<u32>(held, HELD_LIST_END);
  const start = load<u32>(spill, SPILL_BUFFER);
  const end = load<u32>(spill, SPILL_BUFFER_END);
  let out = start;
  let next = first;
  for (; next < last; next += 4) {
    if ((next - first) % FETCHED_BYTES == 0) fetchRows(next, last);
    const length = packedLength(load<u32>(next));
    if (length > end - out) break;
    out = copyLong(out, load<u32>(next), length);
  }
  const isTooLong = next == first && next < last;
  store<u32>(held, isTooLong ? next + 4 : next, HELD_NEXT);
  store<u32>(spill, isTooLong ? load<u32>(next) : start, SPILL_PIECE);
  return isTooLong ? packedLength(load<u32>(next)) : out - start;
}

/** Whether none of the rows, which have been sorted, is earlier than the last of the file. */
export function lengthensRun(held: u32, spill: u32): bool {
  const end = load<u32>(held, HELD_LIST_END);
  const base = load<u32>(held, HELD_BASE);
  const first = load<u32>(end - load<u32>(held, HELD_COUNT) * 4);
  const borrow = i64(packedLow(first) < load<i64>(spill, SPILL_LOW));
  return packedHigh(first, base) >= load<i64>(spill, SPILL_HIGH) + borrow;
}

/** Once they have been written. */
export function noteLastTime(held: u32, spill: u32): void {
  const last = load<u32>(load<u32>(held, HELD_LIST_END) - 4);
  store<i64>(spill, packedHigh(last, load<u32>(held, HELD_BASE)), SPILL_HIGH);
  store<i64>(spill, packedLow(last), SPILL_LOW);
}

/** Sorted rows lie all over memory. Touching the next few at once lets the processor wait for them side by side. */
function fetchRows(next: u32, last: u32): void {
  let sum: u32 = 0;
  for (const to = min(last, next + FETCHED_BYTES); next < to; next += 4)
    sum += load<u32>(load<u32>(next)) + load<u32>(load<u32>(next), FETCHED_OFFSET);
  keepFetched(sum);
}
