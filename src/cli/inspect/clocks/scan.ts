// The correlation of two series at every lag, each with the drift that suits it best.
import { Correlator } from "./correlator.js";

/** Place `i` of the other series is set against place `i + lag` of the first, and drifts from that about its middle. */
export interface Curve {
  leastLag: number;
  /** NaN where the series share too little to tell. */
  correlations: Float64Array;
  /** How many steps the other series gains over its length. */
  gains: Int8Array;
}

export const MOST_DRIFT = 0.02;
const MOST_GAIN = 32;
/** Of the most that they share at any lag in range. */
const LEAST_OVERLAP = 1 / 3;
/** Of the variance that a series has as a whole. */
const LEAST_VARIANCE = 0.01;

/** Of standardised series. The second curve is that with the other one upside down. */
export function scan(first: Float64Array, other: Float64Array, isInRange: (lag: number) => boolean): [Curve, Curve] {
  const [leastLag, count] = [1 - other.length, first.length + other.length - 1];
  const correlator = new Correlator(count);
  const { means, scales } = normsOf(first, other, correlator, isInRange);
  const mostGain = Math.min(MOST_GAIN, Math.floor(other.length * MOST_DRIFT));
  const spectrum = correlator.spectrumOf(first);
  // Within a piece the drift is less than a step, so the sums for any drift are those of the pieces, each moved a little.
  const pieceCount = Math.max(1, mostGain);
  const pieces = Array.from({ length: pieceCount }, (_, piece) => {
    const [start, end] = [piece, piece + 1].map((edge) => Math.floor((edge * other.length) / pieceCount));
    const own = correlator.spectrumOf(other.subarray(start, end), start);
    return Float32Array.from(correlator.correlate(spectrum, own, leastLag - MOST_GAIN, count + 2 * MOST_GAIN));
  });
  const [upright, inverted] = [0, 1].map(() => ({
    leastLag,
    correlations: scales.map((scale) => (Number.isNaN(scale) ? NaN : -Infinity)),
    gains: new Int8Array(count),
  }));
  const sums = new Float64Array(count);
  const [start, end] = [scales.findIndex(Number.isFinite), scales.findLastIndex(Number.isFinite) + 1];
  for (let gain = -mostGain; gain <= mostGain && start >= 0; gain++) {
    sums.fill(0);
    pieces.forEach((piece, index) => {
      const moved = MOST_GAIN + Math.round(gain * ((index + 0.5) / pieceCount - 0.5));
      for (let at = start; at < end; at++) sums[at] += piece[at + moved];
    });
    for (let at = start; at < end; at++) {
      const correlation = (sums[at] - means[at]) * scales[at];
      keepBest(upright, at, correlation, gain);
      keepBest(inverted, at, -correlation, gain);
    }
  }
  return [upright, inverted];
}

function keepBest({ correlations, gains }: Curve, at: number, correlation: number, gain: number): void {
  if (!(correlation > correlations[at])) return;
  correlations[at] = correlation;
  gains[at] = gain;
}

/** For each lag, what turns a sum of products into the correlation of just the parts that overlap. */
function normsOf(
  first: Float64Array,
  other: Float64Array,
  correlator: Correlator,
  isInRange: (lag: number) => boolean,
): { means: Float64Array; scales: Float64Array } {
  const [leastLag, count] = [1 - other.length, first.length + other.length - 1];
  const [ofFirst, ofOther] = [first, other].map((series) =>
    [0, 1, 2].map((power) => correlator.spectrumOf(series.map((value) => (Number.isNaN(value) ? 0 : value ** power)))),
  );
  const sumsOf = (power: number, otherPower: number) =>
    correlator.correlate(ofFirst[power], ofOther[otherPower], leastLag, count);
  const [shared, sums, otherSums] = [sumsOf(0, 0), sumsOf(1, 0), sumsOf(0, 1)];
  const [squares, otherSquares] = [sumsOf(2, 0), sumsOf(0, 2)];
  const most = shared.reduce((sofar, overlap, at) => (isInRange(leastLag + at) ? Math.max(sofar, overlap) : sofar), 0);
  const scales = shared.map((overlap, at) => {
    const spread = squares[at] - sums[at] ** 2 / overlap;
    const otherSpread = otherSquares[at] - otherSums[at] ** 2 / overlap;
    const isEnough =
      overlap > Math.max(4, most * LEAST_OVERLAP) && Math.min(spread, otherSpread) > overlap * LEAST_VARIANCE;
    return isEnough ? 1 / Math.sqrt(spread * otherSpread) : NaN;
  });
  return { means: shared.map((overlap, at) => (sums[at] * otherSums[at]) / overlap), scales };
}
