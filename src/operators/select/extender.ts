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
  EXTEND_IS_TYPED,
  EXTEND_MADE,
  EXTEND_MADE_COUNT,
  EXTEND_NEW_CELLS,
  EXTEND_NEW_SCHEMA,
  EXTEND_OWN_CELLS,
  EXTEND_OWN_SCHEMA,
  EXTEND_ROWS,
  EXTEND_TRUTHS,
  NUMBER_BYTES,
} from "../../core/rows/making.js";
import type { Schema } from "../../core/rows/schema.js";
import type { RowStore } from "../../core/rows/store.js";
import { THRESHOLDS } from "../../core/thresholds.js";

export class Extender {
  private readonly task: Int32Array;
  private readonly rows: Int32Array;
  private readonly filtered: Int32Array;

  /** The results must lie in the arena, and all be for the first output. */
  constructor(
    private readonly store: RowStore,
    private readonly vectors: readonly Vector[],
    private readonly results: Results,
    private readonly ledger: Ledger,
  ) {
    const { arena } = store;
    const task = (this.task = arena.newList((EXTEND_COLUMNS + vectors.length * COLUMN_BYTES) / 4));
    task[EXTEND_ROWS / 4] = (this.rows = arena.newList(VECTOR_ROWS)).byteOffset;
    task[EXTEND_FILTERED / 4] = (this.filtered = arena.newList(VECTOR_ROWS)).byteOffset;
    task[EXTEND_NEW_CELLS / 4] = vectors.length;
    vectors.forEach(({ address }, place) => (task[(EXTEND_COLUMNS + place * COLUMN_BYTES) / 4] = address));
  }

  /** That of the rows which it takes. */
  get schemaId(): number {
    return this.task[EXTEND_OWN_SCHEMA / 4];
  }

  /** Takes the next batch, and no schema as yet. */
  hold(rows: Int32Array, truths: Vector | undefined): void {
    this.store.arena.copyList(rows, 0, rows.length, this.rows.byteOffset);
    this.results.makeRoom(rows.length);
    this.task[EXTEND_COUNT / 4] = rows.length;
    this.task[EXTEND_TRUTHS / 4] = truths?.address ?? 0;
    this.task[EXTEND_OWN_SCHEMA / 4] = 0;
  }

  use(own: Schema, extended: Schema): void {
    this.task[EXTEND_OWN_SCHEMA / 4] = own.id;
    this.task[EXTEND_OWN_CELLS / 4] = own.cells;
    this.task[EXTEND_NEW_SCHEMA / 4] = extended.id;
    this.task[EXTEND_IS_TYPED / 4] = Number(extended.codec.isTyped);
  }

  /** Emits or drops the rows from this place on, and returns the place of the first that it leaves. */
  run(index: number): number {
    const { ledger, results, store, task } = this;
    const { arena } = store;
    const room = arena.sizeOf(this.rows[index]) + this.vectors.length * NUMBER_BYTES + THRESHOLDS.batchBytes;
    const out = store.reserve(room);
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
