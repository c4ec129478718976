// What one window has gathered for the aggregates of `*`, and the results that come of it.
import type { Expression } from "../../core/expressions/parse.js";
import type { Scalar } from "../../core/expressions/scalar.js";
import type { Value } from "../../core/expressions/value.js";
import { Tag, type Vector } from "../../core/expressions/vector.js";
import type { Accumulator, AggregateContext } from "./aggregates/definition.js";
import type { StarField, Stars } from "./stars.js";
import type { KeyWindows } from "./window.js";

export type SavedStars = [field: StarField, accumulators: unknown[]][];

const NO_OPERANDS: readonly Expression[] = [];

/** Whether a field's last value is written in place of an aggregate that has found no number. */
function standsIn(tag: number, value: Value | undefined): boolean {
  return tag === Tag.OTHER ? !value?.isQuantity : tag >= Tag.COMPUTED;
}

/** The same for the first entries of an aggregate's results, and of the field's last values. */
export function fillFromLasts(out: Vector, lasts: Vector, count: number): void {
  if (!out.has(Tag.MISSING, 0, count)) return;
  for (let window = 0; window < count; window++)
    if (out.tags[window] === Tag.MISSING && standsIn(lasts.tags[window], lasts.values[window])) out.copy(window, lasts);
}

/** Those of one window: for each field, its last value and then each aggregate. */
export class StarAccumulators {
  /** They are only ever added to. */
  readonly fields: StarField[] = [];
  private readonly accumulators: Accumulator[][] = [];
  /** It is made only if rows differ in their fields. */
  private places: Map<StarField, number> | undefined = undefined;

  constructor(
    private readonly stars: Stars,
    private readonly context: AggregateContext,
    known: readonly StarField[],
  ) {
    for (let place = 0; place < known.length; place++) this.add(known[place]);
  }

  /** `guess` is the place at which it is likely to be. */
  of(field: StarField, guess = 0): Accumulator[] {
    const { accumulators, fields } = this;
    if (guess < fields.length && fields[guess] === field) return accumulators[guess];
    return accumulators[this.placeOf(field) ?? this.add(field)];
  }

  has(field: StarField): boolean {
    return this.placeOf(field) !== undefined;
  }

  /** The key's later windows will have these fields too. */
  passOnTo(series: KeyWindows): void {
    if (this.fields.length > series.starFields.length) series.starFields = this.fields;
  }

  /** For each aggregate in turn, its value for each field. It is asked once. */
  results(): Scalar[] {
    const { accumulators, stars } = this;
    const results: Scalar[] = [];
    this.context.usage.bytes -= stars.bytesOf(accumulators.length);
    for (let star = 1; star < stars.definitions.length; star++) {
      for (let place = 0; place < accumulators.length; place++) {
        const last = accumulators[place][0].result();
        const result = accumulators[place][star].result();
        results.push(result.isMissing && standsIn(last.tag, last.value) ? last : result);
      }
    }
    return results;
  }

  save(): SavedStars {
    return this.fields.map((field, place) => [field, this.accumulators[place].map((one) => one.save())]);
  }

  load(saved: SavedStars): void {
    for (const [path, all] of saved) {
      this.of(this.stars.fieldAt(path)).forEach((accumulator, place) => {
        accumulator.load(all[place]);
      });
    }
  }

  private placeOf(field: StarField): number | undefined {
    return (this.places ??= new Map(this.fields.map((known, place) => [known, place]))).get(field);
  }

  /** Returns its place. */
  private add(field: StarField): number {
    const { context, fields, stars } = this;
    const accumulators: Accumulator[] = [];
    for (const definition of stars.definitions) accumulators.push(definition.make(context, NO_OPERANDS));
    this.accumulators.push(accumulators);
    context.usage.bytes += stars.bytesOf(1);
    this.places?.set(field, fields.length);
    return fields.push(field) - 1;
  }
}
