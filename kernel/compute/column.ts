// Reads a cell of each row in a list into a vector. A list holds rows as the TypeScript numbers them.
import {
  HAS_LAZY,
  HAS_UNREAD,
  MOST_LONG_PLACES,
  TAG_BOOLEAN,
  TAG_DATED,
  TAG_LONG,
  TAG_MISSING,
  TAG_UNREAD,
} from "../../src/core/expressions/layout";
import { ROW_BOUNDS, ROW_SCHEMA } from "../../src/core/rows/layout";
import {
  LETTER_E,
  MINUS,
  PLUS,
  POINT,
  QUOTE,
  WORD_FALS,
  WORD_NULL,
  WORD_TRUE,
  ZERO,
  byteAt,
  countDigits,
  lowerAt,
  skipDigits,
} from "../bytes";
import { nearestDouble } from "../make/number";
import { powerOfTen, setDigits, setEntry } from "./vector";

const ZEROS: u64 = 0x3030303030303030;
const MOST_DIGITS: u32 = 19;
// V8 takes several instructions to make a constant vector, and one to load it.
const ZERO_BYTES = memory.data<u64>([0x3030303030303030, 0x3030303030303030], 16);
const PAST_NINE = memory.data<u64>([0x7676767676767676, 0x7676767676767676], 16);
const HALF_MASK = memory.data<i64>([0, 0, -1, -1], 32);
const TENS = memory.data<u16>([2561, 2561, 2561, 2561, 2561, 2561, 2561, 2561], 16);
const HUNDREDS = memory.data<u16>([100, 1, 100, 1, 100, 1, 100, 1], 16);
const MYRIADS = memory.data<u16>([10000, 1, 10000, 1, 10000, 1, 10000, 1], 16);

/** The first place after `from` whose row differs from that one's in a word of its header. */
export function endOfSame(rows: u32, from: u32, to: u32, offset: u32): u32 {
  const word = load<u32>((load<u32>(rows + (from << 2)) << 3) + offset);
  while (++from < to && load<u32>((load<u32>(rows + (from << 2)) << 3) + offset) == word);
  return from;
}

/** It stops at a row of another schema, and returns that place with flags. The rows are `stride` bytes apart. */
export function readColumn(rows: u32, stride: u32, from: u32, to: u32, cell: u32, isTyped: bool, vector: u32): u32 {
  const schema = load<u32>(load<u32>(rows + from * stride) << 3, ROW_SCHEMA);
  let flags: u32 = 0;
  while ((from = readShorts(rows, stride, from, to, schema, cell, vector)) < to) {
    const row = load<u32>(rows + from * stride) << 3;
    if (load<u32>(row, ROW_SCHEMA) != schema) break;
    flags |= readCell(cellStart(row, cell), cellStart(row, cell + 1) - 1, isTyped, vector, from++);
  }
  return from | flags;
}

function cellStart(row: u32, cell: u32): u32 {
  return row + load<u32>(row + (cell << 2), ROW_BOUNDS);
}

/** Goes on while the cells are short decimals. No branch depends on a sign or a length. */
function readShorts(rows: u32, stride: u32, from: u32, to: u32, schema: u32, cell: u32, vector: u32): u32 {
  for (; from < to; from++) {
    const row = load<u32>(rows + from * stride) << 3;
    if (load<u32>(row, ROW_SCHEMA) != schema) break;
    const start = cellStart(row, cell);
    const end = cellStart(row, cell + 1) - 1;
    const isNegative = u32(byteAt(start) == MINUS);
    const first = start + isNegative;
    let length = end - first;
    if (length - 1 >= 15) break;
    let bytes = v128.load(end - 16);
    const others =
      u32(i8x16.bitmask(i8x16.add_sat_u(v128.xor(bytes, v128.load(ZERO_BYTES)), v128.load(PAST_NINE)))) >>
      (16 - length);
    let whole = length;
    let places: u32 = 0;
    if (others) {
      whole = ctz(others);
      places = --length - whole;
      if (((others >> whole) ^ 1) | (byteAt(first + whole) ^ POINT)) break;
      if (whole * places == 0) break;
      // The digits before the point move up over it.
      bytes = v128.bitselect(bytes, v128.load(end - 17), lastBytes(places));
    }
    if (((byteAt(first) ^ ZERO) | u32(whole == 1)) == 0) break;
    const units = valueOfVector(v128.and(v128.xor(bytes, v128.load(ZERO_BYTES)), lastBytes(length)));
    setEntry(vector, from, places, signed(f64(i64(units)) / powerOfTen(places), isNegative));
  }
  return from;
}

/** A mask of that many. */
function lastBytes(count: u32): v128 {
  return v128.load(count, HALF_MASK);
}

/** Of 16 digits, a byte each. Neighbours are joined into twos, fours and eights. */
function valueOfVector(digits: v128): u64 {
  const twos = i16x8.shr_u(i16x8.mul(digits, v128.load(TENS)), 8);
  const fours = i32x4.dot_i16x8_s(twos, v128.load(HUNDREDS));
  const eights = u64(i64x2.extract_lane(i32x4.dot_i16x8_s(i16x8.narrow_i32x4_u(fours, fours), v128.load(MYRIADS)), 0));
  return u64(u32(eights)) * 100000000 + (eights >> 32);
}

/** Returns its flag. */
function readCell(start: u32, end: u32, isTyped: bool, vector: u32, index: u32): u32 {
  const word = isTyped ? load<u32>(start) : 0;
  if (isTyped ? word == WORD_NULL : start == end) setEntry(vector, index, TAG_MISSING, NaN);
  else if (word == WORD_TRUE || word == WORD_FALS) setEntry(vector, index, TAG_BOOLEAN, f64(word == WORD_TRUE));
  else {
    const flag = readDecimal(start, end, vector, index);
    if (flag != HAS_UNREAD) return flag;
    const first = start + u32(byteAt(start) == QUOTE);
    const isDated = first + 4 < end && countDigits(first) == 4 && byteAt(first + 4) == MINUS;
    setEntry(vector, index, isDated ? TAG_DATED : TAG_UNREAD, NaN);
    return isDated ? HAS_LAZY : HAS_UNREAD;
  }
  return 0;
}

/** A number as JSON spells it, which is not short. */
function readDecimal(start: u32, end: u32, vector: u32, index: u32): u32 {
  const isNegative = u32(byteAt(start) == MINUS);
  const first = start + isNegative;
  const point = min(skipDigits(first), end);
  const isBelowOne = byteAt(first) == ZERO;
  if (point <= first || (isBelowOne && point > first + 1)) return HAS_UNREAD;
  const last = point < end && byteAt(point) == POINT ? min(skipDigits(point + 1), end) : point;
  if (last == point + 1) return HAS_UNREAD;
  let fraction = min(point + 1, last);
  let places = i32(last - fraction) - (last < end ? exponentAt(last, end) : 0);
  if (isBelowOne) while (fraction < last && byteAt(fraction) == ZERO) fraction++;
  const digits: u32 = (isBelowOne ? u32(0) : point - first) + last - fraction + u32(max(-places, 0));
  if (digits > MOST_DIGITS || places > MOST_LONG_PLACES) return HAS_UNREAD;
  let units = appendDigits(appendDigits(0, first, point), fraction, last);
  for (; places < 0; places++) units *= 10;
  const number = nearestDouble(units, -places);
  if (isNaN(number)) return HAS_UNREAD;
  setEntry(vector, index, TAG_LONG, signed(number, isNegative));
  setDigits(vector, index, units, places);
  return HAS_LAZY;
}

/** It is too large for any use if the bytes are not an exponent. */
function exponentAt(at: u32, end: u32): i32 {
  const sign = byteAt(at + 1);
  const first = at + 1 + u32(sign == MINUS || sign == PLUS);
  if (lowerAt(at) != LETTER_E || end - first - 1 >= 3 || first + countDigits(first) < end) return i32.MAX_VALUE;
  const exponent = i32(appendDigits(0, first, end));
  return sign == MINUS ? -exponent : exponent;
}

function appendDigits(units: u64, at: u32, end: u32): u64 {
  for (; end - at >= 8; at += 8) units = units * 100000000 + valueOfWord(load<u64>(at) ^ ZEROS);
  if (at == end) return units;
  return units * u64(i32(powerOfTen(end - at))) + valueOfWord((load<u64>(at) ^ ZEROS) << u64(64 - ((end - at) << 3)));
}

/** The same for eight, with the first in the lowest byte. */
function valueOfWord(digits: u64): u64 {
  const twos = ((digits * 2561) >> 8) & 0x00ff00ff00ff00ff;
  const fours = ((twos * 6553601) >> 16) & 0x0000ffff0000ffff;
  return (fours * 42949672960001) >> 32;
}

function signed(number: f64, isNegative: u32): f64 {
  return reinterpret<f64>(reinterpret<u64>(number) | (u64(isNegative) << 63));
}
