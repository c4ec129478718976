// Gives rows the numbers of their keys, by a hash table of spellings. `Keys.assignText` is the twin.
import {
  KEYS_BUCKETS,
  KEYS_CELLS,
  KEYS_FORM,
  KEYS_MASK,
  KEYS_MISS_BUCKET,
  KEYS_MISS_END,
  KEYS_TOP,
  MOST_KEY_BYTES,
} from "../../src/core/messages/layout";
import { ROW_KEY } from "../../src/core/rows/layout";
import { cellEnd, cellStart } from "../make/row";
import { rowOf, wordAt } from "./lists";

const MIX: u64 = 0x9e3779b97f4a7c15;

/** Of the spelling that was last copied. */
let hash: u64 = 0;

/** Returns the place of the first row whose spelling is not in the table. */
export function findKeys(table: u32, rows: u32, from: u32, to: u32): u32 {
  for (; from < to && findKey(table, wordAt(rows, from)); from++);
  return from;
}

export function findKey(table: u32, message: u32): bool {
  const row = rowOf(message);
  const sought = load<u32>(table, KEYS_TOP);
  const end = copySpelling(table, row, sought);
  const buckets = load<u32>(table, KEYS_BUCKETS);
  for (let place = u32(hash >> 32); end != 0; place++) {
    const bucket = buckets + (place & load<u32>(table, KEYS_MASK)) * 4;
    const entry = load<u32>(bucket);
    if (entry == 0) {
      store<u32>(table, bucket, KEYS_MISS_BUCKET);
      break;
    }
    if (areAlike(entry, sought, end)) {
      store<u32>(row, load<u32>(entry), ROW_KEY);
      return true;
    }
  }
  store<u32>(table, end, KEYS_MISS_END);
  return false;
}

/** Lays it out as an entry. Returns its end, or 0 if it is too long. */
function copySpelling(table: u32, row: u32, entry: u32): u32 {
  const form = load<u32>(table, KEYS_FORM);
  store<u32>(entry, form, 4);
  let out = entry + 8;
  let mixed: u64 = 0;
  for (let place: u32 = 0; place < form >> 1; place++) {
    const cell = load<u32>(table + place * 4, KEYS_CELLS);
    let at = cellStart(row, cell);
    let left = cellEnd(row, cell) - at;
    if (left + (out - entry) > u32(MOST_KEY_BYTES)) return 0;
    store<u32>(out, left);
    for (out += 4; left >= 8; left -= 8, at += 8, out += 8) mixed = mix(mixed, out, load<u64>(at));
    mixed = mix(mixed, out, load<u64>(at) & ((u64(1) << (left * 8)) - 1));
    out += (left + 3) & ~3;
  }
  hash = mixed;
  return out;
}

function mix(mixed: u64, out: u32, bytes: u64): u64 {
  store<u64>(out, bytes);
  mixed = (mixed ^ bytes) * MIX;
  return (mixed ^ (mixed >> 32)) * MIX;
}

/** With its form and its lengths, one entry cannot be the start of another. */
function areAlike(entry: u32, sought: u32, end: u32): bool {
  while ((sought += 4) < end) if (load<u32>(sought) != load<u32>((entry += 4))) return false;
  return true;
}
