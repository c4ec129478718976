// One field in a batch of rows. The kernel reads it once, and what that leaves is read only for the rows that need it.
import { HAS_UNREAD, NO_FIELD, PLAIN_FIELD, STOP_MASK, TYPED_FIELD } from "../../core/expressions/layout.js";
import { type Selection, Tag, Vector } from "../../core/expressions/vector.js";
import { NO_CELL } from "../../core/rows/fields.js";
import { SchemaTable } from "../../core/rows/schema-table.js";
import { SchemaCache } from "../../core/rows/schemas.js";
import type { RowStore } from "../../core/rows/store.js";
import type { FieldDates } from "./dates.js";
import { type FieldPath, fieldPathOf, type Operand } from "./operand.js";
import type { RowList } from "./row-list.js";
import type { FieldSource } from "./sources.js";

/** About so many dates are read by the batch in the time that it takes to settle one. */
const DATES_FOR_A_VALUE = 32;
/** After a shorter run of one schema, so many rows are read whatever their schemas. */
const LEAST_RUN = 32;
const MIXED_ROWS = 1024;

export interface ColumnParts {
  store: RowStore;
  list: RowList;
  /** By input. */
  operands: readonly Operand[];
  sources: readonly FieldSource[];
  /** For the first of the sources, which is the one that the kernel reads. */
  dates: FieldDates;
  /** Hears of each schema that has the field. */
  onFound?: (() => void) | undefined;
}

export class FieldColumn {
  private readonly vector: Vector;
  private readonly paths: SchemaCache<FieldPath | false>;
  private table: SchemaTable | undefined;
  private version = 0;
  private datesVersion = 0;
  private flags = 0;
  private hasObjects = false;

  constructor(private readonly parts: ColumnParts) {
    const { onFound, sources, store } = parts;
    this.paths = new SchemaCache(store.schemas, (id) => {
      const schema = store.schemas.get(id);
      const found = fieldPathOf(schema, (sources.find(({ input }) => input === schema.spec.input) ?? sources[0]).path);
      if (found) onFound?.();
      this.hasObjects ||= found?.cell === NO_CELL;
      return found ?? false;
    });
    this.vector = new Vector(store.arena, (index) => {
      const input = this.inputAt(index);
      if (input === undefined) this.vector.tags[index] = Tag.MISSING;
      else
        parts.operands[input].settle(
          parts.list.rowAt(index, input),
          this.pathAt(index, input) as FieldPath,
          this.vector,
          index,
        );
    });
  }

  /** None of these rows is left UNREAD. */
  read(rows: Selection, wantsDates = false): Vector {
    const { vector } = this;
    const { dates, list } = this.parts;
    if (this.version !== list.version) this.readAll();
    if (this.flags === 0) return vector;
    if (wantsDates && this.datesVersion !== list.version && vector.has(Tag.TEXT, 0, list.count)) {
      if (rows.length * DATES_FOR_A_VALUE < list.count) return vector.settleAll(rows, Tag.TEXT);
      this.datesVersion = list.version;
      dates.readAll(vector, list.count);
    }
    return vector.settleAll(rows, Tag.UNREAD);
  }

  isObjectIn(rows: Selection): boolean {
    return this.hasObjects && rows.some((index) => this.isObjectAt(index));
  }

  isObjectAt(index: number): boolean {
    const input = this.inputAt(index);
    return input !== undefined && (this.pathAt(index, input) as FieldPath).cell === NO_CELL;
  }

  pathAt(index: number, input: number): FieldPath | false {
    const { list, store } = this.parts;
    return this.paths.get(store.arena.schemaIdOf(list.rowAt(index, input)));
  }

  private readAll(): void {
    const { list, operands, sources } = this.parts;
    const { input } = sources[0];
    this.version = list.version;
    this.flags = 0;
    for (let from = 0; from < list.count;) {
      const path = this.pathAt(from, input);
      const start = from;
      const stop = path ? operands[input].readAll(list, input, path, this.vector, from, list.count) : from;
      if (stop !== from) from = this.noteStop(stop);
      else if (path || sources.length > 1) {
        this.flags |= HAS_UNREAD;
        this.vector.tags[from++] = Tag.UNREAD;
      } else this.vector.tags[from++] = Tag.MISSING;
      const isPlain = path ? path.cell !== NO_CELL && path.indexes.length === 0 : sources.length === 1;
      if (isPlain && from - start < LEAST_RUN && from < list.count) from = this.readMixed(from, path);
    }
  }

  /** `path` is that of the row before. Returns the place after those that it has read. */
  private readMixed(from: number, path: FieldPath | false): number {
    const { list, sources, store } = this.parts;
    const { input } = sources[0];
    const table = (this.table ??= new SchemaTable(store.schemas));
    const kind = !path ? NO_FIELD : path.codec.isTyped ? TYPED_FIELD : PLAIN_FIELD;
    table.set(store.arena.schemaIdOf(list.rowAt(from - 1, input)), kind, path ? path.cell : NO_CELL);
    const [rows, to] = [list.address + input * 4, Math.min(from + MIXED_ROWS, list.count)];
    return this.noteStop(
      store.arena.kernel.readMixed(rows, list.width * 4, from, to, table.address, this.vector.address),
    );
  }

  /** Takes the flags from what the kernel has returned, and returns the place. */
  private noteStop(stop: number): number {
    this.flags |= stop & ~STOP_MASK;
    return stop & STOP_MASK;
  }

  /** The first whose row has the field. */
  private inputAt(index: number): number | undefined {
    for (const { input } of this.parts.sources) if (this.pathAt(index, input)) return input;
    return undefined;
  }
}
