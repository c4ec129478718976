// What a format must do whose files are not text. It turns each part of a file into CSV or NDJSON, piece by piece, and the
// text source does the rest: times, schemas, bad rows and resuming.
import { FileError, LimitError } from "../../core/errors.js";
import type { Problem } from "../../core/problem.js";
import type { Arena } from "../../core/rows/arena.js";
import type { SecondThread } from "../../core/second-thread/second-thread.js";
import type { TimeUnit } from "../../core/time/duration.js";
import { formatBytes } from "../../core/words.js";
import type { Decoded } from "../../io/location.js";
import type { ReadOptions } from "../dialect.js";
import type { RecordedFile } from "./file.js";

export interface RecordingFormat {
  /** As `inspect --json` gives it. */
  id: string;
  /** As messages call a file of it, like "a ULog". */
  title: string;
  /** What its parts are, like "topic". */
  partTitle: string;
  /** Whether some of its parts may well be no logs, as a README is not. */
  isMixed?: boolean;
  /** It may look further into the file, but must load no package. */
  claims(head: Buffer, file: RecordedFile): boolean;
  open(file: RecordedFile, context: RecordingContext): Promise<Recording> | Recording;
}

export interface RecordingContext {
  arena: Arena;
  /** What one chunk, row group or table of strings may take in memory, inflated. */
  mostBufferBytes: number;
  mostRecordBytes: number;
  /** Raised when nobody will take more. A long search must look at it, and give the event loop its turns. */
  closed: AbortSignal;
  /** The second thread, while a job is free for it. */
  spareThread(): SecondThread | undefined;
  /** How many archives the file lies within. */
  depth?: number;
  /** Each warning is given once in a run, however often it is raised. */
  warn(problem: Problem): void;
}

/** One open file. A run has one for all the parts that it reads of that, and may read a part several times at once. */
export interface Recording {
  /** The names of all its parts, in the file's order. A format that has no parts gives one empty name. */
  list(): Promise<string[]>;
  /** It reads no further than it must to know. */
  find(name: string): Promise<Part | undefined>;
  close?(): void;
}

export interface Part {
  /** Of the recording that it is from, if that lies in an archive. */
  format?: RecordingFormat;
  /** How its text is to be read. Nothing for bytes that are read like any file's. */
  reading?: PartReading | undefined;
  /** The field that is the time unless the user names another, and the units of the fields that hold times. */
  time?: string;
  units?: Readonly<Record<string, TimeUnit>>;
  /** A column, or a field at the top of a record, that is not wanted may be left empty or out. */
  read(isWanted: (name: string) => boolean): AsyncGenerator<Decoded>;
}

export type PartReading = Partial<ReadOptions>;

/** A line of names, and then a row for each record, with commas between cells. */
export const AS_TABLE: PartReading = {
  format: "table",
  delimiter: ",",
  headerRow: 1,
  decimal: ".",
  encoding: "utf-8",
  ignoresQuotes: false,
  headerIsRow: 0,
  hasOnlyRows: true,
};
export const AS_RECORDS: PartReading = { format: "json", encoding: "utf-8", hasOnlyRows: true };

export function cutOff({ label }: RecordedFile): Problem {
  return { cause: `${label} is cut off, as by a crash, so only its whole messages are read` };
}

export function damaged({ label }: RecordedFile, cause: string): FileError {
  return new FileError(
    `${label} is damaged: ${cause}`,
    "Copy it again from where it was recorded, or repair it with its maker's tools.",
  );
}

/** Refuses what would not fit, before any of it is read or inflated. */
export function checkSize(
  { label }: RecordedFile,
  what: string,
  bytes: number,
  { mostBufferBytes }: RecordingContext,
): void {
  if (bytes <= mostBufferBytes) return;
  throw new LimitError(
    `${label}: ${what} takes ${formatBytes(bytes)}, which is more than the ${formatBytes(mostBufferBytes)} of --max-buffer`,
    "Raise --max-buffer, if the file is to be trusted.",
  );
}
