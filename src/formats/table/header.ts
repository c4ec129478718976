// Whether a table could begin at a given row, with a given header or none, and how good a reading that is.
import { NUMBER } from "../../core/rows/layout.js";
import type { ReadOptions } from "../dialect.js";
import { findTime, timeByName, withStartAsTime, withTimeOfDay } from "../time/field.js";
import { isDate, isShapedLikeTime, timeKindOf } from "../time/text.js";
import { hasTime, isValue, type Split, timeIn, withPoint } from "./split.js";
import type { Splits } from "./top.js";
import { timeByUnit } from "./units.js";

export interface TableReading {
  grid: Splits;
  header?: Split;
  /** The file's own, before `--names`. */
  names: string[];
  time: number[];
  /** The row that showed the layout. */
  row?: Split;
  /** Higher is better. */
  rank: number;
}

/** A line that might be the header, and what is known of its place. */
export interface HeaderCandidate {
  header: Split;
  /** A line that is plainly units, directly under it. */
  units?: Split;
  /** The rows begin with their own number, for which it has no name. */
  numbered?: boolean;
}

const SAME_WIDTH = 128;
const NAMES_TIME = 64;
const ALL_WORDS = 32;
const HAS_TIME = 16;
const SEVERAL_COLUMNS = 8;
const NOT_SPACES = 4;
const UNMARKED = 2;
const NAMES_ALL = 1;
const ALL_VALUES = 1;

/** The first of the best. */
export function bestOf(layouts: readonly TableReading[]): TableReading | undefined {
  return layouts.reduce<TableReading | undefined>(
    (best, layout) => (layout.rank > (best?.rank ?? -1) ? layout : best),
    undefined,
  );
}

/** Whether a line has the name of the time. Under `--names`, `--time` may speak of those and not of the line's. */
export function namesTime(line: Split, options: ReadOptions): boolean {
  const { names, time } = options;
  return (line.namesTime ??= Boolean(
    timeByName(withStartAsTime(line.cells, options), time) ?? (names && timeByName(line.cells, undefined)),
  ));
}

/** The names that a header gives to a row's columns. Unnamed ones are called after their position. */
export function columnNames(header: readonly string[], width: number): string[] {
  return Array.from({ length: Math.max(header.length, width) }, (_, index) => header.at(index) || `col${index + 1}`);
}

/** The time among `--names`, or else among the file's own. */
export function timeAmong(
  names: readonly string[],
  values: readonly string[],
  options: ReadOptions,
): number[] | undefined {
  const stated = options.names && timeByName(options.names, options.time) ? options.names : undefined;
  return findTime(stated ?? names, values, options);
}

/** Whether a header and a row share some other delimiter, so that their blanks lie within cells. */
export function hasFirmerDelimiter({ delimiter, options }: Splits, header: Split, row: Split): boolean {
  if (delimiter !== " " || options.delimiter) return false;
  const [top, bottom] = [header, row].map(({ text }) => (options.ignoresQuotes ? text : text.replace(/"[^"]*"/g, "")));
  return [",", ";", "|", "\t"].some((other) => {
    const [above, below] = [top.split(other).length, bottom.split(other).length];
    return above > 1 && below > 1 && (above === below || header.cells.length !== row.cells.length);
  });
}

/** The layout in which a candidate names the columns of `row`. */
export function layoutUnder(
  grid: Splits,
  { header, units, numbered }: HeaderCandidate,
  row: Split,
): TableReading | undefined {
  const { delimiter, options } = grid;
  if (header.broken || header.cells.length === 0) return undefined;
  const given = numbered ? ["", ...header.cells] : header.cells;
  const names = columnNames(given, Math.min(row.cells.length, header.width));
  const time =
    timeAmong(names, row.cells, options) ?? (units && !options.time && !numbered ? timeByUnit(units) : undefined);
  if (!time || hasFirmerDelimiter(grid, header, row)) return undefined;
  const isNamed = namesTime(header, options);
  // Over a line of units, numbers are names too.
  const isWords = header.values === 0 || units !== undefined;
  const isSameWidth = row.width >= given.length && row.cells.length <= header.width + Number(numbered ?? false);
  if (options.headerRow === undefined) {
    const isTime =
      hasTime(row, time, options) || (isNamed && isSameWidth && isShapedLikeTime(timeIn(row, time, options)));
    // Without the name of a time, only words over every column make a header. A remark can name a time by chance.
    const isFit = isNamed ? isSameWidth || (!header.marked && header.values === 0) : isSameWidth && isWords;
    if (!isTime || !isFit || hasDate(header)) return undefined;
  }
  const rank =
    Number(isNamed) * NAMES_TIME +
    Number(isWords) * ALL_WORDS +
    Number(isSameWidth) * SAME_WIDTH +
    Number(names.length > 1) * SEVERAL_COLUMNS +
    Number(delimiter !== " ") * NOT_SPACES +
    Number(given.length >= row.cells.length) * NAMES_ALL +
    // A row of units under a marked header has nothing over the time.
    Number(!header.marked && Boolean(given[time[0]])) * UNMARKED;
  return { grid, header, names, time, row, rank };
}

export function hasDate({ cells }: Split): boolean {
  return cells.some((cell) => isValue(cell) && timeKindOf(withPoint(cell)) !== NUMBER);
}

/** The layout of a table that has no header and begins with `row`. */
export function layoutWithoutHeader(grid: Splits, row: Split): TableReading | undefined {
  const { delimiter, options } = grid;
  if (row.broken && options.headerRow === undefined) return undefined;
  if (delimiter === " " && !options.delimiter && !options.time && isDate(row.text.trim(), options)) return undefined;
  // A lone `1,2` is two cells before it is a decimal.
  if (row.width === 1 && !options.delimiter && !options.decimal && /^[+-]?\d+,\d+$/.test(row.cells[0]))
    return undefined;
  const names = columnNames([], row.cells.length === row.width - 1 ? row.cells.length : row.width);
  const time = timeAmong(names, row.cells, options) ?? (options.time ? undefined : withTimeOfDay(0, row.cells));
  if (!time || (options.headerRow === undefined && !hasTime(row, time, options))) return undefined;
  if (time.length === 1 && time[0] < names.length) names[time[0]] = "time";
  const rank =
    Number(hasTime(row, time, options)) * HAS_TIME +
    Number(names.length > 1) * SEVERAL_COLUMNS +
    Number(names.length > 1 && row.values === row.cells.length) * ALL_VALUES;
  return { grid, names, time, row, rank };
}
