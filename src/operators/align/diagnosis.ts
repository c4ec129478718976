// After a run that aligned ports: why few times matched, or why those that did may mean nothing.
import type { PortAccounts, SavedLedger } from "../../core/messages/ledger.js";
import type { Problem } from "../../core/problem.js";
import { count, grouped, sentence, shellWord } from "../../core/words.js";
import { portLabel } from "../../inputs/ports/labels.js";
import type { OperatorContext, StepOutcome, Tally } from "../definition.js";
import { type Advice, advise, adviseOnRanges, optionsOf } from "./advice.js";
import type { Aligner } from "./aligner.js";
import { type MatchingOptions, pinnedPorts } from "./alignment.js";
import type { Alignment } from "./matcher.js";
import { isFarApart, type Pair, type Side } from "./pair.js";

export interface DiagnosisParts {
  context: OperatorContext<MatchingOptions>;
  aligner: Aligner;
  matchesControls: boolean;
  /** Lines that give another cause, which the operator knows of. */
  explain?: (sides: readonly (Side | undefined)[]) => string[] | undefined;
}

export function reviewMatching(parts: DiagnosisParts, { hasFaultyClock, run }: StepOutcome): Problem[] {
  // The ranges that a faulty clock leaves would only mislead.
  if (!hasFaultyClock) diagnose(parts, run);
  const { minMatch } = parts.context.plan.options;
  const matched = parts.aligner.matcher.wholeSets;
  const decided = Object.values({ ...run[0].dropped, "out-of-range": 0 }).reduce(
    (sum, some) => sum + some,
    run[0].used,
  );
  if (minMatch === undefined || matched * 100 >= minMatch * decided) return [];
  return [
    {
      cause: `only ${grouped(matched)} of the lead's ${count(decided, "row")} matched, which is under --min-match ${minMatch}`,
    },
  ];
}

/** A count that stays a small integer as it falls. */
const NEVER_DUE = 2 ** 30 - 1;

/** Rows that match poorly are left to the engine whose samples will explain that. */
export function tallyOf({ matcher }: Aligner): Tally {
  return {
    get count() {
      return matcher.wholeSets;
    },
    set count(count) {
      matcher.wholeSets = count;
    },
    stopSampling() {
      for (const cursor of matcher.cursors) cursor.untilSample = NEVER_DUE;
    },
    isUsual: (count, ports) => !isPoorMatch(matcher.alignment, count, Math.min(...ports.map(rowsInPlay))),
  };
}

function rowsInPlay({ dropped, used }: SavedLedger): number {
  return used + (dropped.unmatched ?? 0) + (dropped.unrouted ?? 0) + (dropped["no-control"] ?? 0);
}

function isPoorMatch({ every, how, ports }: Alignment, wholeSets: number, fewestRows: number): boolean {
  // A grid or intervals leave rows unused by design, so only an empty result calls for a reason.
  const isSparse = every !== undefined || ports.slice(1).every(({ ends }) => ends);
  return how !== "outer" && (isSparse ? wholeSets === 0 && fewestRows > 0 : wholeSets * 2 < fewestRows);
}

function diagnose(parts: DiagnosisParts, ports: readonly PortAccounts[]): void {
  const { aligner, context } = parts;
  const { clock, diagnostics } = context;
  const { alignment, wholeSets } = aligner.matcher;
  const inPlay = ports.map(rowsInPlay);
  const fewest = Math.min(...inPlay);
  const sides = inPlay.map((rows, port) => sideOf(context, aligner.extent(port), port, rows));
  const pairs = pairsOf(parts, sides);
  const isPoor = isPoorMatch(alignment, wholeSets, fewest);
  const concerned = isPoor ? pairs : pairs.filter(isFarApart);
  if (!isPoor && concerned.length === 0) return;
  const headline = isPoor
    ? `${wholeSets > 0 ? `only ${count(wholeSets, "time")}` : "no time"} matched, though the smallest input has ${count(fewest, "row")}`
    : "the inputs lie over a thousand times their length apart, so the result may mean nothing";
  const explanation = parts.explain?.(sides);
  const advice = concerned.flatMap(
    (pair) => (isPoor ? advise(pair, clock, pairs.length === 1) : adviseOnRanges(pair, clock)) ?? [],
  );
  const mayHold = isPoor && pairs.length === ports.length - 1 && pairs.every(wouldHold);
  if (explanation) diagnostics.warn(headline, ...explanation);
  else if (!alignment.every || optionsOf(advice).length > 0)
    diagnostics.warn(headline, ...adviceLines(advice, mayHold));
}

function sideOf(
  context: OperatorContext,
  extent: [bigint, bigint] | undefined,
  port: number,
  rows: number,
): Side | undefined {
  if (!extent) return undefined;
  const { clock, ports, shifts } = context;
  const { input } = ports[port];
  const source = clock.sources[input];
  return {
    label: input === ports[0].input ? portLabel(context, port) : source.name,
    inputName: source.name,
    first: extent[0],
    last: extent[1],
    count: rows,
    shift: shifts[port],
    isNumeric: source.first?.kind === "number",
    unit: clock.ownUnitOf(source),
  };
}

function pairsOf(
  { aligner: { matcher }, context, matchesControls }: DiagnosisParts,
  sides: readonly (Side | undefined)[],
): Pair[] {
  const pinned = pinnedPorts(context);
  const [lead] = sides;
  return sides.flatMap((other, port) => {
    if (port === 0 || !lead || !other) return [];
    const { rules, sampler } = matcher.cursors[port];
    const { fromLead, fromOther } = matcher.alignment.every ? { fromLead: [], fromOther: [] } : sampler;
    const { match, tolerance } = rules;
    return { lead, other, fromLead, fromOther, match, tolerance, isControl: matchesControls, isPinned: pinned[port] };
  });
}

function wouldHold({ isControl, isPinned, lead, match, other }: Pair): boolean {
  return isControl && !isPinned && match === "exact" && other.first * 2n < lead.first + lead.last;
}

function adviceLines(advice: readonly Advice[], mayHold: boolean): string[] {
  const options = optionsOf(advice).map(shellWord).join(" ");
  const orHold = mayHold && !/--hold|--time-unit/.test(options) ? ", or --hold" : "";
  return [
    ...new Set(advice.map(({ reason }) => sentence(reason))),
    options ? `Try: ${options}${orHold}` : "streamop inspect shows the inputs on one timeline.",
  ];
}
