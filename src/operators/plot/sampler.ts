// Reads the values of a batch of rows, a field at a time, and gives each to the field that it belongs to.
import { LimitError } from "../../core/errors.js";
import { STOP_MASK, VECTOR_ROWS } from "../../core/expressions/layout.js";
import type { Value } from "../../core/expressions/value.js";
import { Tag, Vector } from "../../core/expressions/vector.js";
import { remembered } from "../../core/remembered.js";
import { leavesOf, NO_CELL } from "../../core/rows/fields.js";
import { parseTree } from "../../core/rows/json-tree.js";
import { ROW_SCHEMA } from "../../core/rows/layout.js";
import type { Schema } from "../../core/rows/schema.js";
import { SchemaCache } from "../../core/rows/schemas.js";
import { ticksAt } from "../../core/time/instant.js";
import { grouped, quoted } from "../../core/words.js";
import { type FieldPath, Operand } from "../../inputs/fields/operand.js";
import { RowList } from "../../inputs/fields/row-list.js";
import { valueFieldsOf } from "../../inputs/ports/projection.js";
import type { OperatorContext } from "../definition.js";
import { Field, type FieldName } from "./field.js";
import type { Picks } from "./picks.js";
import { AxisScale } from "./axis-scale.js";
import { type Rows, Trace } from "./trace.js";

const MOST_SERIES = 500;
const MOST_FIELDS = 20_000;
/** The series share these points, within bounds for each. */
const [ALL_POINTS, FEWEST_POINTS, MOST_POINTS] = [1 << 18, 1 << 10, 1 << 15];
/** A longer array is drawn only if it is named. */
const MOST_ELEMENTS = 16;

/** A field of an input, across its keys. */
export interface Column extends FieldName {
  isWanted: boolean;
  isNamed: boolean;
  isPicked: boolean;
  byKey: Map<string | undefined, Field>;
  /** Of an array, or of an object in one. */
  elements: Map<number | string, Column>;
}

export class Sampler implements Rows {
  readonly scale: AxisScale;
  /** By input and path, in the order in which they came. */
  readonly columns = new Map<string, Column>();
  readonly inputsSeen = new Set<number>();
  private readonly traces: Trace[] = [];
  private readonly cells: SchemaCache<[Column, FieldPath][]>;
  private readonly list: RowList;
  private readonly operand: Operand;
  private readonly times = new Float64Array(VECTOR_ROWS);
  /** Of the field in hand, and of one value that is read alone. */
  private readonly values: Vector;
  private readonly single: Vector;
  private fieldCount = 0;

  constructor(
    private readonly context: OperatorContext,
    private readonly picks: Picks,
  ) {
    const { arena, schemas } = context.store;
    this.scale = new AxisScale(context);
    this.cells = new SchemaCache(schemas, (id) => this.cellsOf(schemas.get(id)));
    this.list = new RowList(arena);
    this.operand = new Operand(arena, () => undefined);
    this.values = new Vector(arena);
    this.single = new Vector(arena);
  }

  add(rows: Int32Array): void {
    const { list, traces } = this;
    const { arena } = this.context.store;
    list.hold(rows, 1);
    for (let index = 0; index < rows.length; index++) this.times[index] = this.scale.timeOf(arena.times, rows[index]);
    for (let from = 0, to; from < rows.length; from = to) {
      to = list.endOfSame(ROW_SCHEMA, from, rows.length);
      for (const [column, path] of this.cells.get(arena.schemaIdOf(rows[from]))) {
        this.operand.readAll(list, 0, path, this.values, from, to);
        this.addColumn(column, path, from, to);
      }
    }
    const share = Math.max(FEWEST_POINTS, Math.min(MOST_POINTS, ALL_POINTS / traces.length));
    for (const trace of traces) trace.endBatch(share);
  }

  digitsOf(row: number, path: FieldPath): string {
    this.operand.read(row, path, this.single, 0);
    return this.single.textAt(0);
  }

  ticksOf(row: number): bigint {
    return ticksAt(this.context.store.arena.times, row);
  }

  private addColumn(column: Column, path: FieldPath, from: number, to: number): void {
    const { list, times, values } = this;
    const { keys } = this.context;
    let field: Field | undefined;
    for (let index = from, endOfShort = from; index < to; index++) {
      const row = list.rows[index];
      if (keys || !field) field = this.fieldOf(column, keys?.textOf(row));
      const afterArrays = values.tags[index] === Tag.TEXT ? this.addArrays(column, path, index, to) : index;
      if (afterArrays > index) {
        index = afterArrays - 1;
        continue;
      }
      if (values.tags[index] > Tag.LONG || mayBeFlag(values, index)) this.operand.settle(row, path, values, index);
      const tag = values.tags[index];
      if (tag === Tag.MISSING) field.skip();
      else if (tag < Tag.COMPUTED || tag === Tag.LONG)
        field.addNumber(times[index], values.numbers[index], row, path, tag === 0, tag === Tag.LONG);
      else this.addValue(column, field, values.valueAt(index), index, path);
      if (keys || tag >= Tag.COMPUTED) continue;
      if (endOfShort <= index)
        for (endOfShort = index; endOfShort < to && values.tags[endOfShort] < Tag.COMPUTED;) endOfShort++;
      index = field.passOver(times, values, index + 1, endOfShort) - 1;
    }
  }

  /** Takes the rows from here on that have as many numbers in their arrays as this one. Returns the place after them. */
  private addArrays(column: Column, path: FieldPath, from: number, to: number): number {
    const { list, operand, values } = this;
    const { keys, store } = this.context;
    const isTyped = Number(path.codec.isTyped);
    const length = store.arena.kernel.countElements(list.rows[from], path.cell, isTyped);
    if (length === 0 || !isDrawn(column, length)) return from;
    const end = store.arena.kernel.endOfLength(list.address, from, to, path.cell, isTyped);
    for (let index = from; keys && index < end; index++) this.fieldOf(column, keys.textOf(list.rows[index]));
    for (let step = 0; step < length; step++) {
      const element = this.elementOf(column, step);
      if (!element.isWanted) continue;
      const inner = { ...path, indexes: [step] };
      for (let at = from; at < end && (at = operand.readAll(list, 0, inner, values, at, end) & STOP_MASK) < end; at++)
        operand.read(list.rows[at], inner, values, at);
      this.addColumn(element, inner, from, end);
    }
    return end;
  }

  private addValue(column: Column, field: Field, value: Value, index: number, path: FieldPath): void {
    const row = this.list.rows[index];
    const steps = stepsInto(value, column);
    if (steps) {
      for (const step of steps) {
        const element = this.elementOf(column, step);
        if (!element.isWanted) continue;
        const innerPath = { ...path, indexes: [...path.indexes, step] };
        this.operand.read(row, innerPath, this.values, index);
        this.addColumn(element, innerPath, index, index + 1);
      }
    } else {
      field.addValue(this.times[index], value, row, path, () => {
        const { file, line } = this.context.store.schemas.originOf(row);
        return `${quoted(value.text)} at ${file}:${line}`;
      });
    }
  }

  private cellsOf(schema: Schema): [Column, FieldPath][] {
    const { mapper, plan } = this.context;
    const { input } = schema.spec;
    this.inputsSeen.add(input);
    return leavesOf(valueFieldsOf(plan, schema, mapper.projectionOf(input, schema)))
      .filter(({ cell, id }) => cell !== NO_CELL && this.picks.wants({ input, path: id }))
      .map(({ cell, id }) => [this.columnOf(input, id), { cell, codec: schema.codec, indexes: [] }]);
  }

  private columnOf(input: number, path: string): Column {
    const { picks } = this;
    const name = { input, path };
    return remembered(this.columns, `${input} ${path}`, () => ({
      ...name,
      isWanted: picks.wants(name),
      isNamed: picks.isNamed(name),
      isPicked: picks.of(name).length > 0,
      byKey: new Map(),
      elements: new Map(),
    }));
  }

  private elementOf({ elements, input, path }: Column, step: number | string): Column {
    return remembered(elements, step, () =>
      this.columnOf(input, typeof step === "number" ? `${path}[${step}]` : `${path}.${step}`),
    );
  }

  private fieldOf(column: Column, key: string | undefined): Field {
    let field = column.byKey.get(key);
    if (field) return field;
    if (++this.fieldCount > MOST_FIELDS) throw this.tooMany(`read more than ${grouped(MOST_FIELDS)} fields`);
    column.byKey.set(key, (field = new Field(column, key, column.isPicked, this.newTrace)));
    return field;
  }

  private readonly newTrace = (): Trace => {
    if (this.traces.length === MOST_SERIES) throw this.tooMany(`draw more than ${MOST_SERIES} series`);
    return this.traces[this.traces.push(new Trace(this)) - 1];
  };

  private tooMany(what: string): LimitError {
    const forKeys = this.context.keys ? ", or some keys with select --where in a step before" : "";
    return new LimitError(`plot cannot ${what}`, `Pick some fields with --fields${forKeys}.`);
  }
}

/** Whether its text must tell if it is a plain 0 or 1. */
function mayBeFlag({ numbers, tags }: Vector, index: number): boolean {
  return tags[index] === Tag.LONG && (numbers[index] === 0 || numbers[index] === 1);
}

/** The places in an array, or the keys of an object in one, if they are to be drawn. */
function stepsInto({ isJson, text }: Value, column: Column): (number | string)[] | undefined {
  const tree = text.startsWith("[") || (isJson && text.startsWith("{")) ? parseTree(text) : undefined;
  if (typeof tree !== "object") return undefined;
  if (!Array.isArray(tree)) return Object.keys(tree).map((key) => JSON.parse(key) as string);
  return isDrawn(column, tree.length) ? [...tree.keys()] : undefined;
}

function isDrawn({ isNamed }: Column, elements: number): boolean {
  return isNamed || elements <= MOST_ELEMENTS;
}
