// Keeps a bounded number of the points of a line, such that it looks the same.
import { Part, PARTS, type Points } from "./points.js";

/**
 * Time is cut into stretches of one width, and each keeps its first, least, greatest and last point. Only stretches that
 * have points take room. The width begins as zero, which keeps all, and doubles whenever the points become too many.
 */
export class Thinner {
  private width = 0;

  /** Their times must not fall. */
  constructor(private readonly points: Points) {}

  /** Drops what the stretches do not keep of the points from this place on. */
  thinFrom(place: number): void {
    const { points, width } = this;
    const { count, numbers } = points;
    if (width === 0) return;
    let kept = place;
    while (place < count) {
      const first = place;
      const end = (Math.floor(numbers[first * PARTS + Part.TIME] / width) + 1) * width;
      let [least, greatest] = [first, first];
      let low = numbers[first * PARTS + Part.VALUE];
      let high = low;
      while (++place < count && numbers[place * PARTS + Part.TIME] < end) {
        const value = numbers[place * PARTS + Part.VALUE];
        if (value < low) [low, least] = [value, place];
        else if (value > high) [high, greatest] = [value, place];
      }
      const [early, late] = [Math.min(least, greatest), Math.max(least, greatest)];
      points.move(first, kept++);
      if (early > first) points.move(early, kept++);
      if (late > early) points.move(late, kept++);
      if (place - 1 > late) points.move(place - 1, kept++);
    }
    points.count = kept;
  }

  limit(most: number): void {
    if (this.points.count > most) this.widen(most);
  }

  /** After the last limit. The points are then the same wherever the thinning began. */
  finish(most: number): void {
    if (this.width > 0) this.widen(most);
  }

  /** It leaves a quarter of the room free, so that it is seldom needed. */
  private widen(most: number): void {
    const { points } = this;
    const span = points.get(points.count - 1, Part.TIME) - points.get(0, Part.TIME);
    // Points in a few bursts fit in far narrower stretches than their span suggests.
    this.width ||= 2 ** Math.floor(Math.log2(span || 1) - 32);
    while (this.hasMoreStretches(most * 0.75)) this.width *= 2;
    for (; ; this.width *= 2) {
      this.thinFrom(0);
      if (points.count <= most * 0.75) return;
    }
  }

  /** Each keeps a point or more. */
  private hasMoreStretches(most: number): boolean {
    const { points, width } = this;
    let [count, last] = [0, NaN];
    for (let place = 0; place < points.count && count <= most; place++) {
      const stretch = Math.floor(points.get(place, Part.TIME) / width);
      if (stretch !== last) count++;
      last = stretch;
    }
    return count > most;
  }
}
