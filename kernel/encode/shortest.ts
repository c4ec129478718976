// Finds the shortest decimal that reads back as a double, by Raffaello Giulietti's method ("The Schubfach way to render
// doubles"). The double is scaled by a power of ten until its neighbours are from 1 to 10 away. What reads back as it
// then includes at most one multiple of ten, which is the answer, and otherwise the nearest whole number is.
import { Product, log2OfPower, multiplyHigh, multiplyRoughly, powerOfTen } from "../powers";

const HIDDEN_BIT: u64 = 1 << 52;
/** The quick way has 32 bits after the point, and trusts no comparison that is closer than DOUBT. */
const ONE: i64 = 1 << 32;
const DOUBT: i64 = 16;

/** The power of ten that goes with the latest `shortestDigits`. */
export class Shortest {
  static exponent: i32 = 0;
}

/** Up to 17 digits, which may end in zeros. The bits are those of a finite double above zero. */
export function shortestDigits(bits: u64): u64 {
  const biased = i32(bits >> 52);
  const fraction = bits & (HIDDEN_BIT - 1);
  const significand = biased == 0 ? fraction : fraction | HIDDEN_BIT;
  const binary = max(biased, 1) - 1075;
  // Below a power of two, the neighbour is half as far.
  const isLopsided = fraction == 0 && biased > 1;
  // The logarithm of 2^binary, or of three quarters of it.
  const decimal = (binary * 1262611 - (isLopsided ? 524031 : 0)) >> 22;
  const shift = u64(binary + log2OfPower(-decimal) + 1);
  const power = powerOfTen(-decimal);
  Shortest.exponent = decimal;
  const digits = isLopsided ? 0 : chooseQuickly(significand, shift, power);
  return digits != 0 ? digits : chooseExactly(significand, shift, power, isLopsided);
}

/** With one rough product in place of three exact ones. Gives 0 where that leaves a doubt. */
function chooseQuickly(significand: u64, shift: u64, power: u32): u64 {
  const whole = multiplyRoughly(significand << shift, power);
  const fraction = i64(Product.fraction >> 32);
  const reach = i64(load<u64>(power) >> (33 - shift));
  const tens = (whole / 10) * 10;
  const pastTens = i64(whole - tens) * ONE + fraction;
  const down = reach - pastTens;
  const up = reach + pastTens - 10 * ONE;
  const pastHalf = fraction - ONE / 2;
  if (isInDoubt(down) | isInDoubt(up) | isInDoubt(pastHalf)) return 0;
  // Masks, since a branch here would be a coin toss.
  const isShorter = u64(~(down & up) >> 63);
  return ((tens + (u64(~up >> 63) & 10)) & isShorter) | ((whole + u64(pastHalf > 0)) & ~isShorter);
}

function isInDoubt(difference: i64): u32 {
  return u32(u64(difference + DOUBT) <= u64(2 * DOUBT));
}

/** Counts in quarters. A decimal midway between two doubles reads as the even one. */
function chooseExactly(significand: u64, shift: u64, power: u32, isLopsided: bool): u64 {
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
