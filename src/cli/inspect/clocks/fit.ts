// One step of least squares, from a line that nearly lines up two signals to one that does so better.
import { changesOf, MARGIN, resample } from "./grid.js";
import { lagAt, type Line, type Pair } from "./pair.js";
import { MOST_DRIFT } from "./scan.js";
import { byWindow, countKnown, dot, sharedWith, standardised, sumOf } from "./series.js";

/** Equal stretches of the other signal. */
export interface Windows {
  starts: number[];
  step: number;
  count: number;
}

export interface Fit {
  line: Line;
  /** How far it has moved, at the most. */
  change: number;
  /** The standard error of its lag at its centre, and furthest from that. */
  error: number;
  errorAtEnds: number;
  correlation: number;
  /** The standardised changes of both signals, window after window. */
  first: Float64Array;
  other: Float64Array;
  slopes: Float64Array;
}

/** How many steps of smoothed noise are worth one independent sample. */
export const SMOOTHING = 3;
const LEAST_DRIFT_SCORE = 4;
/** In sampling intervals, the least that a drift must add up to. A lone edge can be off by half of one either way. */
const LEAST_GAIN = { usually: 0.05, ofFewEvents: 1.5 };
const FEW_WINDOWS = 4;

/** Nothing if the line is not near a peak. */
export function fit(pair: Pair, line: Line, windows: Windows, isInverted: boolean): Fit | undefined {
  const { count, starts, step } = windows;
  const [first, other] = changesIn(pair, line, windows, isInverted);
  const [firstSlopes, otherSlopes] = [first, other].map((series) => slopesOf(series, count));
  const times = first.map((_, at) => starts[Math.floor(at / count)] + ((at % count) + 0.5) * step);
  const misfits = first.map((value, at) => other[at] - value);
  const slopes = firstSlopes.map((slope, at) => (slope + otherSlopes[at]) / 2);
  // The noise in one slope is unrelated to that in the other, so their product has only what the signals share.
  const weights = firstSlopes.map((slope, at) => slope * otherSlopes[at]);
  const weightsByWindow = byWindow(firstSlopes, otherSlopes, count);
  const known = countKnown(first);
  const weight = sumOf(starts.length, (window) => weightsByWindow[window]);
  // A gain or an offset can stand in for a lag, as it does wholly in an exponential.
  const forLag = weight - (sumOf(slopes.length, (at) => slopes[at]) ** 2 + dot(slopes, first) ** 2) / known;
  if (!(forLag > 0)) return undefined;
  const centre = dot(weights, times) / weight;
  const distances = times.map((time) => time - centre);
  const forDrift = sumOf(weights.length, (at) => weights[at] * distances[at] ** 2);
  const turns = slopes.map((slope, at) => slope * distances[at]);
  const [moved, turned] = [dot(slopes, misfits) / forLag, dot(turns, misfits) / forDrift || 0];
  const rests = misfits.map((misfit, at) => misfit - slopes[at] * moved - turns[at] * turned);
  // The greater of what noise would explain, and of how the windows differ.
  const spreadOf = (terms: Float64Array) => {
    const sums = byWindow(terms, rests, count);
    return Math.sqrt(Math.max(dot(sums, sums), (SMOOTHING * dot(rests, rests) * dot(terms, terms)) / known)) * step;
  };
  const lag = { change: moved * step, error: spreadOf(slopes) / forLag };
  const drift = { change: turned * step, error: spreadOf(turns) / forDrift };
  const length = Math.sqrt((12 * forDrift) / weight);
  const isFew = weight ** 2 / dot(weightsByWindow, weightsByWindow) < FEW_WINDOWS;
  const leastGain = pair.interval * (isFew ? LEAST_GAIN.ofFewEvents : LEAST_GAIN.usually);
  const rate = line.drift + drift.change;
  const size = Math.abs(rate);
  const drifts = size > drift.error * LEAST_DRIFT_SCORE && size * length > leastGain && size < MOST_DRIFT * 2;
  const next = {
    centre,
    lag: lagAt(line, centre) + Math.max(-step, Math.min(step, lag.change)),
    drift: drifts ? rate : 0,
  };
  const reach = Math.max(centre - times[0], times[times.length - 1] - centre);
  return {
    line: next,
    change: Math.abs(lag.change) + Math.abs(next.drift - line.drift) * reach,
    error: lag.error,
    errorAtEnds: Math.hypot(lag.error, drifts || (!isFew && forDrift > 0) ? drift.error * reach : 0),
    correlation: dot(first, other) / known,
    first,
    other,
    slopes,
  };
}

function changesIn(pair: Pair, line: Line, { count, starts, step }: Windows, isInverted: boolean): Float64Array[] {
  const [first, other] = [0, 1].map(() => new Float64Array(starts.length * count));
  starts.forEach((start, window) => {
    const own = { from: start - MARGIN * step, step, count: count + 2 * MARGIN };
    const moved = { ...own, from: own.from + lagAt(line, own.from), step: step * (1 + line.drift) };
    first.set(changesOf(resample(pair.first, moved, pair.interval)).subarray(MARGIN, -MARGIN), window * count);
    other.set(changesOf(resample(pair.other, own, pair.interval)).subarray(MARGIN, -MARGIN), window * count);
  });
  const upright = isInverted ? other.map((value) => -value) : other;
  return [standardised(sharedWith(first, upright)), standardised(sharedWith(upright, first))];
}

function slopesOf(series: Float64Array, count: number): Float64Array {
  return series.map((_, at) => ((at + 1) % count < 2 ? NaN : (series[at + 1] - series[at - 1]) / 2));
}
