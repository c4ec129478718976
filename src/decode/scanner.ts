import { ROW_BOUNDS, SCAN_OUT, SCAN_OUT_STOP } from "../rows/layout.js";
import type { Shape, ShapeSpec } from "../rows/shape.js";
import type { RowStore } from "../rows/store.js";
import type { ReadOptions } from "./dialect.js";
import type { Window } from "./window.js";

/** What is wrong with a row, and the way past it other than skipping it. */
export interface Problem {
  cause: string;
  fix?: string;
}

/** Rows that lie end to end. */
export interface Batch {
  first: number;
  end: number;
}

export interface ScanContext {
  store: RowStore;
  window: Window;
  options: ReadOptions;
  origin: Pick<ShapeSpec, "input" | "file">;
}

/** What a row that has no good time turns out to be. */
export type Verdict =
  | { kind: "empty" | "ignored" }
  /** `torn`: it is an unfinished last line. `timeless`: nothing in its time field is shaped like a time. */
  | { kind: "bad"; problem: Problem; torn: boolean; timeless: boolean };

/** Reads the records of one file. */
export interface Scanner {
  /** The fields that every record has, where the format tells. */
  readonly shape?: Shape;
  /** About `budget` bytes of rows, or nothing if more text is needed. */
  scan(budget: number): Batch | undefined;
  judge(row: number): Verdict;
  dispose(): void;
}

/** Runs a scanner of the kernel, with room for the largest row that the unread text could make. */
export function runKernel(
  { store, window }: ScanContext,
  scan: (scanner: number) => number,
  { budget, cells }: { budget: number; cells: number },
): Batch & { outcome: number } {
  // A byte of text may be doubled in quotes and kept as written, or be half of a JSON value with its four-byte bound.
  const start = store.reserve(budget + ROW_BOUNDS + cells * 8 + window.length * 4 + 64);
  window.set(SCAN_OUT, start);
  window.set(SCAN_OUT_STOP, start + budget);
  const outcome = scan(window.address);
  store.claim(window.get(SCAN_OUT));
  return { first: start / 8, end: window.get(SCAN_OUT) / 8, outcome };
}
