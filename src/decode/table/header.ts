// Whether a table could begin at a given line, under one delimiter, and how good a reading that is.
import { NO_TIME, NUMBER } from "../../rows/layout.js";
import type { ReadOptions } from "../dialect.js";
import { findTime, timeByName, unitNamed, withTimeOfDay } from "../time-field.js";
import { isDate, isShapedLikeTime, timeKindOf } from "../time-text.js";
import { isEmptyRow, type Line, roughCells, splitCells } from "./lines.js";

/** A line under one delimiter. */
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

export interface Layout {
  delimiter: string;
  header?: Split;
  names: string[];
  time: number[];
  /** The row that showed the layout. */
  row?: Split;
  /** Higher is better. */
  rank: number;
}

const SAME_WIDTH = 64;
const NAMES_TIME = 32;
const ALL_WORDS = 16;
const HAS_TIME = 8;
const SEVERAL_COLUMNS = 4;
const NOT_SPACES = 2;
const UNMARKED = 1;
const ALL_VALUES = 1;

export function split(line: Line, delimiter: string): Split {
  const mark = /^\s*[#%]+(?![,;|\t])\s*/.exec(line.text)?.[0] ?? "";
  const text = line.text.slice(mark.length);
  const parsed = splitCells(text, delimiter);
  const pieces = parsed ?? roughCells(text, delimiter);
  const all = delimiter === " " && !pieces.some(isValue) ? withUnitsAttached(pieces) : pieces;
  const cells = all.slice(0, all.findLastIndex((cell) => !isEmptyRow(cell)) + 1);
  const values = cells.filter(isValue).length;
  return { ...line, cells, width: all.length, marked: mark !== "", broken: !parsed, values };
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

/** Whether both lines have the same number of some other delimiter, so that their spaces lie within cells. */
export function hasFirmerDelimiter(header: Line, row: Line): boolean {
  return [",", ";", "|", "\t"].some((delimiter) => {
    const [above, below] = [header, row].map(({ text }) => text.replace(/"[^"]*"/g, "").split(delimiter).length);
    return above > 1 && above === below;
  });
}

function isValue(cell: string): boolean {
  return /\d/.test(cell) && timeKindOf(withPoint(cell)) !== NO_TIME;
}

function withPoint(cell: string): string {
  return cell.replace(/^([+-]?\d+),(?=\d+(e[+-]?\d+)?$)/i, "$1.");
}

export function namesTime({ rank }: Layout): boolean {
  return (rank & NAMES_TIME) !== 0;
}

function timeIn({ time }: Pick<Layout, "time">, row: Split): string {
  return time.map((index) => withPoint(row.cells[index] ?? "")).join(" ");
}

export function hasTime(layout: Pick<Layout, "time">, row: Split, options: ReadOptions): boolean {
  return !row.marked && timeKindOf(timeIn(layout, row), options) !== NO_TIME;
}

/** Whether a row has a time of the same sort, number or date, as the row that showed the layout. */
export function continues(layout: Layout, row: Split, options: ReadOptions): boolean {
  const [first, next] = [layout.row as Split, row].map((line) => isDate(timeIn(layout, line), options));
  return hasTime(layout, row, options) && first === next;
}

/** Words alone, and either a unit for the time or a word where the data has a number. A ruled line is passed too. */
export function isUnitRow(row: Split, layout: Layout, options: ReadOptions, followsUnits: boolean): boolean {
  const timeText = timeIn(layout, row).trim();
  if (row.broken || row.values > 0 || isShapedLikeTime(timeText, options)) return false;
  if (row.cells.some((cell) => /^(nan|nat|null)$/i.test(cell)) && !followsUnits) return false;
  if (/^[-=_+:|,;\s]+$/.test(row.text) || /^[([]|yy|hh:mm/i.test(timeText) || unitNamed(timeText)) return true;
  const below = row.cells.flatMap((cell, index) =>
    cell === "" || layout.time.includes(index) ? [] : (layout.row?.cells[index] ?? ""),
  );
  // Words over words, without a time, are a row whose time is missing.
  const isMissing = /^(|-+|\?|n\/?a)$/i.test(timeText);
  const isOverWords = below.length > 0 && below.every((cell) => /\p{L}/u.test(cell) && !/^nan$/i.test(cell));
  return below.some(isValue) || (timeText.length <= 3 && (followsUnits || !isMissing || !isOverWords));
}

/** The names that a header gives to a row's columns. Unnamed ones are called after their position. */
export function columnNames(header: readonly string[], width: number): string[] {
  return Array.from({ length: Math.max(header.length, width) }, (_, index) => header.at(index) || `col${index + 1}`);
}

/** The layout in which `header` names the columns of `row`. `numbered` says that the row begins with its own number. */
export function layoutUnder(
  header: Split,
  row: Split,
  delimiter: string,
  options: ReadOptions,
  numbered = false,
): Layout | undefined {
  if (header.broken) return undefined;
  const given = numbered ? ["", ...header.cells] : header.cells;
  const names = columnNames(given, Math.min(row.cells.length, header.width));
  const time = findTime(names, row.cells, options);
  if (!time || header.cells.length === 0) return undefined;
  if (delimiter === " " && !options.delimiter && hasFirmerDelimiter(header, row)) return undefined;
  const isNamed = timeByName(given, options.time) !== undefined;
  const isSameWidth = row.width >= given.length && row.cells.length <= header.width + Number(numbered);
  const isForced = options.headerRow !== undefined;
  if (!isForced) {
    const timeText = timeIn({ time }, row);
    const isTime = hasTime({ time }, row, options) || (isNamed && isSameWidth && isShapedLikeTime(timeText));
    // Without the name of a time, only words over every column make a header. A remark can name a time by chance.
    const isFit = isNamed ? isSameWidth || (!header.marked && header.values === 0) : isSameWidth && header.values === 0;
    if (!isTime || !isFit || header.cells.some((cell) => isValue(cell) && timeKindOf(withPoint(cell)) !== NUMBER))
      return undefined;
  }
  const rank =
    Number(isNamed) * NAMES_TIME +
    Number(header.values === 0) * ALL_WORDS +
    Number(isSameWidth) * SAME_WIDTH +
    Number(names.length > 1) * SEVERAL_COLUMNS +
    Number(delimiter !== " ") * NOT_SPACES +
    // A row of units under a marked header has nothing over the time.
    Number(!header.marked && Boolean(given[time[0]])) * UNMARKED;
  return { delimiter, header, names, time, row, rank };
}

/** The layout of a table that has no header and begins with `row`. */
export function layoutWithoutHeader(row: Split, delimiter: string, options: ReadOptions): Layout | undefined {
  if (row.broken && options.headerRow === undefined) return undefined;
  if (delimiter === " " && !options.delimiter && !options.time && isDate(row.text.trim(), options)) return undefined;
  // A lone `1,2` is two cells before it is a decimal.
  if (row.width === 1 && !options.delimiter && !options.decimal && /^[+-]?\d+,\d+$/.test(row.cells[0]))
    return undefined;
  const names = columnNames([], row.cells.length === row.width - 1 ? row.cells.length : row.width);
  const time = findTime(names, row.cells, options) ?? (options.time ? undefined : withTimeOfDay(0, row.cells));
  if (!time || (options.headerRow === undefined && !hasTime({ time }, row, options))) return undefined;
  if (time.length === 1) names[time[0]] = "time";
  const rank =
    Number(hasTime({ time }, row, options)) * HAS_TIME +
    Number(names.length > 1) * SEVERAL_COLUMNS +
    Number(names.length > 1 && row.values === row.cells.length) * ALL_VALUES;
  return { delimiter, names, time, row, rank };
}

/** Whether the rows begin with a row number that the header has no name for. Nothing, if the next row must tell. */
export function isNumbered(header: Split, row: Split, next: Split | undefined, ended: boolean): boolean | undefined {
  if (row.width !== header.width + 1 || row.cells.length !== row.width || !/^\d{1,9}$/.test(row.cells[0])) return false;
  if (row.text.startsWith('"') || (isDate(row.cells[1]) && timeByName(header.cells, undefined)?.[0] === 0)) return true;
  if (!next) return ended ? false : undefined;
  return next.width === row.width && Number(next.cells[0]) === Number(row.cells[0]) + 1;
}
