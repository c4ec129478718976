// Finds the shortest decimal that reads back as a double, by Raffaello Giulietti's method ("The Schubfach way to render
// doubles"). The double is scaled by a power of ten until its neighbours are from 1 to 10 away. What reads back as it
// then includes at most one multiple of ten, which is the answer, and otherwise the nearest whole number is.
import { addressOfPower, log2OfPower, multiplyHigh } from "../powers";
import { powerOfTen } from "../compute/vector";

const HIDDEN_BIT: u64 = 1 << 52;
/** Doubles from about 10^-6 to 10^15 have these binary exponents. The power of ten that scales them is a double too. */
const LEAST_USUAL = -73;
const MOST_USUAL = -2;
const POWERS_OF_FIVE = memory.data<i64>([
  1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625, 1220703125, 6103515625,
  30517578125, 152587890625, 762939453125, 3814697265625, 19073486328125, 95367431640625, 476837158203125,
  2384185791015625,
]);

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
  if (u32(binary - LEAST_USUAL) <= u32(MOST_USUAL - LEAST_USUAL) && fraction != 0)
    return chooseUsual(value, fraction | HIDDEN_BIT, binary);
  // Below a power of two, the neighbour is half as far.
  const isLopsided = fraction == 0 && biased > 1;
  return biased == 0 ? chooseAny(fraction, binary + 1, false) : chooseAny(fraction | HIDDEN_BIT, binary, isLopsided);
}

/** The logarithm of 2^binary, or of three quarters of it. */
function decimalExponentOf(binary: i32, isLopsided: bool): i32 {
  return (binary * 1262611 - (isLopsided ? 524031 : 0)) >> 22;
}

/**
 * The scaled double is the significand times a power of five, over 2^shift. A product of doubles gives its first bits, and one of
 * whole numbers its last 64. Half of an odd power is never whole, so no decimal lies midway between two doubles.
 */
function chooseUsual(value: f64, significand: i64, binary: i32): u64 {
  const places = -decimalExponentOf(binary, false);
  Shortest.exponent = -places;
  const shift = i64(-binary - places);
  const fives = load<i64>(places << 3, POWERS_OF_FIVE);
  const last = significand * fives;
  // The product is a whole number. To take it from its bits is quicker than a conversion, which must check its range.
  const product = reinterpret<u64>(value * powerOfTen(places));
  const rough = i64(((product << 11) | (1 << 63)) >> (1086 - (product >> 52)));
  const whole = rough + ((last - (rough << shift)) >> shift);
  const tens = i64((u64(whole) / 10) * 10);
  const pastTens = last - (tens << shift);
  const down = (fives >> 1) - pastTens;
  const up = (fives >> 1) + pastTens - (i64(10) << shift);
  const nearest = tens + ((pastTens + (((i64(1) << shift) - 1 + (whole & 1)) >> 1)) >> shift);
  // Masks, since a branch here would be a coin toss.
  const isLonger = (down & up) >> 63;
  return ((tens + (~(up >> 63) & 10)) & ~isLonger) | (nearest & isLonger);
}

/** Counts in quarters. A decimal midway between two doubles reads as the even one. */
function chooseAny(significand: u64, binary: i32, isLopsided: bool): u64 {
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
