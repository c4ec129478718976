// A line at the top of a table, cut into cells in one of the ways that the table might be written.
import { NO_TIME } from "../../core/rows/layout.js";
import type { ReadOptions, TableDialect } from "../dialect.js";
import { joinTimeFields, timeKindOf } from "../time/text.js";
import { isEmptyRow, type Line, roughCells, splitCells } from "./lines.js";

export type Quoting = Pick<TableDialect, "delimiter" | "arrow"> & Pick<ReadOptions, "ignoresQuotes">;

export interface Split extends Line {
  /** Up to the last that is not empty. */
  cells: string[];
  /** With the empty ones at the end. */
  width: number;
  /** It begins with `#` or `%`, which is not in its cells. */
  marked: boolean;
  /** Its quotes do not fit this delimiter, so it can only be a bad row. */
  broken: boolean;
  /** How many cells are numbers or times. A header seldom has any. */
  values: number;
  /** Whether it has the name of a time, and whether it has a cell that may be one, once that has been asked. */
  namesTime?: boolean;
  showsTime?: boolean;
}

export const ARROW = " -> ";

export function split(line: Line, syntax: Quoting): Split {
  return splitFrom(line, /^\s*[#%]+(?![,;|\t])\s*/.exec(line.text)?.[0].length ?? 0, syntax);
}

/** Whether a line like `#ops,1,2` could be a row whose first cell begins with a comment's mark. */
export function mayBeMarkedRow({ text }: Line): boolean {
  return /^[#%](?! )/.test(text) && /\d/.test(text);
}

/** The cells from `start` on. Whatever stands before it is a comment's mark. */
export function splitFrom(line: Line, start: number, { delimiter, arrow, ignoresQuotes }: Quoting): Split {
  const text = arrow ? line.text.slice(start).replace(ARROW, delimiter) : line.text.slice(start);
  const parsed = splitCells(text, delimiter, ignoresQuotes);
  const pieces = parsed ?? roughCells(text, delimiter);
  const all = delimiter === " " && !pieces.some(isValue) ? withUnitsAttached(pieces) : pieces;
  const cells = all.slice(0, all.findLastIndex((cell) => !isEmptyRow(cell)) + 1);
  const values = cells.filter(isValue).length;
  const { end, number, offset } = line;
  // Spreading the line would take most of the time that a small file needs.
  return { text: line.text, number, offset, end, cells, width: all.length, marked: start > 0, broken: !parsed, values };
}

/** Between runs of spaces, `Time (s)` is one name. */
function withUnitsAttached(words: readonly string[]): string[] {
  const names: string[] = [];
  for (const word of words) {
    if (/^[([].*[)\]]$/.test(word) && /[^)\]]$/.test(names.at(-1) ?? "")) names[names.length - 1] += ` ${word}`;
    else names.push(word);
  }
  return names;
}

export function isValue(cell: string): boolean {
  return /\d/.test(cell) && timeKindOf(withPoint(cell)) !== NO_TIME;
}

export function withPoint(cell: string): string {
  return cell.replace(/^([+-]?\d+),(?=\d+(e[+-]?\d+)?$)/i, "$1.");
}

export function timeIn(row: Split, time: readonly number[], options: ReadOptions): string {
  return joinTimeFields(
    time.map((index) => withPoint(row.cells[index] ?? "")),
    options,
  );
}

export function hasTime(row: Split, time: readonly number[], options: ReadOptions): boolean {
  return !row.marked && timeKindOf(timeIn(row, time, options), options) !== NO_TIME;
}

/** Whether a line is all words, with one over each cell of a row. */
export function couldName(line: Split, row: Split): boolean {
  return line.values === 0 && line.cells.length >= row.cells.length && line.cells.length <= row.width;
}
