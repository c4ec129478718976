// Whether a line that fits on the whole fails for a stretch, as it does where a clock jumped or changed its rate.
import { type Fit, SMOOTHING, type Windows } from "./fit.js";
import { byWindow, countKnown, medianOf } from "./series.js";

/** So many windows in a row must disagree, as an outlier could make one or two do so. */
const RUN = 3;
/** Of the usual correlation. */
const LEAST_SHARE = 0.6;
const STANDARD_ERRORS = 4;

export function disagrees({ first, other, slopes }: Fit, windows: Windows, interval: number): boolean {
  const { count, starts, step } = windows;
  const misfits = first.map((value, at) => other[at] - value);
  const [ofFirst, ofOther, ofMisfits, ofSlopes] = [first, other, misfits, slopes].map((one) =>
    byWindow(one, one, count),
  );
  const [shared, pulls] = [byWindow(first, other, count), byWindow(slopes, misfits, count)];
  const size = countKnown(first) / starts.length;
  const all = starts.map((_, at) => ({
    energy: Math.min(ofFirst[at], ofOther[at]) / size,
    correlation: shared[at] / Math.sqrt(ofFirst[at] * ofOther[at]),
    lag: (step * pulls[at]) / ofSlopes[at],
    error: step * Math.sqrt((SMOOTHING * ofMisfits[at]) / size / ofSlopes[at]),
  }));
  const usual = medianOf(all.filter(({ energy }) => energy > 0.1).map(({ correlation }) => correlation));
  // Where there is only noise, nothing can agree.
  const lively = all.filter(({ energy }) => energy > Math.max(0.1, 2 * (1 - usual)));
  const doubt = (STANDARD_ERRORS * (1 - usual ** 2)) / Math.sqrt((size * RUN) / SMOOTHING);
  const least = Math.min(usual * LEAST_SHARE, usual - doubt);
  return lively.some((_, from) => {
    const run = lively.slice(from, from + RUN);
    if (run.length < RUN) return false;
    const isOff = (sign: number) =>
      run.every(({ error, lag }) => lag * sign > Math.max(interval / 2, error * STANDARD_ERRORS));
    return isOff(1) || isOff(-1) || run.reduce((sum, { correlation }) => sum + correlation, 0) < least * RUN;
  });
}
