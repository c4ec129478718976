// Round numbers to label an axis with.
import { formatTicks } from "../../core/time/ticks.js";
import type { Interval } from "./figure.js";

export interface Tick {
  at: number;
  label: string;
  /** For a second line, such as the day of a time. Only the first tick of each has it. */
  context?: string | undefined;
}

/** A double tells no more digits apart. */
const MOST_DIGITS = 15;
const MOST_TIME_PLACES = 9;

/** 1, 2, 5, 10, 20 and so on, from the first that is at least this. */
export function* roundSteps(least: number): Generator<number, void> {
  for (let exponent = Math.max(-320, Math.floor(Math.log10(least))); exponent <= 308; exponent++) {
    for (const digit of [1, 2, 5]) {
      const step = Number(`${digit}e${exponent}`);
      if (step >= least && step < Infinity) yield step;
    }
  }
}

/** The multiples of a step that lie in an interval, once an offset is added to it. */
export function multiplesIn({ from, to }: Interval, step: number, offset = 0): number[] {
  const slack = 1e-9;
  const first = Math.ceil((from + offset) / step - slack);
  const length = Math.floor((to + offset) / step + slack) - first + 1;
  return Array.from({ length: Math.max(0, length) }, (_, index) => (first + index) * step - offset);
}

/** About as many as are asked for, or fewer. */
export function valueTicks(range: Interval, most: number): Tick[] {
  const size = Math.max(Math.abs(range.from), Math.abs(range.to));
  const least = Math.max(range.to / most - range.from / most, size / 10 ** (MOST_DIGITS - 1));
  const step = least > 0 && range.from < range.to ? roundSteps(least).next().value : undefined;
  const ticks = step === undefined ? [] : multiplesIn(range, step);
  return (ticks.length > 0 ? ticks : [range.from]).map((at) => ({ at, label: spellValue(at) }));
}

/** With as many digits as it needs, up to `digits`. */
export function spellValue(value: number, digits = MOST_DIGITS): string {
  const rounded = Number(value.toPrecision(digits));
  if (!Number.isFinite(rounded)) return String(value);
  const [plain, scientific] = [String(rounded), rounded.toExponential().replace("+", "")];
  return Math.abs(rounded) >= 1e7 && scientific.length < plain.length ? scientific : plain;
}

/** The sum of a whole number and a double, to the places that the double can be trusted with. */
export function spellSum(whole: bigint, rest: number): string {
  const wholeDigits = String(BigInt(Math.trunc(Math.abs(rest)))).length;
  const places = Math.max(0, Math.min(MOST_TIME_PLACES, MOST_DIGITS - wholeDigits));
  return formatTicks(whole * 10n ** BigInt(places) + BigInt(Math.round(rest * 10 ** places)), places);
}
