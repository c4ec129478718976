// The aggregates for which a value holds until the next, from one window into another.
import { KEPT_COUNT } from "../../../core/expressions/layout.js";
import { type SavedScalar, Scalar } from "../../../core/expressions/scalar.js";
import { type SavedSum, Sum, unitsOf } from "../../../core/expressions/sum.js";
import { Tag, type Vector } from "../../../core/expressions/vector.js";
import { addExact, exactOf, spellExact } from "../../../core/numbers/exact.js";
import { POWERS_OF_TEN } from "../../../core/rows/values.js";
import type { Instant } from "../../../core/time/instant.js";
import { TICK_PLACES } from "../../../core/time/ticks.js";
import { KEPT_NUMBER, KEPT_TAG, MOST_KEPT_PARTIALS } from "../layout.js";
import type { AggregateContext, CarryingAccumulator } from "./definition.js";

/** Within both, a decimal has at most 15 characters after its sign. */
const [SHORT_UNITS, MOST_SHORT_PLACES] = [1e14, 13];

export class Change implements CarryingAccumulator {
  private from: Scalar;
  /** Whether it starts from the end of the window before, so that what changed in between is not lost. */
  private isSettled: boolean;

  constructor(private readonly context: AggregateContext) {
    this.from = context.latest.value.clone();
    this.isSettled = context.span.followsGap && !this.from.isMissing;
  }

  add(): void {
    // It goes by what it observes.
  }

  observe(x: Vector, index: number, time: Instant): void {
    if (this.from.isMissing || (!this.isSettled && time.compare(this.context.span.start) <= 0))
      this.from.take(x, index);
  }

  result(): Scalar {
    const { value } = this.context.latest;
    return shortDifference(value, this.from) ?? difference(value, this.from);
  }

  pack(kept: DataView, at: number): boolean {
    kept.setFloat64(at + KEPT_COUNT, Number(this.isSettled), true);
    kept.setInt32(at + KEPT_TAG, this.from.tag, true);
    kept.setFloat64(at + KEPT_NUMBER, this.from.number, true);
    return this.from.tag !== Tag.OTHER;
  }

  unpack(kept: DataView, at: number): void {
    this.isSettled = kept.getFloat64(at + KEPT_COUNT, true) !== 0;
    this.from.set(kept.getInt32(at + KEPT_TAG, true), kept.getFloat64(at + KEPT_NUMBER, true));
  }

  save(): [SavedScalar, boolean] {
    return [this.from.save(), this.isSettled];
  }

  load([from, isSettled]: [SavedScalar, boolean]): void {
    this.from = Scalar.load(from);
    this.isSettled = isSettled;
  }
}

export function difference(...ends: [to: Scalar, from: Scalar]): Scalar {
  if (ends.some(({ isMissing, number }) => isMissing || !Number.isFinite(number))) return new Scalar();
  const [to, from] = ends.map(({ number, tag, text }) => exactOf(tag === Tag.BOOLEAN ? String(number) : text));
  return Scalar.ofDigits(spellExact(addExact(to, from, -1)));
}

/** The same without a bigint or a text, if both are short decimals and so is the result. */
export function shortDifference(to: Scalar, from: Scalar): Scalar | undefined {
  // The tag of a short decimal is its number of places, and all other tags are higher.
  let places = Math.max(to.tag, from.tag);
  if (places > MOST_SHORT_PLACES) return undefined;
  const [toUnits, fromUnits] = [unitsWith(places, to), unitsWith(places, from)];
  // Never -0.
  let units = toUnits - fromUnits || 0;
  if (!Number.isSafeInteger(toUnits) || !Number.isSafeInteger(fromUnits) || Math.abs(units) >= SHORT_UNITS)
    return undefined;
  for (; places > 0 && units % 10 === 0; places--) units /= 10;
  return new Scalar().set(places, units / POWERS_OF_TEN[places]);
}

function unitsWith(places: number, { number, tag }: Scalar): number {
  return unitsOf(number, tag) * POWERS_OF_TEN[places - tag];
}

export class Integral implements CarryingAccumulator {
  private readonly sum = new Sum();
  private hasValue = false;

  constructor(private readonly context: AggregateContext) {}

  add(x: Vector, from: number, to: number): void {
    for (let index = from; index < to && !this.hasValue; index++) this.hasValue = !x.isSkippedAt(index);
  }

  observe(_x: Vector, _index: number, time: Instant): void {
    this.holdUntil(time);
  }

  result(): Scalar {
    this.holdUntil(this.context.reached);
    return this.hasValue ? Scalar.ofNumber(this.sum.toNumber()) : new Scalar();
  }

  pack(kept: DataView, at: number): boolean {
    kept.setFloat64(at + KEPT_COUNT, Number(this.hasValue), true);
    return this.sum.keep(kept, at, MOST_KEPT_PARTIALS);
  }

  unpack(kept: DataView, at: number): void {
    this.hasValue = kept.getFloat64(at + KEPT_COUNT, true) !== 0;
    this.sum.resume(kept, at);
  }

  save(): [boolean, SavedSum] {
    return [this.hasValue, this.sum.save()];
  }

  load([hasValue, sum]: [boolean, SavedSum]): void {
    this.hasValue = hasValue;
    this.sum.load(sum);
  }

  private holdUntil(time: Instant): void {
    const { latest, scale, span } = this.context;
    if (latest.value.isMissing) return;
    this.hasValue ||= latest.time.compare(span.end) < 0;
    const from = latest.time.compare(span.start) > 0 ? latest.time : span.start;
    const to = time.compare(span.end) < 0 ? time : span.end;
    if (to.compare(from) <= 0) return;
    // A coarser count keeps the product within a double.
    for (let dropped = TICK_PLACES; dropped >= 0; dropped -= 3) {
      const count = to.wholeSince(from, POWERS_OF_TEN[dropped]);
      if (Number.isNaN(count)) continue;
      if (this.sum.addShortProduct(latest.value, count, scale.places - dropped)) return;
      break;
    }
    this.sum.addProduct(latest.value, to.ticksSince(from), scale.places);
  }
}
