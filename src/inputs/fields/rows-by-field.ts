// Where schemas take turns, a run of one is too short to be read a field at a time. This lists for each field the rows that have it.
import { VECTOR_ROWS } from "../../core/expressions/layout.js";
import { remembered } from "../../core/remembered.js";
import type { Schema } from "../../core/rows/schema.js";
import type { RowStore } from "../../core/rows/store.js";
import { RowList } from "./row-list.js";

/** With fewer runs for each schema, to go run by run costs less. */
const LEAST_RUNS = 3;

/** Of one field, among the entries of all. */
interface Span {
  start: number;
  end: number;
}

interface Kind {
  schema: Schema;
  rows: number;
  /** For each of its fields. */
  spans: Span[];
}

export class RowsByField<Field> {
  /** Those that were last picked, and for each, the place of the field among those of its schema. */
  readonly list: RowList;
  readonly places = new Int32Array(VECTOR_ROWS);
  /** In the order in which the rows bring them. */
  readonly fields = new Map<Field, Span>();
  private readonly kinds = new Map<number, Kind>();
  /** Each is a row and a place. */
  private entries = new Int32Array(0);

  constructor(
    private readonly store: RowStore,
    private readonly fieldsOf: (schema: Schema) => readonly Field[],
  ) {
    this.list = new RowList(store.arena);
  }

  /** Returns false if that would not pay, or a row is not of JSON with its own fields. */
  survey(rows: Int32Array): boolean {
    const runs = this.countKinds(rows);
    const kinds = [...this.kinds.values()];
    if (runs < kinds.length * LEAST_RUNS || kinds.some(({ schema }) => schema.isFixed || schema.isUnion)) return false;
    this.layOut(kinds);
    const { entries } = this;
    for (const row of rows) {
      const { spans } = this.kinds.get(this.store.arena.schemaIdOf(row)) as Kind;
      for (let place = 0; place < spans.length; place++) {
        const at = spans[place].end++ * 2;
        entries[at] = row;
        entries[at + 1] = place;
      }
    }
    return true;
  }

  /** Returns how many rows `list` then has. */
  pick(field: Field): number {
    const { entries, list, places } = this;
    const { end, start } = this.fields.get(field) as Span;
    for (let index = 0; index < end - start; index++) {
      list.rows[index] = entries[(start + index) * 2];
      places[index] = entries[(start + index) * 2 + 1];
    }
    return end - start;
  }

  /** Returns the number of runs. */
  private countKinds(rows: Int32Array): number {
    const { kinds, store } = this;
    let runs = 0;
    let kind: Kind | undefined;
    kinds.clear();
    for (const row of rows) {
      const id = store.arena.schemaIdOf(row);
      if (kind?.schema.id !== id) {
        runs++;
        if (!(kind = kinds.get(id))) kinds.set(id, (kind = { schema: store.schemas.get(id), rows: 0, spans: [] }));
      }
      kind.rows++;
    }
    return runs;
  }

  /** Each span is then empty, with room after it. */
  private layOut(kinds: readonly Kind[]): void {
    const { fields } = this;
    fields.clear();
    for (const kind of kinds) {
      kind.spans = this.fieldsOf(kind.schema).map((field) => remembered(fields, field, () => ({ start: 0, end: 0 })));
      for (const span of kind.spans) span.end += kind.rows;
    }
    let length = 0;
    for (const span of fields.values()) {
      span.start = length;
      length += span.end;
      span.end = span.start;
    }
    if (length * 2 > this.entries.length) this.entries = new Int32Array(length * 3);
  }
}
