// The line that takes one signal's times to another's, or the reason that there is none to be trusted.
import { lagAt, lengthOf, type Line, near, type Pair } from "./pair.js";
import { refine } from "./refine.js";
import type { Span } from "./samples.js";
import { type Candidate, finestStepOf, MOST_STEPS, search } from "./search.js";

export interface Match {
  kind: "match";
  line: Line;
  /** A standard error. */
  error: number;
  correlation: number;
  isGuess: boolean;
}

export type Estimate =
  | Match
  /** `isThinned` says that a smaller range would be searched in more detail. */
  | { kind: "unrelated"; isThinned: boolean }
  | { kind: "repeats"; period: number }
  | { kind: "partial"; time: number }
  /** The range would have to reach this far. */
  | { kind: "apart" | "beyond"; shift: number };

/** What is left of a repeating signal at coarser scales is an artefact, unless it has this share of its variance. */
const LEAST_VARIANCE = 0.1;
/** The changes of a signal that is smooth between its samples gain this much variance from one scale to the next. */
const SMOOTH_GROWTH = 2.5;
/** A rough one can repeat at one scale and not at another by how it was sampled, so that one must be far ahead. */
const MOST_RUNNER_UP = 0.6;
const GROWTH = 4;

export function estimate(pair: Pair): Estimate {
  const { maxShift, unshifted } = pair;
  const [first, other] = [pair.first.span(), pair.other.span()];
  const shorter = Math.min(lengthOf(first), lengthOf(other));
  if (lengthOf(near(first, other, unshifted, maxShift)) <= 0) {
    const furthest = Math.max(first.until - other.from - unshifted, other.until + unshifted - first.from);
    return { kind: "apart", shift: furthest };
  }
  const reach = Math.max(maxShift, shorter / 2);
  const spans = [near(first, other, unshifted, reach), near(other, first, -unshifted, reach)] as const;
  const step = finestStepOf(pair, ...spans);
  const isThinned = step > pair.interval;
  const whole = search(pair, ...spans);
  const lag = whole.find(({ isSignificant }) => isSignificant)?.line.lag ?? unshifted;
  // Long steps average out a fast signal, so an excerpt must show whether that repeats.
  const detail = isThinned ? searchExcerpt(pair, lag, 0.5, (pair.interval * MOST_STEPS) / 4).candidates : [];
  let found = conclude(pair, whole, detail, spans[1]);
  const length = Math.max(maxShift * 4, (pair.interval * MOST_STEPS) / 4);
  for (const place of length * 2 < step * MOST_STEPS ? [0, 0.5] : []) {
    if (found && found.kind !== "repeats") break;
    const { candidates, span } = searchExcerpt(pair, unshifted, place, length);
    found = conclude(pair, candidates, [...detail, ...candidates], span) ?? found;
  }
  return found ?? { kind: "unrelated", isThinned: isThinned && length > (pair.interval * MOST_STEPS) / 2 };
}

/** `place` is from 0, for the start of what the signals share at this lag, to 1. */
function searchExcerpt(
  pair: Pair,
  lag: number,
  place: number,
  length: number,
): { candidates: Candidate[]; span: Span } {
  const first = pair.first.span();
  const shared = near(pair.other.span(), first, -lag);
  const from = shared.from + Math.max(0, lengthOf(shared) - length) * place;
  const span = { from, until: Math.min(shared.until, from + length) };
  return { candidates: search(pair, near(first, span, lag, length / 2), span), span };
}

function conclude(pair: Pair, candidates: Candidate[], detail: Candidate[], searched: Span): Estimate | undefined {
  const repeating = [...detail, ...candidates].filter(({ isSignificant, repeats }) => isSignificant && repeats);
  const isRough = candidates.length < 2 || candidates[1].variance < candidates[0].variance * SMOOTH_GROWTH;
  const isArtefact = ({ runnerUp, step, variance }: Candidate) =>
    repeating.some(
      (one) =>
        (one.step < step && variance < one.variance * LEAST_VARIANCE) ||
        (isRough && one.period !== undefined && runnerUp > MOST_RUNNER_UP),
    );
  const ranked = candidates
    .filter((candidate) => candidate.isSignificant && candidate.period === undefined && !isArtefact(candidate))
    .sort((one, other) => Number(one.isGuess) - Number(other.isGuess) || other.score - one.score);
  if (ranked.length > 0) return confirm(pair, ranked[0], searched) ?? partialAmong(pair, ranked.slice(1), searched);
  const { period } =
    repeating
      .filter((one) => one.period)
      .sort((one, other) => other.variance - one.variance)
      .at(0) ?? {};
  return period === undefined ? undefined : { kind: "repeats", period };
}

/** A jump can keep the fit from settling at one scale, and show at another. */
function partialAmong(pair: Pair, candidates: Candidate[], searched: Span): Estimate | undefined {
  return candidates.map((one) => confirm(pair, one, searched)).find((found) => found?.kind === "partial");
}

/** Refines a candidate, and carries it by stages from the span that was searched to all that the signals share. */
function confirm(pair: Pair, rough: Candidate, searched: Span): Estimate | undefined {
  const [first, other] = [pair.first.span(), pair.other.span()];
  for (let { line } = rough, reach = 0; ; reach = (reach + lengthOf(searched) / 2) * GROWTH) {
    const shared = near(other, first, -line.lag);
    const span = near(shared, searched, 0, reach);
    const refined = refine(pair, rough, line, span);
    if (!refined) return undefined;
    if (refined.disagreesAt !== undefined) return { kind: "partial", time: refined.disagreesAt };
    line = refined.line;
    if (lengthOf(span) < lengthOf(shared)) continue;
    const shift = lagAt(line, 0) - pair.unshifted;
    if (Math.abs(shift) > pair.maxShift) return { kind: "beyond", shift };
    const correlation = rough.isInverted ? -refined.correlation : refined.correlation;
    // A lone edge can lie anywhere between two samples.
    const error = Math.max(refined.errorAtEnds, rough.isGuess ? pair.interval / 3 : 0);
    return { kind: "match", line, error, correlation, isGuess: rough.isGuess };
  }
}
