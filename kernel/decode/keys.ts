// Tells the keys that no option can name. Such a key may be kept in a cell, like a value, so that records which differ only
// in those have one schema. A key can be named only if each of its words is somewhere among the options, and, if it
// has no words of ASCII, only by an option that is not ASCII.
import { WORDS_ARE_ASCII, WORDS_NEED_INNER, WORD_HASHES } from "../../src/core/rows/layout";
import { BACKSLASH, OPEN_BRACKET, POINT, byteAt, isDigit, isLetter, lowerAt, skipDigits } from "../bytes";

/** The first bytes of the two letters outside ASCII that have their lower case inside it. */
const KELVIN_START: u32 = 0xe2;
const DOTTED_I_START: u32 = 0xc4;

/** The text must end in a byte that is no part of a word. */
export function noteWords(table: u32, at: u32, end: u32): void {
  for (let hash: u32 = 0; at < end; at++) {
    if (isInWord(byteAt(at))) hash = hashOn(hash, at);
    else {
      store<u8>(placeOf(table, hash), 1);
      hash = 0;
    }
  }
}

/** `start` and `end` include the quotes. */
export function isUnnamed(table: u32, start: u32, end: u32): bool {
  if (isLikePort(start + 1, end - 1)) return false;
  let hasNewWord = false;
  // A key like "gps.lat" counts as inside "gps", whatever follows.
  let mayBeInner = false;
  let hasWord = false;
  let isAscii = true;
  for (let at = start + 1, hash: u32 = 0; at < end; at++) {
    const byte = byteAt(at);
    if (isInWord(byte)) hash = hashOn(hash, at);
    else if (byte == BACKSLASH || byte == KELVIN_START || byte == DOTTED_I_START) return false;
    else {
      if (hash != 0 && !mayBeInner && !byteAt(placeOf(table, hash))) hasNewWord = true;
      hasWord = hasWord || hash != 0;
      isAscii = isAscii && (byte < 0x80 || mayBeInner);
      if ((byte == POINT || byte == OPEN_BRACKET) && needsInnerKeys(table)) mayBeInner = true;
      hash = 0;
    }
  }
  return hasNewWord || (!hasWord && !isAscii && load<bool>(table, WORDS_ARE_ASCII));
}

export function needsInnerKeys(table: u32): bool {
  return load<u8>(table, WORDS_NEED_INNER) != 0;
}

/** Fields such as i1, o2 and c3 feed ports, though no option names them. */
function isLikePort(start: u32, end: u32): bool {
  const letter = lowerAt(start);
  return (letter == 0x69 || letter == 0x6f || letter == 0x63) && skipDigits(start + 1) == end;
}

function isInWord(byte: u32): bool {
  return (u32(isDigit(byte)) | u32(isLetter(byte))) != 0;
}

function hashOn(hash: u32, at: u32): u32 {
  return hash * 131 + lowerAt(at);
}

function placeOf(table: u32, hash: u32): u32 {
  return table + u32((u64(hash * 0x9e3779b1) * WORD_HASHES) >> 32);
}
