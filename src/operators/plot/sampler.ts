// Reads the values of a batch of rows, a field at a time, and gives each to the field that it belongs to.
import { EQUAL, HAS_UNREAD, VECTOR_ROWS } from "../../core/expressions/layout.js";
import type { Value } from "../../core/expressions/value.js";
import { Tag, Vector } from "../../core/expressions/vector.js";
import { parseTree } from "../../core/rows/json-tree.js";
import { ROW_SCHEMA } from "../../core/rows/layout.js";
import { Truth } from "../../core/rows/values.js";
import { ticksAt } from "../../core/time/instant.js";
import { quoted } from "../../core/words.js";
import { type FieldPath, Operand } from "../../inputs/fields/operand.js";
import { RowList } from "../../inputs/fields/row-list.js";
import type { OperatorContext } from "../definition.js";
import { AxisScale } from "./axis-scale.js";
import { type Column, Columns, mostElementsOf, stepsOf } from "./columns.js";
import type { Field } from "./field.js";
import { Parts } from "./parts.js";
import type { Picks } from "./picks.js";
import { SparseFields } from "./sparse-fields.js";
import type { Rows } from "./trace.js";

/** The series share these points, within bounds for each. */
const [ALL_POINTS, FEWEST_POINTS, MOST_POINTS] = [1 << 18, 1 << 10, 1 << 15];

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
  private readonly sparse: SparseFields;
  private parts: Parts | undefined;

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
    this.sparse = new SparseFields(context, this.columns, this.scale);
  }

  add(rows: Int32Array): void {
    const { columns, list, sparse } = this;
    const { arena, schemas } = this.context.store;
    list.hold(rows, 1);
    for (let index = 0; index < rows.length; index++) this.times[index] = this.scale.timeOf(arena.times, rows[index]);
    const taken = list.endOfSame(ROW_SCHEMA, 0, rows.length) < rows.length ? sparse.addFromTurns(rows) : undefined;
    for (let from = 0, to, endOfSchema = 0; from < rows.length; from = to) {
      if (from === endOfSchema) endOfSchema = list.endOfSame(ROW_SCHEMA, from, rows.length);
      to = columns.meet(rows, from, endOfSchema);
      const schema = schemas.of(rows[from]);
      if (schema.isUnion) sparse.surveyUnion(list, from, to, schema.cells);
      for (const { column, path } of columns.cellsOf(rows[from])) {
        if (!column || taken?.has(column) || (schema.isUnion && sparse.addFromUnion(column, path))) continue;
        this.read(path, from, to);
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

  /** Takes a field of these rows in hand. A NaN is drawn as an empty cell is. */
  private read(path: FieldPath, from: number, to: number): void {
    const { list, operand, values } = this;
    if (operand.readAll(list, 0, path, values, from, to) & HAS_UNREAD)
      values.memory.kernel.emptyNaNs(values.address, from, to);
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
      const truth = field.takesTruths ? this.truthAt(path, index) : Truth.OTHER;
      if (truth === Truth.FALSE || truth === Truth.TRUE) {
        field.addTruth(times[index], truth, row, path);
        if (!keys) index = this.addTruths(field, path, index + 1, to) - 1;
        continue;
      }
      const mayBeArray = values.tags[index] === Tag.TEXT && path.indexes.length === 0;
      let next = !keys && field.countsTexts ? this.addTexts(field, index, to) : index;
      if (next === index && mayBeArray) next = this.addArrays(column, path, index, to);
      if (next > index) {
        index = next - 1;
        continue;
      }
      const tag = this.addEntry(column, field, path, values, index, index);
      if (!keys && tag < Tag.COMPUTED) index = field.addFollowers(times, values, list.rows, index + 1, to) - 1;
    }
  }

  /** Of an entry in hand, where that can be told without its value. */
  private truthAt({ cell, codec, indexes }: FieldPath, index: number): Truth {
    const { numbers, tags } = this.values;
    if (tags[index] === Tag.BOOLEAN) return numbers[index] as Truth;
    const isWord = tags[index] === Tag.TEXT && !codec.isTyped && indexes.length === 0;
    return isWord ? codec.truthOf(this.list.rows[index], cell) : Truth.OTHER;
  }

  /** Takes the rows from here on that are true or false. Returns the place after them. */
  private addTruths(field: Field, path: FieldPath, from: number, to: number): number {
    const { list, times, values } = this;
    const end = values.memory.kernel.readTruths(values.address, from, to);
    for (; from < end; from++) field.addTruth(times[from], values.numbers[from], list.rows[from], path);
    return end;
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
    if (end > from) field.countTexts(values, from, end, haveRepeats);
    return end;
  }

  /** Takes some rows from here on that have arrays. Returns the place after them. */
  private addArrays(column: Column, path: FieldPath, from: number, to: number): number {
    return path.codec.isTyped
      ? this.addJsonArrays(column, path, from, to)
      : this.addNumberLists(column, path, from, to);
  }

  private addJsonArrays(column: Column, path: FieldPath, from: number, to: number): number {
    const { columns, list } = this;
    const { keys, store } = this.context;
    const parts = (this.parts ??= new Parts(store.arena));
    const { values } = parts;
    const end = parts.read(list, column, path, from, to);
    for (let part = 0, count = parts.count; part < count; part++) {
      const node = parts.nodeOf(part, path);
      const index = parts.placeOf(part);
      const field = keys
        ? columns.fieldOf(node.column, keys.textOf(list.rows[index]))
        : (node.field ??= columns.fieldOf(node.column, undefined));
      if (!parts.hasValue(part)) continue;
      if (values.tags[part] !== Tag.TEXT || !field.countText(values, part))
        this.addEntry(node.column, field, node.path, values, part, index);
    }
    return end;
  }

  /** In a table, as long as they have one length. */
  private addNumberLists(column: Column, path: FieldPath, from: number, to: number): number {
    const { columns, list } = this;
    const { keys, store } = this.context;
    const length = store.arena.kernel.countElements(list.rows[from], path.cell);
    if (length === 0 || length > mostElementsOf(column)) return from;
    const end = store.arena.kernel.endOfLength(list.address, from, to, path.cell);
    for (let index = from; keys && index < end; index++) columns.fieldOf(column, keys.textOf(list.rows[index]));
    for (let step = 0; step < length; step++) {
      const element = columns.elementOf(column, step, from);
      if (!element.isWanted) continue;
      const elementPath = { ...path, indexes: [step] };
      this.read(elementPath, from, end);
      this.addColumn(element, elementPath, from, end);
    }
    return end;
  }

  /** Takes one value of the row at `index`. Returns the tag that it had. */
  private addEntry(column: Column, field: Field, path: FieldPath, values: Vector, at: number, index: number): number {
    const row = this.list.rows[index];
    if (values.tags[at] > Tag.LONG || mayBeFlag(values, at)) this.operand.settle(row, path, values, at);
    const tag = values.tags[at];
    if (tag === Tag.MISSING) field.skip();
    else if (tag < Tag.COMPUTED || tag === Tag.LONG)
      field.addNumber(this.times[index], values.numbers[at], tag, row, path);
    else this.addValue(column, field, values.valueAt(at), index, path);
    return tag;
  }

  private addValue(column: Column, field: Field, value: Value, index: number, path: FieldPath): void {
    const row = this.list.rows[index];
    const { isJson, text } = value;
    const tree = text.startsWith("[") || (isJson && text.startsWith("{")) ? parseTree(text) : undefined;
    const steps = stepsOf(tree, column);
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
    if (tree && isJson && path.indexes.length === 0) this.parts?.learn(column, path, tree);
  }
}

/** Whether its text must tell if it is a plain 0 or 1. */
function mayBeFlag(values: Vector, index: number): boolean {
  const number = values.numbers[index];
  return values.tags[index] === Tag.LONG && (number === 0 || number === 1) && values.details.isTextAt(index);
}
