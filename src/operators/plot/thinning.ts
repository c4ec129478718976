// Keeps a bounded number of the points of a line, such that it looks the same.

export interface TimedValue {
  time: number;
  value: number;
}

/**
 * Time is cut into stretches of one width, and each keeps its first, least, greatest and last point. Only stretches that
 * have points take room. The width begins as zero, which keeps all, and doubles whenever the points become too many.
 */
export class Thinner<Point extends TimedValue> {
  points: Point[] = [];
  private width = 0;
  private stretch = NaN;
  private first: Point | undefined = undefined;
  private least: Point | undefined = undefined;
  private greatest: Point | undefined = undefined;
  /** Whichever of those two came later, which equal times would not tell. */
  private latest: Point | undefined = undefined;
  private last: Point | undefined = undefined;

  /** Times must not fall. Returns the point before this one, if that is not kept. */
  add(point: Point): Point | undefined {
    const { last } = this;
    const stretch = this.width === 0 ? NaN : Math.floor(point.time / this.width);
    if (stretch !== this.stretch) {
      this.flush();
      this.stretch = stretch;
      this.first = this.least = this.greatest = this.last = point;
      return undefined;
    }
    if (point.value < (this.least as Point).value) this.latest = this.least = point;
    else if (point.value > (this.greatest as Point).value) this.latest = this.greatest = point;
    this.last = point;
    return last === this.first || last === this.least || last === this.greatest ? undefined : last;
  }

  /** The first of these points that the open stretch might keep. Those before it need not be added. */
  firstKept(times: Float64Array, values: Float64Array, from: number, to: number): number {
    const { stretch, width } = this;
    if (Number.isNaN(stretch)) return from;
    const [least, greatest] = [(this.least as Point).value, (this.greatest as Point).value];
    for (; from + 1 < to && values[from] >= least && values[from] <= greatest; from++)
      if (Math.floor(times[from + 1] / width) !== stretch) break;
    return from;
  }

  /** Moves what it keeps of the open stretch to `points`. */
  flush(): void {
    const { first, greatest, last, least, points } = this;
    if (!first || !greatest || !last || !least) return;
    const [early, late] = this.latest === least ? [greatest, least] : [least, greatest];
    points.push(first);
    if (early !== first && early !== last) points.push(early);
    if (late !== first && late !== last) points.push(late);
    if (last !== first) points.push(last);
    this.first = undefined;
    this.stretch = NaN;
  }

  /** To be called after a flush. */
  limit(most: number): void {
    if (this.points.length > most) this.thin(most);
  }

  /** After the last limit. The points are then the same wherever the flushes came. */
  finish(most: number): void {
    if (this.width > 0) this.thin(most);
  }

  /** It leaves a quarter of the room free, so that it is seldom needed. */
  private thin(most: number): void {
    const span = this.points[this.points.length - 1].time - this.points[0].time;
    // Points in a few bursts fit in far narrower stretches than their span suggests.
    this.width ||= 2 ** Math.floor(Math.log2(span || 1) - 32);
    while (this.countStretches() > most * 0.75) this.width *= 2;
    for (;;) {
      const { points } = this;
      this.points = [];
      for (const point of points) this.add(point);
      this.flush();
      if (this.points.length <= most * 0.75) return;
      this.width *= 2;
    }
  }

  /** Each keeps a point or more. */
  private countStretches(): number {
    let [count, last] = [0, NaN];
    for (const { time } of this.points) {
      const stretch = Math.floor(time / this.width);
      if (stretch !== last) count++;
      last = stretch;
    }
    return count;
  }
}
