import { UsageError } from "../errors.js";
import { absolute, formatTicks, parseTicks, TICKS_PER_UNIT } from "./ticks.js";

export const TIME_UNITS = ["s", "ms", "us", "ns"] as const;
export type TimeUnit = (typeof TIME_UNITS)[number];

export const NANOSECONDS = {
  d: 86_400_000_000_000n,
  h: 3_600_000_000_000n,
  m: 60_000_000_000n,
  s: 1_000_000_000n,
  ms: 1_000_000n,
  us: 1_000n,
  ns: 1n,
};
type DurationUnit = keyof typeof NANOSECONDS;

/** An amount in ticks of its own unit. Without a unit, it is in the lead's. */
export interface Duration {
  amount: bigint;
  unit?: DurationUnit;
  text: string;
  /** Of whole days, weeks or months. `amount` is then their usual length. */
  calendar?: CalendarStep;
}

export interface CalendarStep {
  count: number;
  unit: keyof typeof DAYS_IN;
}

const DAYS_IN = { d: 1n, w: 7n, mo: 30n };

export function parseDuration(text: string): Duration {
  const duration = parseStep(text);
  if (duration.calendar?.unit !== "mo") return duration;
  throw new UsageError(`"${text}" is not a duration, as months differ in length`, "Give it in days, like 30d.");
}

/** A duration, or a number of months. */
export function parseStep(text: string): Duration {
  const [, number = "", suffix] = /^(.*?)\s*(ns|us|µs|ms|s|min|mo|m|h|d|w)?$/.exec(text.trim()) ?? [];
  const amount = parseTicks(number);
  if (amount === undefined) {
    throw new UsageError(
      `"${text}" is not a duration`,
      "Give a number, or one with a unit, like 20ms. The units are ns, us, ms, s, m, h, d and w.",
    );
  }
  if (suffix === "d" || suffix === "w" || suffix === "mo") return daysOf(amount, suffix, text);
  const unit = (suffix as string | undefined)?.replace("µs", "us").replace("min", "m") as DurationUnit | undefined;
  return { amount, unit, text };
}

function daysOf(amount: bigint, unit: CalendarStep["unit"], text: string): Duration {
  const isWhole = amount % TICKS_PER_UNIT === 0n;
  if (!isWhole && unit === "mo") throw new UsageError(`"${text}" is not a whole number of months`, "Give it in days.");
  const calendar = isWhole ? { count: Number(amount / TICKS_PER_UNIT), unit } : undefined;
  return { amount: amount * DAYS_IN[unit], unit: "d", text, calendar };
}

/** How many digits of a count of nanoseconds lie after the point in this unit. */
export function placesIn(unit: TimeUnit): number {
  return 9 - 3 * TIME_UNITS.indexOf(unit);
}

/** A duration that has a unit, in ticks of another unit. */
export function convertDuration(amount: bigint, from: DurationUnit, to: TimeUnit): bigint {
  return (amount * NANOSECONDS[from]) / NANOSECONDS[to];
}

/** Spells ticks exactly, as a DURATION, in the largest unit that suits them. */
export function formatDuration(ticks: bigint, unit: TimeUnit): string {
  if (ticks === 0n) return "0";
  const scaled = ticks * NANOSECONDS[unit];
  for (const [name, nanoseconds] of Object.entries(NANOSECONDS)) {
    const whole = nanoseconds * TICKS_PER_UNIT;
    if (nanoseconds > NANOSECONDS.s) {
      if (scaled % whole === 0n) return `${String(scaled / whole)}${name}`;
    } else if (absolute(scaled) >= whole) return formatTicks(scaled, String(whole).length - 1) + name;
  }
  return `${formatTicks(scaled)}ns`;
}
