import { MOST_PORTS } from "../../core/messages/messages.js";
import type { Clock } from "../../core/time/clock.js";
import { compareAt } from "../../core/time/instant.js";
import { compareTicks } from "../../core/time/ticks.js";
import { shellWord } from "../../core/words.js";
import { type Advice, advise, optionsOf, roundUp } from "../../operators/align/advice.js";
import type { Gaps, Samples } from "../../operators/align/gap-sampler.js";
import type { Side } from "../../operators/align/pair.js";
import { JoinOperator } from "../../operators/join/join.js";
import { type LogPart, seriesAmong } from "../../operators/join/series.js";
import { flagOf } from "../../plan/declare.js";
import type { Plan } from "../../plan/plan.js";
import type { Comparison } from "./clocks/compare.js";
import { CLOCK_OPTIONS } from "./clocks/options.js";
import { INSPECT_OPTIONS } from "./command.js";
import { clockFault, forOrder } from "./disorder.js";
import type { Summary } from "./summary.js";

export interface Suggestion {
  command: string | undefined;
  reasons: string[];
}

const NOT_FOR_JOIN = ["json", "quiet", ...Object.keys(CLOCK_OPTIONS)];
/** Equal times in more than this share of the rows are the way of the log, and not slips. */
const DUPLICATES_SHARE = 0.1;
const SHARE_TO_MATCH = 0.95;

/** `needed` is advice without which the inputs cannot be compared. There is no clock if nothing makes them comparable. */
export function suggest(
  plan: Plan,
  summaries: readonly Summary[],
  clock: Clock | undefined,
  needed: Advice[],
  comparisons: readonly Comparison[],
): Suggestion {
  const faults = summaries.map(
    (summary, input) => clock && clockFault(plan.inputs[input], summary, clock.sources[input], clock),
  );
  const isSound = !faults.some(Boolean);
  const series = clock && isSound && comparisons.length === 0 && seriesAmong(plan, partsOf(summaries), clock);
  // All else that was measured would be different for the whole log.
  if (series) return { command: commandOf(plan, ["inspect", ...series.files], []), reasons: [series.reason] };
  const advice = [...needed, ...faults.filter((fault) => fault !== undefined), ...comparisons.map((one) => one.advice)];
  if (clock) {
    // A faulty clock spoils the ranges, but not the distances between neighbours.
    const ofMatching = forMatching(summaries, clock, comparisons).filter(
      ({ options }) => isSound || options[0] === "--tolerance",
    );
    advice.push(...forOrder(plan, summaries, faults, clock), ...forDuplicates(plan, summaries), ...ofMatching);
  }
  const [command, ...ports] = summaries.length > 1 ? ["join"] : forTags([...summaries[0].ports.keys()]);
  return {
    command: command && commandOf(plan, [command, ...plan.files, ...ports], advice),
    reasons: advice.map(({ reason }) => reason),
  };
}

function commandOf({ raw }: Plan, start: readonly string[], advice: readonly Advice[]): string {
  const stated = Object.keys(INSPECT_OPTIONS).flatMap((name) =>
    NOT_FOR_JOIN.includes(name) ? [] : (raw[name] ?? []).flatMap((value) => [flagOf(name), value]),
  );
  return ["streamop", ...start, ...stated, ...optionsOf(advice)].map(shellWord).join(" ");
}

/** The command for one input with these tags, and its `--ports`. Nothing, if that option could not name them. */
function forTags(tags: readonly string[]): string[] {
  if (tags.length < 2 || tags.some((tag) => tag === "" || tag.includes(",") || tag !== tag.trim())) return [];
  const highest = Math.max(...tags.map((tag) => Number(tag.slice(1))));
  const areAll = (pattern: RegExp) => highest <= MOST_PORTS && tags.every((tag) => pattern.test(tag));
  if (areAll(/^(i1|c[1-9]\d*)$/)) return ["demux", "--ports", String(highest)];
  return ["join", "--ports", areAll(/^[io][1-9]\d*$/) && highest > 1 ? String(highest) : tags.join(",")];
}

function partsOf(summaries: readonly Summary[]): LogPart[] {
  return summaries.flatMap(({ earliest, fields, sampling, rows }, input) =>
    rows > 0
      ? { input, first: earliest.ticks, last: sampling.latest.ticks, count: rows, fields: [...fields.keys()] }
      : [],
  );
}

function forDuplicates({ inputs }: Plan, summaries: readonly Summary[]): Advice[] {
  return summaries.flatMap(({ duplicates, rows }, input) =>
    duplicates > rows * DUPLICATES_SHARE
      ? { reason: `many rows of ${inputs[input].name} share a time`, options: ["--duplicates", "keep"] }
      : [],
  );
}

function forMatching(summaries: readonly Summary[], clock: Clock, comparisons: readonly Comparison[]): Advice[] {
  const sideOf = (input: number): Side => {
    const { earliest, sampling, rows } = summaries[input];
    const source = clock.sources[input];
    const isNumeric = source.first?.kind === "number";
    return {
      label: source.name,
      inputName: source.name,
      first: earliest.ticks,
      last: sampling.latest.ticks,
      count: rows,
      shift: 0n,
      isNumeric,
      unit: clock.ownUnitOf(source),
    };
  };
  const isPair = summaries.length === 2;
  return summaries.flatMap((summary, input) => {
    if (input === 0 || summary.rows === 0 || summaries[0].rows === 0) return [];
    const { fromLead, fromOther } = sampleGaps(summaries[0], summary);
    const pair = {
      fromLead,
      // Among several inputs a slow one must reach every row of the lead, or it would thin out all the others.
      fromOther: isPair ? fromOther : [],
      lead: sideOf(0),
      other: sideOf(input),
      match: "exact" as const,
      tolerance: undefined,
      isControl: false,
    };
    const usual = advise(pair, clock);
    const compared = comparisons.find((one) => one.input === input);
    // What the signals say of a shift comes before any guess from the times alone.
    const isOverruled = compared && (compared.advice.options.length > 0 || usual?.options[0] === "--shift");
    const advice = isOverruled ? forAnyPhase(isPair ? summaries : [summary], pair.other.label, clock) : usual;
    if (isPair || !advice?.tolerance) return advice ?? [];
    const tolerance = `${pair.other.inputName}=${clock.spellDuration(advice.tolerance)}`;
    return { reason: advice.reason, options: ["--tolerance", tolerance] };
  });
}

/** Rows of another clock can fall anywhere between two rows of the fastest of these inputs. */
function forAnyPhase(summaries: readonly Summary[], name: string, clock: Clock): Advice | undefined {
  const intervals = summaries.flatMap(({ sampling }) => sampling.intervalAt(SHARE_TO_MATCH) ?? []);
  const interval = intervals.sort(compareTicks).at(0);
  if (interval === undefined) return undefined;
  // A little over half, as a drift stretches the intervals too.
  const tolerance = roundUp((interval * 51n) / 100n);
  const spelt = clock.spellDuration(tolerance);
  return {
    reason: `the rows of ${name} fall between the others, mostly within ${spelt} of one`,
    options: ["--tolerance", spelt],
    tolerance,
  };
}

/** Runs an exact join over the first times of both, as far as both are known. */
function sampleGaps(lead: Summary, other: Summary): Samples {
  const times = Float64Array.from([0, 0].concat(lead.sampling.times, other.sampling.times));
  const otherStart = 2 + lead.sampling.times.length;
  const rules = { match: "exact", duplicates: "first", lateness: 0n, keyed: false } as const;
  const aligner = new JoinOperator({ times, keyOf: () => 0 }, { how: "inner", ports: [rules, rules] }, () => false);
  for (let message = 2; message < times.length; message += 2) {
    if (message >= otherStart) aligner.offer(1, message);
    else if (other.sampling.isWhole || compareAt(times, message, times.length - 2) <= 0) aligner.offer(0, message);
  }
  aligner.close(0);
  aligner.close(1);
  while (aligner.step()) aligner.results.count = 0;
  const { fromLead, fromOther } = aligner.matcher.cursors[1].sampler;
  const interval = other.sampling.usualInterval();
  // Where the known times do not meet, a row is taken to lie midway between two of the other's.
  const isInside = fromLead.some(isBetween);
  const isCut = !lead.sampling.isWhole || !other.sampling.isWhole;
  return isCut && !isInside && interval
    ? { fromLead: [{ before: interval / 2n, after: interval / 2n }], fromOther: [] }
    : { fromLead: inOverlap(fromLead), fromOther: inOverlap(fromOther) };
}

function isBetween({ before, after }: Gaps): boolean {
  return before !== undefined && after !== undefined;
}

/** A row from before or after the other input's recording has no partner, however wide the tolerance. */
function inOverlap(samples: Gaps[]): Gaps[] {
  return samples.some(isBetween) ? samples.filter(isBetween) : samples;
}
