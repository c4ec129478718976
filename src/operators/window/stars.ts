// The aggregates of `*`, which stands for whichever other fields the rows turn out to have.
import { LimitError } from "../../core/errors.js";
import { leadingNumber, wayToNumber } from "../../core/expressions/leading-number.js";
import type { Value } from "../../core/expressions/value.js";
import { type Scalar, Tag, type Vector } from "../../core/expressions/vector.js";
import { type Field, NO_CELL, uniqueNames, without } from "../../core/rows/fields.js";
import type { Schema } from "../../core/rows/schema.js";
import { MOST_COLUMNS, type Origin, SchemaCache } from "../../core/rows/schemas.js";
import { quoted } from "../../core/words.js";
import type { FieldPath } from "../../inputs/fields/operand.js";
import type { RowScope } from "../../inputs/fields/row-scope.js";
import { cellOrNone, valueFieldsOf } from "../../inputs/ports/projection.js";
import type { OperatorContext } from "../definition.js";
import type { Accumulator, AggregateContext } from "./aggregates/definition.js";
import { AGGREGATES } from "./aggregates/index.js";
import type { WindowValues } from "./options.js";
import type { Window } from "./window.js";

/** The names that lead to a field. There is one such object for each. */
export type StarField = readonly string[];

/** Where the fields are in the rows of one schema. */
export interface StarCells {
  fields: readonly StarField[];
  paths: readonly FieldPath[];
}

export type SavedStars = [field: StarField, accumulators: unknown[]][];

const BYTES_PER_FIELD = 200;

export class Stars {
  private readonly fields = new Map<string, StarField>();
  private readonly cells: SchemaCache<StarCells>;
  /** For each field, whether it has had a number, and the first text that it had. */
  private readonly sights = new Map<StarField, { hasNumber: boolean; text?: { origin: Origin; text: string } }>();
  private readonly values: Vector;
  private readonly numbers: Vector;

  constructor(
    private readonly context: OperatorContext<WindowValues>,
    private readonly scope: RowScope,
    /** The aggregates, by name. */
    readonly names: readonly string[],
  ) {
    const { schemas } = context.store;
    this.values = scope.compiler.vector();
    this.numbers = scope.compiler.vector();
    this.cells = new SchemaCache(schemas, (id) => this.find(schemas.get(id)));
  }

  cellsOf(schemaId: number): StarCells {
    return this.cells.get(schemaId);
  }

  fieldAt(path: readonly string[]): StarField {
    const id = JSON.stringify(path);
    if (!this.fields.has(id)) this.fields.set(id, path);
    if (this.fields.size <= MOST_COLUMNS) return this.fields.get(id) as StarField;
    throw new LimitError("* stands for more fields than the limit of 65,536 columns", "Pick some with --fields.");
  }

  /** The rows at these places have one schema. */
  add({ series, stars }: Window, rows: Int32Array, from: number, to: number): void {
    const { fields, paths } = this.cellsOf(this.context.store.arena.schemaIdOf(rows[from]));
    for (let place = 0; place < fields.length; place++) {
      this.scope.readCells(paths[place], from, to, this.values);
      const numbers = this.numbersOf(fields[place], rows, from, to);
      const accumulators = (stars as StarAccumulators).of(fields[place]);
      accumulators[0].add(this.values, from, to);
      for (let star = 0; star < this.names.length; star++)
        accumulators[star + 1].add(AGGREGATES[this.names[star]].reads === "value" ? this.values : numbers, from, to);
    }
    if (stars && stars.size > series.starFields.length) series.starFields = stars.fields;
  }

  /** The values in hand, less those that are no quantities. */
  private numbersOf(field: StarField, rows: Int32Array, from: number, to: number): Vector {
    const { numbers, values } = this;
    let sight = this.sights.get(field);
    if (!sight) this.sights.set(field, (sight = { hasNumber: false }));
    const { hasNumber: hadNumber, text: hadText } = sight;
    let plain = from;
    while (plain < to && values.tags[plain] < Tag.COMPUTED) plain++;
    sight.hasNumber ||= plain > from;
    for (let index = plain < to ? from : to; index < to; index++) {
      const tag = values.tags[index];
      const isNumber = tag < Tag.COMPUTED || (tag === Tag.OTHER && values.values[index].isQuantity);
      if (isNumber) numbers.copy(index, values);
      else numbers.tags[index] = Tag.MISSING;
      sight.hasNumber ||= isNumber;
      if (isNumber || tag !== Tag.OTHER || sight.text || values.isSkippedAt(index)) continue;
      const { text } = values.values[index];
      sight.text = { origin: this.context.store.schemas.originOf(rows[index]), text };
      sight.hasNumber ||= holdsQuantities(values.values[index]);
    }
    if (sight.hasNumber === hadNumber && sight.text === hadText) return plain < to ? numbers : values;
    if (sight.hasNumber) this.context.findings.about("numbers for *").add(JSON.stringify(field));
    if (sight.text) this.context.findings.about("texts for *").add(JSON.stringify(field));
    if (sight.hasNumber && sight.text) this.warnOfText(field.join("."), sight.text);
    return plain < to ? numbers : values;
  }

  private warnOfText(name: string, { origin, text }: { origin: Origin; text: string }): void {
    const [accounts] = this.context.accounts;
    const star = this.names.find((one) => AGGREGATES[one].reads !== "value");
    if (star === undefined || accounts.hasWarnedOf(`text in ${name}`)) return;
    const way = wayToNumber(name, text);
    accounts.warn(`text in ${name}`, origin, {
      cause: `${name} is ${quoted(text)}, which is not a number, so ${star}(*) skips it, and gives the last value where there is none`,
      fix: way && `In --agg, ${star}(${way.expression}) reads it as ${way.digits}.`,
    });
  }

  private find(schema: Schema): StarCells {
    const { mapper, plan } = this.context;
    const { runs } = plan.options;
    const others = without(
      valueFieldsOf(plan, schema, mapper.projectionOf(0, schema)),
      runs ? cellOrNone(schema, runs) : [],
    );
    const walk = (fields: readonly Field[], path: string[]): [string[], number][] => {
      const names = uniqueNames(fields.map(({ name }) => name));
      return fields.flatMap(({ cell, children }, place) =>
        children ? walk(children, [...path, names[place]]) : [[[...path, names[place]], cell]],
      );
    };
    const leaves = walk(others, []).filter(([, cell]) => cell !== NO_CELL);
    return {
      fields: leaves.map(([path]) => this.fieldAt(path)),
      paths: leaves.map(([, cell]) => ({ cell, codec: schema.codec, indexes: [] })),
    };
  }
}

/** A quantity with its unit, or a vector. The last of those could be taken for an aggregate. */
function holdsQuantities({ date, isJson, isNumeric, text }: Value): boolean {
  if (/^\[\s*-?\d[\d\s,.eE+-]*\]$/.test(text)) return true;
  return !isJson && !isNumeric && /^\S*\d\s*\D*$/.test(text) && leadingNumber(text) !== undefined && !date?.();
}

/** Those of one window: for each field, its last value and then each aggregate. */
export class StarAccumulators {
  private readonly byField = new Map<StarField, Accumulator[]>();

  constructor(
    private readonly stars: Stars,
    private readonly context: AggregateContext,
    known: readonly StarField[],
  ) {
    for (const field of known) this.of(field);
  }

  get size(): number {
    return this.byField.size;
  }

  get fields(): StarField[] {
    return [...this.byField.keys()];
  }

  of(field: StarField): Accumulator[] {
    let accumulators = this.byField.get(field);
    if (accumulators) return accumulators;
    accumulators = ["last", ...this.stars.names].map((name) => AGGREGATES[name].make(this.context, []));
    this.byField.set(field, accumulators);
    this.context.usage.bytes += BYTES_PER_FIELD * accumulators.length;
    return accumulators;
  }

  /** For each aggregate, its value for each field. It is asked once. */
  results(): Scalar[][] {
    const { names } = this.stars;
    const all = [...this.byField.values()];
    this.context.usage.bytes -= BYTES_PER_FIELD * (names.length + 1) * all.length;
    return names.map((_, star) =>
      all.map((accumulators) => {
        const [last, result] = [accumulators[0].result(), accumulators[star + 1].result()];
        const isNumber = last.tag < Tag.COMPUTED || last.value?.isQuantity === true;
        return result.isMissing && !isNumber ? last : result;
      }),
    );
  }

  save(): SavedStars {
    return Array.from(this.byField, ([field, accumulators]) => [field, accumulators.map((one) => one.save())]);
  }

  load(saved: SavedStars): void {
    for (const [path, all] of saved) {
      this.of(this.stars.fieldAt(path)).forEach((accumulator, place) => {
        accumulator.load(all[place]);
      });
    }
  }
}
