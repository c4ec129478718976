import {
  IS_TYPED_CELL,
  TAG_DATE,
  VECTOR_PLACES,
  VECTOR_SPELLINGS,
  VECTOR_STATE,
  VECTOR_TAGS,
  VECTOR_UNITS,
} from "../../src/core/expressions/layout";

export const MOST_EXACT: f64 = 9007199254740991;
export const POWERS_OF_TEN = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
  1e21, 1e22,
]);

/** Up to 22, the last that a double holds exactly. */
export function powerOfTen(exponent: u32): f64 {
  return load<f64>(exponent << 3, POWERS_OF_TEN);
}

export function tagAt(vector: u32, index: u32): u32 {
  return load<u8>(vector + index, VECTOR_TAGS);
}

export function numberAt(vector: u32, index: u32): f64 {
  return load<f64>(vector + (index << 3));
}

export function unitsAt(vector: u32, index: u32): u64 {
  return load<u64>(vector + (index << 3), VECTOR_UNITS);
}

export function placesAt(vector: u32, index: u32): u32 {
  return load<u8>(vector + index, VECTOR_PLACES);
}

export function setEntry(vector: u32, index: u32, tag: u32, number: f64): void {
  store<u8>(vector + index, tag, VECTOR_TAGS);
  store<f64>(vector + (index << 3), number);
}

export function setDigits(vector: u32, index: u32, units: u64, places: u32): void {
  store<u64>(vector + (index << 3), units, VECTOR_UNITS);
  store<u8>(vector + index, places, VECTOR_PLACES);
}

export function nanosecondsAt(vector: u32, index: u32): u32 {
  return u32(unitsAt(vector, index));
}

export function offsetAt(vector: u32, index: u32): i32 {
  return i32(unitsAt(vector, index) >> 32);
}

/** From ticks of a second, as a row holds them. */
export function setDate(vector: u32, index: u32, high: f64, low: f64, offset: i32, flags: u32): void {
  const ticks = u64(i64(low));
  setEntry(vector, index, TAG_DATE, high * 1e6 + f64(i32(ticks / 1000000000)));
  setDigits(vector, index, (u64(u32(offset)) << 32) | (ticks % 1000000000), flags);
}

export function spellingStartAt(vector: u32, index: u32): u32 {
  return load<u32>(vector + (index << 3), VECTOR_SPELLINGS);
}

/** With its flag, or else what stands in place of a length. */
export function spellingLengthAt(vector: u32, index: u32): i32 {
  return load<i32>(vector + (index << 3), VECTOR_SPELLINGS + 4);
}

// These two are of an entry that has a cell.
export function spellingEndAt(vector: u32, index: u32): u32 {
  return spellingStartAt(vector, index) + (spellingLengthAt(vector, index) & ~IS_TYPED_CELL);
}

export function isTypedAt(vector: u32, index: u32): bool {
  return (spellingLengthAt(vector, index) & IS_TYPED_CELL) != 0;
}

export function setSpelling(vector: u32, index: u32, start: u32, length: i32, isTyped: bool = false): void {
  store<u32>(vector + (index << 3), start, VECTOR_SPELLINGS);
  store<i32>(vector + (index << 3), isTyped ? length | IS_TYPED_CELL : length, VECTOR_SPELLINGS + 4);
}

export function stateAt(vector: u32, place: u32): f64 {
  return load<f64>(vector + (place << 3), VECTOR_STATE);
}

export function setState(vector: u32, place: u32, number: f64): void {
  store<f64>(vector + (place << 3), number, VECTOR_STATE);
}
