// From a rough line to an exact one, by fitting ever finer steps for as long as that lessens the error.
import { disagrees } from "./disagreement.js";
import { fit, type Fit, type Windows } from "./fit.js";
import { edgeOf, jumpOf } from "./jump.js";
import { lengthOf, type Line, type Pair } from "./pair.js";
import type { Span } from "./samples.js";
import type { Candidate } from "./search.js";
import { sumOf } from "./series.js";

export interface Refined extends Pick<Fit, "line" | "error" | "errorAtEnds" | "correlation"> {
  /** A time of the other signal on only one side of which the line fits. */
  disagreesAt: number | undefined;
}

const MOST_WINDOWS = 32;
const WINDOW_STEPS = { least: 16, most: 2048 };
const MOST_ROUNDS = 8;
/** In steps. */
const SETTLED = 0.005;
const LEAST_CORRELATION = 0.1;

/** Over this span of the other signal. Nothing if the fit does not settle. */
export function refine(pair: Pair, rough: Candidate, start: Line, span: Span): Refined | undefined {
  let best: Fit | undefined;
  let jump, edge;
  for (let windows = windowsOver(span, rough.step); ;) {
    const found = settle(pair, best?.line ?? start, windows, rough.isInverted);
    if (!found) break;
    jump ??= jumpOf(found, windows, pair.interval);
    if (disagrees(found, windows, pair.interval)) edge = edgeOf(found, windows);
    if (best && found.error > best.error * 2) break;
    const correlation = Math.max(found.correlation, best?.correlation ?? 0);
    if (!best || found.error < best.error) best = { ...found, correlation };
    if (windows.step < pair.interval * 0.75) break;
    windows = finer(windows, found);
  }
  return best && best.error < rough.step ? { ...best, disagreesAt: jump ?? edge } : undefined;
}

function windowsOver(span: Span, step: number): Windows {
  const steps = Math.max(1, Math.floor(lengthOf(span) / step));
  const length = Math.max(1, Math.min(MOST_WINDOWS, Math.floor(steps / WINDOW_STEPS.least)));
  const starts = Array.from({ length }, (_, window) => span.from + (window * lengthOf(span)) / length);
  return { starts, step, count: Math.min(WINDOW_STEPS.most, Math.floor(steps / length)) };
}

function settle(pair: Pair, line: Line, windows: Windows, isInverted: boolean): Fit | undefined {
  let found = fit(pair, line, windows, isInverted);
  for (let round = 1; found && round < MOST_ROUNDS; round++) {
    if (found.change < Math.max(windows.step * SETTLED, found.error / 4)) break;
    found = fit(pair, found.line, windows, isInverted);
  }
  return found && found.correlation > LEAST_CORRELATION && found.change < windows.step ? found : undefined;
}

/** Windows that would grow too long keep the half in which most happens, so the work is the same for any input. */
function finer({ count, starts, step }: Windows, { first, other }: Fit): Windows {
  if (count * 2 <= WINDOW_STEPS.most) return { starts, step: step / 2, count: count * 2 };
  const liveliest = starts.map((start, window) => {
    const places = [0, count >> 2, count >> 1];
    const shared = places.map((place) => {
      const from = window * count + place;
      return sumOf(count >> 1, (at) => first[from + at] * other[from + at]);
    });
    return start + places[shared.indexOf(Math.max(...shared))] * step;
  });
  return { starts: liveliest, step: step / 2, count };
}
