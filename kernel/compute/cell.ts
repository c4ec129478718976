// Reads a cell that is neither empty nor a short decimal into a vector. `Operand.read` is the twin, and settles what this
// leaves.
import {
  HAS_CODES,
  HAS_LAZY,
  HAS_UNREAD,
  IS_TEXT,
  MOST_LONG_PLACES,
  TAG_BOOLEAN,
  TAG_LONG,
  TAG_MISSING,
  TAG_TEXT,
  TAG_UNREAD,
} from "../../src/core/expressions/layout";
import { BACKSLASH, LETTER_E, LETTER_U, POINT, QUOTE, WORD_FALS, WORD_NULL, WORD_TRUE } from "../bytes";
import { byteAt, isLetter, lowerAt, skipDigits } from "../bytes";
import { readHex } from "../json-string";
import { skipSign } from "../text";
import { Decimal, MOST_DIGITS, readLong } from "./decimal";
import { setDigits, setEntry, setSpelling, spellingEndAt, spellingStartAt, tagAt } from "./vector";

// Three small letters as a little-endian word.
export const WORD_NAN: u32 = 0x6e616e;
export const WORD_INF: u32 = 0x666e69;
const LETTER_I: u32 = 0x69;

/** Returns its flags for `readColumn`. */
export function readCell(start: u32, end: u32, isTyped: bool, vector: u32, index: u32): u32 {
  const word = isTyped ? load<u32>(start) : 0;
  if (word == WORD_NULL) setEntry(vector, index, TAG_MISSING, NaN);
  else if (word == WORD_TRUE || word == WORD_FALS) setEntry(vector, index, TAG_BOOLEAN, f64(word == WORD_TRUE));
  else {
    setSpelling(vector, index, start, end - start, isTyped);
    const quotes = u32(byteAt(start) == QUOTE);
    start += quotes;
    end -= quotes;
    const number = isLetter(byteAt(start)) || (quotes && !isTyped) ? NaN : readLong(start, end);
    const isCode = Decimal.isCode;
    if (setLong(vector, index, number, quotes || isCode)) return isCode ? HAS_LAZY | HAS_CODES : HAS_LAZY;
    const isText = !maySpellNumber(start, end);
    setEntry(vector, index, isText ? TAG_TEXT : TAG_UNREAD, NaN);
    return isText ? HAS_LAZY : HAS_UNREAD;
  }
  return 0;
}

/** Makes the unread entries that spell NaN missing. Returns whether any others are unread. */
export function emptyNaNs(vector: u32, from: u32, to: u32): bool {
  let hasOthers = false;
  for (; from < to; from++) {
    if (tagAt(vector, from) != TAG_UNREAD) continue;
    const start = spellingStartAt(vector, from);
    if (spellingEndAt(vector, from) == start + 3 && lowerWordAt(start) == WORD_NAN)
      setEntry(vector, from, TAG_MISSING, NaN);
    else hasOthers = true;
  }
  return hasOthers;
}

/** Passes booleans, and makes booleans of true and false in any case but without quotes. Returns the place of the first other. */
export function readTruths(vector: u32, from: u32, to: u32): u32 {
  for (; from < to; from++) {
    if (tagAt(vector, from) == TAG_BOOLEAN) continue;
    if (tagAt(vector, from) != TAG_TEXT) break;
    const start = spellingStartAt(vector, from);
    const length = spellingEndAt(vector, from) - start;
    const word = load<u32>(start) | 0x20202020;
    // Without a branch, since flags may flip unpredictably.
    const isTrue = u32(length == 4) & u32(word == WORD_TRUE);
    const isFalse = u32(length == 5) & u32(word == WORD_FALS) & u32(lowerAt(start + 4) == LETTER_E);
    if (isTrue + isFalse == 0) break;
    setEntry(vector, from, TAG_BOOLEAN, f64(isTrue));
  }
  return from;
}

/** Of what `readLong` has just given. Returns false if that is no number, or its digits do not fit. */
function setLong(vector: u32, index: u32, number: f64, isText: bool): bool {
  let places = Decimal.places;
  if (isNaN(number) || Decimal.digits + max(-places, 0) > MOST_DIGITS || places > MOST_LONG_PLACES) return false;
  let units = Decimal.units;
  for (; places < 0; places++) units *= 10;
  setEntry(vector, index, TAG_LONG, number);
  setDigits(vector, index, units, isText ? places | IS_TEXT : places);
  return true;
}

/** The first three bytes, if they are letters. */
export function lowerWordAt(at: u32): u32 {
  return (load<u32>(at) | 0x202020) & 0xffffff;
}

/** Whether a word may be NaN, inf or Infinity. INFO is too common to be left in doubt. */
export function mayBeNotFinite(at: u32): bool {
  const word = lowerWordAt(at);
  return (word == WORD_NAN || word == WORD_INF) && (!isLetter(byteAt(at + 3)) || lowerAt(at + 3) == LETTER_I);
}

/** Or is empty. */
function maySpellNumber(at: u32, end: u32): bool {
  at = skipSign(at);
  if (mayBeNotFinite(at)) return true;
  if (isLetter(byteAt(at))) return mayEscapeAscii(at + 1) || mayEscapeAscii(at + 2);
  at = skipDigits(at);
  if (byteAt(at) == POINT) at = skipDigits(at + 1);
  if (lowerAt(at) == LETTER_E) at = skipDigits(skipSign(at + 1));
  return at >= end || mayEscapeAscii(at);
}

/** Many writers of JSON escape all other characters, of which no number has any. */
function mayEscapeAscii(at: u32): bool {
  return byteAt(at) == BACKSLASH && (byteAt(at + 1) != LETTER_U || readHex(at + 2) < 0x80);
}
