// Rows as they are on disk, where they take about half the room. A packed row is
//   two bytes that give the lengths of what follows,
//   its size, the bits in which its time differs from the last row's, its line and its key, each without leading zeros,
//   its schema and status, if they are not the last row's,
//   its bounds, as narrow as its size allows, and its text.
import {
  ROW_BOUNDS,
  ROW_HIGH,
  ROW_KEY,
  ROW_LINE,
  ROW_LOW,
  ROW_SCHEMA,
  ROW_SIZE,
  ROW_STATUS,
} from "../../src/core/rows/layout";
import {
  RUN_AT,
  RUN_END,
  RUN_HIGH,
  RUN_IS_NEW,
  RUN_LOW,
  RUN_ROW_SIZE,
  RUN_SCHEMA,
  RUN_STATUS,
} from "../../src/core/rows/sort-layout";
import { copy } from "../bytes";
import { FETCHED_ROWS, fetchRows, highOf, listedRow, lowOf } from "./rows";

// Where each length is among the first 16 bits. Sizes and bounds have 1, 2 or 4 bytes, and the first is the power of two.
const WIDTH_MASK: u32 = 3;
const HIGH_SHIFT: u32 = 2;
const LOW_SHIFT: u32 = 6;
const LINE_SHIFT: u32 = 9;
const KEY_SHIFT: u32 = 12;
const HAS_SCHEMA: u32 = 1 << 15;
/** The lengths and the size. */
const MOST_HEAD_BYTES: u32 = 6;
/** For each length of a number. */
const MASKS = memory.data<i64>([
  0, 0xff, 0xffff, 0xffffff, 0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff, -1,
]);

/** Packs as many of the listed rows as are sure to fit in the run's buffer, and returns how many. */
export function packRows(run: u32, list: u32, count: u32): u32 {
  const end = load<u32>(run, RUN_END);
  let out = load<u32>(run, RUN_AT);
  const first = listedRow(list, 0);
  const isNew = highOf(first) < load<i64>(run, RUN_HIGH) + i64(lowOf(first) < load<i64>(run, RUN_LOW));
  if (isNew) memory.fill(run, 0, RUN_AT);
  store<u32>(run, u32(isNew), RUN_IS_NEW);
  let index: u32 = 0;
  for (; index < count; index++) {
    if (index % FETCHED_ROWS == 0) fetchRows(list, index, count);
    const row = listedRow(list, index);
    if (load<u32>(row, ROW_SIZE) > end - out) break;
    out = packRow(run, row, out);
  }
  store<u32>(run, out, RUN_AT);
  return index;
}

function packRow(run: u32, row: u32, start: u32): u32 {
  const size = load<u32>(row, ROW_SIZE);
  const width = u32(size >= 0xff) + u32(size >= 0xffff);
  const high = changeTo(run + RUN_HIGH, highOf(row));
  const low = changeTo(run + RUN_LOW, lowOf(row));
  const line = i64(load<f64>(row, ROW_LINE));
  const key = u64(load<u32>(row, ROW_KEY));
  store<u32>(start, size, 2);
  let out = putNumber(putNumber(putNumber(putNumber(start + 2 + (1 << width), high), low), line), key);
  let lengths = width | (lengthOf(high) << HIGH_SHIFT) | (lengthOf(low) << LOW_SHIFT);
  lengths |= (lengthOf(line) << LINE_SHIFT) | (lengthOf(key) << KEY_SHIFT);
  const schema = u64(load<u32>(row, ROW_SCHEMA)) | (u64(load<u32>(row, ROW_STATUS)) << 32);
  if (schema != load<u64>(run, RUN_SCHEMA)) {
    store<u64>(run, schema, RUN_SCHEMA);
    store<u64>(out, schema);
    out += 8;
    lengths |= HAS_SCHEMA;
  }
  store<u16>(start, lengths);
  const text = load<u32>(row, ROW_BOUNDS);
  return copy(narrow(out, row + ROW_BOUNDS, (text - ROW_BOUNDS) / 4, width), row + text, size - text);
}

/** Notes the size of the run's next row, and returns whether all of that row is sure to be in the buffer. */
export function hasWholeRow(run: u32): bool {
  const at = load<u32>(run, RUN_AT);
  const left = load<u32>(run, RUN_END) - at;
  const lengths: u32 = load<u16>(at);
  const size = u32(numberAt(at + 2, 1 << (lengths & WIDTH_MASK)));
  store<u32>(run, size, RUN_ROW_SIZE);
  return left >= max(size, MOST_HEAD_BYTES);
}

/** Makes the run's time that of its next row. */
export function unpackTime(run: u32): void {
  const start = load<u32>(run, RUN_AT);
  const lengths: u32 = load<u16>(start);
  const at = start + 2 + (1 << (lengths & WIDTH_MASK));
  const highBytes = (lengths >> HIGH_SHIFT) & 15;
  store<i64>(run, load<i64>(run, RUN_HIGH) ^ numberAt(at, highBytes), RUN_HIGH);
  store<i64>(run, load<i64>(run, RUN_LOW) ^ numberAt(at + highBytes, (lengths >> LOW_SHIFT) & 7), RUN_LOW);
}

/** Writes out the row whose time has been unpacked, and moves past it. */
export function unpackRow(run: u32, row: u32): void {
  let at = load<u32>(run, RUN_AT);
  const lengths: u32 = load<u16>(at);
  const width = lengths & WIDTH_MASK;
  const lineBytes = (lengths >> LINE_SHIFT) & 7;
  const keyBytes = (lengths >> KEY_SHIFT) & 7;
  const size = load<u32>(run, RUN_ROW_SIZE);
  at += 2 + (1 << width) + ((lengths >> HIGH_SHIFT) & 15) + ((lengths >> LOW_SHIFT) & 7);
  store<f64>(row, f64(load<i64>(run, RUN_HIGH)), ROW_HIGH);
  store<f64>(row, f64(load<i64>(run, RUN_LOW)), ROW_LOW);
  store<f64>(row, f64(numberAt(at, lineBytes)), ROW_LINE);
  store<u32>(row, u32(numberAt(at + lineBytes, keyBytes)), ROW_KEY);
  at += lineBytes + keyBytes;
  if (lengths & HAS_SCHEMA) {
    store<u64>(run, load<u64>(at), RUN_SCHEMA);
    at += 8;
  }
  store<u32>(row, load<u32>(run, RUN_SCHEMA), ROW_SCHEMA);
  store<u32>(row, load<u32>(run, RUN_STATUS), ROW_STATUS);
  store<u32>(row, size, ROW_SIZE);
  const text = u32(numberAt(at, 1 << width));
  at = widen(row + ROW_BOUNDS, at, (text - ROW_BOUNDS) / 4, width);
  copy(row + text, at, size - text);
  store<u32>(run, at + size - text, RUN_AT);
}

/** Returns the bits that changed. */
function changeTo(at: u32, number: i64): i64 {
  const bits = load<i64>(at) ^ number;
  store<i64>(at, number);
  return bits;
}

function lengthOf(number: u64): u32 {
  return (71 - u32(clz(number))) >> 3;
}

function putNumber(out: u32, number: u64): u32 {
  store<u64>(out, number);
  return out + lengthOf(number);
}

function numberAt(at: u32, length: u32): i64 {
  return load<i64>(at) & load<i64>(MASKS + length * 8);
}

/** Returns the end of the narrow bounds. */
function narrow(out: u32, bounds: u32, count: u32, width: u32): u32 {
  if (width == 2) return copy(out, bounds, count * 4);
  for (let done: u32 = 0; done < count; done += 8) {
    const halves = i16x8.narrow_i32x4_u(v128.load(bounds + done * 4), v128.load(bounds + done * 4, 16));
    v128.store(out + (done << width), width == 0 ? i8x16.narrow_i16x8_u(halves, halves) : halves);
  }
  return out + (count << width);
}

/** Returns the end of the narrow bounds. */
function widen(bounds: u32, at: u32, count: u32, width: u32): u32 {
  if (width == 2) copy(bounds, at, count * 4);
  else {
    for (let done: u32 = 0; done < count; done += 8) {
      const halves = width == 0 ? v128.load8x8_u(at + done) : v128.load(at + done * 2);
      v128.store(bounds + done * 4, i32x4.extend_low_i16x8_u(halves));
      v128.store(bounds + done * 4, i32x4.extend_high_i16x8_u(halves), 16);
    }
  }
  return at + (count << width);
}
