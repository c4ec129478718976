import { Heap } from "../../core/heap.js";
import { Instant } from "../../core/time/instant.js";

export interface Gap {
  /** In ticks. */
  length: number;
  from: bigint;
  until: bigint;
}

const MOST_GAPS = 256;
const MOST_INTERVALS = 4096;
const MOST_TIMES = 50_000;

/** The spacing of an input's rising times: the usual interval, the longest gaps, and the first times themselves. */
export class Sampling {
  readonly latest = new Instant();
  /** High and low of each of the first times. */
  readonly times: number[] = [];
  private readonly longest = new Heap<Gap>((left, right) => left.length - right.length);
  private intervals: number[] = [];
  private sorted: Float64Array | undefined;
  private stride = 1;
  private steps = 0;

  get isWhole(): boolean {
    return this.times.length < MOST_TIMES * 2;
  }

  /** Returns whether the time is the latest so far. */
  add(times: Float64Array, row: number): boolean {
    const { latest, longest } = this;
    const length = -latest.compareAt(times, row);
    if (length <= 0) return false;
    const isLong = latest.finite && (longest.size < MOST_GAPS || length > longest.first.length);
    const from = isLong ? latest.ticks : 0n;
    if (latest.finite && this.steps++ % this.stride === 0) this.sample(length);
    latest.load(times, row);
    if (isLong) longest.push({ length, from, until: latest.ticks });
    if (longest.size > MOST_GAPS) longest.take();
    if (this.isWhole) this.times.push(latest.high, latest.low);
    return true;
  }

  /** The median, in ticks. */
  usualInterval(): bigint | undefined {
    return this.intervalAt(0.5);
  }

  /** The one that this share of the intervals do not exceed. */
  intervalAt(share: number): bigint | undefined {
    const sorted = (this.sorted ??= Float64Array.from(this.intervals).sort());
    const found = sorted.at((sorted.length - 1) * share);
    return found === undefined ? found : BigInt(Math.round(found));
  }

  /** The longest last. */
  gaps(): Gap[] {
    return this.longest.sorted();
  }

  private sample(length: number): void {
    this.sorted = undefined;
    if (this.intervals.push(length) < MOST_INTERVALS) return;
    this.intervals = this.intervals.filter((_, index) => index % 3 === 0);
    this.stride *= 3;
  }
}
