// The places at which a curve of correlations has its maxima.
import type { Curve } from "./scan.js";

export interface Peak {
  /** Its place in the curve. */
  at: number;
  /** This and the correlation are those of a parabola through the top, which lies between steps. */
  lag: number;
  correlation: number;
  gain: number;
}

/** The highest first. */
export function peaksOf({ correlations, gains, leastLag }: Curve): Peak[] {
  const peaks: Peak[] = [];
  for (let at = 1; at < correlations.length - 1; at++) {
    const [before, top, after] = [correlations[at - 1], correlations[at], correlations[at + 1]];
    if (!(top > before && top >= after && top > 0)) continue;
    const offset = (after - before) / (2 * (2 * top - before - after));
    const correlation = Math.min(1, top + ((after - before) * offset) / 4);
    peaks.push({ at, lag: leastLag + at + offset, correlation, gain: gains[at] });
  }
  return peaks.sort((one, other) => other.correlation - one.correlation);
}

/** The peaks beyond the slopes of this one that come within `margin` of it. Nothing if it is a ridge that never falls. */
export function rivalsOf(
  peak: Peak,
  peaks: readonly Peak[],
  { correlations }: Curve,
  margin: number,
): Peak[] | undefined {
  const foot = peak.correlation - Math.min(margin * 1.5, peak.correlation / 2);
  const [start, end] = [-1, 1].map((direction) => {
    let at = peak.at + direction;
    while (correlations[at] > foot) at += direction;
    return at;
  });
  if (!(correlations[start] <= foot && correlations[end] <= foot)) return undefined;
  return peaks.filter(({ at, correlation }) => (at < start || at > end) && correlation > peak.correlation - margin);
}
