// Looks for the lag at each scale of two signals in turn, since noise hides the fine ones and trends fill the coarse ones.
// It looks beyond --max-shift too, or a lesser peak within that would pass for the true one.
import { type Evidence, evidenceOf } from "./evidence.js";
import { changesOf, halve, resample } from "./grid.js";
import { lagAt, lengthOf, type Line, type Pair } from "./pair.js";
import { type Peak, peaksOf, rivalsOf } from "./peaks.js";
import type { Span } from "./samples.js";
import { scan } from "./scan.js";
import { countKnown, momentsOf, standardised } from "./series.js";

/** The best fit at one scale. */
export interface Candidate extends Evidence {
  line: Line;
  step: number;
  isInverted: boolean;
  /** Of the first signal's changes. */
  variance: number;
  /** How far off the nearest shift is that fits about as well, if one is in range. */
  period: number | undefined;
  /** Whether a shift fits about as well, in range or not. */
  repeats: boolean;
  /** The next best correlation in range, as a share of its own. */
  runnerUp: number;
}

interface Scale {
  step: number;
  /** The times of each series' first place. */
  starts: [first: number, other: number];
}

export const MOST_STEPS = 1 << 15;
const LEAST_STEPS = 20;
/** A peak out of range, or upside down, is preferred if it is higher by this and by what noise could do. */
const CLEARLY_HIGHER = 0.03;

export function finestStepOf({ interval }: Pair, ...spans: Span[]): number {
  return Math.max(interval / 2, ...spans.map((span) => lengthOf(span) / MOST_STEPS));
}

/** The finest first. */
export function search(pair: Pair, firstSpan: Span, otherSpan: Span): Candidate[] {
  const finest = finestStepOf(pair, firstSpan, otherSpan);
  let grids = [firstSpan, otherSpan].map((span, side) => {
    const steps = { from: span.from, step: finest, count: Math.max(0, Math.floor(lengthOf(span) / finest)) };
    return resample(side === 0 ? pair.first : pair.other, steps, pair.interval);
  });
  const starts: Scale["starts"] = [firstSpan.from + finest / 2, otherSpan.from + finest / 2];
  const candidates: Candidate[] = [];
  for (let step = finest; grids.every(({ values }) => values.length >= LEAST_STEPS); step *= 2) {
    const candidate = bestAt(pair, { step, starts }, changesOf(grids[0]), changesOf(grids[1]));
    if (candidate) candidates.push(candidate);
    grids = grids.map(halve);
  }
  return candidates;
}

function bestAt(pair: Pair, { starts, step }: Scale, changes: Float64Array, otherChanges: Float64Array) {
  const [first, other] = [standardised(changes), standardised(otherChanges)];
  const middle = (other.length - 1) / 2;
  const lineOf = ({ gain, lag }: Pick<Peak, "gain" | "lag">): Line => ({
    lag: starts[0] - starts[1] + lag * step,
    centre: starts[1] + middle * step,
    drift: gain / other.length,
  });
  const isAllowed = (lag: number) => Math.abs(lag - pair.unshifted) <= pair.maxShift + step / 2;
  const isInRange = (peak: Pick<Peak, "gain" | "lag">) =>
    isAllowed(lineOf(peak).lag) || isAllowed(lagAt(lineOf(peak), 0));
  const curves = scan(first, other, (lag) => isInRange({ lag, gain: 0 }));
  const peaks = curves.map(peaksOf);
  const choices = peaks.flatMap((own, side) =>
    [own.find(isInRange), own.at(0)].flatMap((peak) => (peak ? { peak, side } : [])),
  );
  if (choices.length === 0) return undefined;
  const weigh = ({ peak: { gain, lag }, side }: (typeof choices)[number]) => {
    const moved = other.map((_, at) => valueAt(first, at + lag + (gain * (at - middle)) / other.length));
    return evidenceOf(side === 0 ? moved : moved.map((value) => -value), other, countKnown(first));
  };
  let [chosen, evidence] = [choices[0], weigh(choices[0])];
  for (const choice of choices) {
    const lead = choice.peak.correlation - chosen.peak.correlation;
    const own = lead > CLEARLY_HIGHER ? weigh(choice) : undefined;
    if (own && lead > CLEARLY_HIGHER + noiseOf(choice.peak, own)) [chosen, evidence] = [choice, own];
  }
  const { peak, side } = chosen;
  // Near the sampling interval, peaks differ merely by where the samples fell.
  const margin = Math.max(0.04, (0.075 * pair.interval) / step) * peak.correlation + 3 * noiseOf(peak, evidence);
  const rivals = rivalsOf(peak, peaks[side], curves[side], margin);
  if (!rivals) return undefined;
  const distances = rivals
    .filter((rival) => isInRange(rival) || !isInRange(peak))
    .map(({ lag }) => Math.abs(lag - peak.lag));
  return {
    ...evidence,
    line: lineOf(peak),
    step,
    isInverted: side === 1,
    variance: momentsOf(changes).variance,
    period: distances.length > 0 ? distances.reduce((least, next) => Math.min(least, next)) * step : undefined,
    repeats: rivals.length > 0,
    runnerUp: (peaks[side].find((one) => one !== peak && isInRange(one))?.correlation ?? 0) / peak.correlation,
  };
}

/** The standard error of a correlation. */
function noiseOf({ correlation }: Peak, { samples }: Evidence): number {
  return (1 - correlation ** 2) / Math.sqrt(samples);
}

function valueAt(series: Float64Array, place: number): number {
  const at = Math.floor(place);
  return series[at] + (series[at + 1] - series[at]) * (place - at);
}
