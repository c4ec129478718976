// The fields that a plot has met, and where the rows of each schema have them.
import { LimitError } from "../../core/errors.js";
import { remembered } from "../../core/remembered.js";
import { leavesOf, NO_CELL } from "../../core/rows/fields.js";
import type { JsonTree } from "../../core/rows/json-tree.js";
import type { Schema } from "../../core/rows/schema.js";
import { SchemaCache } from "../../core/rows/schemas.js";
import { grouped } from "../../core/words.js";
import type { FieldPath } from "../../inputs/fields/operand.js";
import { valueFieldsOf } from "../../inputs/ports/projection.js";
import type { OperatorContext } from "../definition.js";
import { Field, type FieldName } from "./field.js";
import type { Picks } from "./picks.js";
import { type Rows, Trace } from "./trace.js";

const MOST_SERIES = 500;
const MOST_FIELDS = 20_000;
/** A longer array is drawn only if it is named. */
const MOST_ELEMENTS = 16;

/** A field of an input, across its keys. */
export interface Column extends FieldName {
  /** How many rows of all inputs came before the first that had it. */
  since: number;
  isWanted: boolean;
  isNamed: boolean;
  isPicked: boolean;
  byKey: Map<string | undefined, Field>;
  /** Of an array, or of an object in one. */
  elements: Map<number | string, Column>;
}

interface Cell {
  name: FieldName;
  path: FieldPath;
  /** Nothing until some row has had it, as that of a union may not. */
  column: Column | undefined;
}

export class Columns {
  /** Before the batch in hand. */
  rowsBefore = 0;
  readonly inputsSeen = new Set<number>();
  readonly traces: Trace[] = [];
  /** By input and path. */
  private readonly all = new Map<string, Column>();
  private readonly cells: SchemaCache<Cell[]>;
  private fieldCount = 0;
  /** Rows with the same keys count as one for the order of columns. Those of a union each have their own. */
  private runStart: number | undefined;

  constructor(
    private readonly context: OperatorContext,
    private readonly picks: Picks,
    private readonly rows: Rows,
  ) {
    const { schemas } = context.store;
    this.cells = new SchemaCache(schemas, (id) => this.find(schemas.get(id)));
  }

  /** By input, and then in the order of the rows in which they came. */
  inOrder(): Column[] {
    return [...this.all.values()].sort((one, other) => one.input - other.input || one.since - other.since);
  }

  /** Those that are wanted, of the row's schema. */
  cellsOf(row: number): readonly Cell[] {
    return this.cells.get(this.context.store.arena.schemaIdOf(row));
  }

  /** The column and the path of each of those. A schema has no columns until `meet` has had a row of it. */
  knownOf(schemaId: number): { fields: (Column | undefined)[]; paths: FieldPath[] } {
    const cells = this.cells.get(schemaId);
    return { fields: cells.map(({ column }) => column), paths: cells.map(({ path }) => path) };
  }

  /**
   * Gives the first of these rows its columns, in its own order. Returns the place of the next that has a new one. They must
   * have one schema.
   */
  meet(rows: Int32Array, from: number, to: number): number {
    const { store } = this.context;
    const { isUnion } = store.schemas.of(rows[from]);
    this.runStart = isUnion ? undefined : from;
    for (const cell of this.cellsOf(rows[from])) {
      if ((cell.column ??= this.all.get(keyOf(cell.name)))) continue;
      const first = isUnion ? store.arena.skipBlanks(rows, cell.path.cell, from, to) : from;
      if (first > from) to = first;
      else {
        if (isUnion) for (const { name } of this.cellsOf(store.unshared(rows[from]))) this.columnOf(name, from);
        cell.column = this.columnOf(cell.name, from);
      }
    }
    return to;
  }

  private find(schema: Schema): Cell[] {
    const { mapper, plan } = this.context;
    const { input } = schema.spec;
    this.inputsSeen.add(input);
    return leavesOf(valueFieldsOf(plan, schema, mapper.projectionOf(input, schema)))
      .filter(({ cell, id }) => cell !== NO_CELL && this.picks.wants({ input, path: id }))
      .map(({ cell, id }) => ({
        name: { input, path: id },
        path: { cell, codec: schema.codec, indexes: [] },
        column: undefined,
      }));
  }

  /** `index` is the place of a row that has it. */
  private columnOf(name: FieldName, index: number): Column {
    const { picks } = this;
    return remembered(this.all, keyOf(name), () => ({
      ...name,
      since: this.rowsBefore + (this.runStart ?? index),
      isWanted: picks.wants(name),
      isNamed: picks.isNamed(name),
      isPicked: picks.of(name).length > 0,
      byKey: new Map(),
      elements: new Map(),
    }));
  }

  elementOf({ elements, input, path }: Column, step: number | string, index: number): Column {
    return remembered(elements, step, () =>
      this.columnOf({ input, path: typeof step === "number" ? `${path}[${step}]` : `${path}.${step}` }, index),
    );
  }

  fieldOf(column: Column, key: string | undefined): Field {
    let field = column.byKey.get(key);
    if (field) return field;
    if (++this.fieldCount > MOST_FIELDS) throw this.tooMany(`read more than ${grouped(MOST_FIELDS)} fields`);
    column.byKey.set(key, (field = new Field(column, key, column.isPicked, this.newTrace)));
    return field;
  }

  private readonly newTrace = (): Trace => {
    if (this.traces.length === MOST_SERIES) throw this.tooMany(`draw more than ${MOST_SERIES} series`);
    return this.traces[this.traces.push(new Trace(this.rows)) - 1];
  };

  private tooMany(what: string): LimitError {
    const forKeys = this.context.keys ? ", or some keys with select --where in a step before" : "";
    return new LimitError(`plot cannot ${what}`, `Pick some fields with --fields${forKeys}.`);
  }
}

/** The places in an array, or the keys of an object in one, if they are to be drawn. */
export function stepsOf(tree: JsonTree | undefined, column: Column): (number | string)[] | undefined {
  if (typeof tree !== "object") return undefined;
  if (!Array.isArray(tree)) return Object.keys(tree).map((key) => JSON.parse(key) as string);
  return tree.length <= mostElementsOf(column) ? [...tree.keys()] : undefined;
}

export function mostElementsOf({ isNamed }: Column): number {
  return isNamed ? 2 ** 31 : MOST_ELEMENTS;
}

function keyOf({ input, path }: FieldName): string {
  return `${input} ${path}`;
}
