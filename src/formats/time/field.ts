// Which fields hold the time.
import { UsageError } from "../../core/errors.js";
import { AMBIGUOUS_DATE, NO_TIME, TIME_OF_DAY } from "../../core/rows/layout.js";
import type { TimeUnit } from "../../core/time/duration.js";
import { didYouMean, list, quoted } from "../../core/words.js";
import type { ReadOptions } from "../dialect.js";
import { isDate, timeKindOf } from "./text.js";

const TIME_NAMES = new Set(["time", "timestamp", "t", "ts", "datetime", "date"]);
const CALENDAR_NAMES = [["year"], ["month"], ["day"], ["hour"], ["minute", "min"], ["second", "sec"]];
const SECONDS = /^(.+)\.secs?$/;
const NANOSECONDS = /(^|\.)(nanosec|nsecs?)$/;
const BRACKETS = /\s*[([]([^()[\]]*)[)\]]$/;
const UNITS: [RegExp, TimeUnit][] = [
  [/^(s|secs?|seconds?)$/i, "s"],
  [/^(ms|msecs?|millis|milliseconds?)$/i, "ms"],
  [/^([uµμ]s|usecs?|micros|microseconds?)$/i, "us"],
  [/^(ns|nsecs?|nanos|nanoseconds?)$/i, "ns"],
];

export function unitNamed(text: string): TimeUnit | undefined {
  return UNITS.find(([spelling]) => spelling.test(text.replace(/^[([]|[)\]]$/g, "").trim()))?.[1];
}

function unitInName(name: string): TimeUnit | undefined {
  return unitNamed(BRACKETS.exec(name)?.[1] ?? "");
}

/** The unit that a time's fields show by their names, or by being whole seconds and nanoseconds. */
export function unitOfTime(
  names: readonly string[],
  values: readonly string[],
  options: ReadOptions,
): TimeUnit | undefined {
  if (names.length === 1) return unitInName(names[0]);
  if (names.length !== 2 || options.timePattern !== undefined) return undefined;
  return NANOSECONDS.test(names[1]) || /^\d+ \d+$/.test(values.join(" ")) ? "s" : undefined;
}

export function plainName(name: string): string {
  return name.replace(BRACKETS, "").replace(/^[_@]/, "").toLowerCase();
}

/** The positions of the time's fields, if the names alone tell. A column number tells nothing of the names. */
export function timeByName(names: readonly string[], stated: string | undefined): number[] | undefined {
  if (stated !== undefined) return resolve(stated, (name) => indexOfName(names, name)) ?? stampAt(names, stated);
  return timeByUsualName(names) ?? calendarIn(names);
}

/** Among intervals, `start` counts as `time`, unless another field than a date has a name for it. */
export function withStartAsTime(names: readonly string[], { holdsIntervals }: ReadOptions): readonly string[] {
  if (!holdsIntervals || names.map(plainName).some((name) => name !== "date" && TIME_NAMES.has(name))) return names;
  return names.map((name) => name.replace(/^start(?=$|\s*[([]|\.)/i, "time"));
}

function timeByUsualName(names: readonly string[]): number[] | undefined {
  const plain = names.map(plainName);
  const first = plain.findIndex((name) => TIME_NAMES.has(name));
  if (first < 0) {
    const objects = names.flatMap((name) => SECONDS.exec(name)?.[1] ?? []);
    return objects
      .filter((path) => TIME_NAMES.has(plainName(path)))
      .map((path) => stampAt(names, path))
      .find(Boolean);
  }
  if (plain[first] === "date" && plain[first + 1] === "time") return [first, first + 1];
  return plain[first] === "time" && plain[first + 1] === "date" ? [first + 1, first] : [first];
}

/** The seconds and the nanoseconds of the object at a path, as ROS writes a time. */
function stampAt(names: readonly string[], path: string): number[] | undefined {
  const parts = [
    ["sec", "secs"],
    ["nanosec", "nsec", "nsecs"],
  ].map((keys) => Math.max(...keys.map((key) => indexOfName(names, `${path}.${key}`))));
  return parts.includes(-1) ? undefined : parts;
}

/** A year, a month and a day, and as many of the finer fields as follow without a gap. */
function calendarIn(names: readonly string[]): number[] | undefined {
  const plain = names.map(plainName);
  const parts = CALENDAR_NAMES.map((spellings) => plain.findIndex((name) => spellings.includes(name)));
  const length = [...parts, -1].indexOf(-1);
  return length >= 3 ? parts.slice(0, length) : undefined;
}

/** The positions of the time's fields, given the first record's values. */
export function findTime(
  names: readonly string[],
  values: readonly string[],
  options: ReadOptions,
): number[] | undefined {
  if (options.time !== undefined) {
    const fields = resolve(options.time, (name) => {
      const index = indexOfName(names, name);
      return index < 0 && /^\d+$/.test(name) && Number(name) <= names.length ? Number(name) - 1 : index;
    });
    return fields ?? stampAt(names, options.time);
  }
  const named = timeByUsualName(withStartAsTime(names, options));
  if (named) return withHalfDay(named.length === 2 ? dateAndTime(named, values, options) : named, values);
  const dates = values.flatMap((value, index) => (isDate(value, options) ? [index] : []));
  return dates.length === 1 ? withTimeOfDay(dates[0], values) : calendarIn(names);
}

/** A date that is followed by a time of day is read with it. */
export function withTimeOfDay(index: number, values: readonly string[]): number[] {
  const next = values.at(index + 1) ?? "";
  const joins = timeKindOf(next) === TIME_OF_DAY && isDate(`${values[index]} ${next}`);
  return withHalfDay(joins ? [index, index + 1] : [index], values);
}

/** An AM or PM in the field after a clock is part of it. */
function withHalfDay(time: number[], values: readonly string[]): number[] {
  const next = time[time.length - 1] + 1;
  const isHalfDay = /^[ap]m$/i.test(values.at(next) ?? "");
  if (!isHalfDay) return time;
  const kind = timeKindOf([...time, next].map((index) => values[index]).join(" "));
  return kind < NO_TIME || kind === AMBIGUOUS_DATE ? [...time, next] : time;
}

/** `Date` and `Time` are read together, unless one of them is a whole time by itself. */
function dateAndTime([date, time]: number[], values: readonly string[], options: ReadOptions): number[] {
  if (values.length === 0 || isDate(`${values[date]} ${values[time]}`, options)) return [date, time];
  if (isDate(values[time] ?? "", options)) return [time];
  return isDate(values[date] ?? "", options) && values[date].includes(":") ? [date] : [date, time];
}

function resolve(stated: string, indexOf: (name: string) => number): number[] | undefined {
  const whole = indexOf(stated);
  const indexes = whole >= 0 ? [whole] : stated.split(",").map((part) => indexOf(part.trim()));
  return indexes.includes(-1) ? undefined : indexes;
}

function indexOfName(names: readonly string[], wanted: string): number {
  const spellings = [(name: string) => name, (name: string) => name.toLowerCase()];
  const exact = spellings
    .map((spell) => names.findIndex((name) => spell(name) === spell(wanted)))
    .find((at) => at >= 0);
  return exact ?? names.findIndex((name) => name.replace(BRACKETS, "").toLowerCase() === wanted.toLowerCase());
}

export function noTimeField(
  file: string,
  names: readonly string[],
  stated: string | undefined,
  hint: string,
): UsageError {
  const fields = names.length > 0 ? `Its fields are: ${list(names)}.` : "Its first record has no fields.";
  if (stated !== undefined) {
    return new UsageError(`${file} has no field ${quoted(stated)} for --time`, didYouMean(stated, names) + fields);
  }
  return new UsageError(
    `${file}: cannot tell which field is the time`,
    `Name it with --time. ${fields} ${hint}`.trimEnd(),
  );
}
