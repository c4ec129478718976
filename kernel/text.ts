// The spellings of a value that decoding and encoding both meet: quoted cells and numbers.
import {
  LETTER_E,
  LINE_FEED,
  MINUS,
  PLUS,
  POINT,
  QUOTE,
  RETURN,
  SPACE,
  TAB,
  ZERO,
  byteAt,
  copy,
  lowerAt,
  skipDigits,
  put,
} from "./bytes";

// "NaN" and "Infinity"
export const JSON_NAN: u32 = 0x4e614e;
export const JSON_INFINITY: u64 = 0x7974696e69666e49;

/** Puts the text from `start` to `end` in quotes, in place, if a table needs that. Returns its new end. */
export function quoteIfNeeded(start: u32, end: u32, delimiter: u32): u32 {
  if (start == end) return end;
  // A reader trims bare cells, so blanks at the edges survive only in quotes.
  let needed = isBlank(byteAt(start)) || isBlank(byteAt(end - 1));
  let quotes: u32 = 0;
  for (let at = start; at < end; at += 16) {
    const bytes = v128.load(at);
    const within = (1 << min<u32>(end - at, 16)) - 1;
    quotes += popcnt(i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(i8(QUOTE)))) & within);
    if (i8x16.bitmask(v128.or(areLineEnds(bytes), i8x16.eq(bytes, i8x16.splat(i8(delimiter))))) & within) needed = true;
  }
  return needed || quotes > 0 ? enquote(start, end, quotes) : end;
}

/** Puts text that has this many quotes in quotes, in place. Returns its new end. */
export function enquote(start: u32, end: u32, quotes: u32): u32 {
  let out = end + quotes + 1;
  store<u8>(out, QUOTE);
  for (let at = end; at > start;) {
    const byte = byteAt(--at);
    store<u8>(--out, byte);
    if (byte == QUOTE) store<u8>(--out, QUOTE);
  }
  store<u8>(start, QUOTE);
  return end + quotes + 2;
}

/** The same from elsewhere. It may write 16 bytes too many. */
export function putQuoted(out: u32, at: u32, end: u32): u32 {
  out = put(out, QUOTE);
  while (at < end) {
    const bytes = v128.load(at);
    const plain = min(u32(ctz(i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(i8(QUOTE)))) | 0x10000)), end - at);
    v128.store(out, bytes);
    out += plain;
    at += plain;
    if (plain == 16 || at == end) continue;
    out = put(put(out, QUOTE), QUOTE);
    at++;
  }
  return put(out, QUOTE);
}

export function isBlank(byte: u32): bool {
  return byte == SPACE || byte == TAB;
}

export function skipBlanks(at: u32): u32 {
  while (isBlank(byteAt(at))) at++;
  return at;
}

/** Writes the text of a clean cell. */
export function unquoteCell(out: u32, start: u32, end: u32): u32 {
  if (start == end || byteAt(start) != QUOTE) return copy(out, start, end - start);
  // Each stretch takes the first of a doubled quote with it.
  for (let at = start + 1; at < end - 1;) {
    const stop = min(find(at, end, QUOTE) + 1, end - 1);
    out = copy(out, at, stop - at);
    at = stop + 1;
  }
  return out;
}

/** The end of the JSON number at `at`, or 0 if there is none. */
export function skipJsonNumber(at: u32): u32 {
  if (byteAt(at) == MINUS) at++;
  const whole = skipDigits(at);
  if (whole == at || (byteAt(at) == ZERO && whole > at + 1)) return 0;
  at = whole;
  if (byteAt(at) == POINT) {
    at = skipDigits(at + 1);
    if (at == whole + 1) return 0;
  }
  return lowerAt(at) == LETTER_E ? skipExponent(at) : at;
}

/** The end of a bare `NaN`, `Infinity` or `-Infinity`, or 0 if there is none. */
export function skipNotFinite(at: u32): u32 {
  if ((load<u32>(at) & 0xffffff) == JSON_NAN) return at + 3;
  if (byteAt(at) == MINUS) at++;
  return load<u64>(at) == JSON_INFINITY ? at + 8 : 0;
}

function skipExponent(at: u32): u32 {
  const digits = skipSign(at + 1);
  const end = skipDigits(digits);
  return end == digits ? 0 : end;
}

export function skipSign(at: u32): u32 {
  return byteAt(at) == MINUS || byteAt(at) == PLUS ? at + 1 : at;
}

/** Whether the text is a decimal in any spelling, with `mark` for its point. The byte at `end` must not continue it. */
export function isDecimal(start: u32, end: u32, mark: u32): bool {
  const first = skipSign(start);
  let at = skipDigits(first);
  let digits = at - first;
  if (at < end && byteAt(at) == mark) {
    const fraction = at + 1;
    at = skipDigits(fraction);
    digits += at - fraction;
  }
  if (at < end && lowerAt(at) == LETTER_E) at = skipExponent(at);
  return digits > 0 && at == end;
}

/** The first place of a byte, or `end`. */
export function find(start: u32, end: u32, byte: u32): u32 {
  for (; start < end; start += 16) {
    const found = i8x16.bitmask(i8x16.eq(v128.load(start), i8x16.splat(i8(byte))));
    if (found) return min(start + ctz(found), end);
  }
  return end;
}

export function findLineEnd(at: u32, end: u32): u32 {
  for (; at < end; at += 16) {
    const ends = areLineEnds(v128.load(at));
    if (v128.any_true(ends)) return min(at + u32(ctz(i8x16.bitmask(ends))), end);
  }
  return end;
}

function areLineEnds(bytes: v128): v128 {
  return v128.or(i8x16.eq(bytes, i8x16.splat(i8(LINE_FEED))), i8x16.eq(bytes, i8x16.splat(i8(RETURN))));
}
