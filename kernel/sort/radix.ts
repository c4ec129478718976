// A stable radix sort of exact times. A time has about a hundred bits, but few are needed to tell most rows apart. So
// rows are sorted by the first two digits of their distance from the earliest, and those that tie are then sorted in the
// same way among themselves. A wild outlier only costs one more round.
import { RADIX_COUNTS_BYTES } from "../../src/core/rows/sort-layout";
import { LOW_LIMIT } from "../time/number";

// A key is a time as two integers, and the number of its row.
export const KEY_HIGH = 0;
export const KEY_LOW = 8;
export const KEY_ROW = 16;
export const KEY_BYTES: u32 = 24;
/** An entry is the address of a key, and then its two digits. */
export const ENTRY_BYTES: u32 = 8;
const ENTRY_DIGITS = 4;

const MOST_DIGIT_BITS: u32 = 11;
const MOST_INSERTED: u32 = 24;
/** Up to this difference in the high parts, a distance in ticks fits in 63 bits. */
const MOST_EXACT_SPAN: i64 = 9000;

export function keyOf(entry: u32): u32 {
  return load<u32>(entry);
}

function isBefore(left: u32, right: u32): bool {
  const borrow = i64(load<i64>(left, KEY_LOW) < load<i64>(right, KEY_LOW));
  return load<i64>(left, KEY_HIGH) < load<i64>(right, KEY_HIGH) + borrow;
}

/** `spare` has room for as many entries. */
export function sortEntries(start: u32, end: u32, spare: u32, counts: u32): void {
  const count = (end - start) / ENTRY_BYTES;
  if (count <= MOST_INSERTED) insertEach(start, end);
  else if (neverFalls(start, end)) return;
  else if (neverRises(start, end)) turnRound(start, end);
  else {
    const bits = min(MOST_DIGIT_BITS, (36 - clz(count)) / 2);
    setDigits(start, end, bits, counts);
    deal(start, end, spare, counts, 0, bits);
    deal(spare, spare + (end - start), start, counts + RADIX_COUNTS_BYTES / 2, bits, bits);
    for (let first = start, next = start; first < end; first = next) {
      const digits = load<u32>(first, ENTRY_DIGITS);
      do next += ENTRY_BYTES;
      while (next < end && load<u32>(next, ENTRY_DIGITS) == digits);
      if (next - first > ENTRY_BYTES) sortEntries(first, next, spare, counts);
    }
  }
}

function insertEach(start: u32, end: u32): void {
  for (let next = start + ENTRY_BYTES; next < end; next += ENTRY_BYTES) {
    const key = keyOf(next);
    let at = next;
    for (; at > start && isBefore(key, keyOf(at - ENTRY_BYTES)); at -= ENTRY_BYTES)
      store<u32>(at, keyOf(at - ENTRY_BYTES));
    store<u32>(at, key);
  }
}

function neverFalls(start: u32, end: u32): bool {
  for (let at = start + ENTRY_BYTES; at < end; at += ENTRY_BYTES)
    if (isBefore(keyOf(at), keyOf(at - ENTRY_BYTES))) return false;
  return true;
}

function neverRises(start: u32, end: u32): bool {
  for (let at = start + ENTRY_BYTES; at < end; at += ENTRY_BYTES)
    if (isBefore(keyOf(at - ENTRY_BYTES), keyOf(at))) return false;
  return true;
}

/** Reverses entries that are newest first, and then each stretch of equal times back again. */
function turnRound(start: u32, end: u32): void {
  reverse(start, end);
  for (let first = start, next = start; first < end; first = next) {
    do next += ENTRY_BYTES;
    while (next < end && !isBefore(keyOf(first), keyOf(next)));
    reverse(first, next);
  }
}

function reverse(start: u32, end: u32): void {
  for (let left = start, right = end - ENTRY_BYTES; left < right; left += ENTRY_BYTES, right -= ENTRY_BYTES) {
    const key = keyOf(left);
    store<u32>(left, keyOf(right));
    store<u32>(right, key);
  }
}

/** Gives each entry its digits, and counts them. The earliest and the latest never tie, so the sort gets on. */
function setDigits(start: u32, end: u32, bits: u32, counts: u32): void {
  let earliest = keyOf(start);
  let latest = earliest;
  for (let at = start; at < end; at += ENTRY_BYTES) {
    if (isBefore(keyOf(at), earliest)) earliest = keyOf(at);
    if (isBefore(latest, keyOf(at))) latest = keyOf(at);
  }
  const isExact = load<i64>(latest, KEY_HIGH) - load<i64>(earliest, KEY_HIGH) <= MOST_EXACT_SPAN;
  const shift = max<i64>(0, 64 - clz(distance(earliest, latest, isExact)) - bits * 2);
  const upperCounts = counts + RADIX_COUNTS_BYTES / 2;
  memory.fill(counts, 0, 4 << bits);
  memory.fill(upperCounts, 0, 4 << bits);
  for (let at = start; at < end; at += ENTRY_BYTES) {
    const digits = u32(distance(earliest, keyOf(at), isExact) >> shift);
    store<u32>(at, digits, ENTRY_DIGITS);
    addEntry(counts + (digits & ((1 << bits) - 1)) * 4);
    addEntry(upperCounts + (digits >> bits) * 4);
  }
}

/** In ticks, or else by the high parts alone. */
function distance(from: u32, to: u32, isExact: bool): i64 {
  const high = load<i64>(to, KEY_HIGH) - load<i64>(from, KEY_HIGH);
  return isExact ? high * LOW_LIMIT + load<i64>(to, KEY_LOW) - load<i64>(from, KEY_LOW) : high;
}

/** Returns what the counter held before. */
function addEntry(counter: u32): u32 {
  const before = load<u32>(counter);
  store<u32>(counter, before + ENTRY_BYTES);
  return before;
}

/** Moves the entries to `out`, in the order of one digit. */
function deal(start: u32, end: u32, out: u32, counts: u32, shift: u32, bits: u32): void {
  for (let counter = counts; counter < counts + (4 << bits); counter += 4) {
    const bytes = load<u32>(counter);
    store<u32>(counter, out);
    out += bytes;
  }
  for (let at = start; at < end; at += ENTRY_BYTES) {
    const digit = (load<u32>(at, ENTRY_DIGITS) >> shift) & ((1 << bits) - 1);
    store<u64>(addEntry(counts + digit * 4), load<u64>(at));
  }
}
