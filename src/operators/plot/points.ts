// The points of one series, as doubles side by side. Millions pass through, so none is an object.
import type { FieldPath } from "../../inputs/fields/operand.js";

export const Part = {
  TIME: 0,
  VALUE: 1,
  /** As in a vector. A short decimal needs no more to be spelt. */
  TAG: 2,
  /** Until the batch ends. */
  ROW: 3,
  /** Since the value before it, whether or not that is kept. */
  WAIT: 4,
  IS_PAST_EMPTY: 5,
  /** How many values came before it, and how many of those were not zero. */
  BEFORE: 6,
  ON_BEFORE: 7,
} as const;
export type Part = (typeof Part)[keyof typeof Part];

export const PARTS = 8;

export class Points {
  count = 0;
  numbers = new Float64Array(PARTS * 4);
  /** It means nothing for a short decimal. Of any other, where in its row it is, until its digits have been fetched. */
  readonly digits: (FieldPath | string | undefined)[] = [];

  /** Returns where the numbers of a new last point begin. */
  add(): number {
    if (this.count * PARTS === this.numbers.length) {
      const numbers = new Float64Array(Math.ceil(this.count * 1.5) * PARTS);
      numbers.set(this.numbers);
      this.numbers = numbers;
    }
    if (this.count === this.digits.length) this.digits.push(undefined);
    return this.count++ * PARTS;
  }

  get(place: number, part: Part): number {
    return this.numbers[place * PARTS + part];
  }

  list(part: Part): number[] {
    return Array.from({ length: this.count }, (_, place) => this.get(place, part));
  }

  move(from: number, to: number): void {
    const { digits, numbers } = this;
    for (let part = 0; part < PARTS; part++) numbers[to * PARTS + part] = numbers[from * PARTS + part];
    digits[to] = digits[from];
  }
}
