// Checks one JSON value and copies it without the space between its tokens. Each reader returns the place after what it
// read, or 0 after noting where the text went wrong.
import { MOST_DEPTH } from "../../src/rows/layout";
import {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  LETTER_E,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  SPACE,
  WORD_FALS,
  WORD_NULL,
  WORD_TRUE,
  byteAt,
  copy,
  isLineEnd,
  put,
} from "../bytes";
import { escapedByte, isBlank, readHex, skipJsonNumber } from "../text";
import { endsLine } from "./row";

export class Json {
  static out: u32 = 0;
  static multiline: bool = false;
  static lines: i32 = 0;
  static failedAt: u32 = 0;
  static tooDeep: bool = false;
}

export function fail(at: u32): u32 {
  Json.failedAt = at;
  return 0;
}

export function skipSpace(at: u32): u32 {
  return byteAt(at) > SPACE ? at : skipSomeSpace(at);
}

function skipSomeSpace(at: u32): u32 {
  for (; isBlank(byteAt(at)) || (Json.multiline && isLineEnd(byteAt(at))); at++) if (endsLine(at)) Json.lines++;
  return at;
}

/** `depth` counts the brackets and braces that are open around the value. */
export function readValue(at: u32, depth: i32): u32 {
  const byte = byteAt(at);
  let end: u32;
  if (byte == QUOTE) end = skipString(at);
  else if (byte < OPEN_BRACKET) end = skipJsonNumber(at) || fail(at);
  else if (byte == OPEN_BRACKET || byte == OPEN_BRACE) return readContainer(at, depth + 1);
  else {
    const word = load<u32>(at);
    // Flags flip unpredictably, so the three words are told apart without a branch.
    const isFalse = u32(word == WORD_FALS) & u32(byteAt(at + 4) == LETTER_E);
    if ((u32(word == WORD_TRUE) | u32(word == WORD_NULL) | isFalse) == 0) return fail(at);
    end = at + 4 + isFalse;
  }
  if (end) Json.out = copy(Json.out, at, end - at);
  return end;
}

export function skipString(at: u32): u32 {
  at++;
  while (true) {
    const bytes = v128.load(at);
    // Adding one wraps the invalid byte round to sit beside the control characters.
    const control = i8x16.le_u(i8x16.add(bytes, i8x16.splat(1)), i8x16.splat(0x20));
    const marks = v128.or(i8x16.eq(bytes, i8x16.splat(0x22)), i8x16.eq(bytes, i8x16.splat(0x5c)));
    const found = i8x16.bitmask(v128.or(control, marks));
    if (!found) {
      at += 16;
      continue;
    }
    at += ctz(found);
    if (byteAt(at) == QUOTE) return at + 1;
    if (byteAt(at) != BACKSLASH) return fail(at);
    if (escapedByte(byteAt(at + 1))) at += 2;
    else if (byteAt(at + 1) == 0x75 && readHex(at + 2) <= 0xffff) at += 6;
    else return fail(at);
  }
}

export function isTooDeep(depth: i32): bool {
  return (Json.tooDeep = depth > MOST_DEPTH);
}

function readContainer(at: u32, depth: i32): u32 {
  if (isTooDeep(depth)) return fail(at);
  const isObject = byteAt(at) == OPEN_BRACE;
  const close = isObject ? CLOSE_BRACE : CLOSE_BRACKET;
  at = skipSpace(copyByte(at));
  if (byteAt(at) == close) return copyByte(at);
  while (true) {
    if (isObject) {
      at = byteAt(at) == QUOTE ? readValue(at, depth) : fail(at);
      if (!at) return 0;
      at = skipSpace(at);
      if (byteAt(at) != COLON) return fail(at);
      at = skipSpace(copyByte(at));
    }
    at = readValue(at, depth);
    if (!at) return 0;
    at = skipSpace(at);
    if (byteAt(at) == close) return copyByte(at);
    if (byteAt(at) != COMMA) return fail(at);
    at = skipSpace(copyByte(at));
  }
}

function copyByte(at: u32): u32 {
  Json.out = put(Json.out, byteAt(at));
  return at + 1;
}
