// Gathers rows in a block, and lists them in order of time.
import { HELD_COUNT, HELD_END, HELD_TOP } from "../../src/core/rows/sort-layout";
import { copy } from "../bytes";
import { packRows } from "./packed";
import { ENTRY_BYTES, KEY_BYTES, KEY_HIGH, KEY_LOW, KEY_ROW, keyOf, sortEntries } from "./radix";
import { highOf, listedRow, lowOf, spaceOf } from "./rows";

/** Copies in as many of the listed rows as leave room to sort them, and returns how many. */
export function holdRows(held: u32, list: u32, count: u32): u32 {
  const before = load<u32>(held, HELD_COUNT);
  let top = load<u32>(held, HELD_TOP);
  let key = load<u32>(held, HELD_END) - before * KEY_BYTES;
  let taken: u32 = 0;
  for (; taken < count; taken++) {
    const row = listedRow(list, taken);
    const space = spaceOf(row);
    if (space + KEY_BYTES + (before + taken + 1) * 2 * ENTRY_BYTES > key - top) break;
    key -= KEY_BYTES;
    store<i64>(key, highOf(row), KEY_HIGH);
    store<i64>(key, lowOf(row), KEY_LOW);
    store<u32>(key, top >> 3, KEY_ROW);
    top = copy(top, row, space);
  }
  store<u32>(held, top, HELD_TOP);
  store<u32>(held, before + taken, HELD_COUNT);
  return taken;
}

/** Returns the address of the list. It lies between the rows and their keys, so it lasts until more rows are held. */
export function sortHeld(held: u32, counts: u32): u32 {
  const count = load<u32>(held, HELD_COUNT);
  const entries = load<u32>(held, HELD_TOP);
  const spare = entries + count * ENTRY_BYTES;
  let key = load<u32>(held, HELD_END);
  for (let entry = entries; entry < spare; entry += ENTRY_BYTES) {
    key -= KEY_BYTES;
    store<u64>(entry, key);
  }
  sortEntries(entries, spare, spare, counts);
  for (let index: u32 = 0; index < count; index++)
    store<u32>(spare + index * 4, load<u32>(keyOf(entries + index * ENTRY_BYTES), KEY_ROW));
  return spare;
}

/** The run's buffer must be as large as the block, which must not be empty. */
export function sortAndPack(held: u32, counts: u32, run: u32): u32 {
  return packRows(run, sortHeld(held, counts), load<u32>(held, HELD_COUNT));
}
