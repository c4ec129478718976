// Arithmetic on dates, and what to say where dates do not go together.
import type { Problem } from "../problem.js";
import { POWERS_OF_TEN } from "../rows/values.js";
import { convertDuration, placesIn } from "../time/duration.js";
import { formatTicks, parseTicks, TICK_PLACES } from "../time/ticks.js";
import { quoted } from "../words.js";
import { MOST_SCALED } from "./layout.js";
import type { TimeScale } from "./scope.js";
import { areAlike, dateOf, type DateValue, ticksOf, type Value } from "./value.js";
import { Tag, type Vector } from "./vector.js";

/** Some are numbers too, like `20240131` under `--time-format`. */
export function isDate(value: Value): boolean {
  return value.date?.() !== undefined;
}

const BILLION = 1e9;
/** In seconds, as far as a date can be spelt: the years 0 to 9999. */
const [FIRST_SECOND, LAST_SECOND] = [-62_167_132_800, 253_402_214_400];

export class DateArithmetic {
  /** How many digits of a count of nanoseconds lie after the point in the unit of lengths. */
  private readonly places: number;
  private readonly moved = dateOf(0n, { isZoned: false });

  constructor(private readonly scale: TimeScale) {
    this.places = placesIn(scale.unit ?? "s");
  }

  /** One date less another, or a date moved by a length in the scale's unit. Returns false if they do not go together. */
  combine(left: Vector, right: Vector, index: number, sign: number, out: Vector): boolean {
    const first = left.dateAt(index);
    const second = right.dateAt(index);
    if (first && second) {
      if (sign > 0 || !areAlike(first, second)) return false;
      out.setNumber(index, this.lengthBetween(first, second));
      return true;
    }
    if (first) return right.isNumericAt(index) && this.move(left, index, sign * right.numbers[index], out);
    return sign > 0 && left.isNumericAt(index) && this.move(right, index, left.numbers[index], out);
  }

  private lengthBetween(to: DateValue, from: DateValue): number {
    const seconds = to.seconds - from.seconds;
    let rest = to.nanoseconds - from.nanoseconds;
    // The quotient of two exact doubles is the nearest to their decimal. Over months, only a coarser count is exact.
    for (let dropped = 0; dropped <= this.places && Number.isInteger(rest); dropped += 3, rest /= 1000) {
      const whole = seconds * POWERS_OF_TEN[TICK_PLACES - dropped];
      if (Math.abs(whole) + BILLION < Number.MAX_SAFE_INTEGER)
        return (whole + rest) / POWERS_OF_TEN[this.places - dropped];
    }
    return Number(formatTicks(ticksOf(to) - ticksOf(from), this.places));
  }

  private move(dates: Vector, index: number, length: number, out: Vector): boolean {
    const { moved } = this;
    const { zone } = this.scale.clock.lead;
    const date = dates.dateAt(index, !zone);
    if (!date || date.lacks || Number.isNaN(length)) return false;
    if (this.add(date, length) && moved.seconds >= FIRST_SECOND && moved.seconds <= LAST_SECOND) {
      moved.isZoned = date.isZoned;
      moved.offset = zone?.periodAt(moved.seconds).offset ?? date.offset ?? 0;
      out.setDate(index, moved);
    } else out.tags[index] = Tag.MISSING;
    return true;
  }

  /** It goes by the shortest decimal of the length. Returns false if that is too large. */
  private add(date: DateValue, length: number): boolean {
    const { moved } = this;
    const perUnit = POWERS_OF_TEN[this.places];
    const perSecond = BILLION / perUnit;
    const step = Math.round(length * perUnit);
    if (Math.abs(step) < MOST_SCALED && step / perUnit === length) this.setMoved(date, 0, step);
    else if (Number.isSafeInteger(length))
      this.setMoved(date, (length - (length % perSecond)) / perSecond, (length % perSecond) * perUnit);
    else {
      const ticks = parseTicks(String(length));
      if (ticks === undefined) return false;
      Object.assign(moved, dateOf(ticksOf(date) + convertDuration(ticks, this.scale.unit ?? "s", "s"), date));
    }
    return true;
  }

  private setMoved(from: DateValue, seconds: number, nanoseconds: number): void {
    const carry = Math.floor((from.nanoseconds + nanoseconds) / BILLION);
    this.moved.seconds = from.seconds + seconds + carry;
    this.moved.nanoseconds = (from.nanoseconds + nanoseconds - carry * BILLION) | 0;
  }
}

/** Why `DateArithmetic.combine` has no result, if a date is to blame. `isTime` says whether that is the row's own. */
export function whyNotCombined(one: Value, other: Value, sign: number, isTime: boolean): Problem | undefined {
  const [first, second] = [one.date?.(), other.date?.()];
  const what = `${quoted(one.text || String(one.number))} ${sign < 0 ? "-" : "+"} ${quoted(other.text || String(other.number))} counts as empty`;
  if (first && second && sign < 0) return mismatchOf(what, first, second);
  const lacks = other.isNumeric ? first?.lacks : one.isNumeric && sign > 0 ? second?.lacks : undefined;
  return (
    lacks && {
      cause: `${what}, as the time has no ${lacks}`,
      fix: isTime ? "Give the first row's with --date." : undefined,
    }
  );
}

/** Of two texts that are dates and yet compare as text, where that is no order of time. */
export function whyNotCompared(one: Value, other: Value, { readDate }: TimeScale): Problem | undefined {
  const second = one.date && other.date?.();
  const first = second && one.date?.();
  if (!first || areAlike(first, second)) return undefined;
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
