import {
  BATCH_FULL,
  NEEDS_INPUT,
  ROW_BOUNDS,
  SCAN_LIST,
  SCAN_LISTED,
  SCAN_OUT,
  SCAN_OUT_STOP,
  SCAN_TRAITS,
} from "../../core/rows/layout.js";
import type { Schema, SchemaSpec } from "../../core/rows/schema.js";
import type { RowStore } from "../../core/rows/store.js";
import { MOST_MEMBERS } from "../../core/rows/union-layout.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import type { ReadOptions } from "../dialect.js";
import type { Batch, Notice, Verdict } from "../source.js";
import type { TextBuffer } from "./text-buffer.js";

export interface ScanContext {
  store: RowStore;
  buffer: TextBuffer;
  options: ReadOptions;
  origin: Pick<SchemaSpec, "input" | "file">;
  notify: (notice: Notice) => void;
}

/** Reads the records of one file. */
export interface Scanner {
  /** The fields that every record has, where the format tells. */
  readonly schema?: Schema;
  /** About `budget` bytes of rows, or nothing if more text is needed. */
  scan(budget: number): Batch | undefined;
  judge(row: number): Verdict;
  dispose(): void;
}

const NOTHING_NEW = { rows: new Int32Array(0), traits: 0, outcome: NEEDS_INPUT };

/** Scans the buffer's next batch, or takes it from the second thread. `cells` is a table's; JSON has none of its own. */
export function runKernel(
  { options, store, buffer }: ScanContext,
  wanted: number,
  cells?: number,
): Batch & { outcome: number } {
  const { scanAhead } = options;
  const { arena, list } = store;
  if (buffer.isScanned) return NOTHING_NEW;
  const budget = Math.min(wanted, THRESHOLDS.batchBytes);
  let outcome = scanAhead?.next(buffer);
  if (outcome === undefined) {
    const room = roomFor(buffer, budget, cells);
    const start = store.reserve(room);
    buffer.set(SCAN_OUT, start);
    buffer.set(SCAN_OUT_STOP, start + budget);
    buffer.set(SCAN_LIST, list.block.start);
    outcome = (cells === undefined ? arena.kernel.scanJson : arena.kernel.scanTable)(buffer.address);
    store.claim(buffer.get(SCAN_OUT));
    if (outcome === BATCH_FULL) scanAhead?.begin(buffer, store, cells === undefined, budget, room);
  }
  buffer.isScanned = outcome === NEEDS_INPUT;
  // Copied, since the list's place is used again.
  const count = buffer.get(SCAN_LISTED);
  list.copy.set(new Int32Array(arena.words.buffer, buffer.get(SCAN_LIST), count));
  return { rows: list.copy.subarray(0, count), traits: buffer.get(SCAN_TRAITS), outcome };
}

/** Leaves all of the buffer to the second thread, if that will take it. */
export function startAhead({ options, store, buffer }: ScanContext, wanted: number, cells?: number): boolean {
  const budget = Math.min(wanted, THRESHOLDS.batchBytes);
  return options.scanAhead?.begin(buffer, store, cells === undefined, budget, roomFor(buffer, budget, cells)) ?? false;
}

/**
 * A byte of text may be doubled in quotes and kept as written, or be half of a JSON value with its four-byte bound. Cells
 * may be there without any text, in a table or in a union.
 */
function roomFor(buffer: TextBuffer, budget: number, cells = MOST_MEMBERS): number {
  return budget + ROW_BOUNDS + cells * 8 + buffer.length * 4 + 64;
}
