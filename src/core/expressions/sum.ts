// A sum with no rounding on the way, so that neither the order of its terms nor taking one out again can show in it.
import { addExact, type Exact, exactOf, multiplyExact, spellExact } from "../numbers/exact.js";
import { POWERS_OF_TEN } from "../rows/values.js";
import type { Value } from "./value.js";
import { Scalar, Tag } from "./vector.js";

export type SavedSum = [units: string, places: number, partials: number[], infinities: number[]];

/** Doubles above this could overflow as they are added. */
const LARGEST_PARTIAL = 1e290;

export class Sum {
  /** The decimals are `small` and `large` together, in units of the last of `places`. A double is far quicker while it is exact. */
  private small = 0;
  private large = 0n;
  private places = 0;
  /** The computed terms, as doubles that do not overlap, from the least (Shewchuk, 1997). */
  private partials: number[] = [];
  /** How many positive and negative ones there are. */
  private infinities = [0, 0];

  /** Of an entry that is a number. With a `sign` of -1 it is taken out. */
  add(tag: number, number: number, value: Value | undefined, sign = 1): void {
    if (tag < Tag.COMPUTED || tag === Tag.BOOLEAN) this.addShort(tag === Tag.BOOLEAN ? 0 : tag, number * sign);
    else if (!Number.isFinite(number)) this.infinities[Number(number < 0)] += sign;
    else if (tag === Tag.OTHER) this.addLong(exactOf((value as Value).text), sign);
    else if (Math.abs(number) > LARGEST_PARTIAL) this.addLong(exactOf(String(number)), sign);
    else this.addDouble(number * sign);
  }

  /** Adds an entry that is a number, times a whole number of units of that many places. */
  addProduct({ number, tag, value }: Scalar, factor: bigint, places: number): void {
    if (tag === Tag.COMPUTED || !Number.isFinite(number)) {
      this.add(Tag.COMPUTED, number * Number(spellExact({ units: factor, places })), undefined);
      return;
    }
    const own = tag < Tag.COMPUTED ? tag : 0;
    const exact = value ? exactOf(value.text) : { units: BigInt(Math.round(number * POWERS_OF_TEN[own])), places: own };
    this.addLong(multiplyExact(exact, { units: factor, places }), 1);
  }

  toNumber(): number {
    const { infinities, large, partials, places, small } = this;
    if (infinities[0] + infinities[1] > 0)
      return infinities[1] === 0 ? Infinity : infinities[0] === 0 ? -Infinity : NaN;
    const decimals =
      large === 0n && places < POWERS_OF_TEN.length ? small / POWERS_OF_TEN[places] : Number(this.spell());
    return partials.reduceRight((sum, partial) => sum + partial, 0) + decimals;
  }

  /** An exact decimal, unless computed terms are in it. */
  toScalar(): Scalar {
    const isDecimal = this.partials.length === 0 && this.infinities.every((count) => count === 0);
    return isDecimal ? Scalar.ofDigits(this.spell()) : Scalar.ofNumber(this.toNumber());
  }

  save(): SavedSum {
    return [String(this.large + BigInt(this.small)), this.places, [...this.partials], [...this.infinities]];
  }

  load([units, places, partials, infinities]: SavedSum): void {
    Object.assign(this, { places, partials, infinities });
    this.setUnits(BigInt(units));
  }

  private spell(): string {
    return spellExact({ units: this.large + BigInt(this.small), places: this.places });
  }

  private addShort(places: number, number: number): void {
    const whole = Math.round(number * POWERS_OF_TEN[places]);
    const units = whole * POWERS_OF_TEN[this.places - places];
    const next = this.small + units;
    if (Math.abs(units) <= Number.MAX_SAFE_INTEGER && Math.abs(next) <= Number.MAX_SAFE_INTEGER) this.small = next;
    else this.addLong({ units: BigInt(whole), places }, 1);
  }

  private addLong(term: Exact, sign: number): void {
    const { places, units } = addExact({ units: this.large + BigInt(this.small), places: this.places }, term, sign);
    this.places = places;
    this.setUnits(units);
  }

  private setUnits(units: bigint): void {
    const fits = Number.isSafeInteger(Number(units));
    this.small = fits ? Number(units) : 0;
    this.large = fits ? 0n : units;
  }

  private addDouble(term: number): void {
    const { partials } = this;
    let count = 0;
    for (let index = 0; index < partials.length; index++) {
      const partial = partials[index];
      const sum = term + partial;
      const error = Math.abs(term) < Math.abs(partial) ? term - (sum - partial) : partial - (sum - term);
      if (error !== 0) partials[count++] = error;
      term = sum;
    }
    if (term !== 0) partials[count++] = term;
    while (partials.length > count) partials.pop();
  }
}
