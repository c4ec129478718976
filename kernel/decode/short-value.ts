// The quickest path for a JSON value: a scalar that lies within 16 bytes, checked by the bits of one comparison.
import {
  LETTER_E,
  MINUS,
  POINT,
  QUOTE,
  WORD_FALS,
  WORD_NULL,
  WORD_TRUE,
  ZERO,
  byteAt,
  digitBits,
  lowerAt,
} from "../bytes";
import { stringStops } from "../json-string";

/** The value's length, or 0 if it needs the general path. `bytes` are the 16 at `at`. */
export function shortValueLength(at: u32, bytes: v128): u32 {
  const first = byteAt(at);
  if (first == QUOTE) {
    const end = u32(ctz(stringStops(bytes) & ~1));
    return end < 16 && byteAt(at + end) == QUOTE ? end + 1 : 0;
  }
  if (first > 0x39) return wordLength(at);
  const others = ~digitBits(bytes);
  const sign = u32(first == MINUS);
  const whole = ctz(others >> sign);
  let length = sign + whole;
  if (whole == 0 || (whole > 1 && byteAt(at + sign) == ZERO)) return 0;
  if (byteAt(at + length) == POINT) {
    const places = ctz(others >> (length + 1));
    if (places == 0) return 0;
    length += places + 1;
  }
  return length < 16 && lowerAt(at + length) != LETTER_E ? length : 0;
}

/** Of `true`, `false` or `null`, and otherwise 0. Flags flip unpredictably, so there is no branch. */
export function wordLength(at: u32): u32 {
  const word = load<u32>(at);
  const isFalse = u32(word == WORD_FALS) & u32(byteAt(at + 4) == LETTER_E);
  return (u32(word == WORD_TRUE) | u32(word == WORD_NULL)) * 4 + isFalse * 5;
}
