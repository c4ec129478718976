// Reads the values of a batch of rows, a field at a time, and gives each to the field that it belongs to.
import { EQUAL, STOP_MASK, VECTOR_ROWS } from "../../core/expressions/layout.js";
import type { Value } from "../../core/expressions/value.js";
import { Tag, Vector } from "../../core/expressions/vector.js";
import { childOf, type JsonTree, parseTree } from "../../core/rows/json-tree.js";
import { ROW_SCHEMA } from "../../core/rows/layout.js";
import { ticksAt } from "../../core/time/instant.js";
import { quoted } from "../../core/words.js";
import { type FieldPath, Operand } from "../../inputs/fields/operand.js";
import { RowList } from "../../inputs/fields/row-list.js";
import type { OperatorContext } from "../definition.js";
import { AxisScale } from "./axis-scale.js";
import { type Column, Columns } from "./columns.js";
import type { Field } from "./field.js";
import type { Picks } from "./picks.js";
import type { Rows } from "./trace.js";

/** The series share these points, within bounds for each. */
const [ALL_POINTS, FEWEST_POINTS, MOST_POINTS] = [1 << 18, 1 << 10, 1 << 15];
/** A longer array is drawn only if it is named. */
const MOST_ELEMENTS = 16;

export class Sampler implements Rows {
  readonly scale: AxisScale;
  readonly columns: Columns;
  private readonly list: RowList;
  private readonly operand: Operand;
  private readonly times = new Float64Array(VECTOR_ROWS);
  /** Of the field in hand, and of one value that is read alone. */
  private readonly values: Vector;
  private readonly single: Vector;
  private readonly singleRow: RowList;

  constructor(
    private readonly context: OperatorContext,
    picks: Picks,
  ) {
    const { arena } = context.store;
    this.scale = new AxisScale(context);
    this.columns = new Columns(context, picks, this);
    this.list = new RowList(arena);
    this.operand = new Operand(arena, () => undefined);
    this.values = new Vector(arena);
    this.single = new Vector(arena);
    this.singleRow = new RowList(arena);
  }

  add(rows: Int32Array): void {
    const { columns, list } = this;
    const { arena } = this.context.store;
    list.hold(rows, 1);
    for (let index = 0; index < rows.length; index++) this.times[index] = this.scale.timeOf(arena.times, rows[index]);
    for (let from = 0, to, endOfSchema = 0; from < rows.length; from = to) {
      if (from === endOfSchema) endOfSchema = list.endOfSame(ROW_SCHEMA, from, rows.length);
      to = columns.meet(rows, from, endOfSchema);
      for (const { column, path } of columns.cellsOf(rows[from])) {
        if (!column) continue;
        this.operand.readAll(list, 0, path, this.values, from, to);
        this.addColumn(column, path, from, to);
      }
    }
    for (const trace of columns.traces) trace.settle();
    columns.rowsBefore += rows.length;
  }

  finish(): void {
    for (const trace of this.columns.traces) trace.finish();
  }

  digitsOf(row: number, path: FieldPath): string {
    const { operand, single, singleRow } = this;
    singleRow.rows[0] = row;
    if (operand.readAll(singleRow, 0, path, single, 0, 1) === 0) operand.read(row, path, single, 0);
    else if (single.tags[0] === Tag.LONG && !single.details.isTextAt(0)) return single.details.spellingAt(0);
    else if (single.tags[0] > Tag.MISSING) operand.settle(row, path, single, 0);
    return single.textAt(0);
  }

  ticksOf(row: number): bigint {
    return ticksAt(this.context.store.arena.times, row);
  }

  get mostPoints(): number {
    return Math.max(FEWEST_POINTS, Math.min(MOST_POINTS, ALL_POINTS / this.columns.traces.length));
  }

  private addColumn(column: Column, path: FieldPath, from: number, to: number): void {
    const { list, times, values } = this;
    const { keys, store } = this.context;
    let field: Field | undefined;
    for (let index = from; index < to; index++) {
      const row = list.rows[index];
      // In a union, this is a key that the record lacks.
      if (values.tags[index] === Tag.MISSING && path.codec.isTyped && store.arena.isBlank(row, path.cell)) continue;
      if (keys || !field) field = this.columns.fieldOf(column, keys?.textOf(row));
      const mayBeArray = values.tags[index] === Tag.TEXT && path.indexes.length === 0;
      let next = !keys && field.countsTexts ? this.addTexts(field, index, to) : index;
      if (next === index && mayBeArray) next = this.addArrays(column, path, index, to);
      if (next > index) {
        index = next - 1;
        continue;
      }
      if (values.tags[index] > Tag.LONG || mayBeFlag(values, index)) this.operand.settle(row, path, values, index);
      const tag = values.tags[index];
      if (tag === Tag.MISSING) field.skip();
      else if (tag < Tag.COMPUTED || tag === Tag.LONG)
        field.addNumber(times[index], values.numbers[index], tag, row, path);
      else this.addValue(column, field, values.valueAt(index), index, path);
      if (!keys && tag < Tag.COMPUTED) index = field.addFollowers(times, values, list.rows, index + 1, to) - 1;
    }
  }

  /** Takes the rows from here on that have plain texts. Returns the place after them. */
  private addTexts(field: Field, from: number, to: number): number {
    const { values } = this;
    let [end, haveRepeats] = [from, false];
    for (; end < to && values.tags[end] === Tag.TEXT && values.details.isProseAt(end); end++) {
      const match = values.matchTexts(end, values, Math.max(end - 1, from));
      if (match === 0) break;
      haveRepeats ||= end > from && match === EQUAL;
    }
    const textAt = (index: number) => values.plainTextAt(index) as string;
    if (end > from) field.countTexts(end - from, textAt(from), textAt(end - 1), haveRepeats);
    return end;
  }

  /** Takes the rows from here on whose arrays have the shape of this one's. Returns the place after them. */
  private addArrays(column: Column, path: FieldPath, from: number, to: number): number {
    const { list } = this;
    const { kernel } = this.context.store.arena;
    const { cell, codec } = path;
    const length = kernel.countElements(list.rows[from], cell, Number(codec.isTyped));
    const isNested = length === 0 && codec.isTyped && kernel.endOfShape(list.address, from, from + 1, cell) > from;
    if (!isNested && (length === 0 || !hasElementsDrawn(column, length))) return from;
    const shape = isNested ? parseTree(codec.textOf(list.rows[from], cell)) : Array<string>(length).fill("0");
    if (!stepsOf(shape, column)) return from;
    const end = isNested
      ? kernel.endOfShape(list.address, from, to, cell)
      : kernel.endOfLength(list.address, from, to, cell, Number(codec.isTyped));
    this.addParts(column, path, shape, from, end);
    return end;
  }

  private addParts(column: Column, path: FieldPath, shape: JsonTree | undefined, from: number, to: number): void {
    const { list, operand, values } = this;
    const { keys } = this.context;
    const steps = stepsOf(shape, column);
    if (!steps) {
      for (let at = from; at < to && (at = operand.readAll(list, 0, path, values, at, to) & STOP_MASK) < to; at++)
        operand.read(list.rows[at], path, values, at);
      this.addColumn(column, path, from, to);
      return;
    }
    for (let index = from; index < (keys ? to : from + 1); index++)
      this.columns.fieldOf(column, keys?.textOf(list.rows[index]));
    for (const step of steps) {
      const element = this.columns.elementOf(column, step, from);
      if (element.isWanted)
        this.addParts(element, { ...path, indexes: [...path.indexes, step] }, childOf(shape, step), from, to);
    }
  }

  private addValue(column: Column, field: Field, value: Value, index: number, path: FieldPath): void {
    const row = this.list.rows[index];
    const { isJson, text } = value;
    const steps =
      text.startsWith("[") || (isJson && text.startsWith("{")) ? stepsOf(parseTree(text), column) : undefined;
    if (steps) {
      for (const step of steps) {
        const element = this.columns.elementOf(column, step, index);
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
}

/** Whether its text must tell if it is a plain 0 or 1. */
function mayBeFlag(values: Vector, index: number): boolean {
  const number = values.numbers[index];
  return values.tags[index] === Tag.LONG && (number === 0 || number === 1) && values.details.isTextAt(index);
}

/** The places in an array, or the keys of an object in one, if they are to be drawn. */
function stepsOf(tree: JsonTree | undefined, column: Column): (number | string)[] | undefined {
  if (typeof tree !== "object") return undefined;
  if (!Array.isArray(tree)) return Object.keys(tree).map((key) => JSON.parse(key) as string);
  return hasElementsDrawn(column, tree.length) ? [...tree.keys()] : undefined;
}

function hasElementsDrawn({ isNamed }: Column, elements: number): boolean {
  return isNamed || elements <= MOST_ELEMENTS;
}
