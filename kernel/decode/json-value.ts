// Checks one JSON value and copies it without the space between its tokens. Each reader returns the place after what it
// read, or 0 if the text is malformed.
import { MOST_DEPTH } from "../../src/core/rows/layout";
import {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  LETTER_U,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  SPACE,
  byteAt,
  copy,
  isLineEnd,
  put,
} from "../bytes";
import { escapedByte, readHex, stringStops } from "../json-string";
import { isBlank, skipJsonNumber, skipNotFinite } from "../text";
import { endsLine } from "./row";
import { wordLength } from "./short-value";

export class Json {
  static out: u32 = 0;
  static multiline: bool = false;
  static lines: i32 = 0;
  static tooDeep: bool = false;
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
  else if (byte < OPEN_BRACKET) {
    end = skipJsonNumber(at);
    if (!end) end = skipNotFinite(at);
  } else if (byte == OPEN_BRACKET || byte == OPEN_BRACE) return readContainer(at, depth + 1);
  else end = wordLength(at) ? at + wordLength(at) : 0;
  if (end) Json.out = copy(Json.out, at, end - at);
  return end;
}

export function skipString(at: u32): u32 {
  at++;
  while (true) {
    const found = stringStops(v128.load(at));
    if (!found) {
      at += 16;
      continue;
    }
    at += ctz(found);
    if (byteAt(at) == QUOTE) return at + 1;
    if (byteAt(at) != BACKSLASH) return 0;
    if (escapedByte(byteAt(at + 1))) at += 2;
    else if (byteAt(at + 1) == LETTER_U && readHex(at + 2) <= 0xffff) at += 6;
    else return 0;
  }
}

export function isTooDeep(depth: i32): bool {
  return (Json.tooDeep = depth > MOST_DEPTH);
}

function readContainer(at: u32, depth: i32): u32 {
  if (isTooDeep(depth)) return 0;
  const isObject = byteAt(at) == OPEN_BRACE;
  const close = isObject ? CLOSE_BRACE : CLOSE_BRACKET;
  at = skipSpace(copyByte(at));
  if (byteAt(at) == close) return copyByte(at);
  while (true) {
    if (isObject) {
      at = byteAt(at) == QUOTE ? readValue(at, depth) : 0;
      if (!at) return 0;
      at = skipSpace(at);
      if (byteAt(at) != COLON) return 0;
      at = skipSpace(copyByte(at));
    }
    at = readValue(at, depth);
    if (!at) return 0;
    at = skipSpace(at);
    if (byteAt(at) == close) return copyByte(at);
    if (byteAt(at) != COMMA) return 0;
    at = skipSpace(copyByte(at));
  }
}

function copyByte(at: u32): u32 {
  Json.out = put(Json.out, byteAt(at));
  return at + 1;
}
