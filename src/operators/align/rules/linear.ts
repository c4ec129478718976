import { compareAt, type Instant } from "../../../core/time/instant.js";
import { Choice, type Rule } from "./rule.js";

/** The messages on both sides, to interpolate between, or the one with the same time. */
export const linear: Rule = {
  looksBack: true,
  looksAhead: true,
  needsBoth: true,
  isSwept: true,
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

/** Where a part lies in a value, like `poses[0].x`. */
export interface Place {
  path: string;
  nameOf?: (key: string) => string;
}

/**
 * Pairs up the parts of two values of the same form, and leaves all that is not an array or an object to `blendScalars`.
 * That is told their paths only if the values have a place.
 */
export function blendTrees(
  from: unknown,
  to: unknown,
  blendScalars: (from: unknown, to: unknown, path?: string) => unknown,
  place?: Place,
): unknown {
  const blendAt = (step: number | string, earlier: unknown, later: unknown) =>
    blendTrees(earlier, later, blendScalars, place && placeBelow(place, step));
  if (Array.isArray(from)) {
    const isAlike = Array.isArray(to) && to.length === from.length;
    return isAlike ? from.map((element, index) => blendAt(index, element, to[index])) : from;
  }
  if (!isPlainObject(from)) return blendScalars(from, to, place?.path);
  const later = isPlainObject(to) ? to : {};
  return Object.fromEntries(Object.entries(from).map(([name, value]) => [name, blendAt(name, value, later[name])]));
}

/** Shows all that is not an array or an object, with its path. */
export function visitTree(tree: unknown, place: Place, visit: (scalar: unknown, path: string) => void): void {
  if (Array.isArray(tree))
    for (const [index, element] of tree.entries()) visitTree(element, placeBelow(place, index), visit);
  else if (!isPlainObject(tree)) visit(tree, place.path);
  else for (const [key, value] of Object.entries(tree)) visitTree(value, placeBelow(place, key), visit);
}

function placeBelow({ nameOf, path }: Place, step: number | string): Place {
  if (typeof step === "number") return { path: `${path}[${step}]`, nameOf };
  return { path: (path && `${path}.`) + (nameOf?.(step) ?? step), nameOf };
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}
