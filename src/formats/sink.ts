// What a format must do to be written.
import type { PortType } from "../core/messages/port-type.js";
import type { Problem } from "../core/problem.js";
import type { Block } from "../core/rows/memory.js";
import type { Schema } from "../core/rows/schema.js";
import type { RowStore } from "../core/rows/store.js";
import type { SecondThread } from "../core/second-thread/second-thread.js";
import type { Spool } from "../io/spool.js";
import type { ReadOptions } from "./dialect.js";
import type { TimeSettings } from "./time/text.js";

/** In place of a cell: the time that comes with the job, where the row's own will not do. */
export const STAMP = -2;
/** In place of a cell: no value. */
export const BLANK = -3;

/** A cell of the row, STAMP, BLANK, or a constant text. */
export type Slot = number | string;

export interface Member {
  name: string;
  /** The name as JSON spells it, in quotes, or the cell that holds that. */
  key: string | number;
  value: Slot | Member[];
}

/** What the rows of one schema add to a record: to a flat format cells, and to any other members. */
export interface RecordPart {
  begins: boolean;
  ends: boolean;
  /** Nothing for a port that has no row in the record. */
  schema: Schema | undefined;
  cells: Slot[];
  members: Member[];
  /** The type that the user has declared for a cell. */
  typeOf(cell: number): PortType;
}

/** Takes the records of one output. They come as jobs: each a prepared part, a row, and the bounds of a stamp. */
export interface Sink {
  readonly isFlat: boolean;
  /** Whether it has yet to be told the names of its columns. */
  readonly needsHeader: boolean;
  writeHeader(names: readonly string[]): void;
  /** The block's address stands for the part in jobs. The caller frees it. */
  prepare(part: RecordPart): Block;
  /** Takes the jobs between two addresses. Their rows last only until it returns. */
  write(start: number, end: number): void;
  /** Takes what another sink of its format has made of some jobs, if records need nothing around them. */
  append?(bytes: Uint8Array): void;
  /** No more will be written, by this run or a later one. */
  finish?(): Promise<void> | void;
}

/** Where a sink's bytes go. It copies what it is given, unless that is on loan. */
export interface ByteOutput {
  /** Including what an earlier run wrote. */
  readonly length: number;
  /** Of a file that is added to. It is told the header, and checks it in place of writing it. */
  readonly appendage?: { readonly needsHeader: boolean; expect(header: Buffer): void } | undefined;
  write(bytes: Uint8Array): void;
  /** Waits until what it has been given is passed on. */
  flush?(): Promise<void>;
}

export interface SinkContext {
  store: RowStore;
  guardsFormulas: boolean;
  /** Hears of a row with a text that a spreadsheet would run. */
  onFormula(row: number): void;
  /** For a format that is not text. Without it, as in a partition, the output gets what another sink can `append`. */
  waiting?: Waiting;
}

/** What a sink needs that can write nothing until it has seen all its rows. */
export interface Waiting {
  spool: Spool;
  secondThread: SecondThread | undefined;
  /** How the times in its records are read. Nothing if no one way holds for all. */
  timeSettings: TimeSettings | undefined;
  warn(problem: Problem): void;
}

export interface SinkFormat {
  /** The first is given to the files of `--out-dir`. */
  extensions: readonly string[];
  /** Whether its records all have the same columns. */
  isFlat: boolean;
  /** How to read what it writes, with nothing left to guess. Nothing if that is not text, and is written only at the end. */
  reading?: Partial<ReadOptions>;
  /** Of a text table, the same with another delimiter or decimal mark. */
  withMarks?(marks: { delimiter: string | undefined; decimal: "." | "," | undefined }): SinkFormat;
  open(output: ByteOutput, context: SinkContext): Sink;
}
