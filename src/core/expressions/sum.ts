// A sum with no rounding on the way, so that neither the order of its terms nor taking one out again can show in it.
import {
  addExact,
  bigPowerOfTen,
  type Exact,
  exactOf,
  multiplyExact,
  numberOfExact,
  spellExact,
  trimmed,
} from "../numbers/exact.js";
import { POWERS_OF_TEN } from "../rows/values.js";
import { absolute } from "../time/ticks.js";
import {
  KEPT_HIGH,
  KEPT_LENGTH,
  KEPT_LOW,
  KEPT_PARTIALS,
  KEPT_PLACES,
  LARGEST_PARTIAL,
  STATE_COUNT,
  STATE_LEAST_PLACES,
  STATE_LENGTH,
  STATE_LIST,
  STATE_PLACES,
  STATE_TOTAL,
} from "./layout.js";
import { Scalar } from "./scalar.js";
import type { Value } from "./value.js";
import { Tag, type Vector } from "./vector.js";

export type SavedSum = [units: string, places: number, partials: number[], infinities: number[]];

const [LEAST_SAFE, MOST_SAFE] = [Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER].map(BigInt);
const WORD = 2 ** 32;
const TERMS_BETWEEN_TRIMS = 64;
/** The kernel adds only below this. */
const KEPT_LIMIT = 1n << 124n;

/** The digits of a short decimal, as a whole number. `Math.round` has a branch that no processor can foresee. */
export function unitsOf(number: number, places: number): number {
  return Math.floor(number * POWERS_OF_TEN[places] + 0.5);
}

export class Sum {
  /** The decimals are `small` and `large` together, in units of the last of `places`. A double is far quicker while it is exact. */
  private small = 0;
  private large = 0n;
  private places = 0;
  /** The computed terms, as doubles that do not overlap, from the least (Shewchuk, 1997). */
  private partials: number[] = [];
  /** How many terms are infinite, of either sign. */
  private above = 0;
  private below = 0;
  private longTerms = 0;

  /** Of an entry that is a number. With a `sign` of -1 it is taken out. */
  add(tag: number, number: number, value: Value | undefined, sign = 1): void {
    if (tag < Tag.COMPUTED || tag === Tag.BOOLEAN) {
      const places = tag === Tag.BOOLEAN ? 0 : tag;
      this.addUnits(unitsOf(number * sign, places), places);
    } else if (number === -Infinity) this.below += sign;
    else if (!Number.isFinite(number)) this.above += sign;
    else if (tag === Tag.OTHER) this.addLong(exactOf((value as Value).text), sign);
    else if (Math.abs(number) > LARGEST_PARTIAL) this.addLong(exactOf(String(number)), sign);
    else this.addDouble(number * sign);
  }

  addAt(x: Vector, index: number, sign = 1): void {
    if (x.tags[index] === Tag.LONG) {
      const units = x.details.unitsAt(index);
      if (Number.isSafeInteger(units)) this.addUnits(units * sign, x.details.placesAt(index));
      else this.addLong(x.details.exactAt(index), sign);
    } else this.add(x.tags[index], x.numbers[index], x.values[index], sign);
  }

  addLong(term: Exact, sign: number): void {
    const { places, units } = addExact(this.decimals, term, sign);
    this.places = places;
    this.setUnits(units);
    if (++this.longTerms % TERMS_BETWEEN_TRIMS === 0) this.trim();
  }

  /** Adds the entries at these places, or their squares. Returns how many were not to be skipped. */
  addAll(x: Vector, from: number, to: number, squares: boolean): number {
    let count = 0;
    while (from < to) {
      const tag = x.tags[from];
      let stop = from;
      if (tag !== Tag.OTHER && tag !== Tag.BOOLEAN) {
        if (squares || tag === Tag.COMPUTED) stop = this.addDoubles(x, from, to, squares);
        else stop = tag === Tag.LONG ? this.addLongs(x, from, to) : this.addShorts(x, from, to);
        count += x.state[STATE_COUNT];
      }
      if (stop === from && !x.isSkippedAt(stop++)) {
        const number = x.numbers[from];
        if (squares) this.add(Tag.COMPUTED, number * number, undefined);
        else this.add(tag, number, x.values[from]);
        count++;
      }
      from = stop;
    }
    return count;
  }

  /** Adds an entry that is a number, times a whole number of units of that many places. A borrowed number is LONG. */
  addProduct({ lender, number, place, tag, value }: Scalar, factor: bigint, places: number): void {
    if (tag === Tag.COMPUTED || !Number.isFinite(number)) {
      this.add(Tag.COMPUTED, number * numberOfExact({ units: factor, places }), undefined);
      return;
    }
    const own = tag < Tag.COMPUTED ? tag : 0;
    const exact =
      lender?.details.exactAt(place) ??
      (value ? exactOf(value.text) : { units: BigInt(unitsOf(number, own)), places: own });
    this.addLong(multiplyExact(exact, { units: factor, places }), 1);
  }

  /** The same without a bigint, for the same values and a factor that may be NaN. Returns whether doubles would do. */
  addShortProduct({ lender, number, place, tag }: Scalar, factor: number, places: number): boolean {
    if (Number.isNaN(factor) || places < 0 || places >= POWERS_OF_TEN.length || (tag > Tag.COMPUTED && !lender))
      return false;
    if (tag === Tag.COMPUTED) {
      this.add(tag, number * (factor / POWERS_OF_TEN[places]), undefined);
      return true;
    }
    const units = (lender?.details.unitsAt(place) ?? unitsOf(number, tag)) * factor;
    if (!Number.isSafeInteger(units)) return false;
    this.addUnits(units, (lender?.details.placesAt(place) ?? tag) + places);
    return true;
  }

  toNumber(): number {
    const { above, below, large, partials, places, small } = this;
    if (above + below > 0) return below === 0 ? Infinity : above === 0 ? -Infinity : NaN;
    const decimals =
      large === 0n && places < POWERS_OF_TEN.length ? small / POWERS_OF_TEN[places] : numberOfExact(this.decimals);
    let sum = 0;
    for (let place = partials.length - 1; place >= 0; place--) sum += partials[place];
    return sum + decimals;
  }

  /** An exact decimal, unless computed terms are in it. */
  toScalar(): Scalar {
    const isDecimal = this.partials.length === 0 && this.above === 0 && this.below === 0;
    return isDecimal ? Scalar.ofDigits(spellExact(this.decimals)) : Scalar.ofNumber(this.toNumber());
  }

  save(): SavedSum {
    // Zeros at the end depend on the way that the terms came.
    const { places, units } = trimmed(this.decimals);
    return [String(units), places, [...this.partials], [this.above, this.below]];
  }

  load([units, places, partials, [above, below]]: SavedSum): void {
    Object.assign(this, { above, below, places, partials: [...partials] });
    this.setUnits(BigInt(units));
  }

  /** Goes on from the state that the kernel has kept at this address. It must have no infinite terms. */
  resume(kept: DataView, at: number): void {
    const { partials } = this;
    const length = kept.getInt32(at + KEPT_LENGTH, true);
    for (let place = 0; place < length; place++)
      partials[place] = kept.getFloat64(at + KEPT_PARTIALS + place * 8, true);
    while (partials.length > length) partials.pop();
    this.places = kept.getInt32(at + KEPT_PLACES, true);
    const upper = kept.getInt32(at + KEPT_LOW + 4, true);
    const sign = upper >> 31;
    this.small = upper * WORD + kept.getUint32(at + KEPT_LOW, true);
    this.large = 0n;
    const isNarrow = kept.getInt32(at + KEPT_HIGH, true) === sign && kept.getInt32(at + KEPT_HIGH + 4, true) === sign;
    if (!isNarrow || !Number.isSafeInteger(this.small) || this.places >= POWERS_OF_TEN.length)
      this.setUnits((kept.getBigInt64(at + KEPT_HIGH, true) << 64n) + kept.getBigUint64(at + KEPT_LOW, true));
  }

  /** Makes it a state of the kernel's at this address. Returns whether it fits, and writes nothing if not. */
  keep(kept: DataView, at: number, mostPartials: number): boolean {
    const { partials, small } = this;
    if (this.above + this.below > 0 || partials.length > mostPartials) return false;
    if (this.large === 0n) {
      kept.setUint32(at + KEPT_LOW, small, true);
      kept.setInt32(at + KEPT_LOW + 4, Math.floor(small / WORD), true);
      kept.setInt32(at + KEPT_HIGH, small < 0 ? -1 : 0, true);
      kept.setInt32(at + KEPT_HIGH + 4, small < 0 ? -1 : 0, true);
    } else {
      const { units } = this.decimals;
      if (absolute(units) >= KEPT_LIMIT) return false;
      kept.setBigUint64(at + KEPT_LOW, units, true);
      kept.setBigInt64(at + KEPT_HIGH, units >> 64n, true);
    }
    kept.setInt32(at + KEPT_PLACES, this.places, true);
    kept.setInt32(at + KEPT_LENGTH, partials.length, true);
    for (let place = 0; place < partials.length; place++)
      kept.setFloat64(at + KEPT_PARTIALS + place * 8, partials[place], true);
    return true;
  }

  /** Drops the zeros at the end of its decimals. A term with many places may have left again, and then doubles may do once more. */
  trim(): void {
    const { places, units } = trimmed(this.decimals);
    this.places = places;
    this.setUnits(units);
  }

  private get decimals(): Exact {
    return { units: this.small === 0 ? this.large : this.large + BigInt(this.small), places: this.places };
  }

  // These three go as far as the kernel does, and return where that is.
  private addShorts(x: Vector, from: number, to: number): number {
    const stop = x.memory.kernel.sumShort(x.address, from, to);
    this.addUnits(x.state[STATE_TOTAL], x.state[STATE_PLACES] | 0);
    return stop;
  }

  private addLongs({ address, memory, state }: Vector, from: number, to: number): number {
    const stop = memory.kernel.sumLong(address, from, to);
    const total = { units: 0n, places: 0 };
    for (let places = state[STATE_LEAST_PLACES] | 0; places <= state[STATE_PLACES]; places++) {
      const upper = state[STATE_LIST + 2 * places];
      const lower = state[STATE_LIST + 2 * places + 1];
      if (upper === 0 && lower === 0) continue;
      total.units = total.units * bigPowerOfTen(places - total.places) + (BigInt(upper) << 32n) + BigInt(lower);
      total.places = places;
    }
    if (this.small !== 0 || this.large !== 0n) this.addLong(total, 1);
    else {
      this.places = total.places;
      this.setUnits(total.units);
    }
    return stop;
  }

  private addDoubles({ address, memory, state }: Vector, from: number, to: number, squares: boolean): number {
    const { partials } = this;
    state[STATE_LENGTH] = partials.length;
    for (let place = 0; place < partials.length; place++) state[STATE_LIST + place] = partials[place];
    const stop = memory.kernel.sumDoubles(address, from, to, Number(squares));
    const length = state[STATE_LENGTH];
    for (let place = 0; place < length; place++) partials[place] = state[STATE_LIST + place];
    while (partials.length > length) partials.pop();
    return stop;
  }

  /** A whole number of units of that many places. */
  private addUnits(whole: number, places: number): void {
    const most = Math.max(places, this.places);
    if (most < POWERS_OF_TEN.length && (most === this.places || this.large === 0n)) {
      const before = this.small * POWERS_OF_TEN[most - this.places];
      const units = whole * POWERS_OF_TEN[most - places];
      if (Math.abs(before) + Math.abs(units) <= Number.MAX_SAFE_INTEGER) {
        this.small = before + units;
        this.places = most;
        return;
      }
    }
    this.addLong({ units: BigInt(whole), places }, 1);
  }

  private setUnits(units: bigint): void {
    const fits = this.places < POWERS_OF_TEN.length && units <= MOST_SAFE && units >= LEAST_SAFE;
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
