// What the readers of inputs ask of the text of a file.
import type { Problem } from "../core/problem.js";
import type { Schema, SchemaSpec } from "../core/rows/schema.js";
import type { Origin } from "../core/rows/schemas.js";
import type { RowStore } from "../core/rows/store.js";
import type { Dialect, ReadOptions } from "./dialect.js";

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

/** What a row that has no good time turns out to be. */
export type Verdict =
  | { kind: "empty" | "ignored" }
  /** `torn`: it is an unfinished last line. `isTimeless`: nothing in its time field is shaped like a time. */
  | { kind: "bad"; explain: () => Problem; torn: boolean; isTimeless: () => boolean };

export interface SourceContext {
  store: RowStore;
  options: ReadOptions;
  origin: Pick<SchemaSpec, "input" | "file">;
  /** The dialect of the file that this one follows. */
  earlier?: Dialect;
  /** For bytes from the middle of a text, which cannot show it. */
  dialect?: Dialect;
}

/** The rows of one file. It is fed the file's text in order. */
export interface Source {
  /** The fields that every row has, once they are known, where the format tells. */
  readonly schema?: Schema;
  /** How a text was found to be written. */
  readonly dialect?: Dialect;
  readonly encoding?: string;
  readonly decimal?: string;
  /** For the caller to take and pass on. */
  readonly notices?: Notice[];
  /** Whether all the bytes that it was fed have become rows, so that a copy of it could go on from the next. */
  readonly isBetweenRecords?: boolean;
  /** Whether some of the lines that it was fed have yet to become rows. */
  readonly hasUnread?: boolean;
  /** That of the next record. */
  line?: number;
  /** It may change the bytes, and does not keep them. */
  push?(bytes: Buffer): void;
  /** Whether it needs more bytes, and another thread could scan them. */
  readonly canScanAhead?: boolean;
  /** Has that thread begin on the bytes just pushed. Returns whether it has. */
  scanAhead?(budget: number): boolean;
  end?(): void;
  /** About `budget` bytes of rows. Nothing if it needs more bytes, or has no more rows. */
  read(budget: number): Batch | undefined;
  /** What is wrong with a row whose status is a fault. Throws if the run cannot go on past it. */
  judge(row: number): Verdict;
  /** Gives up the rows that wait for later ones. Returns whether there may be any to read. */
  stopWaiting?(): boolean;
  /** The start of a record whose end has not come. */
  unfinished?(): Origin | undefined;
  /** Plain JSON, from which `load` goes on. */
  save(): unknown;
  load(saved: unknown): void;
  dispose(): void;
}
