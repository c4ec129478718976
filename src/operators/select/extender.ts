// Has the kernel filter a batch of rows and add their cells, as far as they are plain.
import { VECTOR_ROWS } from "../../core/expressions/layout.js";
import type { Vector } from "../../core/expressions/vector.js";
import type { Ledger } from "../../core/messages/ledger.js";
import type { Results } from "../../core/messages/results.js";
import {
  COLUMN_BYTES,
  EXTEND_COLUMNS,
  EXTEND_COUNT,
  EXTEND_FILTERED,
  EXTEND_FILTERED_COUNT,
  EXTEND_MADE,
  EXTEND_MADE_COUNT,
  EXTEND_NEW_CELLS,
  EXTEND_ROWS,
  EXTEND_SCHEMAS,
  EXTEND_TRUTHS,
  NUMBER_BYTES,
  SHAPE_IS_TYPED,
} from "../../core/rows/making.js";
import { SchemaTable } from "../../core/rows/schema-table.js";
import type { Schema } from "../../core/rows/schema.js";
import type { RowStore } from "../../core/rows/store.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import { ValueSpeller } from "./value-speller.js";

export class Extender {
  private readonly task: Int32Array;
  private readonly rows: Int32Array;
  private readonly filtered: Int32Array;
  private readonly schemas: SchemaTable;
  private readonly speller: ValueSpeller;

  /** The results must lie in the arena, and all be for the first output. */
  constructor(
    private readonly store: RowStore,
    private readonly vectors: readonly Vector[],
    private readonly results: Results,
    private readonly ledger: Ledger,
  ) {
    const { arena } = store;
    this.schemas = new SchemaTable(store.schemas);
    this.speller = new ValueSpeller(arena);
    const task = (this.task = arena.newList((EXTEND_COLUMNS + vectors.length * COLUMN_BYTES) / 4));
    task[EXTEND_ROWS / 4] = (this.rows = arena.newList(VECTOR_ROWS)).byteOffset;
    task[EXTEND_FILTERED / 4] = (this.filtered = arena.newList(VECTOR_ROWS)).byteOffset;
    task[EXTEND_NEW_CELLS / 4] = vectors.length;
    vectors.forEach(({ address }, place) => (task[(EXTEND_COLUMNS + place * COLUMN_BYTES) / 4] = address));
  }

  takes({ id }: Schema): boolean {
    return this.schemas.has(id);
  }

  /** Takes the next batch. */
  hold(rows: Int32Array, truths: Vector | undefined): void {
    this.store.arena.copyList(rows, 0, rows.length, this.rows.byteOffset);
    if (rows.length > 0) this.speller.spell(this.vectors, rows.length, truths, this.store.schemas.of(rows[0]).codec);
    this.results.makeRoom(rows.length);
    this.task[EXTEND_COUNT / 4] = rows.length;
    this.task[EXTEND_TRUTHS / 4] = truths?.address ?? 0;
  }

  /** From now on it takes the rows of this schema too. */
  learn(own: Schema, extended: Schema): void {
    this.schemas.set(own.id, extended.id, own.cells + (extended.codec.isTyped ? SHAPE_IS_TYPED : 0));
  }

  /** Emits or drops the rows from this place on, and returns the place of the first that it leaves. */
  run(index: number): number {
    const { ledger, results, store, task } = this;
    const { arena } = store;
    const room = arena.sizeOf(this.rows[index]) + this.vectors.length * NUMBER_BYTES + THRESHOLDS.batchBytes;
    const out = store.reserve(room);
    task[EXTEND_SCHEMAS / 4] = this.schemas.address;
    task[EXTEND_MADE / 4] = results.messages.byteOffset + results.count * 4;
    task[EXTEND_MADE_COUNT / 4] = task[EXTEND_FILTERED_COUNT / 4] = 0;
    const next = arena.kernel.extendRows(task.byteOffset, index, out, out + room);
    store.claim(arena.kernel.madeEnd() >>> 0);
    results.takeAdded(task[EXTEND_MADE_COUNT / 4]);
    ledger.used += task[EXTEND_MADE_COUNT / 4];
    ledger.dropAll(this.filtered, task[EXTEND_FILTERED_COUNT / 4], "filtered");
    return next;
  }
}
