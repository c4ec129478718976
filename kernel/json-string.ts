// JSON strings: where they need care, and their escapes, both ways.
import { BACKSLASH, LETTER_U, LINE_FEED, QUOTE, RETURN, SPACE, TAB, ZERO } from "./bytes";
import { byteAt, isDigit, lowerAt, put } from "./bytes";

// V8 takes several instructions to make a constant vector, and one to load it.
const ONES = memory.data<u64>([0x0101010101010101, 0x0101010101010101], 16);
const SPACES = memory.data<u64>([0x2020202020202020, 0x2020202020202020], 16);
const QUOTES = memory.data<u64>([0x2222222222222222, 0x2222222222222222], 16);
const BACKSLASHES = memory.data<u64>([0x5c5c5c5c5c5c5c5c, 0x5c5c5c5c5c5c5c5c], 16);

/** That of a control character, like `\u0001`. */
const LONGEST_ESCAPE: u64 = 6;

/** A bit for each quote, backslash, control character or invalid byte. */
export function stringStops(bytes: v128): u32 {
  // Adding one wraps the invalid byte round to sit beside the control characters.
  const control = i8x16.le_u(i8x16.add(bytes, v128.load(ONES)), v128.load(SPACES));
  const marks = v128.or(i8x16.eq(bytes, v128.load(QUOTES)), i8x16.eq(bytes, v128.load(BACKSLASHES)));
  return i8x16.bitmask(v128.or(control, marks));
}

/** Writes a text as a string. `quoteBytes` is 2 where its quotes are doubled, as in a cell, and otherwise 1. */
export function putString(out: u32, at: u32, end: u32, quoteBytes: u32): u32 {
  out = put(out, QUOTE);
  while (at < end) {
    const bytes = v128.load(at);
    const plain = min(u32(ctz(stringStops(bytes) | 0x10000)), end - at);
    v128.store(out, bytes);
    out += plain;
    at += plain;
    if (plain == 16 || at == end) continue;
    const byte = byteAt(at);
    at += byte == QUOTE ? quoteBytes : 1;
    if (byte == QUOTE || byte == BACKSLASH) out = put(out, BACKSLASH);
    out = byte < SPACE ? putEscape(out, byte) : put(out, byte);
  }
  return put(out, QUOTE);
}

/** Whether a text takes no more than `room` bytes between its quotes. */
export function fitsAsString(at: u32, length: u32, room: u64): bool {
  let size = u64(length);
  if (size * LONGEST_ESCAPE <= room) return true;
  for (const end = at + length; at < end && size <= room; at++) {
    const byte = byteAt(at);
    if (byte == QUOTE || byte == BACKSLASH || byte == LINE_FEED || byte == RETURN || byte == TAB) size++;
    else if (byte < SPACE) size += LONGEST_ESCAPE - 1;
  }
  return size <= room;
}

function putEscape(out: u32, byte: u32): u32 {
  out = put(out, BACKSLASH);
  if (byte == LINE_FEED) return put(out, 0x6e);
  if (byte == RETURN) return put(out, 0x72);
  if (byte == TAB) return put(out, 0x74);
  const low = byte & 15;
  store<u32>(out, 0x30303075 + ((byte >> 4) << 24));
  return put(out + 4, low < 10 ? ZERO + low : 0x57 + low);
}

/** Writes the text of a valid JSON string. */
export function unquoteJson(out: u32, start: u32, end: u32): u32 {
  for (let at = start + 1; at < end - 1; at++) {
    const byte = byteAt(at);
    if (byte != BACKSLASH) out = put(out, byte);
    else if (byteAt(++at) != LETTER_U) out = put(out, escapedByte(byteAt(at)));
    else {
      let code = readHex(at + 1);
      at += 4;
      if (code >> 10 == 0x36 && load<u16>(at + 1) == 0x755c && readHex(at + 3) >> 10 == 0x37) {
        code = 0x10000 + ((code & 0x3ff) << 10) + (readHex(at + 3) & 0x3ff);
        at += 6;
      }
      out = putCodePoint(out, code >> 11 == 0x1b ? 0xfffd : code);
    }
  }
  return out;
}

/** The byte that a backslash and this letter stand for, or 0. */
export function escapedByte(letter: u32): u32 {
  if (letter == QUOTE || letter == BACKSLASH || letter == 0x2f) return letter;
  if (letter == 0x62) return 0x08;
  if (letter == 0x66) return 0x0c;
  if (letter == 0x6e) return 0x0a;
  if (letter == 0x72) return 0x0d;
  return letter == 0x74 ? 0x09 : 0;
}

/** Four hexadecimal digits, or more than 0xffff if they are not. */
export function readHex(at: u32): u32 {
  let code: u32 = 0;
  for (const end = at + 4; at < end; at++) {
    if (isDigit(byteAt(at))) code = code * 16 + byteAt(at) - ZERO;
    else if (lowerAt(at) - 0x61 < 6) code = code * 16 + lowerAt(at) - 0x57;
    else return 0x10000;
  }
  return code;
}

function putCodePoint(out: u32, code: u32): u32 {
  if (code < 0x80) return put(out, code);
  const following: u32 = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out = put(out, (0xff80 >> following) | (code >> (6 * following)));
  for (let left = following; left > 0; left--) out = put(out, 0x80 | ((code >> (6 * (left - 1))) & 0x3f));
  return out;
}
