// Why two ports hardly match, and the options that would mend it. Both the run and `inspect` reason from here.
import type { Clock } from "../../core/time/clock.js";
import { TIME_UNITS } from "../../core/time/duration.js";
import { absolute, compareTicks } from "../../core/time/ticks.js";
import { distancesOf, isMostlyOutside, type Pair, samplesOf, type Side } from "./pair.js";

export type { Side };

export interface Advice {
  reason: string;
  /** Arguments to add to the command. */
  options: string[];
  /** Set if the option is a tolerance for all inputs. */
  tolerance?: bigint;
}

const SHARE_TO_MATCH = 0.95;
/** A row this many times further from its neighbour than is usual lies in a dropout, which should not be bridged. */
const DROPOUT_FACTOR = 10n;
const STEADY_SHARE = 0.8;

/** Nothing if this pair is not the trouble. Where a count has shown that it is, a sample near one half does not clear it. */
export function advise(pair: Pair, clock: Clock, isKnownPoor = false): Advice | undefined {
  if (pair.match === "during") return byFactor(pair) ?? byStarts(pair, clock);
  const distances = distancesOf(pair);
  const reach = pair.tolerance ?? (pair.match === "exact" ? 0n : undefined);
  const matching = distances.filter((distance) => distance !== undefined && distance <= (reach ?? distance));
  const isInStep = matching.length > distances.length * (isKnownPoor ? 2 / 3 : 1 / 2) && overlapOf(pair) >= 0.5;
  const ofRanges = isInStep ? undefined : adviseOnRanges(pair, clock);
  if (ofRanges) return ofRanges;
  const advice = isInStep ? undefined : (byOffset(pair, clock) ?? byDistance(pair, distances, clock));
  // A held control reaches past its last message.
  if (!isMostlyOutside(pair) || (pair.isControl && !isInStep)) return advice;
  const inPart = `the ranges of ${pair.lead.label} and ${pair.other.label} overlap only in part`;
  return advice ? { ...advice, reason: `${advice.reason}; ${inPart}` } : { reason: inPart, options: [] };
}

export function adviseOnRanges(pair: Pair, clock: Clock): Advice | undefined {
  return byFactor(pair) ?? byRange(pair, clock);
}

function byFactor({ lead, other }: Pair): Advice | undefined {
  if (!lead.isNumeric || !other.isNumeric || lead.inputName === other.inputName) return undefined;
  const [coarse, fine] = lead.last < other.last ? [lead, other] : [other, lead];
  const stepsIn = (ratio: number) => Math.log(ratio) / Math.log(1000);
  const exactSteps = stepsIn(Number(fine.last) / Number(coarse.last));
  const steps = Math.round(exactSteps);
  const intervalOf = ({ first, last, count }: Side) => Number(last - first) / (count - 1);
  // Logs that merely differ in length have like intervals.
  const intervalsDiffer = !(stepsIn(intervalOf(fine) / intervalOf(coarse)) < steps - 0.7);
  if (!(steps >= 1 && steps <= 3 && Math.abs(exactSteps - steps) < 0.2 && intervalsDiffer)) return undefined;
  const known = [coarse.unit && TIME_UNITS.indexOf(coarse.unit), fine.unit && TIME_UNITS.indexOf(fine.unit) - steps];
  const coarseAt = known.find((index) => index !== undefined && index >= 0 && index + steps < TIME_UNITS.length) ?? 0;
  const factor = ["1,000", "1,000,000", "1,000,000,000"][steps - 1];
  return {
    reason: `the times of ${fine.label} are about ${factor} times those of ${coarse.label}, as if in a finer unit; which units they are is a guess`,
    options: [
      "--time-unit",
      `${coarse.inputName}=${TIME_UNITS[coarseAt]}`,
      "--time-unit",
      `${fine.inputName}=${TIME_UNITS[coarseAt + steps]}`,
    ],
  };
}

/** The share of the shorter range that lies within the other. */
function overlapOf({ lead, other }: Pair): number {
  const [, from] = [lead.first, other.first].sort(compareTicks);
  const [until] = [lead.last, other.last].sort(compareTicks);
  const [shorter] = [lead.last - lead.first, other.last - other.first].sort(compareTicks);
  return until < from ? 0 : shorter === 0n ? 1 : Number(until - from) / Number(shorter);
}

function byRange(pair: Pair, clock: Clock): Advice | undefined {
  const { isControl, lead, other } = pair;
  const overlap = overlapOf(pair);
  const gap = absolute(other.first - lead.first);
  // Ranges of a row or two say little, and a control that comes first can be held.
  if (overlap >= 0.5 || (isControl && pair.match === "exact" && other.first <= lead.first && other.count < lead.count))
    return undefined;
  const range = ({ label, first, last }: Side) => `${label} runs from ${clock.spell(first)} to ${clock.spell(last)}`;
  const isLikeZone = !other.isNumeric && clock.ticksOf({ amount: 26_000_000_000n, unit: "h", text: "" }) >= gap;
  return {
    reason: `the ranges ${overlap === 0 ? "do not" : "hardly"} overlap: ${range(lead)}, and ${range(other)}${isLikeZone ? " (check --zone too)" : ""}; the shift is a guess, which only lines up their first rows`,
    options: shiftBy(other, lead.first - other.first, clock),
  };
}

/** Intervals need not begin where the rows do, so nothing tells what a shift should be. */
function byStarts({ lead, other }: Pair, clock: Clock): Advice {
  const range = ({ first, last }: Side) => `from ${clock.spell(first)} to ${clock.spell(last)}`;
  const reason = `${lead.label} runs ${range(lead)}, and the intervals of ${other.label} begin ${range(other)}`;
  return {
    reason: `${reason}; if their clocks differ, give --shift${other.isNumeric ? "" : " or --zone"}`,
    options: [],
  };
}

function byOffset(pair: Pair, clock: Clock): Advice | undefined {
  const { lead, other } = pair;
  const samples = samplesOf(pair);
  const counts = new Map<bigint, number>();
  for (const { before, after } of samples) {
    for (const offset of new Set([before && -before, after]))
      if (offset) counts.set(offset, (counts.get(offset) ?? 0) + 1);
  }
  const steady = [...counts]
    .filter(([, count]) => count >= Math.max(2, samples.length * STEADY_SHARE))
    .map(([offset]) => offset);
  const nearest = steady.sort((left, right) => compareTicks(absolute(left), absolute(right))).at(0);
  if (nearest === undefined) return undefined;
  // Neighbours show an offset only up to whole intervals. The ends show the rest, if they agree.
  const atEnds = other.first - lead.first;
  const offset = atEnds !== 0n && atEnds === other.last - lead.last && lead.count === other.count ? atEnds : nearest;
  return {
    reason: `the times of ${other.label} are a steady ${clock.spellDuration(absolute(offset))} ${offset > 0n ? "after" : "before"} those of ${lead.label}`,
    options: shiftBy(other, -offset, clock),
  };
}

function byDistance(
  { isControl, isPinned, lead, match, other }: Pair,
  distances: (bigint | undefined)[],
  clock: Clock,
): Advice | undefined {
  // A port is not asked about the times at which an earlier one had no match.
  if (distances.length === 0) return undefined;
  if (isControl && match === "exact") {
    return {
      reason: `the times of ${other.label} are not those of ${lead.label}`,
      options: isPinned ? ["--match", `${other.label}=backward`] : ["--hold"],
    };
  }
  const known = distances.filter((distance) => distance !== undefined).sort(compareTicks);
  if (known.length * 2 <= distances.length) {
    return { reason: `most rows have no neighbour in ${other.label} that the rule or the key allows`, options: [] };
  }
  // Exact hits say nothing of how far the others usually are.
  const misses = known.filter((distance) => distance > 0n);
  const median = misses.at(misses.length >> 1) ?? 0n;
  const usual = known.filter((distance) => distance <= median * DROPOUT_FACTOR);
  const tolerance = roundUp(usual[Math.ceil(usual.length * SHARE_TO_MATCH) - 1]);
  const spelt = clock.spellDuration(tolerance);
  if (tolerance === 0n) return undefined;
  const reason = `the times of ${other.label} and ${lead.label} differ, but mostly by at most ${spelt}`;
  if (!isPinned) return { reason, options: ["--tolerance", spelt], tolerance };
  const rule = match === "exact" ? ["--match", `${other.label}=nearest`] : [];
  return { reason, options: [...rule, "--tolerance", `${other.label}=${spelt}`] };
}

function shiftBy({ label, shift }: Side, change: bigint, clock: Clock): string[] {
  return ["--shift", `${label}=${clock.spellDuration(shift + change)}`];
}

/** To two significant digits. */
export function roundUp(ticks: bigint): bigint {
  const step = 10n ** BigInt(Math.max(0, String(ticks).length - 2));
  return ((ticks + step - 1n) / step) * step;
}

/** The options of several pieces of advice. One tolerance, the largest, serves them all. */
export function optionsOf(advice: readonly Advice[]): string[] {
  const widest = advice
    .filter(({ tolerance }) => tolerance)
    .sort((a, b) => compareTicks(a.tolerance ?? 0n, b.tolerance ?? 0n))
    .slice(-1);
  const all = [...advice.filter(({ tolerance }) => !tolerance), ...widest].map(({ options }) => options);
  const groups = all.flatMap((options) => (options.length === 4 ? [options.slice(0, 2), options.slice(2)] : [options]));
  return [...new Map(groups.map((group) => [group.join(), group])).values()].flat();
}
