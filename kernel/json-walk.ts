// Walks the JSON of a cell, which has been checked and has no space between its tokens.
import { BACKSLASH, CLOSE_BRACE, CLOSE_BRACKET, COMMA, OPEN_BRACE, OPEN_BRACKET, QUOTE } from "./bytes";
import { byteAt, isSame } from "./bytes";
import { skipString } from "./decode/json-value";
import { find } from "./text";

// What a search gives in place of an address.
export const ABSENT: u32 = 0;
export const DOUBTFUL: u32 = 1;

export function opens(byte: u32): bool {
  return byte == OPEN_BRACKET || byte == OPEN_BRACE;
}

function closes(byte: u32): bool {
  return byte == CLOSE_BRACKET || byte == CLOSE_BRACE;
}

/** A bit for each byte that is a quote, a bracket or a brace. */
export function quotesAndBrackets(bytes: v128): u32 {
  const braces = v128.or(bytes, i8x16.splat(0x20));
  const both = v128.or(i8x16.eq(braces, i8x16.splat(i8(OPEN_BRACE))), i8x16.eq(braces, i8x16.splat(i8(CLOSE_BRACE))));
  return i8x16.bitmask(v128.or(both, i8x16.eq(bytes, i8x16.splat(i8(QUOTE)))));
}

export function skipScalar(at: u32): u32 {
  if (byteAt(at) == QUOTE) return skipString(at);
  while (byteAt(at) != COMMA && !closes(byteAt(at))) at++;
  return at;
}

export function skipValue(at: u32): u32 {
  if (!opens(byteAt(at))) return skipScalar(at);
  let depth = 0;
  do {
    while (!quotesAndBrackets(v128.load(at))) at += 16;
    const byte = byteAt((at += ctz(quotesAndBrackets(v128.load(at)))));
    depth += i32(opens(byte)) - i32(closes(byte));
    at = byte == QUOTE ? skipString(at) : at + 1;
  } while (depth > 0);
  return at;
}

export function elementOf(array: u32, index: u32): u32 {
  if (byteAt(array) != OPEN_BRACKET || byteAt(array + 1) == CLOSE_BRACKET) return ABSENT;
  for (; index > 0; index--) if (byteAt((array = skipValue(array + 1))) != COMMA) return ABSENT;
  return array + 1;
}

/** Whether the first array has another length than the second, or that is no array. */
export function differInLength(one: u32, other: u32): bool {
  return byteAt(other) != OPEN_BRACKET || lengthOf(one) != lengthOf(other);
}

function lengthOf(array: u32): u32 {
  let length: u32 = 0;
  if (byteAt(array + 1) != CLOSE_BRACKET) for (; byteAt(array) != CLOSE_BRACKET; length++) array = skipValue(array + 1);
  return length;
}

/** Of two with that key, it is the last. An escape could spell any key. */
export function memberOf(object: u32, key: u32, length: u32): u32 {
  if (byteAt(object) != OPEN_BRACE) return ABSENT;
  let found = ABSENT;
  for (let at = object; !closes(byteAt(at)) && byteAt(at + 1) == QUOTE;) {
    const end = skipString(at + 1) - 1;
    if (find(at + 2, end, BACKSLASH) < end) return DOUBTFUL;
    if (end - at - 2 == length && isSame(at + 2, key, length)) found = end + 2;
    at = skipValue(end + 2);
  }
  return found;
}
