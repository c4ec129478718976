// What is known of one input's times, and whether they can be compared with another's.
import { UsageError } from "../errors.js";
import { remembered } from "../remembered.js";
import { shellWord } from "../words.js";
import { convertDuration, TIME_UNITS, type TimeUnit } from "./duration.js";
import { TICKS_PER_UNIT, wholeOf } from "./ticks.js";
import { secondsToYear } from "./yearless.js";
import type { Zone } from "./zone.js";

/** A time of day counts as a number of seconds. */
export type TimeKind = "number" | "local" | "zoned";

/** One time as it was read: in ticks of its own unit, which for a date is the second. */
export interface Reading {
  kind: TimeKind;
  ticks: bigint;
  /** Of a zoned date, in seconds. */
  offset: number;
  /** A time of day has no date, and some dates have no year. */
  lacks?: "date" | "year";
  /** Of a local date, such as CET. Only a zone can say what offset it stands for. */
  abbreviation?: string;
}

/** What is known of an input's times. */
export interface TimeSource {
  name: string;
  first?: Reading;
  unit?: TimeUnit;
  zone?: Zone;
  /** The first row's date, as stated. `first` has been put on it. */
  date?: Date;
  /** Its numbers all spell a year, a month, a day and an hour, so they may not be seconds. */
  spellsHours?: boolean;
  /** A shift may make up for a date that its times lack. */
  isShifted?: boolean;
}

const EPOCH_FROM = 946_684_800n;
const EPOCH_UNTIL = 4_133_980_800n;

const [SURELY_FROM, SURELY_UNTIL] = [Number(EPOCH_FROM) + 1, Number(EPOCH_UNTIL) - 1];

/** The epoch unit in which this number lies between the years 2000 and 2100. */
export function epochUnitOf(ticks: bigint): TimeUnit | undefined {
  return TIME_UNITS.find((unit) => {
    const seconds = convertDuration(ticks, unit, "s") / TICKS_PER_UNIT;
    return seconds >= EPOCH_FROM && seconds < EPOCH_UNTIL;
  });
}

/** The same for a double, unless it is too near either end to tell. */
export function surelyEpochUnitOf(number: number): TimeUnit | undefined {
  for (let place = 0; place < TIME_UNITS.length; place++, number /= 1000)
    if (number > SURELY_FROM && number < SURELY_UNTIL) return TIME_UNITS[place];
  return undefined;
}

/** By first time, since it is asked for with each late row and each interval. */
const likelyUnits = new WeakMap<Reading, TimeUnit | null>();

/** The epoch unit that an input's numbers look as if they have. */
export function likelyUnitOf({ first, spellsHours }: TimeSource): TimeUnit | undefined {
  if (!first || spellsHours) return undefined;
  return remembered(likelyUnits, first, () => epochUnitOf(first.ticks) ?? null) ?? undefined;
}

/** A time that lacks a date or a year, put on this day or in its year. Without a day, that is 1970. */
export function placed(reading: Reading, date: Date | undefined): Reading {
  const { kind, lacks, ticks } = reading;
  if (!lacks || (lacks === "date" && !date)) return reading;
  const year = date?.getUTCFullYear() ?? 1970;
  const seconds = lacks === "date" ? Number(date) / 1000 : secondsToYear(wholeOf(ticks), year);
  return {
    ...reading,
    kind: kind === "number" ? "local" : kind,
    ticks: ticks + BigInt(seconds || 0) * TICKS_PER_UNIT,
    lacks: date ? undefined : lacks,
  };
}

export function isFloating({ first, zone }: TimeSource): boolean {
  return first?.kind === "local" && !zone;
}

/** All that `checkComparable` goes by, so inputs that agree in it can be compared with the same others. */
export function comparabilityOf(source: TimeSource): string {
  const { first, isShifted, spellsHours, unit } = source;
  return [first?.kind, first?.lacks, isFloating(source), isShifted, spellsHours, unit, likelyUnitOf(source)].join();
}

/** Refuses two inputs, both with a first time, of which the first lacks something to be compared with the second. */
export function checkComparable(source: TimeSource, other: TimeSource): void {
  const [first, rival] = [source.first, other.first] as Reading[];
  const isDated = rival.kind !== "number" || likelyUnitOf(other) !== undefined;
  if (first.lacks && first.lacks !== rival.lacks && rival.lacks !== "date" && isDated && !source.isShifted)
    throw lacksDate(source, `the times of ${other.name}`);
  if (first.kind === "number" && !source.unit && !likelyUnitOf(source)) {
    if (source.spellsHours && (isDated || other.unit)) throw ambiguousHours(source);
    if (rival.kind !== "number") {
      throw new UsageError(
        `${other.name} has dates, but the times of ${source.name} are numbers of unknown unit`,
        `If they count from 1970, give their unit, as in --time-unit ${shellWord(`${source.name}=s`)}.`,
      );
    }
  }
}

export function lacksZone({ name }: TimeSource, other: TimeSource): UsageError {
  return new UsageError(
    `the dates of ${name} have no zone, so they cannot be compared with the times of ${other.name}`,
    `Say where they were recorded, as in --zone ${shellWord(`${name}=UTC`)} or --zone Europe/Berlin.`,
  );
}

export function lacksDate({ first, name }: TimeSource, rival: string): UsageError {
  const what = first?.lacks === "year" ? "dates with no year" : "times of day with no date";
  return new UsageError(
    `${name} has ${what}, so they cannot be compared with ${rival}`,
    `Give the date of its first row, as in --date ${shellWord(`${name}=2024-03-14`)}.`,
  );
}

export function ambiguousHours({ name }: TimeSource): UsageError {
  return new UsageError(
    `the times of ${name} may be a year, a month, a day and an hour, or seconds since 1970`,
    `Give --time-format ${shellWord(`${name}=%Y%m%d%H`)} for the first, or --time-unit ${shellWord(`${name}=s`)} for the second.`,
  );
}
