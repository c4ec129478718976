// Multiplies by powers of ten, each held as its first 128 bits, rounded up: the high word and then the low.

/** The address of 10^exponent, from 10^-342 to 10^324. */
export function addressOfPower(exponent: i32): u32 {
  return u32(POWERS_OF_TEN) + (exponent - LEAST_POWER_OF_TEN) * 16;
}

/** The place of the first bit of 10^exponent. */
export function log2OfPower(exponent: i32): i32 {
  return (exponent * 1741647) >> 19;
}

/** The high word of a product. WebAssembly has only the low one. */
export function multiplyHigh(left: u64, right: u64): u64 {
  const leftLow = u64(u32(left));
  const rightLow = u64(u32(right));
  const middle = (left >> 32) * rightLow + ((leftLow * rightLow) >> 32);
  const carried = leftLow * (right >> 32) + u64(u32(middle));
  return (left >> 32) * (right >> 32) + (middle >> 32) + (carried >> 32);
}

/** The second word of the latest `multiplyRoughly`. */
export class Product {
  static fraction: u64 = 0;
}

/** The first of the three words of a product. With the second, it may fall short by 2^34. */
export function multiplyRoughly(factor: u64, power: u32): u64 {
  const high = load<u64>(power);
  const rest = (factor >> 32) * u64(load<u32>(power, 12));
  const fraction = factor * high + rest;
  Product.fraction = fraction;
  return multiplyHigh(factor, high) + u64(fraction < rest);
}
