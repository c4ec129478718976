// Makes a row of each finished window, a batch at a time.
import { StreamopError } from "../../core/errors.js";
import { Compiler } from "../../core/expressions/compile.js";
import { MISSING_VALUE } from "../../core/expressions/value.js";
import { type Evaluate, type Scalar, Tag, type Vector } from "../../core/expressions/vector.js";
import type { Results } from "../../core/messages/results.js";
import { leavesOf } from "../../core/rows/fields.js";
import { NUMBER } from "../../core/rows/layout.js";
import type { Schema, SchemaSpec } from "../../core/rows/schema.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import type { Instant } from "../../core/time/instant.js";
import { type Spelling, spellTicks } from "../../core/time/spelling.js";
import type { AddedField, RowScope } from "../../inputs/fields/row-scope.js";
import type { Projection } from "../../inputs/ports/mapping.js";
import type { OperatorContext } from "../definition.js";
import type { WindowColumns } from "./columns.js";
import type { WindowValues } from "./options.js";
import type { StarField, Stars } from "./stars.js";
import type { Summaries } from "./summaries.js";
import { SummaryScope } from "./summary-scope.js";
import type { Window } from "./window.js";

export interface RecordsParts {
  context: OperatorContext<WindowValues>;
  scope: RowScope;
  summaries: Summaries;
  columns: WindowColumns;
  stars: Stars | undefined;
  /** Whether the times of rows are written as they came. */
  copiesTimes: boolean;
}

interface Finished {
  window: Window;
  /** For each aggregate of `*` in turn, its value for each field. */
  stars: Scalar[];
}

export class Records {
  private readonly scope: SummaryScope;
  private readonly compiler: Compiler;
  private readonly leading: Vector[];
  /** By item. Nothing for an aggregate of `*`. */
  private readonly computations: ({ evaluate: Evaluate; vector: Vector } | undefined)[];
  private readonly spelling: Spelling;
  /** The schema whose cells those of the records are spelt like. */
  private readonly like: SchemaSpec;
  private readonly projections = new WeakMap<Schema, Projection>();
  private readonly schemas = new Map<string, Schema>();
  private last: { fields: readonly StarField[]; schema: Schema } | undefined;
  private readonly spare: Vector;
  private finished: Finished[] = [];

  constructor(private readonly parts: RecordsParts) {
    const { clock, diagnostics, plan, samples, store } = parts.context;
    const scope = (this.scope = new SummaryScope(parts.scope, parts.summaries.calls, diagnostics));
    const compiler = (this.compiler = new Compiler(scope));
    const addField = (name: string, isTime: boolean) =>
      (scope.fields.set(name, { vector: compiler.vector(), isTime }).get(name) as AddedField).vector;
    this.leading = parts.columns.leading.map((name, place) => addField(name, place <= Number(parts.columns.hasEnd)));
    this.computations = parts.summaries.items.map((item) =>
      "star" in item
        ? undefined
        : { evaluate: compiler.value(item.expression), vector: addField(item.name, compiler.isTime(item.expression)) },
    );
    this.spare = compiler.vector();
    this.spelling = clock.spelling(plan.options.outputTime);
    this.like = samples[0]?.spec ?? { input: 0, file: plan.inputs[0].name, time: [] };
    store.schemas.beforeRetiring(() => {
      for (const [id, { isFixed }] of this.schemas) if (!isFixed) this.schemas.delete(id);
      this.last = undefined;
    });
  }

  /** Of a record's schema. Of an input's, it is what the record of such rows would be, to see if it fits a table. */
  readonly projectionOf = (schema: Schema): Projection => {
    const { columns, stars } = this.parts;
    const own = this.projections.get(schema);
    if (own) return own;
    const { fields = [], paths = [] } = stars?.cellsOf(schema.id) ?? {};
    return columns.projectionOf(fields, (place) => paths[place].cell);
  };

  /** Empty where times are spelt anew. */
  timeAsWritten(row: number): string {
    if (!this.parts.copiesTimes) return "";
    const { arena, schemas } = this.parts.context.store;
    return arena.spellingOf(row, schemas.of(row).timeCells[0]);
  }

  add(window: Window, results: Results): void {
    const index = this.finished.push({ window, stars: window.stars?.results() ?? [] }) - 1;
    window.accumulators.forEach((accumulator, place) => {
      const aggregate = this.scope.aggregates[place];
      aggregate.put(index, accumulator.result());
      if (aggregate.isEmptyAt(index)) aggregate.tags[index] = Tag.MISSING;
    });
    if (this.finished.length === THRESHOLDS.vectorRows) this.flush(results);
  }

  flush(results: Results): void {
    const { compiler, finished } = this;
    if (finished.length === 0) return;
    this.finished = [];
    const all = Int32Array.from(finished.keys());
    const times = finished.map(({ window }, index) => this.fillLeading(window, index));
    for (const one of this.computations) one?.vector.copyAsWritten(one.evaluate(all), all.length);
    finished.forEach((one, index) => {
      const fault = compiler.faults.get(index);
      if (fault)
        throw new StreamopError(
          `in --agg, for the window from ${times[index][0]}, ${this.scope.explain(fault)}`,
          "Compare it with ==, < or >.",
        );
      results.add(0, this.build(one, index, times[index]));
    });
  }

  /** Returns the spellings of its times. */
  private fillLeading({ end, endText, label, series, start, startText }: Window, index: number): string[] {
    const { columns, context, scope } = this.parts;
    const codec = this.like.skeleton ? context.store.arena.typedCells : context.store.arena.plainCells;
    const spell = (time: Instant) => {
      const text = time.finite ? spellTicks(time.ticks, this.spelling) : "";
      return text === "" ? codec.empty : this.spelling.offsetAt ? codec.spellText(text) : text;
    };
    const times = [startText || spell(start), ...(columns.hasEnd ? [endText || spell(end)] : [])];
    const setTime = (place: number, time: Instant, spelling: string) => {
      if (place >= times.length || !this.scope.used.has(columns.leading[place])) return;
      const written = codec.textIn(spelling) || undefined;
      this.leading[place].setValue(index, time.finite ? scope.rowTime.valueAt(time, written) : MISSING_VALUE);
    };
    setTime(0, start, startText);
    setTime(1, end, endText);
    [...series.key, label].forEach((value, place) => this.leading.at(times.length + place)?.put(index, value));
    return times;
  }

  private build({ stars, window }: Finished, index: number, times: readonly string[]): number {
    const { store } = this.parts.context;
    const schema = this.schemaOf(window.stars?.fields ?? []);
    const { codec } = schema;
    const spell = (value: Scalar) => {
      this.spare.put(0, value);
      return this.spare.spell(0, codec);
    };
    const cells = [...times, ...this.leading.slice(times.length).map((vector) => vector.spell(index, codec))];
    let taken = 0;
    for (const one of this.computations) {
      if (one) cells.push(one.vector.spell(index, codec));
      else for (let left = window.stars?.fields.length ?? 0; left > 0; left--) cells.push(spell(stars[taken++]));
    }
    const row = store.build(schema, { line: window.line, status: NUMBER, cells });
    window.start.store(store.arena.times, row);
    return row;
  }

  private schemaOf(fields: readonly StarField[]): Schema {
    const { last } = this;
    if (last?.fields.length === fields.length && last.fields.every((field, place) => field === fields[place]))
      return last.schema;
    const id = JSON.stringify(fields);
    let schema = this.schemas.get(id);
    if (!schema) {
      const projection = this.parts.columns.projectionOf(fields);
      const names = leavesOf(projection.fields)
        .sort((one, other) => one.cell - other.cell)
        .map(({ path }) => path);
      this.schemas.set(id, (schema = this.parts.context.store.schemas.addLike(this.like, names, [0])));
      this.projections.set(schema, projection);
    }
    this.last = { fields, schema };
    return schema;
  }
}
