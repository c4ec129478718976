// The double that is nearest to a decimal of up to 19 digits.
import { powerOfTen } from "./vector";

/** 2^-90: far more than the relative error of the sums below, and far less than a double's last bit. */
const DOUBT: f64 = 8.077935669463161e-28;

/** Of `units` / 10^`places`, with up to 44 places. It is NaN for one too near the middle of two doubles to tell. */
export function nearestDouble(units: u64, places: u32): f64 {
  if (units <= 0x20000000000000 && places <= 22) return f64(i64(units)) / powerOfTen(places);
  // Dividend and divisor are each held exactly as two doubles, so the remainder of a first quotient can correct it.
  const high = f64(units);
  const low = f64(i64(units - u64(high)));
  const one = powerOfTen(min<u32>(places, 22));
  const other = powerOfTen(max<u32>(places, 22) - 22);
  const divisor = one * other;
  const quotient = high / divisor;
  const remainder = high - quotient * divisor - errorOfProduct(quotient, divisor) + low;
  const correction = (remainder - quotient * errorOfProduct(one, other)) / divisor;
  const above = quotient + (correction + quotient * DOUBT);
  return above == quotient + (correction - quotient * DOUBT) ? above : NaN;
}

/** What rounding takes from the product (Dekker, 1971). */
function errorOfProduct(left: f64, right: f64): f64 {
  const a = upperHalfOf(left);
  const b = upperHalfOf(right);
  return a * b - left * right + a * (right - b) + (left - a) * b + (left - a) * (right - b);
}

function upperHalfOf(number: f64): f64 {
  const scaled = number * 134217729;
  return scaled - (scaled - number);
}
