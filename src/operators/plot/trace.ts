// What is kept of one series as its values pass.
import { compareValues, Value } from "../../core/expressions/value.js";
import type { FieldPath } from "../../inputs/fields/operand.js";
import type { Band, Series } from "../../outputs/figure/figure.js";
import { Waits } from "./gaps.js";
import { Thinner, type TimedValue } from "./thinning.js";

/** Reads the batch in hand. */
export interface Rows {
  digitsOf(row: number, path: FieldPath): string;
  ticksOf(row: number): bigint;
}

export type TimeSpeller = (ticks: bigint, time: number) => string;

interface Sample extends TimedValue {
  /** Since the value before it, whether or not that is kept. */
  wait: number;
  isPastEmpty: boolean;
  isLong: boolean;
  /** How many values came before it, and how many of those were not zero. */
  before: number;
  onBefore: number;
  /** Where it is, until the batch ends. Only those that are kept then get their digits and their exact time. */
  row: number;
  path: FieldPath | undefined;
  digits: string;
}

/** A double may stand for several decimals of more digits than this. */
const SURE_DIGITS = 15;

export class Trace {
  count = 0;
  private readonly thinner = new Thinner<Sample>();
  private readonly waits = new Waits();
  /** Most samples are dropped at once. To use them again keeps the heap small. */
  private spare: Sample | undefined = undefined;
  private settled = 0;
  private onCount = 0;
  private lastTime = NaN;
  private isPastEmpty = false;
  private min: Sample | undefined = undefined;
  private max: Sample | undefined = undefined;
  private minTicks: bigint | undefined = undefined;
  private maxTicks: bigint | undefined = undefined;

  constructor(private readonly rows: Rows) {}

  /** Without a path, the value has no digits of its own. */
  add(time: number, value: number, row: number, path: FieldPath | undefined, isLong = false): void {
    const sample = this.spare ?? newSample();
    sample.time = time;
    sample.value = value;
    sample.wait = this.count === 0 ? 0 : time - this.lastTime;
    sample.isPastEmpty = this.isPastEmpty;
    sample.isLong = isLong;
    sample.before = this.count++;
    sample.onBefore = this.onCount;
    sample.row = row;
    sample.path = path;
    if (value !== 0) this.onCount++;
    this.lastTime = time;
    this.isPastEmpty = false;
    this.waits.add(sample.wait);
    const dropped = this.thinner.add(sample);
    this.spare = dropped === this.min || dropped === this.max ? undefined : dropped;
    if (!this.min || this.compare(sample, this.min) < 0) [this.min, this.minTicks] = [sample, undefined];
    if (!this.max || this.compare(sample, this.max) > 0) [this.max, this.maxTicks] = [sample, undefined];
  }

  /** The first of these short decimals that might be kept. */
  firstKept(times: Float64Array, values: Float64Array, from: number, to: number): number {
    // A short decimal may be beyond a long one that has the same double.
    return this.hasLongExtreme ? from : this.thinner.firstKept(times, values, from, to);
  }

  /** Only counts them. None may be one that would be kept. */
  passOver(times: Float64Array, values: Float64Array, from: number, end: number): void {
    let { lastTime, onCount } = this;
    for (let index = from; index < end; lastTime = times[index++]) {
      this.waits.add(times[index] - lastTime);
      if (values[index] !== 0) onCount++;
    }
    this.count += end - from;
    this.onCount = onCount;
    this.lastTime = lastTime;
  }

  /** A row has no value for it. */
  skip(): void {
    this.isPastEmpty = true;
  }

  /** To be called before the rows of a batch are gone. */
  endBatch(mostPoints: number): void {
    const { max, min, rows, thinner } = this;
    if (!min || !max) return;
    this.minTicks ??= rows.ticksOf(min.row);
    this.maxTicks ??= rows.ticksOf(max.row);
    thinner.flush();
    for (const sample of [min, max, ...thinner.points.slice(this.settled)]) this.digitsOf(sample);
    thinner.limit(mostPoints);
    this.settled = thinner.points.length;
  }

  finish(mostPoints: number): void {
    this.thinner.finish(mostPoints);
  }

  /** It must have had a value. */
  line(name: string, spellTime: TimeSpeller): Series {
    const { points } = this.thinner;
    const isGap = this.waits.gapTest();
    const extreme = (sample: Sample | undefined, ticks = 0n) => ({
      digits: sample?.digits ?? "",
      time: spellTime(ticks, sample?.time ?? 0),
    });
    return {
      name,
      times: points.map(({ time }) => time),
      values: points.map(({ value }) => value),
      digits: points.map(({ digits, value }) => (digits === String(value) ? "" : digits)),
      gaps: points.flatMap(({ isPastEmpty, wait }, place) => (isGap(wait, isPastEmpty) ? place : [])),
      count: this.count,
      extremes: this.min?.digits
        ? { min: extreme(this.min, this.minTicks), max: extreme(this.max, this.maxTicks) }
        : undefined,
    };
  }

  /** With `holds`, only a row without a value makes a gap. */
  band(name: string, spellTime: TimeSpeller, holds: boolean): Band {
    const { points } = this.thinner;
    const line = this.line(name, spellTime);
    const shares = points.map(({ before, onBefore, value }, place) => {
      const next = points.at(place + 1);
      return next ? (next.onBefore - onBefore) / (next.before - before) : value;
    });
    return { ...line, shares, gaps: line.gaps.filter((place) => !holds || points[place].isPastEmpty) };
  }

  private get hasLongExtreme(): boolean {
    return this.min?.isLong === true || this.max?.isLong === true;
  }

  private compare(sample: Sample, extreme: Sample): number {
    if (sample.value !== extreme.value) return sample.value - extreme.value;
    if (!sample.isLong && this.digitsOf(extreme).length <= SURE_DIGITS) return 0;
    const [one, other] = [this.digitsOf(sample), this.digitsOf(extreme)];
    return one === other ? 0 : compareValues(Value.ofDigits(one), Value.ofDigits(other));
  }

  private digitsOf(sample: Sample): string {
    if (sample.path) sample.digits = this.rows.digitsOf(sample.row, sample.path);
    sample.path = undefined;
    return sample.digits;
  }
}

function newSample(): Sample {
  return {
    time: NaN,
    value: NaN,
    wait: NaN,
    isPastEmpty: false,
    isLong: false,
    before: 0,
    onBefore: 0,
    row: 0,
    path: undefined,
    digits: "",
  };
}
