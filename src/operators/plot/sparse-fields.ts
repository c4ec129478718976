// Takes a field that most rows lack from only those that have it, if its values are short decimals. `Sampler.addColumn` is the twin.
import { VECTOR_ROWS } from "../../core/expressions/layout.js";
import { Tag, Vector } from "../../core/expressions/vector.js";
import { FilledRows } from "../../inputs/fields/filled-rows.js";
import { type FieldPath, Operand } from "../../inputs/fields/operand.js";
import type { RowList } from "../../inputs/fields/row-list.js";
import { RowsByField } from "../../inputs/fields/rows-by-field.js";
import type { OperatorContext } from "../definition.js";
import type { AxisScale } from "./axis-scale.js";
import type { Column, Columns } from "./columns.js";

export class SparseFields {
  private readonly filled: FilledRows;
  private readonly byColumn: RowsByField<Column | undefined>;
  private readonly operand: Operand;
  private readonly values: Vector;
  private readonly times = new Float64Array(VECTOR_ROWS);

  constructor(
    private readonly context: OperatorContext,
    private readonly columns: Columns,
    private readonly scale: AxisScale,
  ) {
    const { store } = context;
    this.filled = new FilledRows(store.arena);
    this.byColumn = new RowsByField(store, (id) => columns.knownOf(id));
    this.operand = new Operand(store.arena, () => undefined);
    this.values = new Vector(store.arena);
  }

  surveyUnion(list: RowList, from: number, to: number, cells: number): void {
    this.filled.survey(list, from, to, cells);
  }

  /** For the rows that were last surveyed. Returns whether it has taken the field. */
  addFromUnion(column: Column, path: FieldPath): boolean {
    const { filled } = this;
    return !filled.hasAny(path.cell) || this.add(column, filled.list, filled.pick(path.cell), () => path);
  }

  /** For rows whose schemas take turns. Returns the fields that it has taken. */
  addFromTurns(rows: Int32Array): Set<Column> | undefined {
    const { byColumn } = this;
    // A schema that has not been met may have fields that others have too.
    if (!byColumn.survey(rows) || byColumn.fields.has(undefined)) return undefined;
    const { list, pathAt } = byColumn;
    // A key like `v[0]` shares its series with the elements of an array in other rows.
    const all = ([...byColumn.fields.keys()] as Column[]).filter(({ path }) => !path.includes("["));
    return new Set(all.filter((column) => this.add(column, list, byColumn.pick(column), pathAt)));
  }

  private add(column: Column, list: RowList, count: number, pathAt: (index: number) => FieldPath): boolean {
    const { times, values } = this;
    const { keys, store } = this.context;
    const { rows } = list;
    this.operand.readAcross(list, pathAt, values, 0, count);
    for (let index = 0; index < count; index++) {
      if (values.tags[index] >= Tag.COMPUTED) return false;
      times[index] = this.scale.timeOf(store.arena.times, rows[index]);
    }
    // Only long decimals are fetched by their path.
    const path = pathAt(0);
    for (let index = 0; index < count;) {
      const field = this.columns.fieldOf(column, keys?.textOf(rows[index]));
      field.addNumber(times[index], values.numbers[index], values.tags[index], rows[index], path);
      index = keys ? index + 1 : field.addFollowers(times, values, rows, index + 1, count);
    }
    return true;
  }
}
