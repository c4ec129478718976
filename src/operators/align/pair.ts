// What is known of the lead and one other port, and how far their rows lie from each other.
import type { TimeUnit } from "../../core/time/duration.js";
import { compareTicks } from "../../core/time/ticks.js";
import type { Gaps, Samples } from "./gap-sampler.js";
import type { MatchRule } from "./rules/index.js";

/** One port, with its times on the common clock. */
export interface Side {
  /** What options call it, and what they call its input. */
  label: string;
  inputName: string;
  first: bigint;
  last: bigint;
  count: number;
  shift: bigint;
  isNumeric: boolean;
  unit: TimeUnit | undefined;
}

export interface Pair extends Samples {
  lead: Side;
  other: Side;
  match: MatchRule;
  tolerance: bigint | undefined;
  isControl: boolean;
  /** The user has given this port a rule or tolerance that a plain `--tolerance` or `--hold` would not override. */
  isPinned?: boolean;
}

/** A chance hit or two says nothing of where the ranges meet. */
const FEWEST_INSIDE = 3;
const FAR_FACTOR = 1000n;

/** Less those far beyond either end of the other side, whose distance tells of the ranges and not of the clocks. */
export function samplesOf(pair: Pair): Gaps[] {
  const all = allSamplesOf(pair);
  const spans = all.flatMap(({ before, after }) => (before === undefined || after === undefined ? [] : before + after));
  const widest = spans.sort(compareTicks).at(-1);
  return widest === undefined || spans.length < FEWEST_INSIDE
    ? all
    : all.filter(({ before, after }) => (before ?? after ?? 0n) <= widest);
}

export function isMostlyOutside(pair: Pair): boolean {
  return samplesOf(pair).length * 2 < allSamplesOf(pair).length;
}

/** Whether the gap between the two ranges dwarfs them both. One early value that is meant to be held does not count. */
export function isFarApart({ lead, match, other }: Pair): boolean {
  if (match === "during") return false;
  if (match === "backward" && other.first === other.last && other.last < lead.first) return false;
  const [, longer] = [lead.last - lead.first, other.last - other.first].sort(compareTicks);
  const [, gap] = [lead.first - other.last, other.first - lead.last].sort(compareTicks);
  return longer > 0n && gap >= longer * FAR_FACTOR;
}

/** The tolerance that each sample would need under the pair's rule. */
export function distancesOf(pair: Pair): (bigint | undefined)[] {
  return samplesOf(pair).map(({ before, after }) => {
    if (pair.match === "backward" || pair.match === "forward") return pair.match === "backward" ? before : after;
    const sides = [before, after].filter((gap) => gap !== undefined).sort(compareTicks);
    return sides.at(pair.match === "linear" ? 1 : 0);
  });
}

/** From the side that has fewer rows, since only all of those can be matched. `before` means that the other port is earlier. */
function allSamplesOf({ fromLead, fromOther, isControl, lead, other }: Pair): Gaps[] {
  const isFromOther = !isControl && other.count < lead.count && fromOther.length > 1;
  return isFromOther ? fromOther.map(({ before, after }) => ({ before: after, after: before })) : fromLead;
}
