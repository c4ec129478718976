// Interpolates arrays of numbers that have one shape, and spells those and any others. `blendCells` is the twin.
import { DOUBLE_TEXT_BYTES } from "../../src/core/rows/making";
import { CLOSE_BRACKET, COMMA, MINUS, OPEN_BRACKET, QUOTE, SPACE, byteAt, copy, isDigit, put } from "../bytes";
import { readDouble } from "../compute/decimal";
import { putDouble } from "../encode/double";
import { skipScalar } from "../json-walk";
import { JSON_INFINITY, JSON_NAN, skipJsonNumber, skipNotFinite } from "../text";
import { HUGE, isSameLongWhole } from "./pairing";
import { putEmpty } from "./row";

// No blend is so large, so in a list of them these stand for a number that stays as it is, and for words.
export const HELD: f64 = HUGE * 2;
export const EMPTIED: f64 = HUGE * 3;
export const NOT_A_NUMBER: f64 = HUGE * 4;
/** With either sign. */
export const INFINITE: f64 = HUGE * 5;

/** The text after those that `putArray` has used. */
export class ArrayTexts {
  static end: u32 = 0;
}

/** Adds the blends of two cells' numbers to a list, and returns its end. Gives 0 for other arrays, or if they do not fit. */
export function listElements(
  one: u32,
  oneEnd: u32,
  other: u32,
  otherEnd: u32,
  share: f64,
  list: u32,
  listEnd: u32,
): u32 {
  const quotes = u32(byteAt(one) == QUOTE);
  if (byteAt(other) != byteAt(one)) return 0;
  const first = list;
  one += quotes;
  other += quotes;
  for (let depth = 0; depth > 0 || list == first;) {
    if (list > first) {
      if (one >= oneEnd || other >= otherEnd || !areBoth(one, other, COMMA)) return 0;
      one += 1 + u32(byteAt(one + 1) == SPACE);
      other += 1 + u32(byteAt(other + 1) == SPACE);
    }
    for (; areBoth(one, other, OPEN_BRACKET); one++, other++) depth++;
    const afterOne = skipJsonNumber(one);
    const afterOther = skipJsonNumber(other);
    if (!afterOne || !afterOther || list >= listEnd) return 0;
    if (!listBlend(one, afterOne, other, afterOther, share, list)) return 0;
    list += 8;
    one = afterOne;
    other = afterOther;
    for (; depth > 0 && areBoth(one, other, CLOSE_BRACKET); one++, other++) depth--;
  }
  // A table's cell has quotes only if it has a comma.
  if (quotes && list == first + 8) return 0;
  return one + quotes == oneEnd && other + quotes == otherEnd ? list : 0;
}

export function listBlend(one: u32, oneEnd: u32, other: u32, otherEnd: u32, share: f64, list: u32): bool {
  const from = readDouble(one, oneEnd);
  const to = readDouble(other, otherEnd);
  store<f64>(list, isSameLongWhole(one, oneEnd, other, otherEnd) ? HELD : from + (to - from) * share);
  return abs(from) < HUGE && abs(to) < HUGE;
}

export function startsNumber(byte: u32): bool {
  return isDigit(byte) || byte == MINUS;
}

function areBoth(one: u32, other: u32, byte: u32): bool {
  return byteAt(one) == byte && byteAt(other) == byte;
}

/** Copies a cell that was listed, with these blends and their texts for its numbers, and without its spaces. */
export function putArray(out: u32, at: u32, end: u32, blend: u32, text: u32, isTyped: bool): u32 {
  while (at < end) {
    const byte = byteAt(at);
    if (byte == SPACE) at++;
    else if (byte == QUOTE && isTyped) {
      const after = skipScalar(at);
      out = copy(out, at, after - at);
      at = after;
    } else if (!startsNumber(byte) && !(isTyped && skipNotFinite(at))) out = put(out, byteAt(at++));
    else {
      const after = max(skipJsonNumber(at), skipNotFinite(at));
      const value = load<f64>(blend);
      if (abs(value) < HELD) out = putDouble(out, text);
      else out = value == HELD ? copy(out, at, after - at) : putWord(out, value);
      blend += 8;
      text += DOUBLE_TEXT_BYTES;
      at = after;
    }
  }
  ArrayTexts.end = text;
  return out;
}

function putWord(out: u32, mark: f64): u32 {
  if (mark == EMPTIED) return putEmpty(out, true);
  if (mark < 0) out = put(out, MINUS);
  store<u64>(out, mark == NOT_A_NUMBER ? u64(JSON_NAN) : JSON_INFINITY);
  return out + (mark == NOT_A_NUMBER ? 3 : 8);
}
