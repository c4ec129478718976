// Reads the end of an interval as a time of its input. What the end lacks, such as its day, it takes from the start.
import type { Problem } from "../../core/problem.js";
import { AMBIGUOUS_DATE } from "../../core/rows/layout.js";
import { isFloating, type Reading, type TimeSource } from "../../core/time/source.js";
import { floorDivide, TICKS_PER_UNIT, wholeOf } from "../../core/time/ticks.js";
import { LEAP_YEAR_SECONDS, secondsToYear } from "../../core/time/yearless.js";
import { quoted } from "../../core/words.js";
import { DATE_ORDER_FIX } from "../../formats/time/problem.js";
import { readTimeText, timeKindOf, type TimeSettings } from "../../formats/time/text.js";

const DAY = 86_400n * TICKS_PER_UNIT;
const YEAR = BigInt(LEAP_YEAR_SECONDS) * TICKS_PER_UNIT;

export interface EndRules extends TimeSettings {
  source: TimeSource;
  wrap: bigint | undefined;
}

/** As it is written, and once it is complete and out of its zone, in ticks of its own unit. */
export interface Start {
  written: Reading;
  ticks: bigint;
}

/** The times that the text can mean, the likeliest first. There are two in an hour that a zone repeats. */
export function readEnd(text: string, start: Start, rules: EndRules): bigint[] | Problem {
  const end = readTimeText(text, rules);
  if (!end) return unreadable(text, rules);
  const problem = misfitOf(end, start.written, rules.source);
  if (problem) return { ...problem, cause: `the end ${quoted(text)} ${problem.cause}` };
  const whole = completed(end, start, rules);
  const meanings = whole === undefined ? [] : offsetsOf(end, whole, start, rules).map((by) => whole - ticksIn(by));
  if (meanings.length === 0)
    return { cause: `the end ${quoted(text)} does not exist in its zone or year`, fix: "Check --zone and --date." };
  // An hourly table spells the first pass of a repeated hour with the same start and end.
  const later = [...meanings.filter((time) => time > start.ticks), ...meanings.filter((time) => time === start.ticks)];
  if (later.length > 0) return later;
  return {
    cause: `the end ${quoted(text)} is before the start`,
    fix: end.lacks
      ? "If it is meant to come round again, write both with their full dates."
      : "An end is a time, not a length. If it is in another field, name that with --end.",
  };
}

function unreadable(text: string, settings: TimeSettings): Problem {
  if (timeKindOf(text, settings) === AMBIGUOUS_DATE)
    return { cause: `cannot tell day from month in the end ${quoted(text)}`, fix: DATE_ORDER_FIX };
  return {
    cause: `the end ${quoted(text)} ${settings.timePattern ? "does not fit --time-format" : "is not a time"}`,
    fix: "Write it like the start, or leave it empty if it never comes. --end names another field.",
  };
}

function misfitOf(end: Reading, start: Reading, source: TimeSource): Problem | undefined {
  const isNumber = ({ kind, lacks }: Reading) => kind === "number" && !lacks;
  const lacking = source.first?.lacks;
  if (isNumber(end) !== isNumber(start) || (lacking && end.lacks !== lacking && end.lacks !== "date"))
    return { cause: "is another kind of time than the start", fix: "Write both alike, or name another with --end." };
  const needsZone = end.kind === "zoned" ? isFloating(source) : end.kind === "local" && start.kind === "zoned";
  if (!source.zone && (needsZone || end.abbreviation))
    return { cause: "cannot be set against the start without a zone", fix: "Give it with --zone." };
  return undefined;
}

/** Like a row's time, an end that falls by more than half a cycle is in the next. */
function completed(end: Reading, start: Start, { source, wrap }: EndRules): bigint | undefined {
  const period = end.lacks ? { date: DAY, year: YEAR }[end.lacks] : end.kind === "number" ? wrap : undefined;
  if (!period) return end.ticks;
  const wall = start.ticks + ticksIn(offsetOfStart(start, source));
  if (end.lacks !== "year") {
    const inSameCycle = floorDivide(wall, period) * period + end.ticks;
    return (wall - inSameCycle) * 2n > period ? inSameCycle + period : inSameCycle;
  }
  const isNext = start.written.lacks === "year" && (start.written.ticks - end.ticks) * 2n > period;
  const year = new Date(wholeOf(wall) * 1000).getUTCFullYear() + Number(isNext);
  const seconds = secondsToYear(wholeOf(end.ticks), year);
  return Number.isNaN(seconds) ? undefined : end.ticks + ticksIn(seconds);
}

function offsetOfStart({ ticks, written }: Start, { first, zone }: TimeSource): number {
  if (written.kind === "zoned") return written.offset;
  return zone && first?.kind !== "number" ? zone.periodAt(wholeOf(ticks)).offset : 0;
}

function offsetsOf(end: Reading, wall: bigint, { written }: Start, { source: { first, zone } }: EndRules): number[] {
  if (end.kind === "zoned" || first?.kind === "number") return [0];
  if (!zone) return [written.offset];
  if (!end.abbreviation) return zone.offsetsAt(wholeOf(wall));
  const offset = zone.offsetCalled(end.abbreviation, wholeOf(wall));
  return offset === undefined ? [] : [offset];
}

function ticksIn(seconds: number): bigint {
  return BigInt(seconds) * TICKS_PER_UNIT;
}
