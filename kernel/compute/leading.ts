// `number()`, for the entries that are plain. `leadingNumber` is the twin.
import { MOST_LONG_PLACES, TAG_COMPUTED, TAG_LONG, TAG_MISSING, TAG_TEXT } from "../../src/core/expressions/layout";
import { APOSTROPHE, BACKSLASH, COMMA, LETTER_E, POINT, QUOTE, UNDERSCORE, ZERO } from "../bytes";
import { byteAt, isDigit, isLetter, lowerAt, put, skipDigits } from "../bytes";
import { Scratch } from "../scratch";
import { skipSign } from "../text";
import { Decimal, readLong } from "./decimal";
import { decimalPlacesAt, digitsAt, setDecimal } from "./exact";
import { numberAt, setEntry, spellingEndAt, spellingStartAt, tagAt } from "./vector";

const LETTER_X: u32 = 0x78;
const MOST_COPIED_BYTES: u32 = 64;

/** Gives `out` the number that an entry is, or that its text starts with. Returns false if it leaves that. */
export function readLeading(vector: u32, index: u32, out: u32): bool {
  const tag = tagAt(vector, index);
  const number = numberAt(vector, index);
  if (tag == TAG_TEXT) return readText(vector, index, out);
  if (tag == TAG_COMPUTED) setEntry(out, index, tag, number == 0 ? 0 : number);
  else if (tag < u32(TAG_COMPUTED) || tag == TAG_LONG)
    setDecimal(out, index, number, digitsAt(vector, index), decimalPlacesAt(vector, index));
  else return false;
  return true;
}

function readText(vector: u32, index: u32, out: u32): bool {
  let start = spellingStartAt(vector, index);
  const cellEnd = spellingEndAt(vector, index);
  start += u32(byteAt(start) == QUOTE);
  if (isLetter(byteAt(start))) {
    setEntry(out, index, TAG_MISSING, NaN);
    return true;
  }
  const firstEnd = skipDigits(skipSign(start));
  let end = skipThousands(skipSign(start), firstEnd);
  const hasCommas = end > firstEnd;
  if (byteAt(end) == POINT && isDigit(byteAt(end + 1))) end = skipDigits(end + 1);
  if (end >= cellEnd || mayGoOn(end)) return false;
  const number = hasCommas ? readWithoutCommas(start, end) : readLong(start, end);
  if (isNaN(number) || Decimal.places > MOST_LONG_PLACES) return false;
  setDecimal(out, index, number, Decimal.units, Decimal.places);
  return true;
}

/** The end of any groups of three digits that can follow these first ones. */
function skipThousands(start: u32, end: u32): u32 {
  if (end == start || end - start > 3 || byteAt(start) == ZERO) return end;
  while (byteAt(end) == COMMA && skipDigits(end + 1) == end + 4) end += 4;
  return end;
}

function readWithoutCommas(start: u32, end: u32): f64 {
  if (end - start > MOST_COPIED_BYTES) return NaN;
  let out = Scratch.texts;
  for (; start < end; start++) if (byteAt(start) != COMMA) out = put(out, byteAt(start));
  put(out, 0);
  return readLong(Scratch.texts, out);
}

/** With an exponent, other groups, hexadecimal digits or an escape. */
function mayGoOn(at: u32): bool {
  const byte = byteAt(at);
  if (byte == BACKSLASH || lowerAt(at) == LETTER_E || lowerAt(at) == LETTER_X) return true;
  const isMark = byte == POINT || byte == COMMA || byte == APOSTROPHE || byte == UNDERSCORE;
  return isMark && (isDigit(byteAt(at + 1)) || byteAt(at + 1) == BACKSLASH);
}
