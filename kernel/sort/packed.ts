// Rows as they are while they are sorted, in memory or on disk, in a half or a third of the room. A packed row is
//   eight bytes with the low part of its time, and the lengths of what follows,
//   its own length, and its size when unpacked,
//   the bits in which its high part differs from the base row's, its line and its key, each without leading zeros,
//   its schema and status, if they are not the base row's,
//   its bounds, as narrow as its size allows, and its text, in half bytes if it can be.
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
import { BASE_HIGH, BASE_SCHEMA } from "../../src/core/rows/sort-layout";
import { copy } from "../bytes";
import { narrow, packDigits, unpackDigits, widen } from "./narrow";
import { highOf } from "./rows";

// Where each is in the first eight bytes. Sizes and bounds have 2^width bytes: 1, 2 or 4.
const WIDTH_MASK: u32 = 3;
const HIGH_SHIFT: u32 = 2;
const LINE_SHIFT: u32 = 6;
const KEY_SHIFT: u32 = 9;
const HAS_SCHEMA: u32 = 1 << 12;
const HAS_HALF_BYTES: u32 = 1 << 13;
const LOW_SHIFT: u32 = 14;
const LENGTH = 8;
/** Enough to tell a row's length. */
export const HEAD_BYTES: u32 = 12;
/** Packing writes no further beyond a row's size: its head may be 4 bytes longer, and a copy may write 16 too many. */
export const MOST_GROWTH: u32 = 24;
/** For each length of a number. */
const MASKS = memory.data<i64>([
  0, 0xff, 0xffff, 0xffffff, 0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff, -1,
]);

/** Rows are packed as their difference from this one. */
export function setSortBase(base: u32, row: u32): void {
  store<i64>(base, highOf(row), BASE_HIGH);
  store<u64>(base, schemaOf(row), BASE_SCHEMA);
}

/** Takes the parts of its time as integers. Returns the end of the packed row. */
export function packRow(row: u32, wholeHigh: i64, low: i64, base: u32, packed: u32): u32 {
  const size = load<u32>(row, ROW_SIZE);
  const width = u32(size >= 0xff) + u32(size >= 0xffff);
  const high = wholeHigh ^ load<i64>(base, BASE_HIGH);
  const line = i64(load<f64>(row, ROW_LINE));
  const key = u64(load<u32>(row, ROW_KEY));
  store<u32>(packed + (1 << width), size, LENGTH);
  let out = putNumber(putNumber(putNumber(packed + LENGTH + (2 << width), high), line), key);
  let head = width | (bytesOf(high) << HIGH_SHIFT) | (bytesOf(line) << LINE_SHIFT) | (bytesOf(key) << KEY_SHIFT);
  if (schemaOf(row) != load<u64>(base, BASE_SCHEMA)) {
    store<u64>(out, schemaOf(row));
    out += 8;
    head |= HAS_SCHEMA;
  }
  const text = load<u32>(row, ROW_BOUNDS);
  out = narrow(out, row + ROW_BOUNDS, (text - ROW_BOUNDS) / 4, width);
  let end = packDigits(out, row + text, size - text);
  if (end) head |= HAS_HALF_BYTES;
  else end = copy(out, row + text, size - text);
  store<u64>(packed, (low << LOW_SHIFT) | head);
  if (width == 0) store<u8>(packed, end - packed, LENGTH);
  else if (width == 1) store<u16>(packed, end - packed, LENGTH);
  else store<u32>(packed, end - packed, LENGTH);
  return end;
}

export function unpackRow(packed: u32, base: u32, row: u32): void {
  const head = load<u32>(packed);
  const width = head & WIDTH_MASK;
  const lineBytes = (head >> LINE_SHIFT) & 7;
  const keyBytes = (head >> KEY_SHIFT) & 7;
  const size = unpackedSize(packed);
  let at = packed + LENGTH + (2 << width) + ((head >> HIGH_SHIFT) & 15);
  store<f64>(row, f64(packedHigh(packed, base)), ROW_HIGH);
  store<f64>(row, f64(packedLow(packed)), ROW_LOW);
  store<f64>(row, f64(numberAt(at, lineBytes)), ROW_LINE);
  store<u32>(row, u32(numberAt(at + lineBytes, keyBytes)), ROW_KEY);
  at += lineBytes + keyBytes;
  let schema = load<u64>(base, BASE_SCHEMA);
  if (head & HAS_SCHEMA) {
    schema = load<u64>(at);
    at += 8;
  }
  store<u32>(row, u32(schema), ROW_SCHEMA);
  store<u32>(row, u32(schema >> 32), ROW_STATUS);
  store<u32>(row, size, ROW_SIZE);
  const text = u32(numberAt(at, 1 << width));
  at = widen(row + ROW_BOUNDS, at, (text - ROW_BOUNDS) / 4, width);
  if (head & HAS_HALF_BYTES) unpackDigits(row + text, at, size - text);
  else copy(row + text, at, size - text);
}

export function packedLength(packed: u32): u32 {
  return u32(numberAt(packed + LENGTH, widthOf(packed)));
}

export function unpackedSize(packed: u32): u32 {
  return u32(numberAt(packed + LENGTH + widthOf(packed), widthOf(packed)));
}

export function packedHigh(packed: u32, base: u32): i64 {
  const bytes = (load<u32>(packed) >> HIGH_SHIFT) & 15;
  return load<i64>(base, BASE_HIGH) ^ numberAt(packed + LENGTH + widthOf(packed) * 2, bytes);
}

export function packedLow(packed: u32): i64 {
  return load<u64>(packed) >> LOW_SHIFT;
}

function widthOf(packed: u32): u32 {
  const head = load<u32>(packed);
  return 1 << (head & WIDTH_MASK);
}

/** The row's schema and its status, as one number. */
function schemaOf(row: u32): u64 {
  return u64(load<u32>(row, ROW_SCHEMA)) | (u64(load<u32>(row, ROW_STATUS)) << 32);
}

function bytesOf(number: u64): u32 {
  return (71 - u32(clz(number))) >> 3;
}

function putNumber(out: u32, number: u64): u32 {
  store<u64>(out, number);
  return out + bytesOf(number);
}

function numberAt(at: u32, length: u32): i64 {
  return load<i64>(at) & load<i64>(MASKS + length * 8);
}
