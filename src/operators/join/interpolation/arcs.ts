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

const PARTS = 4;

let shared: Arc | undefined;

export function slerp(from: readonly number[], to: readonly number[], share: number): number[] {
  return [...(shared ??= new Arc()).span(from, to).moveTo(share)];
}

/** Between two quaternions. It is used again and again, so it allocates nothing. */
export class Arc {
  /** It is on the side of the first. The order of the parts does not matter. With no length, all come out as NaN. */
  readonly point = new Float64Array(PARTS);
  private readonly given = new Float64Array(PARTS * 2).fill(NaN);
  private readonly start = new Float64Array(PARTS);
  private readonly end = new Float64Array(PARTS);
  private angle = 0;
  private sine = 0;

  /** It costs little if they are the same as the last time. */
  span(from: readonly number[], to: readonly number[]): this {
    const { end, given, start } = this;
    let isSame = true;
    let product = 0;
    for (let part = 0; part < PARTS; part++) {
      isSame &&= given[part] === from[part] && given[PARTS + part] === to[part];
      given[part] = from[part];
      given[PARTS + part] = to[part];
    }
    if (isSame) return this;
    normalise(from, 1, start);
    for (let part = 0; part < PARTS; part++) product += start[part] * to[part];
    normalise(to, product < 0 ? -1 : 1, end);
    // Unlike the arc cosine of their product, this stays precise for small angles.
    this.angle = 2 * Math.atan2(distance(start, end, -1), distance(start, end, 1));
    this.sine = Math.sin(this.angle);
    return this;
  }

  moveTo(share: number): Float64Array {
    const { angle, end, point, sine, start } = this;
    const early = Math.sin((1 - share) * angle) / sine;
    const late = Math.sin(share * angle) / sine;
    for (let part = 0; part < PARTS; part++)
      point[part] =
        (angle < 1e-8 ? interpolate(start[part], end[part], share) : start[part] * early + end[part] * late) + 0;
    return point;
  }
}

function normalise(parts: readonly number[], sign: number, out: Float64Array): void {
  const divisor = Math.hypot(parts[0], parts[1], parts[2], parts[3]) * sign;
  for (let part = 0; part < PARTS; part++) out[part] = parts[part] / divisor;
}

function distance(one: Float64Array, other: Float64Array, sign: number): number {
  return Math.hypot(
    one[0] + sign * other[0],
    one[1] + sign * other[1],
    one[2] + sign * other[2],
    one[3] + sign * other[3],
  );
}
