// Decimals that are added, subtracted and multiplied without rounding.
import { POWERS_OF_TEN } from "../rows/values.js";
import { type Decimal, formatTicks, parseDecimal } from "../time/ticks.js";

/** `units` / 10^`places`. */
export interface Exact {
  units: bigint;
  places: number;
}

/** Past the range of a double, a decimal could be made to cost any amount of memory. */
const MOST_PLACES = 400;
const scalings: ({ shift: bigint; factor: number } | undefined)[] = [];
const bigPowers: (bigint | undefined)[] = [];
/** With many more, the power of two that `numberOfExact` scales by would be too small for a double. */
const MOST_DIVIDED_PLACES = 60;

/** The text must spell a finite number. */
export function exactOf(text: string): Exact {
  if (/^-?\d{1,40}$/.test(text)) return { units: BigInt(text), places: 0 };
  if (/^-?\d{1,40}\.\d{0,40}[1-9]$/.test(text))
    return { units: BigInt(text.replace(".", "")), places: text.length - text.indexOf(".") - 1 };
  const { digits, magnitude, sign } = parseDecimal(text) as Decimal;
  const places = digits.length - magnitude;
  if (places > MOST_PLACES) return exactOf(String(Number(text)));
  return { units: BigInt(sign) * BigInt(digits.padEnd(magnitude, "0")), places: Math.max(places, 0) };
}

/** Without an exponent, and without zeros at the end of its decimals. */
export function spellExact({ places, units }: Exact): string {
  return formatTicks(units, places);
}

/** Without zeros at the end of its decimals. */
export function trimmed({ places, units }: Exact): Exact {
  for (; places > 0 && units % 10n === 0n; places--) units /= 10n;
  return { units, places };
}

/** The nearest double. */
export function numberOfExact(exact: Exact): number {
  const { places, units } = exact;
  if (places === 0) return Number(units);
  if (places > MOST_DIVIDED_PLACES) return Number(spellExact(exact));
  // With so many bits after the point, only a decimal that is midway between two doubles has a quotient that is.
  const { factor, shift } = (scalings[places] ??= { shift: BigInt(places * 6 + 64), factor: 2 ** -(places * 6 + 64) });
  const scaled = Number((units << shift) / bigPowerOfTen(places));
  return Number.isFinite(scaled) ? scaled * factor : Number(spellExact(exact));
}

export function addExact(left: Exact, right: Exact, sign = 1): Exact {
  const places = Math.max(left.places, right.places);
  const [one, other] = [unitsOf(left, places), unitsOf(right, places)];
  return { units: sign > 0 ? one + other : one - other, places };
}

function unitsOf(exact: Exact, places: number): bigint {
  return exact.places === places ? exact.units : exact.units * bigPowerOfTen(places - exact.places);
}

export function bigPowerOfTen(exponent: number): bigint {
  return (bigPowers[exponent] ??= 10n ** BigInt(exponent));
}

export function multiplyExact(left: Exact, right: Exact): Exact {
  return { units: left.units * right.units, places: left.places + right.places };
}

/** Rounds the shortest decimal of a double, with halves away from zero. */
export function roundDecimal(number: number, places: number): number {
  if (!Number.isFinite(number) || places > MOST_PLACES) return number;
  const scale = POWERS_OF_TEN[places];
  const scaled = Math.abs(number) * scale;
  const midway = Math.floor(scaled) + 0.5;
  // Within 15 digits, the only decimal that has this double is its shortest.
  const isMidway = scaled < 1e14 && midway / scale === Math.abs(number);
  if (isMidway) return (Math.sign(number) * (midway + 0.5)) / scale;
  if (Math.abs(scaled - midway) > scaled * 1e-15) return (Math.sign(number) * Math.round(scaled)) / scale;
  return roundDigits(number, places);
}

/** The plain twin. */
export function roundDigits(number: number, places: number): number {
  const { digits, magnitude, sign } = parseDecimal(String(number)) as Decimal;
  const kept = magnitude + places;
  if (kept >= digits.length) return number;
  return kept < 0 ? 0 : sign * Number(`${(BigInt(digits.slice(0, kept + 1)) + 5n) / 10n}e${-places}`);
}
