// A signal in even steps, and how it changes at the scale of those steps.
import type { Samples } from "./samples.js";

export interface Grid {
  /** The mean over each step of the straight lines between the samples. */
  values: Float64Array;
  /** The share of each step that lies in a gap. Beyond the samples it is infinite. */
  gaps: Float64Array;
}

export interface Steps {
  from: number;
  step: number;
  count: number;
}

/** Samples further apart than this many usual intervals have a gap between them. */
const GAP_INTERVALS = 5;
const MOST_GAP_SHARE = 0.1;
/** How many steps at either end of a grid have no change. */
export const MARGIN = 3;

export function resample(samples: Samples, { count, from, step }: Steps, interval: number): Grid {
  const [values, gaps, covered] = [0, 1, 2].map(() => new Float64Array(count));
  const longest = Math.max(1, (interval * GAP_INTERVALS) / step);
  let [left, leftValue] = [NaN, NaN];
  for (const pairs of samples.blocks({ from, until: from + count * step })) {
    for (let at = 0; at < pairs.length; at += 2) {
      const right = (pairs[at] - from) / step;
      const slope = (pairs[at + 1] - leftValue) / (right - left);
      const stop = Math.min(right, count);
      for (let start = Math.max(left, 0); start < stop;) {
        const cell = Math.floor(start);
        const end = Math.min(cell + 1, stop);
        values[cell] += (end - start) * (leftValue + slope * ((start + end) / 2 - left));
        covered[cell] += end - start;
        if (right - left > longest) gaps[cell] += end - start;
        start = end;
      }
      left = right;
      leftValue = pairs[at + 1];
    }
  }
  for (let cell = 0; cell < count; cell++) if (covered[cell] < 1 - 1e-9) gaps[cell] = Infinity;
  return { values, gaps };
}

/** With steps twice as long. Each is centred on an even one of the old. */
export function halve({ gaps, values }: Grid): Grid {
  const isEven = (_: number, index: number) => index % 2 === 0;
  return { values: smooth(values, 0).filter(isEven), gaps: smooth(gaps, Infinity).filter(isEven) };
}

/**
 * The smoothed slope, or NaN where that is unknown. Slopes are compared in place of values, since any two signals that
 * wander or have a trend are correlated.
 */
export function changesOf(grid: Grid): Float64Array {
  const [values, gaps] = [smooth(grid.values, 0), smooth(grid.gaps, Infinity)];
  return values.map((_, at) => (gaps[at - 1] + gaps[at + 1] <= MOST_GAP_SHARE ? values[at + 1] - values[at - 1] : NaN));
}

function smooth(values: Float64Array, atEnds: number): Float64Array {
  const smoothed = new Float64Array(values.length).fill(atEnds);
  for (let at = 2; at < values.length - 2; at++)
    smoothed[at] = (values[at - 2] + values[at + 2] + 4 * (values[at - 1] + values[at + 1]) + 6 * values[at]) / 16;
  return smoothed;
}
