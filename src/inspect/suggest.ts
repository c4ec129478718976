import { Aligner } from "../operators/aligner.js";
import type { Gaps, Samples } from "../operators/survey.js";
import { type Declaration, flagOf } from "../plan/declare.js";
import { type OptionName, OPTIONS } from "../plan/options.js";
import type { Plan } from "../plan/plan.js";
import { type Advice, advise, optionsOf, roundUp, type Side } from "../report/advice.js";
import type { Clock } from "../time/clock.js";
import { compareAt } from "../time/instant.js";
import { shellWord } from "../words.js";
import type { Tally } from "./tally.js";

export interface Suggestion {
  command: string | undefined;
  reasons: string[];
}

const NOT_FOR_JOIN: OptionName[] = ["json", "quiet"];
/** Disorder over more than this share of a log is better sorted. */
const LATENESS_SHARE = 0.1;
/** Equal times in more than this share of the rows are the way of the log, and not slips. */
const DUPLICATES_SHARE = 0.1;

/** `needed` is advice without which the inputs cannot be compared. There is no clock if nothing makes them comparable. */
export function suggest(plan: Plan, tallies: readonly Tally[], clock: Clock | undefined, needed: Advice[]): Suggestion {
  const advice = [
    ...needed,
    ...(clock
      ? [...forOrder(plan, tallies, clock), ...forDuplicates(plan, tallies), ...forMatching(tallies, clock)]
      : []),
  ];
  const reasons = advice.map(({ reason }) => reason);
  const tags = [...tallies[0].ports.keys()];
  if (tallies.length === 1 && (tags.length < 2 || tags.includes(""))) return { command: undefined, reasons };
  const isNumbered = tags.every((tag) => /^[ioc]\d+$/.test(tag));
  const ports =
    tallies.length > 1
      ? []
      : ["--ports", isNumbered ? String(Math.max(...tags.map((tag) => Number(tag.slice(1))))) : tags.join(",")];
  const command = tallies.length === 1 && isNumbered && tags.includes("c1") ? "demux" : "join";
  const stated = (Object.entries(OPTIONS) as [OptionName, Declaration][]).flatMap(([name]) =>
    NOT_FOR_JOIN.includes(name) ? [] : (plan.raw[name] ?? []).flatMap((value) => [flagOf(name), value]),
  );
  return {
    command: ["streamop", command, ...plan.files, ...ports, ...stated, ...optionsOf(advice)].map(shellWord).join(" "),
    reasons,
  };
}

function forOrder({ inputs }: Plan, tallies: readonly Tally[], clock: Clock): Advice[] {
  const isSlight = tallies.every(
    ({ earliest, late, mostLateness, rhythm }) =>
      late === 0 || mostLateness < Number(rhythm.latest.ticks - earliest.ticks) * LATENESS_SHARE,
  );
  return tallies.flatMap(({ late, mostLateness }, input) => {
    if (late === 0) return [];
    const { name } = inputs[input];
    const lateness = clock.spellDuration(roundUp(BigInt(Math.ceil(mostLateness))));
    return {
      reason: `some rows of ${name} are out of order, by up to ${lateness}`,
      options: isSlight ? ["--lateness", `${name}=${lateness}`] : ["--sort"],
    };
  });
}

function forDuplicates({ inputs }: Plan, tallies: readonly Tally[]): Advice[] {
  return tallies.flatMap(({ duplicates, rows }, input) =>
    duplicates > rows * DUPLICATES_SHARE
      ? { reason: `many rows of ${inputs[input].name} share a time`, options: ["--duplicates", "keep"] }
      : [],
  );
}

function forMatching(tallies: readonly Tally[], clock: Clock): Advice[] {
  const sideOf = (input: number): Side => {
    const { earliest, rhythm, rows } = tallies[input];
    const source = clock.sources[input];
    const isNumeric = source.first?.kind === "number";
    return {
      label: source.name,
      inputName: source.name,
      first: earliest.ticks,
      last: rhythm.latest.ticks,
      count: rows,
      shift: 0n,
      isNumeric,
      unit: clock.ownUnitOf(source),
    };
  };
  const isPair = tallies.length === 2;
  return tallies.flatMap((tally, input) => {
    if (input === 0 || tally.rows === 0 || tallies[0].rows === 0) return [];
    const { fromLead, fromOther } = survey(tallies[0], tally);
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
    const advice = advise(pair, clock);
    if (isPair || !advice?.tolerance) return advice ?? [];
    const tolerance = `${pair.other.inputName}=${clock.spellDuration(advice.tolerance)}`;
    return { reason: advice.reason, options: ["--tolerance", tolerance] };
  });
}

/** Runs an exact join over the first times of both, as far as both are known. */
function survey(lead: Tally, other: Tally): Samples {
  const times = Float64Array.from([0, 0].concat(lead.rhythm.times, other.rhythm.times));
  const otherStart = 2 + lead.rhythm.times.length;
  const rules = { match: "exact", duplicates: "first", lateness: 0n, keyed: false } as const;
  const aligner = new Aligner({ times, keyOf: () => 0 }, { how: "inner", ports: [rules, rules] }, () => false);
  for (let message = 2; message < times.length; message += 2) {
    if (message >= otherStart) aligner.offer(1, message);
    else if (other.rhythm.isWhole || compareAt(times, message, times.length - 2) <= 0) aligner.offer(0, message);
  }
  aligner.close(0);
  aligner.close(1);
  while (aligner.step()) aligner.sets.count = 0;
  const { fromLead, fromOther } = aligner.track.lanes[1].survey;
  const interval = other.rhythm.usualInterval();
  // Where the known times do not meet, a row is taken to lie midway between two of the other's.
  const isInside = fromLead.some(isBetween);
  const isCut = !lead.rhythm.isWhole || !other.rhythm.isWhole;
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
