// Inputs that look like consecutive parts of one log, such as daily files. They want one name, and no shift.
import type { Clock } from "../../core/time/clock.js";
import { compareTicks, TICKS_PER_UNIT } from "../../core/time/ticks.js";
import { list } from "../../core/words.js";
import type { Plan } from "../../plan/plan.js";

export interface LogPart {
  input: number;
  first: bigint;
  last: bigint;
  count: number;
  fields: readonly string[];
}

export interface Series {
  reason: string;
  /** The arguments for all inputs, with one name for the parts of each log. */
  files: string[];
  /** How many inputs these make. */
  inputs: number;
}

/** A pause between two parts may be this many times as long as the longer. */
const PAUSE_FACTOR = 2n;
/** Intervals between rows that differ by more than this are those of other logs, or other units. */
const INTERVAL_FACTOR = 100;
const MOST_DAYS = 7;
const DAY_SLACK = 1 / 8;

export function seriesAmong({ inputs }: Plan, parts: readonly LogPart[], clock: Clock): Series | undefined {
  const logs: LogPart[][] = [];
  for (const part of parts.toSorted((left, right) => compareTicks(left.first, right.first))) {
    const log = logs.find((earlier) => follows(earlier[earlier.length - 1], part, clock));
    if (log) log.push(part);
    else logs.push([part]);
  }
  const series = logs.filter((log) => log.length > 1).map((log) => log.map(({ input }) => input));
  if (series.length === 0) return undefined;
  const groups = inputs.flatMap((_, input) => {
    const group = series.find((log) => log.includes(input)) ?? [input];
    return input === Math.min(...group) ? [group] : [];
  });
  const names = series.map((log) => list(log.map((input) => inputs[input].name))).join(" and of ");
  return {
    reason: `the ranges of ${names} do not overlap but follow one another, with the same fields, so a guess is that they are parts of one log, which want one NAME=`,
    files: groups.flatMap((group) =>
      group.flatMap((input) => inputs[input].files.map((file) => `${inputs[Math.min(...group)].name}=${file}`)),
    ),
    inputs: groups.length,
  };
}

function follows(earlier: LogPart, later: LogPart, clock: Clock): boolean {
  if (later.first < earlier.last || later.first === earlier.first) return false;
  if (earlier.fields.toSorted().join() !== later.fields.toSorted().join()) return false;
  const intervalOf = ({ count, first, last }: LogPart) => Number(last - first) / (count - 1);
  if (
    intervalOf(later) > intervalOf(earlier) * INTERVAL_FACTOR ||
    intervalOf(earlier) > intervalOf(later) * INTERVAL_FACTOR
  )
    return false;
  const [, longer] = [earlier.last - earlier.first, later.last - later.first].sort(compareTicks);
  if (later.first - earlier.last <= longer * PAUSE_FACTOR) return true;
  if (!clock.sources.every((source) => !source.first || clock.ownUnitOf(source))) return false;
  const day = clock.ticksOf({ amount: 24n * TICKS_PER_UNIT, unit: "h", text: "24h" });
  const days = Number(later.first - earlier.first) / Number(day);
  return days > 0.5 && days < MOST_DAYS + 0.5 && Math.abs(days - Math.round(days)) <= DAY_SLACK;
}
