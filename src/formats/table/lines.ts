// The general path for tables: whole records as strings, split by csv-parse.
import { lazy } from "../../core/lazy.js";
import { fromHead, type Head, type ReadOptions } from "../dialect.js";

export interface Line {
  text: string;
  number: number;
  offset: number;
  end: number;
}

const LINE_END = /\r\n?|\n/g;
const OPENING_QUOTE = /(?:^|[,;|\s])"/g;

/** The records at the top of a file. A line end inside quotes does not end one, and NULs before one are no part of it. */
export function* linesOf({ text, ended }: Head, { headerIsRow, ignoresQuotes }: ReadOptions): Generator<Line> {
  const isOpen = (start: number, end: number) => !ignoresQuotes && endsInQuotes(text.slice(start, end));
  for (let offset = 0, number = 1; offset < text.length;) {
    while (text[offset] === "\0") offset++;
    let [end, next] = lineEndAfter(text, offset);
    const first = [end, next];
    while (end < text.length && isOpen(offset, end)) {
      const quote = text.indexOf('"', end);
      [end, next] = lineEndAfter(text, quote < 0 ? text.length : quote);
    }
    if (end === text.length && !ended) return;
    if (isOpen(offset, end)) [end, next] = first;
    const line = text.slice(offset, end);
    yield { text: fromHead(line), number, offset, end };
    number += headerIsRow !== undefined ? 1 : 1 + (line.match(LINE_END)?.length ?? 0);
    offset = next;
  }
}

function lineEndAfter(text: string, from: number): [number, number] {
  LINE_END.lastIndex = from;
  const match = LINE_END.exec(text);
  return match ? [match.index, LINE_END.lastIndex] : [text.length, text.length];
}

/** The delimiter is not known yet, so a quote opens after any that it might be. */
function endsInQuotes(line: string): boolean {
  if (/^(#|% )/.test(line)) return false;
  OPENING_QUOTE.lastIndex = 0;
  while (OPENING_QUOTE.test(line)) {
    let close = line.indexOf('"', OPENING_QUOTE.lastIndex);
    while (close >= 0 && line[close + 1] === '"') close = line.indexOf('"', close + 2);
    if (close < 0) return true;
    OPENING_QUOTE.lastIndex = close + 1;
  }
  return false;
}

/** The cells of a record, or nothing if its quotes do not fit this delimiter. */
export function splitCells(record: string, delimiter: string, ignoresQuotes = false): string[] | undefined {
  const blanks = ignoresQuotes ? /[ \t]+/g : /"[^"]*"|[ \t]+/g;
  const text = delimiter === " " ? record.trim().replace(blanks, (run) => (run.startsWith('"') ? run : "\t")) : record;
  const separator = delimiter === " " ? "\t" : delimiter;
  const bare = text.split(separator).map((cell) => cell.replace(/^[ \t]+|(?<![ \t])[ \t]+$/g, ""));
  if (ignoresQuotes || !bare.some((cell) => cell.startsWith('"'))) return bare;
  try {
    const options = { delimiter: separator, record_delimiter: "\0\0", trim: true, relax_quotes: true };
    return lazy("csv-parse/sync").parse(text, options).at(0);
  } catch {
    return undefined;
  }
}

/** The cells of a record whose quotes are wrong, as well as they can be told. */
export function roughCells(record: string, delimiter: string): string[] {
  return splitCells(record.split(LINE_END)[0].replaceAll('"', ""), delimiter) ?? [];
}

/** Whether a line begins as a comment does. It may yet be a header or a row. */
export function isCommentLike({ text }: Line): boolean {
  return /^\s*[#%]/.test(text);
}

/** A row of nothing but separators is an empty row. */
export function isEmptyRow(text: string): boolean {
  return /^[\s,;|"\0\x1a]*$/.test(text);
}

/** What stays of a line whatever its quoting, its padding and its mark. */
export function normalised(text: string): string {
  return text.replace(/[\s,;|"#%\ufeff]+/g, "");
}
