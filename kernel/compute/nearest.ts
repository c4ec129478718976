import { Product, log2OfPower, multiplyRoughly, addressOfPower } from "../powers";

const HALF: u64 = 1 << 63;
const DOUBT: u64 = 1 << 26;

/**
 * The double nearest to `digits` × 10^`exponent`, by Eisel and Lemire's method.
 * NaN if it is not a normal double, or is all but a tie and has an exponent.
 */
export function nearestDouble(digits: u64, exponent: i32): f64 {
  if (exponent < LEAST_POWER_OF_TEN || exponent > 308) return NaN;
  if (digits == 0) return 0;
  const zeros = clz(digits);
  const high = multiplyRoughly(digits << zeros, addressOfPower(exponent));
  const spare = 10 + (high >> 63);
  const rest = (high << (64 - spare)) | (Product.fraction >> spare);
  const biased = i32(spare - zeros) + log2OfPower(exponent) + 1076;
  // A long whole number is often a tie, which the processor can break.
  if (rest - HALF + DOUBT < 2 * DOUBT || biased < 1 || biased > 2045) return exponent == 0 ? f64(digits) : NaN;
  // The first bit of the significand adds one to the exponent, and so does a carry out of it.
  return reinterpret<f64>((u64(biased - 1) << 52) + (high >> spare) + (rest >> 63));
}
