// The labels of the time axis, for dates and for plain numbers.
import type { Interval, TimeAxis } from "./figure.js";
import { multiplesIn, roundSteps, spellSum, type Tick } from "./ticks.js";

type Dates = NonNullable<TimeAxis["dates"]>;

const MINUTE = 60;
const HOUR = 3600;
const DAY = 86_400;
const WEEK = 7 * DAY;
const MONTH = 30 * DAY;
const YEAR = 12 * MONTH;
/** 1970 began on a Thursday, and weeks begin on Mondays. */
const DAYS_AFTER_MONDAY = 3;
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const DATE_STEPS = [
  ...[1, 2, 5, 10, 15, 30].flatMap((count) => [count, count * MINUTE]).sort((one, other) => one - other),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 7, 14].map((count) => count * DAY),
  ...[1, 2, 3, 6].map((count) => count * MONTH),
];
const FINEST_STEP = 1e-9;
const CHARACTERS_BETWEEN_LABELS = 3;

/** As many as have room side by side in this many characters. */
export function timeTicks(axis: TimeAxis, view: Interval, characters: number): Tick[] {
  const span = view.to - view.from;
  const least = Math.max(FINEST_STEP, (span / characters) * 8, Math.abs(view.to) * 1e-14);
  const steps = span === 0 ? [] : axis.dates ? dateSteps(least) : roundSteps(least);
  for (const step of steps) {
    const ticks = axis.dates ? dateTicks(axis, axis.dates, view, step) : numberTicks(axis, view, step);
    const widest = Math.max(...ticks.map(({ label }) => label.length));
    if (ticks.length === 0) break;
    if (ticks.length === 1 || widest + CHARACTERS_BETWEEN_LABELS <= (step / span) * characters) return ticks;
  }
  return [{ at: view.from, label: spellTime(axis, view.from) }];
}

/** In full. */
export function spellTime(axis: TimeAxis, time: number): string {
  if (!axis.dates) return spellSum(BigInt(axis.origin), time);
  const { clock, date, monthDay } = partsOf(axis, axis.dates, time);
  return axis.dates.lacks === "date" ? clock : `${axis.dates.lacks ? monthDay : date} ${clock}`;
}

function numberTicks(axis: TimeAxis, view: Interval, step: number): Tick[] {
  const offset = step < 1 ? 0 : Number(BigInt(axis.origin) % BigInt(step));
  return multiplesIn(view, step, offset).map((at) => ({ at, label: spellTime(axis, at) }));
}

function* dateSteps(least: number): Generator<number, void> {
  for (const step of roundSteps(least)) {
    if (step >= 1) break;
    yield step;
  }
  yield* DATE_STEPS.filter((step) => step >= least);
  for (const years of roundSteps(Math.max(1, least / YEAR))) yield years * YEAR;
}

function dateTicks(axis: TimeAxis, dates: Dates, view: Interval, step: number): Tick[] {
  const times = dates.offsets.flatMap(([start, offset], place, all) => {
    const [from, next] = [place === 0 ? view.from : Math.max(view.from, start), all.at(place + 1)?.[0] ?? Infinity];
    const shift = Number(axis.origin) + offset;
    return roundTimesIn({ from, to: Math.min(view.to, next) }, step, shift).filter((time) => time < next);
  });
  let previous = "";
  return times.map((at) => {
    const [label, context] = labelsOf(partsOf(axis, dates, at), dates, step);
    return { at, label, context: context === previous ? undefined : (previous = context) };
  });
}

/** `shift` makes a time the seconds of a wall clock since 1970. */
function roundTimesIn(view: Interval, step: number, shift: number): number[] {
  if (step < 1) return multiplesIn(view, step);
  if (step < MONTH) return multiplesIn(view, step, shift + (step % WEEK === 0 ? DAYS_AFTER_MONDAY * DAY : 0));
  const monthOf = (time: number) => {
    const date = new Date((time + shift) * 1000);
    return date.getUTCFullYear() * 12 + date.getUTCMonth();
  };
  return multiplesIn({ from: monthOf(view.from), to: monthOf(view.to) }, step / MONTH)
    .map((month) => new Date(0).setUTCFullYear(0, month) / 1000 - shift)
    .filter((time) => time >= view.from && time <= view.to);
}

function labelsOf(parts: DateParts, { lacks }: Dates, step: number): [label: string, context: string] {
  const { clock, date, month, monthDay } = parts;
  const year = lacks ? "" : parts.year;
  if (step >= YEAR) return [parts.year, ""];
  if (step >= DAY) return [step >= MONTH ? month : monthDay, year];
  return [step >= MINUTE ? clock.slice(0, 5) : clock, lacks === "date" ? "" : lacks ? monthDay : date];
}

type DateParts = Record<"year" | "month" | "monthDay" | "date" | "clock", string>;

function partsOf({ origin }: TimeAxis, { offsets }: Dates, time: number): DateParts {
  const [, offset] = offsets.findLast(([start]) => start <= time) ?? offsets[0];
  // Counted from the whole second before, the fraction is never negative.
  const before = BigInt(Math.floor(time));
  const [carry, fraction = ""] = spellSum(-before, time).split(".");
  const moment = new Date((Number(BigInt(origin) + before + BigInt(carry)) + offset) * 1000);
  const [date, clock] = moment.toISOString().split("T");
  const month = MONTHS[moment.getUTCMonth()];
  return {
    year: String(moment.getUTCFullYear()),
    month,
    monthDay: `${month} ${moment.getUTCDate()}`,
    date,
    clock: clock.slice(0, 8) + (fraction && `.${fraction}`),
  };
}
