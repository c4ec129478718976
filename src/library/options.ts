import { UsageError } from "../core/errors.js";
import { DUPLICATE_POLICIES, type DuplicatePolicy } from "../core/messages/order.js";
import { Calendar, fixedOffset } from "../core/time/calendar.js";
import { parseDrift } from "../core/time/drift.js";
import {
  convertDuration,
  type Duration,
  parseDuration,
  parseStep,
  TIME_UNITS,
  type TimeUnit,
} from "../core/time/duration.js";
import { Instant } from "../core/time/instant.js";
import { didYouMean } from "../core/words.js";
import { type Alignment, JOIN_KINDS, type JoinKind } from "../operators/align/matcher.js";
import { INSTANT_RULES, type InstantRule } from "../operators/align/rules/index.js";
import { type PortRequest, settleMatching } from "../operators/align/settle.js";
import { loadTime, type Time } from "./message.js";

/** A length of time: in the unit of the times, or like "20ms" if `timeUnit` is given. */
export type Span = number | bigint | string;

/** One value for all ports, or one for each, the lead first. */
export type PerPort<Value> = Value | readonly (Value | undefined)[];

export interface CommonOptions {
  duplicates?: PerPort<DuplicatePolicy>;
  lateness?: PerPort<Span>;
  /** Holds all messages until `finish`, and then takes them in order of time. */
  sort?: boolean;
  match?: PerPort<InstantRule>;
  tolerance?: PerPort<Span>;
  /** The property, of a message or else of its value, that must be the same for messages to match. */
  by?: string;
  shift?: PerPort<Span>;
  /** Like "40ppm". Before the shift, it stretches a port's times from that of its first message. */
  drift?: PerPort<string>;
  since?: Time;
  until?: Time;
  timeUnit?: TimeUnit;
}

export interface AllOptions extends CommonOptions {
  how?: JoinKind;
  every?: Span;
  oneToOne?: boolean;
}

export interface Settings {
  alignment: Alignment;
  shifts: bigint[];
  /** The rate for each port. */
  drifts: bigint[];
  timeUnit: TimeUnit | undefined;
  by: string | undefined;
}

const COMMON_NAMES = [
  "duplicates",
  "lateness",
  "sort",
  "match",
  "tolerance",
  "by",
  "shift",
  "drift",
  "since",
  "until",
  "timeUnit",
];
/** Longer than the whole range of times. */
const FOR_EVER: Duration = { amount: 10n ** 29n, text: "" };

export function checkNames(options: object, ownNames: readonly string[]): void {
  const names = [...COMMON_NAMES, ...ownNames];
  const stray = Object.keys(options).find((name) => !names.includes(name));
  if (stray)
    throw new UsageError(`there is no option ${stray}`, `${didYouMean(stray, names)}There are: ${names.join(", ")}.`);
}

export function settingsOf(matchesControls: boolean, count: number, options: AllOptions): Settings {
  const { by, every, how, oneToOne, since, sort, timeUnit, until } = options;
  for (const [name, value] of Object.entries(options)) {
    if (Array.isArray(value) && value.length !== count)
      throw new UsageError(`${name} has ${value.length} values, but there are ${count} ports`);
  }
  if ([options.match as unknown].flat().includes("during"))
    throw new UsageError('match cannot be "during", as a message has no end', "pipeline().join() takes it.");
  const requestAt = (port?: number): PortRequest => ({
    match: oneOf("match", valueAt(options.match, port), INSTANT_RULES),
    tolerance: durationOf(valueAt(options.tolerance, port)),
    duplicates: oneOf("duplicates", valueAt(options.duplicates, port), DUPLICATE_POLICIES),
    lateness: sort ? FOR_EVER : durationOf(valueAt(options.lateness, port)),
  });
  const ticksOf = ({ amount, text, unit }: Duration) => {
    if (!unit) return amount;
    if (timeUnit) return convertDuration(amount, unit, timeUnit);
    throw new UsageError(
      `the duration ${text} needs the unit of the times`,
      "Give the option timeUnit, or a bare number.",
    );
  };
  oneOf("timeUnit", timeUnit, TIME_UNITS);
  const ports = Array.from({ length: count }, (_, port) => requestAt(port));
  // A list may say of the lead what holds for it anyway.
  if (ports[0].match === "exact" && how !== "outer" && every === undefined) ports[0].match = undefined;
  const request = {
    matchesControls,
    common: requestAt(),
    ports,
    how: oneOf("how", how, JOIN_KINDS),
    every: every === undefined ? every : parseStep(String(every)),
    oneToOne,
    keyed: by !== undefined,
  };
  const [from, to] = [since, until].map((time) => (time === undefined ? time : loadTime(new Instant(), time).ticks));
  if (from !== undefined && to !== undefined && from >= to) throw new UsageError("since must be earlier than until");
  const shifts = ports.map((_, port) =>
    ticksOf(durationOf(valueAt(options.shift, port) ?? valueAt(options.shift, undefined) ?? 0) as Duration),
  );
  const drifts = ports.map((_, port) => {
    const text: unknown = valueAt(options.drift, port) ?? valueAt(options.drift, undefined) ?? "0ppm";
    return parseDrift(String(text), "drift");
  });
  const alignment = settleMatching(request, ticksOf);
  const step = request.every?.calendar;
  if (alignment.every && step && step.unit !== "d")
    alignment.every.calendar = new Calendar(step, fixedOffset(0), ticksOf(parseDuration("1s")));
  return { alignment: { ...alignment, since: from, until: to }, shifts, drifts, timeUnit, by };
}

/** A port's own value, or without a port, the value for all. */
function valueAt<Value>(values: PerPort<Value> | undefined, port: number | undefined): Value | undefined {
  if (!Array.isArray(values)) return port === undefined ? (values as Value | undefined) : undefined;
  return port === undefined ? undefined : (values[port] as Value | undefined);
}

function durationOf(span: Span | undefined): Duration | undefined {
  return span === undefined ? span : parseDuration(String(span));
}

function oneOf<Value extends string>(
  name: string,
  value: Value | undefined,
  choices: readonly Value[],
): Value | undefined {
  if (value === undefined || choices.includes(value)) return value;
  throw new UsageError(`${name} cannot be "${value}"`, `It takes ${choices.join(", ")}.`);
}
