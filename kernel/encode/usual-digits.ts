// The quickest path for shortest decimals: two doubles at a time, each from about 10^-6 to 10^15. It chooses as
// `shortest.ts` does. The power of ten that scales such a double is a double too, so their product is exactly the sum of two
// doubles (Dekker, 1971), and every step after that is exact.
import { DOUBLE_TEXT_BYTES } from "../../src/core/rows/making";
import { POWERS_OF_TEN } from "../compute/vector";
import { halves } from "../digits";

/** Of a double's bits. Below the least, the scaled double has too many bits after its point. */
const LEAST_EXPONENT: u32 = 1004;
const MOST_EXPONENT: u32 = 1073;

// V8 takes several instructions to make a constant vector, and one to load it.
const EXPONENT_BITS = memory.data<u64>([0x7ff << 52, 0x7ff << 52], 16);
const HALF_STEP = memory.data<u64>([970 << 52, 970 << 52], 16);
const ROUNDING_BIT = memory.data<u64>([1 << 26, 1 << 26], 16);
const UPPER_BITS = memory.data<i64>([-1 << 27, -1 << 27], 16);
const TENTH = memory.data<f64>([0.1, 0.1], 16);
const TEN = memory.data<f64>([10, 10], 16);
/** The double is a little more than 10^-8, so a multiple of 10^8 is not rounded down too far. */
const BY_EIGHT_DIGITS = memory.data<f64>([1e-8, 1e-8], 16);
const EIGHT_DIGITS = memory.data<f64>([1e8, 1e8], 16);
/** With 2^52 added, a small whole number is the last bits of its double. */
const TO_INTEGER = memory.data<u64>([1075 << 52, 1075 << 52], 16);

// Where the steps leave their work on a pair. The last leaves, at the start of the room for each double's text, its last
// 16 digits as two numbers of eight, and then its first digit, which may be 0.
const HIGH = 0;
const LOW = 16;
const ERROR = 32;
const REACH = 48;
export const FIRST_DIGIT = 8;

export function magnitudeOf(value: f64): u64 {
  return (reinterpret<u64>(value) << 1) >> 1;
}

/** For the bits of a double that is not negative. Below a power of two the neighbour is nearer, so that is not usual. */
export function isUsual(bits: u64): bool {
  return u32(bits >> 52) - LEAST_EXPONENT <= MOST_EXPONENT - LEAST_EXPONENT && bits << 12 != 0;
}

/** How many of a usual double's 17 digits follow its point. Any other double gets a number below 32. */
export function placesOf(bits: u64): u32 {
  return (((1075 - u32(bits >> 52)) * 1262611 + ((1 << 22) - 1)) >> 22) & 31;
}

/** The first step. What it finds for a double that is not usual means nothing. */
export function scalePair(pair: u32, work: u32): void {
  const value = f64x2.abs(v128.load(pair));
  const power = halves(addressOfScale(pair), addressOfScale(pair + 8));
  const scaled = f64x2.mul(value, power);
  const high = eightsIn(scaled);
  v128.store(work, high, HIGH);
  v128.store(work, withoutEights(scaled, high), LOW);
  v128.store(work, errorOfProduct(value, power, scaled), ERROR);
  v128.store(work, f64x2.mul(f64x2.mul(v128.and(value, v128.load(EXPONENT_BITS)), v128.load(HALF_STEP)), power), REACH);
}

function addressOfScale(double: u32): u32 {
  return u32(POWERS_OF_TEN) + placesOf(magnitudeOf(load<f64>(double))) * 8;
}

/** The second step. No multiple of ten lies just midway between two usual doubles. */
export function roundPair(work: u32): void {
  const low = v128.load(work, LOW);
  const error = v128.load(work, ERROR);
  const tens = f64x2.mul(f64x2.nearest(f64x2.mul(f64x2.add(low, error), v128.load(TENTH))), v128.load(TEN));
  const pastTens = f64x2.add(f64x2.sub(low, tens), error);
  const isOutOfReach = f64x2.gt(f64x2.abs(pastTens), v128.load(work, REACH));
  v128.store(work, f64x2.add(tens, v128.and(f64x2.nearest(pastTens), isOutOfReach)), LOW);
}

/** The last step. */
export function splitPair(work: u32): void {
  const carry = eightsIn(v128.load(work, LOW));
  const low = withoutEights(v128.load(work, LOW), carry);
  const high = f64x2.add(v128.load(work, HIGH), carry);
  const first = eightsIn(high);
  const eights = v128.or(toIntegers(withoutEights(high, first)), i64x2.shl(toIntegers(low), 32));
  v128.store(work, v128.shuffle<u64>(eights, toIntegers(first), 0, 2));
  v128.store(work, v128.shuffle<u64>(eights, toIntegers(first), 1, 3), DOUBLE_TEXT_BYTES);
}

/** The halves of each factor have 26 bits, so their products are exact. */
function errorOfProduct(left: v128, right: v128, product: v128): v128 {
  const leftHigh = upperHalf(left);
  const rightHigh = upperHalf(right);
  const leftLow = f64x2.sub(left, leftHigh);
  const rightLow = f64x2.sub(right, rightHigh);
  let error = f64x2.sub(f64x2.mul(leftHigh, rightHigh), product);
  error = f64x2.add(error, f64x2.mul(leftHigh, rightLow));
  error = f64x2.add(error, f64x2.mul(leftLow, rightHigh));
  return f64x2.add(error, f64x2.mul(leftLow, rightLow));
}

function upperHalf(doubles: v128): v128 {
  return v128.and(i64x2.add(doubles, v128.load(ROUNDING_BIT)), v128.load(UPPER_BITS));
}

/** How many times 10^8 goes into each. */
function eightsIn(doubles: v128): v128 {
  return f64x2.floor(f64x2.mul(doubles, v128.load(BY_EIGHT_DIGITS)));
}

function withoutEights(doubles: v128, eights: v128): v128 {
  return f64x2.sub(doubles, f64x2.mul(eights, v128.load(EIGHT_DIGITS)));
}

function toIntegers(doubles: v128): v128 {
  return v128.xor(f64x2.add(doubles, v128.load(TO_INTEGER)), v128.load(TO_INTEGER));
}
