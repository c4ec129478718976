// One value, from the spelling it was read in to the spelling it is written in. Each returns the end of what it wrote.
import { BEGINS_LINE, DECIMAL_COMMA, GUARD_FORMULAS } from "../../src/core/rows/layout";
import {
  BACKSLASH,
  COMMA,
  HASH,
  LETTER_E,
  MINUS,
  OPEN_BRACKET,
  PERCENT,
  POINT,
  QUOTE,
  SPACE,
  TAB,
  WORD_FALS,
  WORD_NULL,
  WORD_TRUE,
  ZERO,
  byteAt,
  copy,
  isDigit,
  lowerAt,
  put,
  skipDigits,
} from "../bytes";
import { putString, unquoteJson } from "../json-string";
import { enquote, find, isDecimal, quoteIfNeeded, skipJsonNumber, skipSign, unquoteCell } from "../text";
import { guardFormulas } from "./formulas";

export function cellToTable(out: u32, start: u32, end: u32, style: u32): u32 {
  if (style & DECIMAL_COMMA && isDecimal(start, end, POINT)) return withDecimalComma(out, start, end, style);
  if (byteAt(start) != QUOTE && skipJsonNumber(start) == end) return copy(out, start, end - start);
  return finishCell(out, unquoteCell(out, start, end), style);
}

export function jsonToTable(out: u32, start: u32, end: u32, style: u32): u32 {
  const first = byteAt(start);
  if (first == QUOTE) {
    const hasEscapes = find(start, end, BACKSLASH) < end;
    return finishCell(out, hasEscapes ? unquoteJson(out, start, end) : copy(out, start + 1, end - start - 2), style);
  }
  if (load<u32>(start) == WORD_NULL) return out;
  if (style & DECIMAL_COMMA && isDecimal(start, end, POINT)) return withDecimalComma(out, start, end, style);
  const copied = copy(out, start, end - start);
  return (first | 0x20) == 0x7b ? finishCell(out, copied, style) : copied;
}

function withDecimalComma(out: u32, start: u32, end: u32, style: u32): u32 {
  const last = copy(out, start, end - start);
  const point = find(out, last, POINT);
  if (point == last) return last;
  store<u8>(point, COMMA);
  return (style & 0xff) == COMMA ? enquote(out, last, 0) : last;
}

function finishCell(start: u32, end: u32, style: u32): u32 {
  if (end == start) return end;
  const delimiter = style & 0xff;
  if (style & GUARD_FORMULAS) end = guardFormulas(start, end, delimiter);
  const quoted = quoteIfNeeded(start, end, delimiter);
  if (quoted != end) return quoted;
  const isMisread =
    (style & BEGINS_LINE && needsQuotesFirst(byteAt(start))) || (delimiter == TAB && isLikeDecimalComma(start, end));
  return isMisread ? enquote(start, end, 0) : end;
}

/** A line that begins with this byte could pass for a comment, or would lose it. */
export function needsQuotesFirst(byte: u32): bool {
  return byte == HASH || byte == PERCENT || byte == 0;
}

function isLikeDecimalComma(start: u32, end: u32): bool {
  store<u8>(end, 0);
  return byteAt(skipDigits(skipSign(start))) == COMMA && isDecimal(start, end, COMMA);
}

export function cellToJson(out: u32, start: u32, end: u32): u32 {
  const length = end - start;
  if (length == 0) return putWord(out, WORD_NULL);
  const word = load<u32>(start);
  const isLiteral = length == 4 ? word == WORD_TRUE : length == 5 && word == WORD_FALS && byteAt(end - 1) == LETTER_E;
  if (isLiteral || skipJsonNumber(start) == end) return copy(out, start, length);
  const quotes = u32(byteAt(start) == QUOTE);
  return putString(out, start + quotes, end - quotes, 2);
}

/** Keeps the digits, and mends only what JSON forbids: a plus, leading zeros, a bare point. NaN and inf become text. */
export function cellToNumber(out: u32, start: u32, end: u32): u32 {
  if (holdsArray(start)) return cellToArray(out, start, end);
  if (!isDecimal(start, end, POINT)) return cellToJson(out, start, end);
  if (byteAt(start) == MINUS) out = put(out, MINUS);
  let at = skipSign(start);
  while (byteAt(at) == ZERO && isDigit(byteAt(at + 1))) at++;
  if (byteAt(at) == POINT) out = put(out, ZERO);
  for (; at < end; at++) if (byteAt(at) != POINT || isDigit(byteAt(at + 1))) out = put(out, byteAt(at));
  return out;
}

/** The cell is known to be a boolean: true, 1, 1.0, yes or on, or their opposites. */
export function cellToBoolean(out: u32, start: u32, end: u32): u32 {
  if (holdsArray(start)) return cellToArray(out, start, end);
  const first = lowerAt(start);
  const isTrue = first == 0x74 || first == 0x31 || first == 0x79 || (first == 0x6f && lowerAt(start + 1) == 0x6e);
  return isTrue ? putWord(out, WORD_TRUE) : put(putWord(out, WORD_FALS), LETTER_E);
}

function holdsArray(start: u32): bool {
  return byteAt(start + u32(byteAt(start) == QUOTE)) == OPEN_BRACKET;
}

/** The cell is known to hold a vector, so no string in it has a space. */
function cellToArray(out: u32, start: u32, end: u32): u32 {
  const last = unquoteCell(out, start, end);
  for (let at = out; at < last; at++) if (byteAt(at) > SPACE) out = put(out, byteAt(at));
  return out;
}

function putWord(out: u32, word: u32): u32 {
  store<u32>(out, word);
  return out + 4;
}
