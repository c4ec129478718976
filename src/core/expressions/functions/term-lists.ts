// The values that a moving function has in its stretch of time, from the oldest. Most are only doubles in one list, as objects
// for them would lie all over memory.
import { lengthened } from "../../doubles.js";
import { THRESHOLDS } from "../../thresholds.js";
import { Instant } from "../../time/instant.js";
import { type SavedScalar, Scalar } from "../scalar.js";
import { Tag, type Vector } from "../vector.js";

export type SavedTerms = [value: SavedScalar, expiry: string][];

// The doubles of one. Its expiry, which takes two, is the first time at which it is too old.
const EXPIRY = 0;
const NUMBER = 2;
const TAG = 3;
const LENGTH = 4;
const SPARE_SCALARS = 4;
const NO_SCALARS: Scalar[] = [];

/** It stands for a term that is only a double. */
const SHORT = new Scalar();

export class Terms {
  /**
   * Those from `head` to `tail` are in use. A plain array is lighter, which counts with many keys, but Node aborts when one grows
   * too long.
   */
  private doubles: number[] | Float64Array<ArrayBuffer> = [];
  private head = 0;
  private tail = 0;
  /** For each term that is more than a double, from `firstScalar` on. */
  private scalars = NO_SCALARS;
  private firstScalar = 0;

  get count(): number {
    return (this.tail - this.head) / LENGTH;
  }

  /** This and `last` hold only until either is asked for again. */
  get first(): Scalar {
    return this.valueAt(this.head, this.firstScalar);
  }

  get last(): Scalar {
    return this.valueAt(this.tail - LENGTH, this.scalars.length - 1);
  }

  /** Whether the first is too old at this time. */
  hasExpired(time: Instant): boolean {
    const { doubles, head } = this;
    return head < this.tail && (time.high - doubles[head + EXPIRY] || time.low - doubles[head + EXPIRY + 1]) >= 0;
  }

  /** It may borrow the entry. */
  push(x: Vector, index: number, expiry: Instant): void {
    const tag = x.tags[index];
    this.add(tag, x.numbers[index], expiry, tag < Tag.OTHER ? undefined : new Scalar().borrow(x, index));
  }

  dropFirst(): void {
    if (this.doubles[this.head + TAG] >= Tag.OTHER) {
      // One that has borrowed then need not be settled.
      this.scalars[this.firstScalar++].clear();
      if (this.firstScalar * 2 > this.scalars.length + SPARE_SCALARS) {
        this.scalars = this.scalars.slice(this.firstScalar);
        this.firstScalar = 0;
      }
    }
    this.head += LENGTH;
  }

  dropLast(): void {
    if (this.doubles[(this.tail -= LENGTH) + TAG] >= Tag.OTHER) this.scalars.pop()?.clear();
  }

  save(): SavedTerms {
    const { doubles } = this;
    const saved: SavedTerms = [];
    for (let at = this.head, scalar = this.firstScalar; at < this.tail; at += LENGTH) {
      saved.push([
        this.valueAt(at, scalar).save(),
        new Instant().set(doubles[at + EXPIRY], doubles[at + EXPIRY + 1]).save(),
      ]);
      if (doubles[at + TAG] >= Tag.OTHER) scalar++;
    }
    return saved;
  }

  /** It must be empty. */
  load(saved: SavedTerms): void {
    for (const [value, expiry] of saved) {
      const scalar = Scalar.load(value);
      this.add(scalar.tag, scalar.number, new Instant().restore(expiry), scalar.tag < Tag.OTHER ? undefined : scalar);
    }
  }

  private valueAt(at: number, scalar: number): Scalar {
    const tag = this.doubles[at + TAG] | 0;
    return tag < Tag.OTHER ? SHORT.set(tag, this.doubles[at + NUMBER]) : this.scalars[scalar];
  }

  private add(tag: number, number: number, { high, low }: Instant, scalar: Scalar | undefined): void {
    if (this.head * 2 >= this.tail && this.head > 0) this.moveToFront();
    const at = this.tail;
    let { doubles } = this;
    if (!Array.isArray(doubles)) this.doubles = doubles = lengthened(doubles, at + LENGTH);
    else if (at >= THRESHOLDS.longArrayItems)
      this.doubles = doubles = lengthened(new Float64Array(doubles), at + LENGTH);
    doubles[at + EXPIRY] = high;
    doubles[at + EXPIRY + 1] = low;
    doubles[at + NUMBER] = number;
    doubles[at + TAG] = tag;
    this.tail += LENGTH;
    if (!scalar) return;
    if (this.scalars === NO_SCALARS) this.scalars = [];
    this.scalars.push(scalar);
  }

  private moveToFront(): void {
    const { doubles, head, tail } = this;
    for (let at = head; at < tail; at++) doubles[at - head] = doubles[at];
    this.head = 0;
    this.tail -= head;
    if (doubles.length > 4 * (this.tail + 16 * LENGTH)) this.doubles = doubles.slice(0, this.tail);
  }
}
