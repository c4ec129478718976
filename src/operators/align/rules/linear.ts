import { compareAt, type Instant } from "../../../core/time/instant.js";
import { Choice, type Rule } from "./rule.js";

/** The messages on both sides, to interpolate between, or the one with the same time. */
export const linear: Rule = {
  looksBack: true,
  looksAhead: true,
  needsBoth: true,
  choose(neighbours) {
    if (neighbours.isHit()) return Choice.BEFORE;
    if (!neighbours.hasBefore()) return Choice.NONE;
    if (neighbours.hasAfter()) return Choice.BOTH;
    return neighbours.awaitsAfter() ? Choice.WAIT : Choice.NONE;
  },
};

/** How far the output time lies from the earlier message to the later, from 0 to 1. */
export function shareBetween(time: Instant, times: Float64Array, earlier: number, later: number): number {
  return time.compareAt(times, earlier) / compareAt(times, later, earlier);
}

export function interpolate(from: number, to: number, share: number): number {
  if (from === to) return from;
  const span = to - from;
  return Number.isFinite(span) ? from + span * share : from * (1 - share) + to * share;
}

/** Pairs up the parts of two values of the same form, and leaves all that is not an array or an object to `blendScalars`. */
export function blendTrees(from: unknown, to: unknown, blendScalars: (from: unknown, to: unknown) => unknown): unknown {
  if (Array.isArray(from)) {
    const isAlike = Array.isArray(to) && to.length === from.length;
    return isAlike ? from.map((element, index) => blendTrees(element, to[index], blendScalars)) : from;
  }
  if (!isPlainObject(from)) return blendScalars(from, to);
  const later = isPlainObject(to) ? to : {};
  return Object.fromEntries(
    Object.entries(from).map(([name, value]) => [name, blendTrees(value, later[name], blendScalars)]),
  );
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}
