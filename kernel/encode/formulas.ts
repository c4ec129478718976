// Keeps a spreadsheet from running text as a formula. Its twin is in `src/formats/table/spelling.ts`.
import {
  APOSTROPHE,
  AT_SIGN,
  COMMA,
  EQUALS,
  MINUS,
  PLUS,
  POINT,
  QUOTE,
  SEMICOLON,
  TAB,
  byteAt,
  isLineEnd,
  put,
} from "../bytes";
import { isDecimal } from "../text";

/**
 * Puts an apostrophe before each formula, in place, and returns the new end. A spreadsheet that expects another
 * delimiter splits the cell, so a formula may also begin within it.
 */
export function guardFormulas(start: u32, end: u32, delimiter: u32): u32 {
  const length = end - start;
  const text = end + length + 1;
  const last = text + length;
  memory.copy(text, start, length);
  store<u32>(last, 0);
  let out = start;
  const first = byteAt(text);
  if (first == TAB || isLineEnd(first) || isFormula(text, last)) out = put(out, APOSTROPHE);
  for (let at = text; at < last;) {
    const byte = byteAt(at++);
    out = put(out, byte);
    const isDelimiter = byte == SEMICOLON || byte == TAB;
    if (!isDelimiter && !isLineEnd(byte) && !(byte == COMMA && delimiter != COMMA)) continue;
    let part = at;
    while (byteAt(part) == QUOTE) part++;
    // After a comma or a line end, a sign is far more often prose.
    if (isDelimiter ? isFormula(part, partEnd(part, last)) : byteAt(part) == EQUALS) out = put(out, APOSTROPHE);
  }
  return out;
}

function partEnd(at: u32, end: u32): u32 {
  while (at < end && byteAt(at) != SEMICOLON && byteAt(at) != TAB) at++;
  return at;
}

function isFormula(start: u32, end: u32): bool {
  const first = byteAt(start);
  if (first == EQUALS || first == AT_SIGN || isFullWidthSign(start)) return true;
  return (
    (first == PLUS || first == MINUS) && end - start > 1 && !isInfinity(start + 1, end) && !isDecimal(start, end, POINT)
  );
}

/** ＝, ＋, － or ＠, which East Asian spreadsheets take for the plain ones. */
function isFullWidthSign(at: u32): bool {
  const third = byteAt(at + 2);
  return load<u16>(at) == 0xbcef && (third == 0x9d || third == 0x8b || third == 0x8d || third == 0xa0);
}

/** `inf` or `infinity`, in any case. */
function isInfinity(start: u32, end: u32): bool {
  const word = load<u64>(start) | 0x2020202020202020;
  return end - start == 3 ? (word & 0xffffff) == 0x666e69 : end - start == 8 && word == 0x7974696e69666e69;
}
