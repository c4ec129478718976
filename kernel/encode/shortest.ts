// Finds the shortest decimal that reads back as a double, by Raffaello Giulietti's method ("The Schubfach way to render
// doubles"). The double is scaled by a power of ten until its neighbours are from 1 to 10 away. What reads back as it
// then includes at most one multiple of ten, which is the answer, and otherwise the nearest whole number is.
import { addressOfPower, log2OfPower, multiplyHigh } from "../powers";

const HIDDEN_BIT: u64 = 1 << 52;

/** The power of ten that goes with the latest `shortestDigits`. */
export class Shortest {
  static exponent: i32 = 0;
}

/** Up to 17 digits, which may end in zeros. The double is finite and above zero. */
export function shortestDigits(value: f64): u64 {
  const bits = reinterpret<u64>(value);
  const biased = i32(bits >> 52);
  const fraction = bits & (HIDDEN_BIT - 1);
  const binary = biased - 1075;
  // Below a power of two, the neighbour is half as far.
  const isLopsided = fraction == 0 && biased > 1;
  return biased == 0 ? choose(fraction, binary + 1, false) : choose(fraction | HIDDEN_BIT, binary, isLopsided);
}

/** The logarithm of 2^binary, or of three quarters of it. */
export function decimalExponentOf(binary: i32, isLopsided: bool): i32 {
  return (binary * 1262611 - (isLopsided ? 524031 : 0)) >> 22;
}

/** Counts in quarters. A decimal midway between two doubles reads as the even one. */
function choose(significand: u64, binary: i32, isLopsided: bool): u64 {
  const decimal = (Shortest.exponent = decimalExponentOf(binary, isLopsided));
  const shift = u64(binary + log2OfPower(-decimal) + 1);
  const power = addressOfPower(-decimal);
  const quarters = significand << 2;
  const isOdd = significand & 1;
  const least = scaleToOdd((quarters - 2 + u64(isLopsided)) << shift, power) + isOdd;
  const value = scaleToOdd(quarters << shift, power);
  const most = scaleToOdd((quarters + 2) << shift, power) - isOdd;
  const whole = value >> 2;
  const tens = (whole / 10) * 10;
  if (least <= tens * 4) return tens;
  if ((tens + 10) * 4 <= most) return tens + 10;
  if (least > whole * 4) return whole + 1;
  if ((whole + 1) * 4 > most) return whole;
  return whole + u64((value & 3) + (whole & 1) > 2);
}

/** A product that is not whole is made odd, so it compares with even numbers as the exact one would. */
function scaleToOdd(factor: u64, power: u32): u64 {
  const high = load<u64>(power);
  const rest = multiplyHigh(factor, load<u64>(power, 8));
  const fraction = factor * high + rest;
  return (multiplyHigh(factor, high) + u64(fraction < rest)) | u64(fraction > 1);
}
