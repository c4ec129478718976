// Shorter forms of a row's bounds and text. Each function may write up to 16 bytes too many, and `widen` 32.
import { copy } from "../bytes";

/** The sixteen characters from "+" to ":" are those of most tables of numbers. */
const FIRST_CHARACTER = memory.data<u64>([0x2b2b2b2b2b2b2b2b, 0x2b2b2b2b2b2b2b2b], 16);
const HALF_BYTES = memory.data<u64>([0x0f0f0f0f0f0f0f0f, 0x0f0f0f0f0f0f0f0f], 16);
const EVEN_BYTES = memory.data<u64>([0x0e0c0a0806040200, 0], 16);

/** Each bound gets 2^width bytes. Returns the end of the narrow bounds. */
export function narrow(out: u32, bounds: u32, count: u32, width: u32): u32 {
  if (width == 2) return copy(out, bounds, count * 4);
  let done: u32 = 0;
  do {
    const halves = i16x8.narrow_i32x4_u(v128.load(bounds + done * 4), v128.load(bounds + done * 4, 16));
    v128.store(out + (done << width), width == 0 ? i8x16.narrow_i16x8_u(halves, halves) : halves);
  } while ((done += 8) < count);
  return out + (count << width);
}

/** Returns the end of the narrow bounds. */
export function widen(bounds: u32, at: u32, count: u32, width: u32): u32 {
  if (width == 2) return at + copy(bounds, at, count * 4) - bounds;
  let done: u32 = 0;
  do {
    const halves = width == 0 ? v128.load8x8_u(at + done) : v128.load(at + done * 2);
    v128.store(bounds + done * 4, i32x4.extend_low_i16x8_u(halves));
    v128.store(bounds + done * 4, i32x4.extend_high_i16x8_u(halves), 16);
  } while ((done += 8) < count);
  return at + (count << width);
}

/** Puts two characters in each byte, and returns the end. Gives 0 for a text that has any but the sixteen. */
export function packDigits(out: u32, text: u32, length: u32): u32 {
  for (let done: u32 = 0; done < length; done += 16) {
    const codes = i8x16.sub(v128.load(text + done), v128.load(FIRST_CHARACTER));
    const halves = v128.and(codes, v128.load(HALF_BYTES));
    const plain = ctz(~i8x16.bitmask(i8x16.eq(codes, halves)));
    if (plain < 16 && done + plain < length) return 0;
    const pairs = i8x16.swizzle(v128.or(halves, i16x8.shr_u(halves, 4)), v128.load(EVEN_BYTES));
    v128.store(out + (done >> 1), pairs);
  }
  return out + ((length + 1) >> 1);
}

export function unpackDigits(text: u32, at: u32, length: u32): void {
  for (let done: u32 = 0; done < length; done += 16) {
    const pairs = v128.load8x8_u(at + (done >> 1));
    const halves = v128.and(v128.or(pairs, i16x8.shl(pairs, 4)), v128.load(HALF_BYTES));
    v128.store(text + done, i8x16.add(halves, v128.load(FIRST_CHARACTER)));
  }
}
