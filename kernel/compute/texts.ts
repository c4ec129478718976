// Works on the entries that are TEXT by the bytes of their cells. The methods of strings are the twin.
import {
  ENDS_WITH,
  EQUAL,
  IS_ABOVE,
  IS_BELOW,
  IS_SAME_TEXT,
  NO_TEXT,
  STARTS_WITH,
  TAG_BOOLEAN,
  TAG_TEXT,
  TAG_UNREAD,
  UNORDERED,
} from "../../src/core/expressions/layout";
import { BACKSLASH, LETTER_U, QUOTE, SLASH, byteAt, isSame, sameLength } from "../bytes";
import { unquoteJson } from "../json-string";
import { setMadeEnd } from "../make/row";
import { Scratch, SCRATCH_TEXT_BYTES } from "../scratch";
import { find, unquoteCell } from "../text";
import { isTypedAt, setEntry, setSpelling, spellingEndAt, spellingStartAt, tagAt } from "./vector";

/** That of U+FFFD, which half of a surrogate pair becomes. */
const REPLACEMENT_START: u32 = 0xef;

/** The bounds of the text that was last asked for. */
let textStart: u32 = 0;
let textEnd: u32 = 0;

/** As `TextSearch.run` says. Each part follows a word with its length, and a negative one ends the list. */
export function findTexts(vector: u32, count: u32, way: u32, parts: u32, ifFound: bool, out: u32): void {
  for (let index: u32 = 0; index < count; index++) {
    if (!findText(vector, index)) continue;
    let part = parts;
    while (load<i32>(part) >= 0 && !holds(way, part + 4, load<u32>(part))) part += 4 + load<u32>(part);
    setEntry(out, index, TAG_BOOLEAN, f64(load<i32>(part) >= 0 == ifFound));
  }
}

/**
 * Puts texts end to end in a room, from this entry on, and returns the first that does not fit. Each entry gets two
 * bounds in UTF-16, of which the first is NO_TEXT if it is left out. `madeEnd` has the end.
 */
export function joinTexts(vector: u32, index: u32, count: u32, bounds: u32, room: u32, roomEnd: u32): u32 {
  let out = room;
  for (let units = 0; index < count; index++) {
    store<i32>(bounds + index * 8, NO_TEXT);
    // A copy may write 16 bytes too many.
    if (!findText(vector, index) || textEnd - textStart + 16 > roomEnd - room) continue;
    const length = textEnd - textStart;
    if (length + 16 > roomEnd - out) break;
    store<i32>(bounds + index * 8, units);
    units += length;
    for (let done: u32 = 0; done < length; done += 16) {
      const bytes = v128.load(textStart + done);
      v128.store(out + done, bytes);
      const within = (1 << min<u32>(length - done, 16)) - 1;
      if (i8x16.bitmask(bytes) & within) units += extraUnitsIn(bytes, within);
    }
    store<i32>(bounds + index * 8, units, 4);
    out += length;
  }
  setMadeEnd(out);
  return index;
}

/** In UTF-16 a character has one unit, whatever bytes follow its first, but one of four bytes has two. */
function extraUnitsIn(bytes: v128, within: u32): i32 {
  const following = i8x16.bitmask(i8x16.lt_s(bytes, i8x16.splat(-0x40)));
  const longest = i8x16.bitmask(i8x16.ge_u(bytes, i8x16.splat(-0x10)));
  return popcnt(longest & within) - popcnt(following & within);
}

/** EQUAL or UNORDERED, or 0 if it cannot tell. */
export function matchTexts(left: u32, index: u32, right: u32, place: u32): u32 {
  if (!findPlainText(left, index)) return 0;
  const part = textStart;
  const length = textEnd - textStart;
  if (!findPlainText(right, place)) return 0;
  return holds(IS_SAME_TEXT, part, length) ? EQUAL : UNORDERED;
}

/** Gives `out` the texts of ASCII in one case, spelt between `room` and `roomEnd`. Any other entry is left UNREAD. */
export function recase(vector: u32, count: u32, toUpper: bool, room: u32, roomEnd: u32, out: u32): void {
  const first = i8x16.splat(toUpper ? 0x61 : 0x41);
  for (let index: u32 = 0; index < count; index++) {
    setEntry(out, index, TAG_UNREAD, NaN);
    if (tagAt(vector, index) != TAG_TEXT) continue;
    const start = spellingStartAt(vector, index);
    const length = spellingEndAt(vector, index) - start;
    const isTyped = isTypedAt(vector, index);
    // An array of JSON becomes a string, and so needs quotes.
    if (length > roomEnd - room || (isTyped && byteAt(start) != QUOTE)) continue;
    let at: u32 = 0;
    for (; at < length; at += 16) {
      const bytes = v128.load(start + at);
      const isLetter = i8x16.lt_u(i8x16.sub(bytes, first), i8x16.splat(26));
      v128.store(room + at, v128.xor(bytes, v128.and(isLetter, i8x16.splat(0x20))));
      const notAscii = i8x16.bitmask(bytes);
      if (notAscii && at + ctz(notAscii) < length) break;
    }
    if (at < length || (isTyped && !keepEscapes(start, length, room))) continue;
    setEntry(out, index, TAG_TEXT, NaN);
    setSpelling(out, index, room, length, isTyped);
    room += length;
  }
}

/** Copies the letter after each backslash as it is. It fails at an escape that `JSON.stringify` may not write. */
function keepEscapes(start: u32, length: u32, out: u32): bool {
  for (let at = start, end = start + length; (at = find(at, end, BACKSLASH) + 1) < end; at++) {
    if (byteAt(at) == LETTER_U || byteAt(at) == SLASH) return false;
    store<u8>(out + at - start, byteAt(at));
  }
  return true;
}

/** With any escapes undone. */
function findText(vector: u32, index: u32): bool {
  if (findPlainText(vector, index)) return true;
  // A copy may write 16 bytes too many.
  if (tagAt(vector, index) != TAG_TEXT || textEnd - textStart + 16 > SCRATCH_TEXT_BYTES) return false;
  const start = textStart - 1;
  const end = textEnd + 1;
  textStart = Scratch.texts;
  textEnd = isTypedAt(vector, index) ? unquoteJson(textStart, start, end) : unquoteCell(textStart, start, end);
  return find(textStart, textEnd, REPLACEMENT_START) == textEnd;
}

function findPlainText(vector: u32, index: u32): bool {
  if (tagAt(vector, index) != TAG_TEXT) return false;
  const start = spellingStartAt(vector, index);
  const quotes = u32(byteAt(start) == QUOTE);
  textStart = start + quotes;
  textEnd = spellingEndAt(vector, index) - quotes;
  return !quotes || find(textStart, textEnd, isTypedAt(vector, index) ? BACKSLASH : QUOTE) == textEnd;
}

function holds(way: u32, part: u32, length: u32): bool {
  const size = textEnd - textStart;
  if (way == IS_BELOW || way == IS_ABOVE) {
    const same = sameLength(textStart, part, min(size, length));
    const order = same == min(size, length) ? i32(size - length) : i32(byteAt(textStart + same) - byteAt(part + same));
    return way == IS_BELOW ? order < 0 : order > 0;
  }
  if (length > size || (way == IS_SAME_TEXT && length != size)) return false;
  if (way == IS_SAME_TEXT || way == STARTS_WITH) return isSame(textStart, part, length);
  if (way == ENDS_WITH || length == 0) return isSame(textEnd - length, part, length);
  for (let at = textStart; (at = find(at, textEnd, byteAt(part))) <= textEnd - length; at++)
    if (isSame(at, part, length)) return true;
  return false;
}
