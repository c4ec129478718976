// Works on the values of a column, as `cells.ts` leaves them.
import { DOUBLE, INT64, STRING } from "../../src/formats/recordings/parquet/write/layout";
import { byteAt, copy, hashOfBytes, isSame, mix, sameLength } from "../bytes";

/** Moves those that are not null together, and returns how many they are. */
export function dropNulls(values: u32, levels: u32, rows: u32): u32 {
  let count: u32 = 0;
  for (let row: u32 = 0; row < rows; row++) {
    store<u64>(values + count * 8, load<u64>(values + row * 8));
    count += load<u32>(levels + row * 4);
  }
  return count;
}

/**
 * Lists the values that differ as entries, and picks one for each value. Returns how many there are, or 0 if a dictionary would
 * not pay: over half are new. `table` has room for two words a value.
 */
export function makeDictionary(values: u32, count: u32, type: i32, table: u32, entries: u32, picks: u32): u32 {
  if (count < 2) return 0;
  const bits = 32 - clz(count - 1);
  const sample = count >> 4;
  let size: u32 = 0;
  memory.fill(table, 0, 4 << bits);
  for (let index: u32 = 0; index < count; index++) {
    const value = load<u64>(values + index * 8);
    let slot = u32((type == STRING ? hashOfText(value) : mix(0, value ^ (value >> 32))) >> u64(64 - bits));
    // The table counts entries from 1.
    let entry = load<u32>(table + slot * 4);
    while (entry && !areEqual(value, load<u64>(entries + entry * 8 - 8), type))
      entry = load<u32>(table + (slot = (slot + 1) & ((1 << bits) - 1)) * 4);
    if (!entry) {
      if (size == count >> 1) return 0;
      store<u64>(entries + size * 8, value);
      store<u32>(table + slot * 4, (entry = ++size));
    }
    store<u32>(picks + index * 4, entry - 1);
    // Numbers are given up on if the first sixteenth hardly repeats. Texts stand to gain more, as ids that come in turn do.
    if (index == sample && type != STRING && index + 1 - size < sample >> 5) return 0;
  }
  return size;
}

function hashOfText(text: u64): u64 {
  return hashOfBytes(u32(text), u32(text >> 32));
}

function areEqual(one: u64, other: u64, type: i32): bool {
  return type == STRING ? one >> 32 == other >> 32 && isSame(u32(one), u32(other), u32(one >> 32)) : one == other;
}

/** A bit for each. Returns the end. */
export function writeBooleans(values: u32, count: u32, out: u32): u32 {
  let bits: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    bits = (index & 7 ? bits : 0) | (byteAt(values + index * 8) << (index & 7));
    store<u8>(out + (index >> 3), bits);
  }
  return out + ((count + 7) >> 3);
}

/** Each after its length. Returns the end. */
export function writeTexts(values: u32, count: u32, out: u32): u32 {
  for (const end = values + count * 8; values < end; values += 8) {
    store<u32>(out, load<u32>(values, 4));
    out = copy(out + 4, load<u32>(values), load<u32>(values, 4));
  }
  return out;
}

/** Returns how many are NaN. If it has values and no NaN, the least is at `out`, and the greatest after it. */
export function findRange(values: u32, count: u32, type: i32, out: u32): u32 {
  // Each call is inlined, and becomes a loop for its type alone.
  if (type == DOUBLE) return findRangeOf(values, count, DOUBLE, out);
  return type == STRING ? findRangeOf(values, count, STRING, out) : findRangeOf(values, count, INT64, out);
}

function findRangeOf(values: u32, count: u32, type: i32, out: u32): u32 {
  let least = load<u64>(values);
  let greatest = least;
  let nans: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const value = load<u64>(values + index * 8);
    if (type == DOUBLE && isNaN(reinterpret<f64>(value))) nans++;
    else if (isLess(greatest, value, type)) greatest = value;
    else if (isLess(value, least, type)) least = value;
  }
  store<u64>(out, least);
  store<u64>(out, greatest, 8);
  return nans;
}

function isLess(one: u64, other: u64, type: i32): bool {
  if (type != STRING) return type == DOUBLE ? reinterpret<f64>(one) < reinterpret<f64>(other) : i64(one) < i64(other);
  const length = u32(min(one >> 32, other >> 32));
  const same = sameLength(u32(one), u32(other), length);
  return same < length ? byteAt(u32(one) + same) < byteAt(u32(other) + same) : one >> 32 < other >> 32;
}
