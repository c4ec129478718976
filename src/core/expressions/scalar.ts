// One entry of a vector, kept beyond its batch.
import { EQUAL } from "./layout.js";
import {
  areAlike,
  compareDates,
  compareValues,
  type DateValue,
  Kind,
  orderInTime,
  type SavedValue,
  Value,
} from "./value.js";
import { Tag, textOf, valueOfEntry, type Vector } from "./vector.js";

const SHORT_DECIMAL = /^-?(?=.{1,15}$)(?:0|[1-9]\d*)(?:\.(\d+))?$/;

export type SavedScalar = null | [tag: number, number: string] | SavedValue;

export class Scalar {
  tag: number = Tag.MISSING;
  number = NaN;
  value: Value | undefined = undefined;
  /** While it only stands for an entry that is not settled: the vector, and the place there. */
  lender: Vector | undefined = undefined;
  place = 0;

  static ofDigits(digits: string): Scalar {
    const short = SHORT_DECIMAL.exec(digits);
    return short ? new Scalar().set(short.at(1)?.length ?? 0, Number(digits)) : Scalar.of(Value.ofDigits(digits));
  }

  static ofNumber(number: number): Scalar {
    return new Scalar().set(Tag.COMPUTED, number);
  }

  static of(value: Value): Scalar {
    if (value.kind === Kind.MISSING) return new Scalar();
    return value.kind === Kind.BOOLEAN
      ? new Scalar().set(Tag.BOOLEAN, value.number)
      : new Scalar().set(Tag.OTHER, value.number, value);
  }

  static load(saved: SavedScalar): Scalar {
    if (saved === null) return new Scalar();
    return Array.isArray(saved) ? new Scalar().set(saved[0], Number(saved[1])) : Scalar.of(Value.load(saved));
  }

  get isMissing(): boolean {
    return this.tag === Tag.MISSING;
  }

  get text(): string {
    return this.lender?.plainTextAt(this.place) ?? textOf(this.settle().tag, this.number, this.value);
  }

  get date(): DateValue | undefined {
    const date = this.lender ? this.lender.dateAt(this.place) : this.value?.date?.();
    // The lender's lasts only until it gives the next.
    return date && this.lender ? { ...date } : date;
  }

  set(tag: number, number: number, value?: Value): this {
    this.tag = tag;
    this.number = number;
    this.value = value;
    this.lender = undefined;
    return this;
  }

  clear(): void {
    this.set(Tag.MISSING, NaN);
  }

  take(vector: Vector, index: number): this {
    const tag = vector.settle(index);
    return this.set(tag, vector.numbers[index], tag === Tag.OTHER ? vector.values[index] : undefined);
  }

  /** The same, but it settles the entry only if it still has it at the vector's `recall`, or is asked for its text. */
  borrow(vector: Vector, index: number): this {
    if (vector.tags[index] > Tag.MISSING && this.lender !== vector) vector.borrowers.push(this);
    return this.standFor(vector, index);
  }

  /** The same for a scalar that is not kept. */
  standFor(vector: Vector, index: number): this {
    const tag = vector.tags[index];
    if (tag <= Tag.MISSING) return this.take(vector, index);
    this.set(tag, vector.numbers[index]);
    this.lender = vector;
    this.place = index;
    return this;
  }

  settle(): this {
    return this.lender ? this.take(this.lender, this.place) : this;
  }

  clone(): Scalar {
    return new Scalar().set(this.settle().tag, this.number, this.value);
  }

  toValue(): Value {
    return valueOfEntry(this.settle().tag, this.number, this.value);
  }

  /**
   * By `compareValues`, or by their texts where that gives no order. Neither may be missing. It avoids settling the entry,
   * which would then have the next one settled to be compared with it.
   */
  differsFrom(vector: Vector, index: number): boolean {
    const { number, tag, value } = this;
    const other = vector.tags[index];
    if (tag < Tag.BOOLEAN && other < Tag.BOOLEAN && number === vector.numbers[index]) return false;
    if ((isDouble(tag) || tag === Tag.OTHER) && isDouble(other) && Math.abs(number - vector.numbers[index]) > 0)
      return true;
    const date = other === Tag.DATE ? this.date : undefined;
    const otherDate = date && vector.details.dateAt(index);
    const inTime = otherDate && orderInTime(date, otherDate);
    if (inTime !== undefined) return inTime !== 0;
    const match = this.lender?.matchTexts(this.place, vector, index);
    if (match) return match !== EQUAL;
    const text = value?.kind === Kind.TEXT || tag === Tag.DATE ? vector.plainTextAt(index) : undefined;
    if (text !== undefined) return text !== this.text;
    const order = compareValues(vector.valueAt(index), this.toValue());
    return Number.isNaN(order) ? this.text !== vector.textAt(index) : order !== 0;
  }

  save(): SavedScalar {
    if (this.isMissing) return null;
    return this.settle().value?.save() ?? [this.tag, Object.is(this.number, -0) ? "-0" : String(this.number)];
  }
}

function isDouble(tag: number): boolean {
  return tag <= Tag.COMPUTED || tag === Tag.LONG;
}

/** The order of an entry and a scalar that are both numbers or both dates. Texts that spell numbers go by those. */
export function rankOf(vector: Vector, index: number, scalar: Scalar): number {
  const second = vector.tags[index] > Tag.BOOLEAN ? scalar.date : undefined;
  const first = second && vector.dateAt(index);
  if (first && areAlike(first, second)) return compareDates(first, second);
  if (vector.tags[index] > Tag.LONG) vector.settle(index);
  if (scalar.tag > Tag.LONG) scalar.settle();
  const number = vector.numbers[index];
  if (number !== scalar.number && !Number.isNaN(number)) return number - scalar.number;
  if (vector.settle(index) !== Tag.OTHER && scalar.settle().tag !== Tag.OTHER) return 0;
  const asNumber = (value: Value) => (value.isNumeric ? new Value(Kind.NUMBER, value.text, value.number) : value);
  return compareValues(asNumber(vector.valueAt(index)), asNumber(scalar.toValue()));
}
