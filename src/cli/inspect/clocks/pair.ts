// The terms in which two signals are lined up. Each one's times are ticks since its own input's first.
import type { Samples, Span } from "./samples.js";

export interface Pair {
  first: Samples;
  other: Samples;
  /** The longer of their usual intervals. */
  interval: number;
  /** The lag that means no shift at all. */
  unshifted: number;
  maxShift: number;
}

/** Takes the other signal's times to the first's. */
export interface Line {
  /** What is added at the time `centre`. */
  lag: number;
  centre: number;
  drift: number;
}

export function lagAt({ centre, drift, lag }: Line, time: number): number {
  return lag + drift * (time - centre);
}

export function lengthOf({ from, until }: Span): number {
  return until - from;
}

/** The part of a span that lies within `reach` of another, once that has been moved by `lag`. */
export function near(span: Span, other: Span, lag: number, reach = 0): Span {
  return {
    from: Math.max(span.from, other.from + lag - reach),
    until: Math.min(span.until, other.until + lag + reach),
  };
}
