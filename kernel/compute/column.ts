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
import { nearestDouble } from "./nearest";
import { powerOfTen, setDigits, setEntry } from "./vector";

const ZEROS: u64 = 0x3030303030303030;
const MOST_DIGITS: u32 = 19;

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
  for (; from < to; from++) {
    const row = load<u32>(rows + from * stride) << 3;
    if (load<u32>(row, ROW_SCHEMA) != schema) break;
    const start = row + load<u32>(row + (cell << 2), ROW_BOUNDS);
    const end = row + load<u32>(row + (cell << 2), ROW_BOUNDS + 4) - 1;
    if (!readWord(start, end, vector, from)) flags |= readCell(start, end, isTyped, vector, from);
  }
  return from | flags;
}

/** A short decimal of up to eight bytes after its sign. No branch depends on the sign or the length. */
function readWord(start: u32, end: u32, vector: u32, index: u32): bool {
  const isNegative = u32(byteAt(start) == MINUS);
  const length = end - start - isNegative;
  if (length - 1 >= 8) return false;
  const bytes = load<u64>(start + isNegative) ^ ZEROS;
  let digits = bytes << u64(64 - (length << 3));
  const others = ((digits + 0x7676767676767676) | digits) & 0x8080808080808080;
  let places: u32 = 0;
  let whole = length;
  if (others != 0) {
    const shift = ctz(others) - 7;
    places = 7 - (u32(shift) >> 3);
    whole = length - places - 1;
    if ((others & (others - 1)) != 0 || u32(digits >> shift) % 256 != (POINT ^ ZERO) || places * whole == 0)
      return false;
    digits = (digits & (u64(-256) << shift)) | ((digits & ~(u64(-1) << shift)) << 8);
  }
  if (u32(u32(bytes) % 256 == 0) & u32(whole > 1)) return false;
  setEntry(vector, index, places, signed(f64(i32(valueOfWord(digits))) / powerOfTen(places), isNegative));
  return true;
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

/** A number as JSON spells it. The byte that follows a cell is no part of one. */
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
  const number = nearestDouble(units, places);
  if (isNaN(number)) return HAS_UNREAD;
  const isShort = last == end && end - first <= 15;
  setEntry(vector, index, isShort ? places : TAG_LONG, signed(number, isNegative));
  if (isShort) return 0;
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

/** Of eight digits, a byte each, with the first in the lowest. Neighbours are joined into twos, fours and the eight. */
function valueOfWord(digits: u64): u64 {
  const twos = ((digits * 2561) >> 8) & 0x00ff00ff00ff00ff;
  const fours = ((twos * 6553601) >> 16) & 0x0000ffff0000ffff;
  return (fours * 42949672960001) >> 32;
}

function signed(number: f64, isNegative: u32): f64 {
  return reinterpret<f64>(reinterpret<u64>(number) | (u64(isNegative) << 63));
}
