// Reads a number as JSON spells it.
import { LETTER_E, MINUS, PLUS, POINT, ZERO, byteAt, isDigit, lowerAt } from "../bytes";
import { Product, log2OfPower, multiplyRoughly, powerOfTen } from "../powers";

const HALF: u64 = 1 << 63;
const DOUBT: u64 = 1 << 26;

/** The nearest double. NaN for any other text, for over 19 digits, and where that double is hard to tell. */
export function readDouble(start: u32, end: u32): f64 {
  const first = start + u32(byteAt(start) == MINUS);
  let digits: u64 = 0;
  let point: u32 = 0;
  let at = first;
  for (; at < end; at++) {
    const byte = byteAt(at);
    if (isDigit(byte) && digits < 1000000000000000000) digits = digits * 10 + (byte - ZERO);
    else if (byte == POINT && point == 0) point = at;
    else break;
  }
  const wholes = (point == 0 ? at : point) - first;
  if (wholes == 0 || (wholes > 1 && byteAt(first) == ZERO)) return NaN;
  const size = nearestDouble(digits, (at < end ? readExponent(at, end) : 0) - i32(point == 0 ? 0 : at - point - 1));
  return first == start ? size : -size;
}

const NO_EXPONENT = -100000;

function readExponent(at: u32, end: u32): i32 {
  if (lowerAt(at++) != LETTER_E) return NO_EXPONENT;
  const sign = byteAt(at);
  if (sign == MINUS || sign == PLUS) at++;
  if (at >= end || end - at > 3) return NO_EXPONENT;
  let size = 0;
  for (; at < end; at++) {
    if (!isDigit(byteAt(at))) return NO_EXPONENT;
    size = size * 10 + byteAt(at) - ZERO;
  }
  return sign == MINUS ? -size : size;
}

/** To `digits` × 10^`exponent`, by Eisel and Lemire's method. NaN if it is not a normal double, or all but a tie. */
export function nearestDouble(digits: u64, exponent: i32): f64 {
  if (exponent < LEAST_POWER_OF_TEN || exponent > 308) return NaN;
  if (digits == 0) return 0;
  const zeros = clz(digits);
  const high = multiplyRoughly(digits << zeros, powerOfTen(exponent));
  const spare = 10 + (high >> 63);
  const rest = (high << (64 - spare)) | (Product.fraction >> spare);
  const biased = i32(spare - zeros) + log2OfPower(exponent) + 1076;
  if (rest - HALF + DOUBT < 2 * DOUBT || biased < 1 || biased > 2045) return NaN;
  // The first bit of the significand adds one to the exponent, and so does a carry out of it.
  return reinterpret<f64>((u64(biased - 1) << 52) + (high >> spare) + (rest >> 63));
}
