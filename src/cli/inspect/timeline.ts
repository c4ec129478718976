import type { Summary } from "./summary.js";

/** A gap this many times the usual interval is a break in the recording. */
const BREAK_FACTOR = 5n;
export const MARKS = { rows: "█", broken: "▒", gap: "·", outside: " " };

/** One mark for each of `width` equal stretches from `start` to `end`. */
export function trackOf({ earliest, sampling, rows }: Summary, start: bigint, end: bigint, width: number): string {
  const marks = new Array<string>(width).fill(MARKS.outside);
  if (rows === 0) return marks.join("");
  const placeOf = (time: bigint) => Number(((time - start) * BigInt(width)) / (end - start + 1n));
  marks.fill(MARKS.rows, placeOf(earliest.ticks), placeOf(sampling.latest.ticks) + 1);
  const usual = sampling.usualInterval() ?? 0n;
  for (const { from, until } of sampling.gaps()) {
    const [before, after] = [placeOf(from), placeOf(until)];
    if (after - before > 1) marks.fill(MARKS.gap, before + 1, after);
    else if (until - from >= usual * BREAK_FACTOR) marks[before] = MARKS.broken;
  }
  return marks.join("");
}
