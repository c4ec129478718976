// The aggregates of `*`, which stands for whichever other fields the rows turn out to have.
import { LimitError } from "../../core/errors.js";
import { HAS_CODES, HAS_UNREAD } from "../../core/expressions/layout.js";
import { Tag, Vector } from "../../core/expressions/vector.js";
import { type Field, NO_CELL, uniqueNames, without } from "../../core/rows/fields.js";
import { ROW_SCHEMA } from "../../core/rows/layout.js";
import type { Schema } from "../../core/rows/schema.js";
import { MOST_COLUMNS, SchemaCache } from "../../core/rows/schemas.js";
import { MOST_MEMBERS } from "../../core/rows/union-layout.js";
import { grouped } from "../../core/words.js";
import { FilledRows } from "../../inputs/fields/filled-rows.js";
import type { FieldPath } from "../../inputs/fields/operand.js";
import type { RowList } from "../../inputs/fields/row-list.js";
import type { RowScope } from "../../inputs/fields/row-scope.js";
import { RowsByField } from "../../inputs/fields/rows-by-field.js";
import { cellOrNone, valueFieldsOf } from "../../inputs/ports/projection.js";
import type { OperatorContext } from "../definition.js";
import type { AggregateDefinition } from "./aggregates/definition.js";
import { AGGREGATES } from "./aggregates/index.js";
import type { WindowValues } from "./options.js";
import { type Sight, Sights } from "./sights.js";
import type { StarAccumulators } from "./star-accumulators.js";
import type { Window } from "./window.js";

/** The names that lead to a field. There is one such object for each. */
export type StarField = readonly string[];

/** Where the fields are in the rows of one schema. */
export interface StarCells {
  fields: readonly StarField[];
  paths: readonly FieldPath[];
  sights: readonly Sight[];
  /** Whether a row may lack some of them, and have the others in any order. */
  isUnion: boolean;
}

/** For rows with several schemas, it goes by the place in their list. */
type PathInRows = FieldPath | ((index: number) => FieldPath);

const BYTES_PER_FIELD = 200;
/** Fewer rows of several schemas are not worth listing by field. */
const LEAST_MIXED_ROWS = 256;
/** At least twice the keys of any union, so that it makes no difference whether rows have had one. */
const MOST_SPARSE_FIELDS = Math.max(5000, 2 * MOST_MEMBERS);

export class Stars {
  private readonly fields = new Map<string, StarField>();
  private readonly cells: SchemaCache<StarCells>;
  readonly sights: Sights;
  /** What makes a field's accumulators: that of its last value, and then each aggregate's. */
  readonly definitions: readonly AggregateDefinition[];
  /** The most fields that one row has had. */
  private widest = 0;
  /** The field in hand. */
  readonly values: Vector;
  private list: RowList;
  private path: PathInRows | undefined;
  private filled: FilledRows | undefined;
  private byField: RowsByField<StarField> | undefined;

  constructor(
    private readonly context: OperatorContext<WindowValues>,
    private readonly scope: RowScope,
    /** The aggregates, by name. */
    readonly names: readonly string[],
  ) {
    const { arena, schemas } = context.store;
    this.definitions = ["last", ...names].map((name) => AGGREGATES[name]);
    this.sights = new Sights(
      context,
      names.find((name) => AGGREGATES[name].reads !== "value"),
    );
    this.list = scope.list;
    this.values = new Vector(arena, (index) => {
      scope.operands[0].settle(this.list.rows[index], this.pathAt(index), this.values, index);
    });
    this.cells = new SchemaCache(schemas, (id) => this.find(schemas.get(id)));
  }

  cellsOf(schemaId: number): StarCells {
    return this.cells.get(schemaId);
  }

  /** Those that a row of a union has, in its own order. */
  fieldsIn(row: number): readonly StarField[] {
    const { store } = this.context;
    return this.cellsOf(store.arena.schemaIdOf(store.unshared(row))).fields;
  }

  fieldAt(path: readonly string[]): StarField {
    const id = JSON.stringify(path);
    if (!this.fields.has(id)) this.fields.set(id, path);
    if (this.fields.size <= MOST_COLUMNS) return this.fields.get(id) as StarField;
    throw new LimitError("* stands for more fields than the limit of 65,536 columns", "Pick some with --fields.");
  }

  add({ series, stars }: Window, list: RowList, from: number, to: number): void {
    if (!stars) return;
    const { arena } = this.context.store;
    for (let start = from, end; from < to; from = end) {
      const cells = this.cellsOf(arena.schemaIdOf(list.rows[from]));
      end = list.endOfSame(ROW_SCHEMA, from, to);
      const isMixed = from === start && end < to && to - from >= LEAST_MIXED_ROWS;
      if (isMixed && this.addByField(stars, list.rows.subarray(from, to))) break;
      if (cells.isUnion) this.addUnion(stars, cells, list, from, end);
      else
        for (let place = 0; place < cells.fields.length; place++) this.addField(stars, cells, place, list, from, end);
    }
    stars.passOnTo(series);
  }

  /** Takes a field of these rows in hand, and has `add` give it to each of the definitions, as that one is to see it. */
  feed(list: RowList, path: PathInRows, sight: Sight, from: number, to: number, add: (star: number) => void): void {
    const { definitions } = this;
    const isMixed = this.read(list, path, sight, from, to);
    for (let star = 0; star < definitions.length; star++) if (definitions[star].reads === "value") add(star);
    if (isMixed || !sight.hasNumber) this.keepQuantities(sight, from, to);
    for (let star = 0; star < definitions.length; star++) if (definitions[star].reads !== "value") add(star);
  }

  /** What so many fields of a window count towards `--max-buffer`. */
  bytesOf(fields: number): number {
    return BYTES_PER_FIELD * this.definitions.length * fields;
  }

  /** Takes a field of these rows in hand. Returns whether it may have values that are no numbers. */
  read(list: RowList, path: PathInRows, sight: Sight, from: number, to: number): boolean {
    const { values } = this;
    this.list = list;
    this.path = path;
    const { isTyped } = this.pathAt(from).codec;
    let flags = this.scope.operands[0].readAcross(list, this.pathAt, values, from, to);
    // Every aggregate skips a NaN, so it matters only as a field's first number.
    if (flags & HAS_UNREAD && sight.hasNumber && !values.memory.kernel.emptyNaNs(values.address, from, to))
      flags &= ~HAS_UNREAD;
    if (flags & (HAS_UNREAD | HAS_CODES)) {
      for (let index = from; index < to; index++) {
        const tag = values.tags[index];
        const mayBeCode = tag === Tag.LONG && flags & HAS_CODES && values.details.isTextAt(index);
        // In a table it is sure to be one, and for a star that is no number.
        if (mayBeCode && !isTyped) values.tags[index] = Tag.TEXT;
        else if (mayBeCode || tag === Tag.UNREAD) values.settle(index);
      }
      return true;
    }
    return (flags !== 0 && values.has(Tag.TEXT, from, to)) || (isTyped && values.has(Tag.BOOLEAN, from, to));
  }

  /** The values in hand that are no numbers become missing. */
  keepQuantities(sight: Sight, from: number, to: number): void {
    const { list, sights, values } = this;
    for (let index = from; index < to; index++) {
      const tag = values.tags[index];
      if (tag < Tag.COMPUTED || tag === Tag.LONG || (tag === Tag.OTHER && values.values[index].isQuantity))
        sights.seeNumber(sight);
      else {
        if (tag !== Tag.BOOLEAN && !values.isSkippedAt(index)) sights.seeText(sight, list.rows[index], values, index);
        values.tags[index] = Tag.MISSING;
      }
    }
  }

  /** Each window has all the fields of its key's earlier ones, so ever-new names would make ever-longer records. */
  checkCarried({ length }: readonly StarField[]): void {
    if (length <= MOST_SPARSE_FIELDS || length <= 2 * this.widest) return;
    throw new LimitError(
      `* stands for ${grouped(length)} fields, of which each row has few, and the limit for those is ${grouped(MOST_SPARSE_FIELDS)}`,
      "Pick some with --fields, or name them in --agg.",
    );
  }

  private readonly pathAt = (index: number): FieldPath =>
    typeof this.path === "function" ? this.path(index) : (this.path as FieldPath);

  /** For rows whose schemas take turns. Returns whether they do. */
  private addByField(stars: StarAccumulators, rows: Int32Array): boolean {
    const byField = (this.byField ??= new RowsByField(this.context.store, (id) => this.cellsOf(id)));
    if (!byField.survey(rows)) return false;
    for (const field of byField.fields.keys()) {
      const [accumulators, count] = [stars.of(field), byField.pick(field)];
      this.feed(byField.list, byField.pathAt, this.sights.of(field), 0, count, (star) => {
        accumulators[star].add(this.values, 0, count);
      });
    }
    return true;
  }

  /** Each field is read only from the rows that have it. */
  private addUnion(stars: StarAccumulators, cells: StarCells, list: RowList, from: number, to: number): void {
    const { store } = this.context;
    const filled = (this.filled ??= new FilledRows(store.arena));
    filled.survey(list, from, to, store.schemas.of(list.rows[from]).cells);
    const places: number[] = [];
    for (let place = 0; place < cells.fields.length; place++)
      if (filled.hasAny(cells.paths[place].cell)) places.push(place);
    this.addNewFields(stars, cells, places, list.rows.subarray(from, to));
    for (const place of places)
      this.addField(stars, cells, place, filled.list, 0, filled.pick(cells.paths[place].cell));
  }

  private addField(
    stars: StarAccumulators,
    cells: StarCells,
    place: number,
    list: RowList,
    from: number,
    to: number,
  ): void {
    const accumulators = stars.of(cells.fields[place], place);
    this.feed(list, cells.paths[place], cells.sights[place], from, to, (star) => {
      accumulators[star].add(this.values, from, to);
    });
  }

  /** Gives a window those of the fields at these places that are new to it, in the order in which the rows have them. */
  private addNewFields(
    stars: StarAccumulators,
    { fields, paths }: StarCells,
    places: number[],
    rows: Int32Array,
  ): void {
    const { arena } = this.context.store;
    const isNew = (place: number) => !stars.has(fields[place]);
    let lacked = places.filter(isNew);
    for (let at = 0; at < rows.length && lacked.length > 0; at++) {
      const own = lacked.filter((place) => !arena.isBlank(rows[at], paths[place].cell));
      if (own.length === 0) continue;
      for (const field of own.length === 1 ? [fields[own[0]]] : this.fieldsIn(rows[at])) stars.of(field);
      lacked = lacked.filter(isNew);
    }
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
    const fields = leaves.map(([path]) => this.fieldAt(path));
    this.widest = Math.max(this.widest, fields.length);
    return {
      fields,
      isUnion: schema.isUnion,
      sights: fields.map((field) => this.sights.of(field)),
      paths: leaves.map(([, cell]) => ({ cell, codec: schema.codec, indexes: [] })),
    };
  }
}

export function areSameFields(one: readonly StarField[], other: readonly StarField[]): boolean {
  return one.length === other.length && one.every((field, place) => field === other[place]);
}
