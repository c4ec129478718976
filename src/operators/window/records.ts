// Makes a row of each finished window, a batch at a time.
import { StreamopError } from "../../core/errors.js";
import { Compiler } from "../../core/expressions/compile.js";
import type { Scalar } from "../../core/expressions/scalar.js";
import { DOUBLES } from "../../core/expressions/scope.js";
import { MISSING_VALUE } from "../../core/expressions/value.js";
import { firstPlaces, type Evaluate, Tag, type Vector } from "../../core/expressions/vector.js";
import type { Results } from "../../core/messages/results.js";
import type { Codec } from "../../core/rows/codec.js";
import { leavesOf } from "../../core/rows/fields.js";
import type { Schema, SchemaSpec } from "../../core/rows/schema.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import type { Instant } from "../../core/time/instant.js";
import { type Spelling, spellTicks } from "../../core/time/spelling.js";
import type { AddedField, RowScope } from "../../inputs/fields/row-scope.js";
import type { Projection } from "../../inputs/ports/mapping.js";
import type { OperatorContext } from "../definition.js";
import type { Column } from "./bulk/star-values.js";
import type { WindowColumns } from "./columns.js";
import type { WindowValues } from "./options.js";
import { buildRecord, type RecordCell } from "./record-row.js";
import { SeriesKeys } from "./series-keys.js";
import { areSameFields, type StarField, type Stars } from "./stars.js";
import type { Summaries } from "./summaries.js";
import { SummaryScope } from "./summary-scope.js";
import type { KeyWindows, Window, WindowTimes } from "./window.js";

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

interface Known {
  fields: readonly StarField[];
  schema: Schema;
}

/** More would outlive the young generation of the heap, which makes them far dearer to collect. */
const MOST_FINISHED = 128;

export class Records {
  readonly spelling: Spelling;
  readonly codec: Codec;
  readonly keys: SeriesKeys;
  /** How many fields the key has. */
  readonly keyCount: number;
  private readonly scope: SummaryScope;
  private readonly compiler: Compiler;
  private readonly leading: Vector[];
  /** By item. Nothing for an aggregate of `*`. */
  private readonly computations: ({ evaluate: Evaluate; vector: Vector } | undefined)[];
  /** How many of the leading fields are times. */
  private readonly timeCount: number;
  /** The schema whose cells those of the records are spelt like. */
  private readonly like: SchemaSpec;
  private readonly projections = new WeakMap<Schema, Projection>();
  private readonly schemas = new Map<string, Schema>();
  private last: Known | undefined;
  /** For those whose fields differ from those of the key before. */
  private lastOfKeys = new WeakMap<KeyWindows, Known>();
  private readonly spare: Vector;
  private finished: Finished[] = [];

  constructor(private readonly parts: RecordsParts) {
    const { accounts, clock, plan, samples, store } = parts.context;
    const scope = (this.scope = new SummaryScope(parts.scope, parts.summaries.calls, accounts[0].warnings));
    const compiler = (this.compiler = new Compiler(scope));
    const addField = (name: string, isTime: boolean) =>
      (scope.fields.set(name, { vector: compiler.vector(), isTime }).get(name) as AddedField).vector;
    this.keyCount = plan.inputs[0].keyFields.length;
    this.timeCount = parts.columns.hasEnd ? 2 : 1;
    this.leading = parts.columns.leading.map((name, place) => addField(name, place < this.timeCount));
    this.computations = parts.summaries.items.map((item) => {
      if ("star" in item) return undefined;
      // A long decimal that is only passed on needs no string.
      const evaluate = compiler.value(item.expression, item.expression.kind === "field" ? DOUBLES : {});
      return { evaluate, vector: addField(item.name, compiler.isTime(item.expression)) };
    });
    this.spare = compiler.vector();
    this.spelling = clock.spelling(plan.options.outputTime);
    this.like = samples[0]?.spec ?? { input: 0, file: plan.inputs[0].name, time: [] };
    this.codec = this.like.skeleton ? store.arena.typedCells : store.arena.plainCells;
    this.keys = new SeriesKeys(parts.context, parts.scope, this.codec);
    store.schemas.beforeRetiring(() => {
      for (const [id, { isFixed }] of this.schemas) if (!isFixed) this.schemas.delete(id);
      this.last = undefined;
      this.lastOfKeys = new WeakMap();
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

  /** For each aggregate that is called, its value in each finished window. */
  get aggregates(): readonly Vector[] {
    return this.scope.aggregates;
  }

  /** The value of the field of `--runs` in each finished window. */
  get labels(): Vector | undefined {
    return this.leading.at(this.timeCount + this.keyCount);
  }

  /** Whether an expression names a field of the key. */
  get readsKey(): boolean {
    return this.reads(this.timeCount, this.timeCount + this.keyCount);
  }

  /** Whether an expression names the start or the end. */
  get readsTimes(): boolean {
    return this.reads(0, this.timeCount);
  }

  /** Of those after the times, where `*` stands for this many fields. */
  cellCount(starWidth: number): number {
    return this.computations.reduce(
      (count, one) => count + (one ? 1 : starWidth),
      this.leading.length - this.timeCount,
    );
  }

  /** The values of those after the key, for windows that have been filled in. Nothing if one has a fault. */
  columnsOf(count: number, stars: readonly Column[], starWidth: number): Column[] | undefined {
    const { faults } = this.compiler;
    this.compute(count);
    if (faults.size > 0) {
      faults.clear();
      return undefined;
    }
    const columns = this.leading.slice(this.timeCount + this.keyCount).map((vector) => ({ vector, first: 0 }));
    let taken = 0;
    for (const one of this.computations) {
      if (one) columns.push({ vector: one.vector, first: 0 });
      else for (let left = starWidth; left > 0; left--) columns.push(stars[taken++]);
    }
    return columns;
  }

  /** The cells of a record, less those of any fields of `*` but the ones at these places. */
  cellsWith(places: readonly number[], starWidth: number): number[] {
    const picked = [...this.leading.keys()];
    let first = picked.length;
    for (const one of this.computations) {
      if (one) picked.push(first);
      else for (const place of places) picked.push(first + place);
      first += one ? 1 : starWidth;
    }
    return picked;
  }

  /** Empty where times are spelt anew. */
  timeAsWritten(row: number): string {
    if (!this.parts.copiesTimes) return "";
    const { arena, schemas } = this.parts.context.store;
    return arena.spellingOf(row, schemas.of(row).timeCells[0]);
  }

  /** Gives the expressions that name them the start and the end of the window at this place. */
  fillTimes({ end, endText, start, startText }: WindowTimes, index: number): void {
    this.fillTime(0, index, start, startText);
    if (this.timeCount > 1) this.fillTime(1, index, end, endText);
  }

  fillKey(series: KeyWindows, index: number): void {
    const key = this.keys.valuesOf(series);
    for (let place = 0; place < key.length; place++) this.leading[this.timeCount + place].put(index, key[place]);
  }

  add(window: Window, results: Results): void {
    const index = this.finished.push({ window, stars: window.stars?.results() ?? [] }) - 1;
    for (let place = 0; place < window.accumulators.length; place++) {
      const aggregate = this.scope.aggregates[place];
      aggregate.put(index, window.accumulators[place].result());
      if (aggregate.isEmptyAt(index)) aggregate.tags[index] = Tag.MISSING;
    }
    this.fillTimes(window, index);
    this.fillKey(window.series, index);
    this.labels?.put(index, window.label);
    if (this.finished.length === Math.min(MOST_FINISHED, THRESHOLDS.vectorRows)) this.flush(results);
  }

  flush(results: Results): void {
    const { compiler, finished } = this;
    if (finished.length === 0) return;
    this.finished = [];
    this.compute(finished.length);
    for (let index = 0; index < finished.length; index++) {
      const { start, startText } = finished[index].window;
      const fault = compiler.faults.size > 0 && compiler.faults.get(index);
      if (fault)
        throw new StreamopError(
          `in --agg, for the window from ${startText || this.spellTime(start)}, ${this.scope.explain(fault)}`,
          "Compare it with ==, < or >.",
        );
      results.add(0, this.build(finished[index], index));
    }
  }

  private compute(count: number): void {
    const all = firstPlaces(count);
    for (const one of this.computations) one?.vector.copyAsWritten(one.evaluate(all), count);
  }

  /** Whether an expression names one of these leading fields. */
  private reads(from: number, to: number): boolean {
    return this.parts.columns.leading.slice(from, to).some((name) => this.scope.used.has(name));
  }

  private fillTime(place: number, index: number, time: Instant, text: string): void {
    const { columns, scope } = this.parts;
    if (!this.scope.used.has(columns.leading[place])) return;
    // As for rows, --output-time does not change what an expression sees.
    const isSpeltAnew = this.parts.context.plan.options.outputTime !== undefined;
    const written = isSpeltAnew ? undefined : this.codec.textIn(text || this.spellTime(time)) || undefined;
    this.leading[place].setValue(index, time.finite ? scope.rowTime.valueAt(time, written) : MISSING_VALUE);
  }

  private spellTime(time: Instant): string {
    if (!time.finite) return this.codec.empty;
    const text = spellTicks(time.ticks, this.spelling);
    return this.spelling.offsetAt ? this.codec.spellText(text) : text;
  }

  private timeCell(time: Instant): RecordCell {
    return time.finite && !this.spelling.offsetAt ? time : this.spellTime(time);
  }

  private cellOf(vector: Vector, index: number): RecordCell {
    const isDouble = vector.tags[index] === Tag.COMPUTED && Number.isFinite(vector.numbers[index]);
    return isDouble ? vector.numbers[index] : vector.spell(index, this.codec);
  }

  private build({ stars, window }: Finished, index: number): number {
    const { leading, spare, timeCount } = this;
    const { store } = this.parts.context;
    const fields = window.stars?.fields ?? [];
    const cells = [window.startText || this.timeCell(window.start)];
    if (timeCount > 1) cells.push(window.endText || this.timeCell(window.end));
    for (let place = timeCount; place < leading.length; place++) cells.push(this.cellOf(leading[place], index));
    let taken = 0;
    for (const one of this.computations) {
      if (one) cells.push(this.cellOf(one.vector, index));
      else {
        for (let left = fields.length; left > 0; left--) {
          spare.put(0, stars[taken++]);
          cells.push(this.cellOf(spare, 0));
        }
      }
    }
    const row = buildRecord(store, this.schemaOfKey(window.series, fields), window.line, cells, this.spelling.places);
    window.start.store(store.arena.times, row);
    return row;
  }

  private schemaOfKey(series: KeyWindows, fields: readonly StarField[]): Schema {
    if (this.last && areSameFields(this.last.fields, fields)) return this.last.schema;
    let known = this.lastOfKeys.get(series);
    if (!known || !areSameFields(known.fields, fields))
      this.lastOfKeys.set(series, (known = { fields, schema: this.schemaOf(fields) }));
    return known.schema;
  }

  /** `id` is the fields as JSON. */
  schemaOf(fields: readonly StarField[], id?: string): Schema {
    const { last } = this;
    if (last && areSameFields(last.fields, fields)) return last.schema;
    id ??= JSON.stringify(fields);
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
