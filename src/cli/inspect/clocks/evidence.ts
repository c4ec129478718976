// Whether two series that have been lined up agree more than chance would have them.
import { Correlator } from "./correlator.js";
import { countKnown, dot, sharedWith, standardised, sumOf } from "./series.js";

export interface Evidence {
  /** How many independent samples the series are worth. */
  samples: number;
  /** In standard deviations of chance. */
  score: number;
  isSignificant: boolean;
  /** It rests on a spike or a step or two, which would fit any others of their shape. */
  isGuess: boolean;
}

/** High, as the best of a million shifts and drifts is taken. */
const LEAST_SCORE = 6;
const LEAST_SAMPLES = 8;
const EVENT = { correlation: 0.95, samples: 30, share: 0.7 };

/** Of standardised series, the first of which was cut from one with `firstCount` known places. */
export function evidenceOf(firstSeries: Float64Array, otherSeries: Float64Array, firstCount: number): Evidence {
  const shared = [sharedWith(firstSeries, otherSeries), sharedWith(otherSeries, firstSeries)];
  const [first, other] = shared.map(standardised);
  const count = countKnown(first);
  const correlation = dot(first, other) / count;
  const memory = memoryOf(first, other, count);
  const samples = count / memory;
  // Where a few large products make the sum, only those count. For a normal distribution this is `samples` again.
  const products = first.map((value, at) => Math.abs(value * other[at]));
  const events = (3 * sumOf(products.length, (at) => products[at]) ** 2) / dot(products, products) / memory;
  const telling = Math.min(samples, events);
  const score = Math.atanh(Math.min(correlation, 0.999)) * Math.sqrt(Math.max(0, telling - 3)) || 0;
  const isSure = telling >= LEAST_SAMPLES && score >= LEAST_SCORE;
  // Among several spikes, some two always meet while the rest lie outside the overlap.
  const share = Math.min(dot(shared[0], shared[0]) / firstCount, dot(shared[1], shared[1]) / countKnown(otherSeries));
  const isGuess =
    !isSure &&
    share > EVENT.share &&
    correlation >= EVENT.correlation &&
    samples >= EVENT.samples &&
    events < samples / 4;
  return { samples, score, isSignificant: isSure || isGuess, isGuess };
}

/** How many neighbours are worth one independent sample, by Bartlett's formula. */
function memoryOf(first: Float64Array, other: Float64Array, count: number): number {
  const correlator = new Correlator(first.length * 2);
  const [ofFirst, ofOther] = [first, other].map((series) => {
    const spectrum = correlator.spectrumOf(series);
    return correlator.correlate(spectrum, spectrum, 0, series.length);
  });
  // Far lags add mostly noise, and would leave an oscillation worth nothing however often it repeats.
  const swing = Math.max(...[ofFirst, ofOther].map((sums) => sums.findIndex((sum) => sum <= 0)));
  const reach = Math.min(first.length, Math.max(count / 32, swing * 8));
  return Math.max(1, (2 * sumOf(reach, (lag) => ofFirst[lag] * ofOther[lag])) / count ** 2 - 1);
}
