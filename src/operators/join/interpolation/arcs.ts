// Interpolation along the shorter arc, of a circle and of the sphere of unit quaternions.
import { interpolate } from "../../align/rules/linear.js";

/** Within half a turn of zero if either angle is negative, and otherwise from zero up to a turn. */
export function interpolateAngle(from: number, to: number, share: number, turn: number): number {
  const half = turn / 2;
  let arc = (to - from) % turn;
  if (Math.abs(arc) > half) arc -= Math.sign(arc) * turn;
  const angle = ((from + arc * share) % turn) + 0;
  if (from < 0 || to < 0) return angle > half ? angle - turn : angle <= -half ? angle + turn : angle;
  // Just below zero, the sum rounds up to a whole turn.
  return angle < 0 ? (angle + turn) % turn : angle;
}

/** The result is on the side of `from`. The order of the parts does not matter. With no length, all come out as NaN. */
export function slerp(from: readonly number[], to: readonly number[], share: number): number[] {
  const start = scaled(from, 1);
  const end = scaled(to, start.reduce((dot, part, index) => dot + part * to[index], 0) < 0 ? -1 : 1);
  const distance = (sign: number) => Math.hypot(...start.map((part, index) => part + sign * end[index]));
  // Unlike the arc cosine of their product, this stays precise for small angles.
  const angle = 2 * Math.atan2(distance(-1), distance(1));
  if (angle < 1e-8) return start.map((part, index) => interpolate(part, end[index], share) + 0);
  const [early, late] = [1 - share, share].map((weight) => Math.sin(weight * angle) / Math.sin(angle));
  return start.map((part, index) => part * early + end[index] * late + 0);
}

function scaled(parts: readonly number[], length: number): number[] {
  const divisor = Math.hypot(...parts) * length;
  return parts.map((part) => part / divisor);
}
