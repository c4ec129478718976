import type { KeyUnion } from "../core/rows/key-union.js";
import type { TimeUnit } from "../core/time/duration.js";
import type { LinePattern } from "./line-pattern.js";
import type { Notice } from "./source.js";
import type { NamedKeys } from "./json/word-table.js";
import type { ScanAhead } from "./text/scan-ahead.js";

export const DATE_ORDERS = ["dmy", "mdy"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** What the user has stated about an input. The rest is found from its content. */
export interface ReadOptions extends KeySharing {
  format?: "table" | "json";
  delimiter?: string;
  decimal?: "." | ",";
  encoding?: string;
  headerRow?: number;
  nulls?: string[];
  /** Whether a quote is a character like any other. */
  ignoresQuotes?: boolean;
  names?: string[];
  line?: LinePattern;
  /** Whether each row gets the moment at which it is read as its time. */
  stamps?: boolean;
  /** Goes before the name of a field that would clash with one of those two's. */
  inputName?: string;
  time?: string;
  /** The rows are intervals, whose time may be called `start`. */
  holdsIntervals?: boolean;
  timePattern?: string;
  dateOrder?: DateOrder;
  /** Of text that was decoded from a recording: its records are numbered in place of its lines, and the header has this number. */
  headerIsRow?: 0 | 1;
  /** Such a text has no units, blank lines, repeated header or footer, whatever a row looks like. */
  hasOnlyRows?: boolean;
  /** The same text's time has this unit. */
  timeUnit?: TimeUnit | undefined;
  mostRecordBytes: number;
  /** Whether rows keep their record as it was written. */
  keepsText: boolean;
  /** Whether records that have no time may come before the one that shows the time field. */
  skipsBadRows: boolean;
  /** The second thread, if the run may have one. */
  scanAhead?: ScanAhead;
}

/** The ways in which JSON records with different keys may share a schema. */
export interface KeySharing {
  /** Nothing if no key may be kept in a cell. */
  namedKeys?: NamedKeys;
  keyUnion?: KeyUnion;
}

export interface TableDialect {
  format: "table";
  /** A space stands for any run of blanks. */
  delimiter: string;
  /** The first ` -> ` of each line ends cell 1, as the Arduino serial monitor writes it. `delimiter` separates the rest. */
  arrow?: true;
  names: string[];
  /** 0 if there is no header. */
  headerLine: number;
  /** The lines above the data but for comments, as `normalised` gives them, to know them again in mid-file. */
  preamble: string[];
  time: number[];
  unit?: TimeUnit;
}

export interface JsonDialect {
  format: "json";
  multiline: boolean;
  time: string[];
  unit?: TimeUnit;
}

export type Dialect = TableDialect | JsonDialect;

/** The start of a file, with one character for each byte, so that places in it are offsets. */
export interface Head {
  file: string;
  text: string;
  ended: boolean;
}

/** A dialect, and the offset and line at which the records begin. */
export interface Finding {
  dialect: Dialect;
  offset: number;
  line: number;
  notices?: Notice[];
}

export function fromHead(text: string): string {
  return /[\x80-\xff]/.test(text) ? Buffer.from(text, "latin1").toString() : text;
}

export function formatOf(dialect: Dialect): "csv" | "tsv" | "ndjson" {
  if (dialect.format === "json") return "ndjson";
  // A single column has no delimiter to go by.
  return dialect.delimiter === "\t" && dialect.names.length > 1 ? "tsv" : "csv";
}
