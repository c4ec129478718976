import { kernel, memory } from "../../core/rows/arena.js";
import {
  BATCH_FULL,
  ROW_BOUNDS,
  SCAN_LIST,
  SCAN_LISTED,
  SCAN_OUT,
  SCAN_OUT_STOP,
  SCAN_TRAITS,
} from "../../core/rows/layout.js";
import type { Schema, SchemaSpec } from "../../core/rows/schema.js";
import type { RowStore } from "../../core/rows/store.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import type { ReadOptions } from "../dialect.js";
import type { TextBuffer } from "./text-buffer.js";

/** What is wrong with a row, and the way past it other than skipping it. */
export interface Problem {
  cause: string;
  fix?: string;
}

/** What the user should know of how a file is read: a guess, or with `isWarning`, a sign that one was wrong. */
export interface Notice extends Problem {
  /** It is said once for each input and topic. */
  topic: string;
  isWarning?: boolean;
  line?: number;
}

export interface Batch {
  /** They last until the next batch of any input. */
  rows: Int32Array;
  /** SAME_STATUS, SAME_SCHEMA and RISING, as far as they are known to hold. */
  traits: number;
}

/** A batch is at most about this many bytes of rows. */
export const MOST_BATCH_BYTES = THRESHOLDS.batchBytes;
const MOST_BATCH_ROWS = Math.ceil(MOST_BATCH_BYTES / ROW_BOUNDS) + 1;
const list = memory.allocate(MOST_BATCH_ROWS * 4);
const listed = new Int32Array(MOST_BATCH_ROWS);

export interface ScanContext {
  store: RowStore;
  buffer: TextBuffer;
  options: ReadOptions;
  origin: Pick<SchemaSpec, "input" | "file">;
  notify: (notice: Notice) => void;
}

/** What a row that has no good time turns out to be. */
export type Verdict =
  | { kind: "empty" | "ignored" }
  /** `torn`: it is an unfinished last line. `timeless`: nothing in its time field is shaped like a time. */
  | { kind: "bad"; problem: Problem; torn: boolean; timeless: boolean };

/** Reads the records of one file. */
export interface Scanner {
  /** The fields that every record has, where the format tells. */
  readonly schema?: Schema;
  /** About `budget` bytes of rows, or nothing if more text is needed. */
  scan(budget: number): Batch | undefined;
  judge(row: number): Verdict;
  dispose(): void;
}

/** Scans the buffer's next batch, or takes it from the second thread. `cells` is a table's; JSON has none of its own. */
export function runKernel(
  { options, store, buffer }: ScanContext,
  wanted: number,
  cells?: number,
): Batch & { outcome: number } {
  const { scanAhead } = options;
  const budget = Math.min(wanted, THRESHOLDS.batchBytes);
  let outcome = scanAhead?.next(buffer);
  if (outcome === undefined) {
    // A byte of text may be doubled in quotes and kept as written, or be half of a JSON value with its four-byte bound.
    const room = budget + ROW_BOUNDS + (cells ?? 0) * 8 + buffer.length * 4 + 64;
    const start = store.reserve(room);
    buffer.set(SCAN_OUT, start);
    buffer.set(SCAN_OUT_STOP, start + budget);
    buffer.set(SCAN_LIST, list.start);
    outcome = (cells === undefined ? kernel.scanJson : kernel.scanTable)(buffer.address);
    store.claim(buffer.get(SCAN_OUT));
    if (outcome === BATCH_FULL) scanAhead?.begin(buffer, store, cells === undefined, budget, room);
  }
  // Copied, since the list's place is used again.
  const count = buffer.get(SCAN_LISTED);
  listed.set(new Int32Array(memory.words.buffer, buffer.get(SCAN_LIST), count));
  return { rows: listed.subarray(0, count), traits: buffer.get(SCAN_TRAITS), outcome };
}
