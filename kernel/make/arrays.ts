// Interpolates arrays that have one shape and hold only numbers. `blendCells` is the twin.
import { DOUBLE_TEXT_BYTES } from "../../src/core/rows/making";
import { CLOSE_BRACKET, COMMA, OPEN_BRACKET, QUOTE, SPACE, byteAt, put } from "../bytes";
import { readDouble } from "../compute/decimal";
import { putDouble } from "../encode/double";
import { skipJsonNumber } from "../text";
import { HUGE, isSameLongWhole } from "./pairing";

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
    const from = readDouble(one, afterOne);
    const to = readDouble(other, afterOther);
    if (!(abs(from) < HUGE && abs(to) < HUGE) || isSameLongWhole(one, afterOne, other, afterOther)) return 0;
    store<f64>(list, from + (to - from) * share);
    list += 8;
    one = afterOne;
    other = afterOther;
    for (; depth > 0 && areBoth(one, other, CLOSE_BRACKET); one++, other++) depth--;
  }
  // A table's cell has quotes only if it has a comma.
  if (quotes && list == first + 8) return 0;
  return one + quotes == oneEnd && other + quotes == otherEnd ? list : 0;
}

function areBoth(one: u32, other: u32, byte: u32): bool {
  return byteAt(one) == byte && byteAt(other) == byte;
}

/** Copies a cell that `listElements` took, with these texts for its numbers and without its spaces. */
export function putArray(out: u32, at: u32, end: u32, text: u32): u32 {
  while (at < end) {
    const byte = byteAt(at);
    if (byte == SPACE) at++;
    else if (byte == QUOTE || byte == COMMA || byte == OPEN_BRACKET || byte == CLOSE_BRACKET)
      out = put(out, byteAt(at++));
    else {
      out = putDouble(out, text);
      text += DOUBLE_TEXT_BYTES;
      at = skipJsonNumber(at);
    }
  }
  ArrayTexts.end = text;
  return out;
}
