export const TAB: u32 = 0x09;
export const LINE_FEED: u32 = 0x0a;
export const RETURN: u32 = 0x0d;
export const RECORD_SEPARATOR: u32 = 0x1e;
export const SPACE: u32 = 0x20;
export const QUOTE: u32 = 0x22;
export const HASH: u32 = 0x23;
export const PERCENT: u32 = 0x25;
export const APOSTROPHE: u32 = 0x27;
export const PLUS: u32 = 0x2b;
export const COMMA: u32 = 0x2c;
export const MINUS: u32 = 0x2d;
export const POINT: u32 = 0x2e;
export const SLASH: u32 = 0x2f;
export const ZERO: u32 = 0x30;
export const COLON: u32 = 0x3a;
export const SEMICOLON: u32 = 0x3b;
export const EQUALS: u32 = 0x3d;
export const AT_SIGN: u32 = 0x40;
export const OPEN_BRACKET: u32 = 0x5b;
export const BACKSLASH: u32 = 0x5c;
export const CLOSE_BRACKET: u32 = 0x5d;
export const UNDERSCORE: u32 = 0x5f;
export const OPEN_BRACE: u32 = 0x7b;
export const CLOSE_BRACE: u32 = 0x7d;

// Four letters as one little-endian word.
export const WORD_TRUE: u32 = 0x65757274;
export const WORD_FALS: u32 = 0x736c6166;
export const WORD_NULL: u32 = 0x6c6c756e;
export const CAPITAL_Z: u32 = 0x5a;
export const LETTER_E: u32 = 0x65;
export const LETTER_N: u32 = 0x6e;
export const LETTER_U: u32 = 0x75;

export function byteAt(at: u32): u32 {
  return load<u8>(at);
}

export function lowerAt(at: u32): u32 {
  return byteAt(at) | 0x20;
}

export function isDigit(byte: u32): bool {
  return byte - ZERO < 10;
}

export function isLetter(byte: u32): bool {
  return (byte | 0x20) - 0x61 < 26;
}

export function isLineEnd(byte: u32): bool {
  return byte == LINE_FEED || byte == RETURN;
}

/** A bit for each digit. Adding 0x46 makes the digits, and only them, the ten greatest signed bytes. */
export function digitBits(bytes: v128): u32 {
  return i8x16.bitmask(i8x16.gt_s(i8x16.add(bytes, i8x16.splat(0x46)), i8x16.splat(0x75)));
}

/** How many of the next 16 bytes are digits, up to the first that is not. */
export function countDigits(at: u32): u32 {
  return ctz(~digitBits(v128.load(at)));
}

export function skipDigits(at: u32): u32 {
  let count: u32;
  do {
    count = countDigits(at);
    at += count;
  } while (count == 16);
  return at;
}

/** Copies forwards in blocks, so it may write up to 16 bytes too many. Returns the end of the copy. */
export function copy(out: u32, from: u32, length: u32): u32 {
  v128.store(out, v128.load(from));
  // V8 begins every turn of a loop with a check, so short copies keep out of it.
  if (length > 16) for (let done: u32 = 16; done < length; done += 16) v128.store(out + done, v128.load(from + done));
  return out + length;
}

/** Always 48 bytes: most cells, or a row's header with its first bound. */
export function copyBlock(out: u32, from: u32): void {
  v128.store(out, v128.load(from));
  v128.store(out, v128.load(from, 16), 16);
  v128.store(out, v128.load(from, 32), 32);
}

/** May write up to 48 bytes too many, which costs less than a wrong guess at the length. */
export function copyLong(out: u32, from: u32, length: u32): u32 {
  copyBlock(out, from);
  if (length > 48) copy(out + 48, from + 48, length - 48);
  return out + length;
}

export function put(out: u32, byte: u32): u32 {
  store<u8>(out, byte);
  return out + 1;
}

/** Seven bits a byte, from the lowest. */
export function putVarint(out: u32, number: u32): u32 {
  for (; number > 0x7f; number >>= 7) out = put(out, number | 0x80);
  return put(out, number);
}

/** One step of a hash, whose high bits are the best. */
export function mix(hash: u64, word: u64): u64 {
  return (rotl<u64>(hash, 29) ^ word) * 0x2545f4914f6cdd1d;
}

/** The same for one byte or more. */
export function mixBytes(hash: u64, at: u32, length: u32): u64 {
  for (; length > 8; length -= 8, at += 8) hash = mix(hash, load<u64>(at));
  return mix(hash, (load<u64>(at) << (64 - u64(length) * 8)) >> (64 - u64(length) * 8));
}

/** Of any number of bytes. */
export function hashOfBytes(at: u32, length: u32): u64 {
  return length ? mixBytes(length, at, length) : 0;
}

/** How many bytes are the same, up to `length`. */
export function sameLength(left: u32, right: u32, length: u32): u32 {
  for (let done: u32 = 0; done < length; done += 16) {
    const same: u32 = ctz(~i8x16.bitmask(i8x16.eq(v128.load(left + done), v128.load(right + done))));
    if (same < 16) return min(done + same, length);
  }
  return length;
}

export function isSame(left: u32, right: u32, length: u32): bool {
  return sameLength(left, right, length) == length;
}
