// A tick is a billionth of a time's unit. Away from the hot path, times and durations are whole ticks in a bigint.

export const TICKS_PER_UNIT = 1_000_000_000n;
export const TICK_PLACES = 9;

const DECIMAL = /^([+-]?)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;
const MOST_DIGITS = 19;

/** A decimal as its digits, without zeros at either end, and the power of ten of the place before the first. */
export interface Decimal {
  sign: -1 | 0 | 1;
  digits: string;
  magnitude: number;
}

export function parseDecimal(text: string): Decimal | undefined {
  const [, sign, whole = "", fraction = "", exponent = "0"] = DECIMAL.exec(text) ?? [];
  if (whole + fraction === "") return undefined;
  const significant = (whole + fraction).replace(/^0+/, "");
  if (significant === "") return { sign: 0, digits: "", magnitude: 0 };
  return {
    sign: sign === "-" ? -1 : 1,
    digits: significant.replace(/(?<!0)0+$/, ""),
    magnitude: significant.length - fraction.length + Number(exponent),
  };
}

export function compareDecimals(left: Decimal, right: Decimal): number {
  if (left.sign !== right.sign) return left.sign - right.sign;
  const byDigits = left.digits < right.digits ? -1 : Number(left.digits > right.digits);
  return left.sign * (left.magnitude - right.magnitude || byDigits);
}

/** A decimal below 10^19 in ticks, rounded half away from zero. */
export function parseTicks(text: string): bigint | undefined {
  const decimal = parseDecimal(text);
  if (!decimal || decimal.magnitude > MOST_DIGITS) return undefined;
  const places = decimal.magnitude + 10;
  if (places <= 0) return 0n;
  return BigInt(decimal.sign) * ((BigInt(decimal.digits.padEnd(places, "0").slice(0, places)) + 5n) / 10n);
}

/** The plain decimal of `value` / 10^`places`. */
export function formatTicks(value: bigint, places = 9): string {
  const digits = String(absolute(value)).padStart(places + 1, "0");
  const point = digits.length - places;
  let end = digits.length;
  while (end > point && digits[end - 1] === "0") end--;
  return (value < 0n ? "-" : "") + digits.slice(0, point) + (end > point ? `.${digits.slice(point, end)}` : "");
}

export function absolute(value: bigint): bigint {
  return value < 0n ? -value : value;
}

export function floorDivide(value: bigint, divisor: bigint): bigint {
  return value / divisor - (value % divisor < 0n ? 1n : 0n);
}

/** In the time's own unit, rounded down, also before 1970. */
export function wholeOf(ticks: bigint): number {
  return Number(floorDivide(ticks, TICKS_PER_UNIT));
}

export function compareTicks(left: bigint, right: bigint): number {
  return left < right ? -1 : Number(left > right);
}
