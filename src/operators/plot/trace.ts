// What is kept of one series as its values pass.
import { compareValues, Value } from "../../core/expressions/value.js";
import { Tag, textOf } from "../../core/expressions/vector.js";
import type { FieldPath } from "../../inputs/fields/operand.js";
import type { Band, Series } from "../../outputs/figure/figure.js";
import { Waits } from "./gaps.js";
import { Part, PARTS, Points } from "./points.js";
import { Thinner } from "./thinning.js";

/** Reads the batch in hand. */
export interface Rows {
  /** For each series. */
  readonly mostPoints: number;
  digitsOf(row: number, path: FieldPath): string;
  ticksOf(row: number): bigint;
}

export type TimeSpeller = (ticks: bigint, time: number) => string;

interface Extreme {
  value: number;
  digits: string;
  isLong: boolean;
  time: number;
  ticks: bigint;
}

/** So many values gather before they are thinned, unless the batch ends first. */
const MOST_NEW = 1024;

export class Trace {
  count = 0;
  private readonly points = new Points();
  private readonly thinner = new Thinner(this.points);
  private readonly waits = new Waits();
  /** The place of the first point that has only been added. */
  private firstNew = 0;
  private onCount = 0;
  private lastTime = NaN;
  private isPastEmpty = false;
  private hasHadLong = false;
  private min: Extreme | undefined = undefined;
  private max: Extreme | undefined = undefined;

  constructor(private readonly rows: Rows) {}

  /** A value that is no short decimal has digits only if it has a path. */
  add(time: number, value: number, tag: number, row: number, path?: FieldPath): void {
    const { points } = this;
    const at = points.add();
    const { numbers } = points;
    numbers[at + Part.TIME] = time;
    numbers[at + Part.VALUE] = value;
    numbers[at + Part.TAG] = tag;
    numbers[at + Part.ROW] = row;
    numbers[at + Part.IS_PAST_EMPTY] = this.isPastEmpty ? 1 : 0;
    if (tag >= Tag.COMPUTED) points.digits[points.count - 1] = path ?? "";
    this.isPastEmpty = false;
    this.hasHadLong ||= tag === Tag.LONG;
    if (points.count - this.firstNew === MOST_NEW) this.settle();
  }

  /** A row has no value for it. */
  skip(): void {
    this.isPastEmpty = true;
  }

  /** Takes in the new points. To be called before the rows of a batch are gone. */
  settle(): void {
    const { firstNew, points, thinner } = this;
    if (points.count > firstNew) {
      const [least, greatest] = this.countNew();
      this.min = this.extremeWithNew(this.min, least, -1);
      this.max = this.extremeWithNew(this.max, greatest, 1);
      thinner.thinFrom(firstNew);
      for (let place = firstNew; place < points.count; place++) if (!this.isShort(place)) this.digitsAt(place);
    }
    thinner.limit(this.rows.mostPoints);
    this.firstNew = points.count;
  }

  finish(): void {
    this.thinner.finish(this.rows.mostPoints);
  }

  /** It must have had a value. */
  line(name: string, spellTime: TimeSpeller): Series {
    const { max, min, points } = this;
    const isGap = this.waits.gapTest();
    const extremeOf = ({ digits, ticks, time }: Extreme) => ({ digits, time: spellTime(ticks, time) });
    const values = points.list(Part.VALUE);
    return {
      name,
      times: points.list(Part.TIME),
      values,
      digits: values.map((value, place) => {
        const digits = this.digitsAt(place);
        return digits === String(value) ? "" : digits;
      }),
      gaps: [...values.keys()].filter((place) => isGap(points.get(place, Part.WAIT), this.followsEmpty(place))),
      count: this.count,
      extremes: min?.digits && max ? { min: extremeOf(min), max: extremeOf(max) } : undefined,
    };
  }

  /** With `holds`, only a row without a value makes a gap. */
  band(name: string, spellTime: TimeSpeller, holds: boolean): Band {
    const { points } = this;
    const line = this.line(name, spellTime);
    const rise = (place: number, part: Part) => points.get(place + 1, part) - points.get(place, part);
    const shares = line.values.map((value, place) =>
      place + 1 < points.count ? rise(place, Part.ON_BEFORE) / rise(place, Part.BEFORE) : value,
    );
    return { ...line, shares, gaps: line.gaps.filter((place) => !holds || this.followsEmpty(place)) };
  }

  /** Returns the least and the greatest of their values. */
  private countNew(): [number, number] {
    const { firstNew, points, waits } = this;
    const { numbers } = points;
    let { count, onCount } = this;
    let [least, greatest] = [Infinity, -Infinity];
    let lastTime = count === 0 ? points.get(0, Part.TIME) : this.lastTime;
    for (let at = firstNew * PARTS; at < points.count * PARTS; at += PARTS) {
      waits.add((numbers[at + Part.WAIT] = numbers[at + Part.TIME] - lastTime));
      lastTime = numbers[at + Part.TIME];
      numbers[at + Part.BEFORE] = count++;
      numbers[at + Part.ON_BEFORE] = onCount;
      const value = numbers[at + Part.VALUE];
      if (value !== 0) onCount++;
      if (value < least) least = value;
      if (value > greatest) greatest = value;
    }
    this.count = count;
    this.onCount = onCount;
    this.lastTime = lastTime;
    return [least, greatest];
  }

  /** The first of the greatest, or with a `sign` of -1 of the least. `value` is that of the new points. */
  private extremeWithNew(extreme: Extreme | undefined, value: number, sign: number): Extreme | undefined {
    const { points } = this;
    if (extreme && value * sign < extreme.value * sign) return extreme;
    if (extreme?.value === value && !this.hasHadLong) return extreme;
    for (let place = this.firstNew; place < points.count; place++) {
      if (points.get(place, Part.VALUE) !== value) continue;
      if (extreme?.value !== value || this.compareDigits(place, extreme) * sign > 0) extreme = this.extremeAt(place);
    }
    return extreme;
  }

  /** One double may stand for several decimals, if one of them is long. */
  private compareDigits(place: number, { digits, isLong }: Extreme): number {
    const own = isLong || this.points.get(place, Part.TAG) === Tag.LONG ? this.digitsAt(place) : digits;
    return own === digits ? 0 : compareValues(Value.ofDigits(own), Value.ofDigits(digits));
  }

  private extremeAt(place: number): Extreme {
    const { points } = this;
    return {
      value: points.get(place, Part.VALUE),
      digits: this.digitsAt(place),
      isLong: points.get(place, Part.TAG) === Tag.LONG,
      time: points.get(place, Part.TIME),
      ticks: this.rows.ticksOf(points.get(place, Part.ROW)),
    };
  }

  private digitsAt(place: number): string {
    const { points } = this;
    if (this.isShort(place)) return textOf(points.get(place, Part.TAG), points.get(place, Part.VALUE), undefined);
    const digits = points.digits[place] as FieldPath | string;
    if (typeof digits === "string") return digits;
    return (points.digits[place] = this.rows.digitsOf(points.get(place, Part.ROW), digits));
  }

  private isShort(place: number): boolean {
    return this.points.get(place, Part.TAG) < Tag.COMPUTED;
  }

  private followsEmpty(place: number): boolean {
    return this.points.get(place, Part.IS_PAST_EMPTY) === 1;
  }
}
