// Each input's clock against the first's: the options that mend it, or why none were found and what to do.
import { Clock } from "../../../core/time/clock.js";
import { type Duration, NANOSECONDS } from "../../../core/time/duration.js";
import { formatTicks, TICKS_PER_UNIT } from "../../../core/time/ticks.js";
import { type Advice, roundUp } from "../../../operators/align/advice.js";
import { type Estimate, estimate, type Match } from "./estimate.js";
import { lagAt, lengthOf, type Pair } from "./pair.js";
import type { Recorder } from "./recorder.js";

/** What `inspect --json` gives for one clock. The shift is in seconds, or in the times' own unit if that is unknown. */
export interface ClockFindings {
  input: string;
  shift: number | null;
  /** In parts per million. */
  drift: number | null;
  correlation: number | null;
  /** Only where the shift rests on very few events. */
  guess?: true;
  /** Only where there is no shift. */
  reason?: string;
}

export interface Comparison {
  input: number;
  findings: ClockFindings;
  advice: Advice;
}

export interface Signal {
  input: number;
  name: string;
  recorder: Recorder;
  /** Whether its times wrap, and so are not yet those that a join would compare. */
  wraps: boolean;
}

const LEAST_SAMPLES = 20;
const MOST_LOST_SHARE = 0.1;
const DEFAULT_RANGE_SHARE = 0.1;
/** Results are rounded to this share of the sampling interval, or finer. */
const PRECISION = 0.01;
/** The share of a log that is left out on either side of a jump, whose place is only roughly known. */
const CUT_MARGIN = 0.05;

export function compare(
  first: Signal,
  other: Signal,
  clock: Clock | undefined,
  maxShift: Duration | undefined,
): Comparison {
  const flaw = flawOf(first) ?? flawOf(other);
  if (!clock || flaw) return failure(other, flaw ?? `its times cannot be compared with those of ${first.name}`);
  const [origin, otherOrigin] = [first, other].map(({ recorder }) => recorder.drift.origin ?? 0n);
  const both = [first.recorder.samples, other.recorder.samples];
  const pair = {
    first: both[0],
    other: both[1],
    interval: Math.max(...both.map((samples) => samples.interval())),
    unshifted: Number(otherOrigin - origin),
    maxShift: maxShift
      ? Number(clock.ticksOf(maxShift))
      : Math.min(...both.map((samples) => lengthOf(samples.span()))) * DEFAULT_RANGE_SHARE,
  };
  const found = estimate(pair);
  if (found.kind === "match")
    return success(first, other, correctionOf(found, pair, origin - otherOrigin, clock), found, clock);
  return failure(other, explain(found, first.name, other, clock));
}

function flawOf({ name, recorder: { samples, varies }, wraps }: Signal): string | undefined {
  if (wraps) return `the times of ${name} start again; inspect it again with --wrap`;
  if (samples.lost > samples.count * MOST_LOST_SHARE)
    return `the rows of ${name} are far out of order; put them in order first, with streamop select --sort`;
  if (samples.count < LEAST_SAMPLES)
    return `the signal of ${name} is a number at fewer than ${LEAST_SAMPLES} times; name another, or give a longer log`;
  return varies ? undefined : `the signal of ${name} is constant; name one that changes`;
}

/** In ticks and in parts per million, with no more digits than mean something. */
function correctionOf({ line }: Match, { interval, other }: Pair, between: bigint, clock: Clock) {
  const nanosecond = Number(TICKS_PER_UNIT / NANOSECONDS[clock.unit ?? "s"]);
  const grain = 10n ** BigInt(Math.floor(Math.log10(Math.max(nanosecond, interval * PRECISION))));
  const places = Math.ceil(Math.log10(lengthOf(other.span()) / (Number(grain) * 1e6)));
  const drift = Number((line.drift * 1e6).toFixed(Math.max(0, Math.min(places, 9))));
  const exact = between + BigInt(Math.round(lagAt({ ...line, drift: drift / 1e6 }, 0)));
  return { drift: drift || 0, shift: ((exact + (exact < 0n ? -grain : grain) / 2n) / grain) * grain, grain };
}

function success(
  first: Signal,
  { input, name }: Signal,
  { drift, grain, shift }: ReturnType<typeof correctionOf>,
  match: Match,
  clock: Clock,
): Comparison {
  const correlation = Number(match.correlation.toFixed(3));
  const rate = `${formatTicks(BigInt(Math.round(drift * 1e9)))}ppm`;
  const places = clock.unit ? 19 - String(NANOSECONDS[clock.unit]).length : 9;
  const needs = `a shift of ${clock.spellDuration(shift)} and ${drift ? `a drift of ${rate}` : "no drift that can be told"}`;
  const reason = [
    `the signal of ${name} fits that of ${first.name} with ${needs}`,
    `, give or take ${spellAbout(Math.max(match.error * 3, Number(grain)), clock)} (correlation ${correlation})`,
    correlation < 0 ? "; one is the other upside down" : "",
    match.isGuess ? "; that is a guess, as it rests on very few events" : "",
  ].join("");
  const options = [
    ...(drift ? ["--drift", `${name}=${rate}`] : []),
    ...(shift ? ["--shift", `${name}=${clock.spellDuration(shift)}`] : []),
  ];
  const findings = { input: name, shift: Number(formatTicks(shift, places)), drift, correlation };
  return { input, findings: match.isGuess ? { ...findings, guess: true } : findings, advice: { reason, options } };
}

function failure({ input, name }: Signal, reason: string): Comparison {
  return {
    input,
    findings: { input: name, shift: null, drift: null, correlation: null, reason },
    advice: { reason: `the clock of ${name} is left as it is, since ${reason}`, options: [] },
  };
}

function explain(found: Exclude<Estimate, Match>, first: string, other: Signal, clock: Clock): string {
  switch (found.kind) {
    case "apart":
      return `its times are too far from those of ${first}; to try every shift, give --max-shift ${spellAbout(found.shift, clock)}`;
    case "beyond":
      return `the best fit is a shift of about ${spellAbout(found.shift, clock)}, which is out of range; if that can be right, give --max-shift ${spellAbout(Math.abs(found.shift) * 1.2, clock)}`;
    case "repeats":
      return `several shifts fit alike, about ${spellAbout(found.period, clock)} apart; name a signal that does not repeat, or if the clocks are surely that close, give --max-shift ${spellAbout(found.period * 0.4, clock)}`;
    case "partial": {
      const [until, about, since] = timesAround(found.time, other, clock);
      return `the signals fit only in part, with a break at about ${about}; if a clock jumped, cut ${other.name} with streamop select --until ${until} and with --since ${since}, and inspect each part`;
    }
    case "unrelated":
      return `its signal fits that of ${first} no better than chance; name a quantity that both recorded and that changes often${found.isThinned ? ", or have fast changes searched with a smaller --max-shift" : ""}, or try a larger --max-shift`;
  }
}

/** A time with one before and one after it, spelt as `select` takes them for this input alone. */
function timesAround(time: number, { input, recorder }: Signal, clock: Clock): string[] {
  const source = clock.sources[input];
  const margin = lengthOf(recorder.samples.span()) * CUT_MARGIN;
  const grain = 10n ** BigInt(Math.max(0, Math.floor(Math.log10(margin / 10))));
  return [time - margin, time, time + margin].map((one) => {
    const ticks = (((recorder.drift.origin ?? 0n) + BigInt(Math.round(one))) / grain) * grain;
    const text = new Clock([source]).spell(ticks / clock.factorOf(source));
    // The zone may be one that was only assumed here.
    return source.first?.kind === "local" ? text.replace(/(Z|[+-]\d\d:\d\d)$/, "") : text;
  });
}

/** To two digits, away from zero. */
function spellAbout(ticks: number, clock: Clock): string {
  return clock.spellDuration(roundUp(BigInt(Math.ceil(Math.abs(ticks)))) * (ticks < 0 ? -1n : 1n));
}
