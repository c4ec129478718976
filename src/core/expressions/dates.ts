// Arithmetic on dates, and what to say where dates do not go together.
import type { Problem } from "../problem.js";
import { POWERS_OF_TEN } from "../rows/values.js";
import { convertDuration, NANOSECONDS } from "../time/duration.js";
import { formatIso } from "../time/iso.js";
import { formatTicks, parseTicks, TICKS_PER_UNIT } from "../time/ticks.js";
import { quoted } from "../words.js";
import type { TimeScale } from "./scope.js";
import { areAlike, type DateValue, Kind, Value } from "./value.js";
import { Scalar } from "./vector.js";

/** Some are numbers too, like `20240131` under `--time-format`. */
export function isDate(value: Value): boolean {
  return value.date?.() !== undefined;
}

/** One date less another, or a date moved by a length in the scale's unit. Nothing if they do not go together. */
export function combineDates(one: Value, other: Value, sign: number, scale: TimeScale): Scalar | undefined {
  const [first, second] = [one.date?.(), other.date?.()];
  if (first && second)
    return sign < 0 && areAlike(first, second) ? lengthOf(first.ticks - second.ticks, scale) : undefined;
  if (first) return movedDate(one, sign * other.number, scale);
  return sign > 0 ? movedDate(other, one.number, scale) : undefined;
}

/** Why `combineDates` has no result, if a date is to blame. */
export function whyNotCombined(one: Value, other: Value, sign: number): Problem | undefined {
  const [first, second] = [one.date?.(), other.date?.()];
  const what = `${quoted(one.text || String(one.number))} ${sign < 0 ? "-" : "+"} ${quoted(other.text || String(other.number))} counts as empty`;
  if (first && second && sign < 0) return mismatchOf(what, first, second);
  const lacks = other.isNumeric ? first?.lacks : one.isNumeric && sign > 0 ? second?.lacks : undefined;
  return lacks && { cause: `${what}, as the time has no ${lacks}`, fix: "Give the first row's with --date." };
}

/** Of two texts that are dates and yet compare as text, where that is no order of time. */
export function whyNotCompared(one: Value, other: Value, { readDate }: TimeScale): Problem | undefined {
  const [first, second] = [one.date?.(), other.date?.()];
  if (!first || !second || areAlike(first, second)) return undefined;
  // The time of a row knows its date even where it is written as a time of day.
  const [left, right] = [readDate(one.text) ?? first, readDate(other.text) ?? second];
  if (left.lacks && left.lacks === right.lacks) return undefined;
  return mismatchOf(`${quoted(one.text)} and ${quoted(other.text)} are compared as text`, first, second);
}

function mismatchOf(what: string, first: DateValue, second: DateValue): Problem {
  if (first.lacks === second.lacks)
    return { cause: `${what}, as only one has a zone`, fix: "Give the other's with --zone." };
  const lacks = [first, second].some((date) => date.lacks === "date") ? "date" : "year";
  return {
    cause: `${what}, as only one has a ${lacks}`,
    fix: "For a part of a time, use hour(), minute(), day() or month().",
  };
}

function lengthOf(ticks: bigint, scale: TimeScale): Scalar {
  const places = String(NANOSECONDS[scale.unit ?? "s"]).length - 1;
  // The quotient of two exact doubles is the nearest to their decimal.
  const isExact = Number.isSafeInteger(Number(ticks)) && places < POWERS_OF_TEN.length;
  return Scalar.ofNumber(isExact ? Number(ticks) / POWERS_OF_TEN[places] : Number(formatTicks(ticks, places)));
}

/** In seconds, as far as a date can be spelt: the years 0 to 9999. */
const [FIRST_SECOND, LAST_SECOND] = [-62_167_132_800, 253_402_214_400];

function movedDate(value: Value, length: number, scale: TimeScale): Scalar | undefined {
  const date = value.date?.(true);
  if (!date || date.lacks || Number.isNaN(length)) return undefined;
  const step = parseTicks(String(length));
  const ticks = date.ticks + convertDuration(step ?? 0n, scale.unit ?? "s", "s");
  const seconds = Number(ticks / TICKS_PER_UNIT);
  if (step === undefined || seconds < FIRST_SECOND || seconds > LAST_SECOND) return new Scalar();
  const offset = scale.clock.lead.zone?.periodAt(seconds).offset ?? date.offset ?? 0;
  const moved = new Value(Kind.TEXT, formatIso(ticks, date.isZoned ? offset : undefined));
  moved.date = () => ({ ticks, isZoned: date.isZoned, offset });
  return Scalar.of(moved);
}
