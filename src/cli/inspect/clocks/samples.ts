// One signal's samples in order of time, in a temporary file, so that any stretch can be read again.
import { SpillFile } from "../../../io/spill.js";

/** A sample may come this many places late, and still be put in order. */
const BLOCK = 8192;
const SAMPLE_BYTES = 16;
const PROBES = 64;
const PROBE_SAMPLES = 128;
/** The share of the intervals that are not taken for gaps. */
const USUAL_SHARE = 0.98;
const MOST_WILD_TIMES = 4;

export interface Span {
  from: number;
  until: number;
}

export class Samples {
  count = 0;
  /** Those that came too late to be put in order. */
  lost = 0;
  private readonly file = new SpillFile("--signal");
  private times: number[] = [];
  private values: number[] = [];
  private latest = -Infinity;
  /** It is taken from all values, so that a constant is exactly zero however it is averaged. */
  private base: number | undefined;
  private readonly block = new Float64Array(BLOCK * 2);

  add(time: number, value: number): void {
    this.values.push(value - (this.base ??= value));
    if (this.times.push(time) === BLOCK * 2) this.write(BLOCK);
  }

  /** To be called before any is read. */
  end(): void {
    this.write(this.times.length);
  }

  close(): void {
    this.file.close();
  }

  /** Without a lone time that is further from the rest than they are long. */
  span(): Span {
    const spare = Math.min(MOST_WILD_TIMES, this.count >> 2);
    let [first, last] = [spare, this.count - 1 - spare];
    const length = this.timeAt(last) - this.timeAt(first);
    while (first > 0 && this.timeAt(first) - this.timeAt(first - 1) < length) first--;
    while (last < this.count - 1 && this.timeAt(last + 1) - this.timeAt(last) < length) last++;
    return { from: this.timeAt(first), until: this.timeAt(last) };
  }

  /** The mean apart from gaps. A median would be far too short for samples that come in bursts. */
  interval(): number {
    const intervals: number[] = [];
    const stride = Math.max(PROBE_SAMPLES - 1, Math.floor(this.count / PROBES));
    for (let start = 0; start < this.count; start += stride) {
      const pairs = this.read(start, PROBE_SAMPLES);
      for (let at = 2; at < pairs.length; at += 2) intervals.push(pairs[at] - pairs[at - 2]);
    }
    const usual = intervals.sort((one, other) => one - other).slice(0, intervals.length * USUAL_SHARE);
    return usual.reduce((sum, interval) => sum + interval, 0) / usual.length;
  }

  /** Times and values in turn, with a sample on either side of the span. Each block lasts until the next. */
  *blocks({ from, until }: Span): Generator<Float64Array> {
    const end = Math.min(this.count, this.placeOf(until) + 1);
    for (let start = Math.max(0, this.placeOf(from) - 1); start < end; start += BLOCK)
      yield this.read(start, Math.min(BLOCK, end - start));
  }

  private placeOf(time: number): number {
    let [low, high] = [0, this.count];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (this.timeAt(middle) < time) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private timeAt(place: number): number {
    return this.read(place, 1)[0];
  }

  private read(start: number, most: number): Float64Array {
    const count = Math.min(most, this.count - start);
    this.file.fill(new Uint8Array(this.block.buffer, 0, count * SAMPLE_BYTES), start * SAMPLE_BYTES);
    return this.block.subarray(0, count * 2);
  }

  /** Writes the earliest that wait. Those that share a time become their mean. */
  private write(count: number): void {
    this.sort();
    const { times, values } = this;
    const pairs = new Float64Array(count * 2);
    let [length, index] = [0, 0];
    while (index < count) {
      const [start, time] = [index, times[index]];
      let sum = 0;
      while (index < times.length && times[index] === time) sum += values[index++];
      if (time < this.latest) this.lost += index - start;
      if (time <= this.latest) continue;
      pairs[length++] = this.latest = time;
      pairs[length++] = sum / (index - start);
    }
    this.file.append(new Uint8Array(pairs.buffer, 0, length * 8));
    this.count += length / 2;
    [this.times, this.values] = [times.slice(index), values.slice(index)];
  }

  private sort(): void {
    const { times, values } = this;
    if (times.every((time, index) => index === 0 || time >= times[index - 1])) return;
    const order = [...times.keys()].sort((one, other) => times[one] - times[other]);
    [this.times, this.values] = [order.map((index) => times[index]), order.map((index) => values[index])];
  }
}
