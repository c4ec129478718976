// Whether a row that could begin the data does, judged by the lines after it. A plain table waits for none of them.
import { NUMBER } from "../../core/rows/layout.js";
import type { Notice } from "../source.js";
import { isDate, timeKindOf } from "../time/text.js";
import { namesTime, type TableReading } from "./header.js";
import { isCommentLike, normalised } from "./lines.js";
import { couldName, hasTime, isValue, type Split, timeIn } from "./split.js";
import { isPlainlyUnits } from "./units.js";

/** Settings that look like rows, such as `X0,0` and `Delta_X,0.5`, come in runs that are shorter than this. */
const ROWS_PAST_SETTINGS = 5;
/** Another line of names counts as following soon if it and two of its rows lie within so many lines. */
const LINES_THAT_ARE_SOON = 14;

/** A title or a line like `Started,2024-05-01` can pass for a row, so such a layout must hold for two rows more. */
export function holdsBelow(layout: TableReading, index: number): boolean {
  const { grid, header, time } = layout;
  const { cells, values, width } = layout.row as Split;
  const isTitleLike = header ? time[0] > 0 && values < 2 : cells.length === 1 || values < cells.length;
  if ((header && namesTime(header, grid.options)) || grid.options.headerRow !== undefined || !isTitleLike) return true;
  for (const row of grid.after(index, 2)) {
    const above = grid.at(grid.indexOf(row) - 1);
    const beginsAnother = above.marked && (couldName(above, row) || row.cells.length > width);
    if (beginsAnother || !continues(layout, row)) return false;
    // Titles do not begin with a time twice running.
    if (!header && time[0] === 0 && cells.length > 1 && row.cells.length === cells.length) break;
  }
  return true;
}

/** The line of names that shows a layout to be part of the preamble, by following soon with rows of its own. */
export function laterHeader(layout: TableReading, index: number): Split | undefined {
  const { grid, header } = layout;
  let wanted = rowsToTrust(layout, index) - 1;
  if (!header || wanted === 0) return undefined;
  const rest: Split[] = [];
  for (const line of grid.after(index, LINES_THAT_ARE_SOON)) {
    if (rest.length === 0 && continues(layout, line)) {
      if (--wanted === 0) return undefined;
      continue;
    }
    if (normalised(line.text) === normalised(header.text)) return undefined;
    rest.push(line);
    if (rest.length < 3 || !isBlock(rest[rest.length - 2], line)) continue;
    const names = rest.slice(0, -2).findLast((above) => !isPlainlyUnits(above));
    const isNames = names && couldName(names, line) && names.cells.length > 1;
    if (isNames && (namesTime(names, grid.options) || isValue(line.cells[0]))) {
      // Rows that go on as before, under a line that names no time, have only been interrupted.
      return namesTime(names, grid.options) || !isBlock(layout.row as Split, line) ? names : undefined;
    }
  }
  return undefined;
}

/** How many rows must stand together before a header that lies within a preamble is believed. */
function rowsToTrust(layout: TableReading, index: number): number {
  const { grid, header, time, row } = layout;
  if (!header || !row || grid.options.headerRow !== undefined) return 1;
  const { lines } = grid.top;
  const hasPreamble = lines.some((line) => line.number < header.number && !isCommentLike(line));
  const isTimeRepeated = header.cells.filter((name) => name === header.cells[time[0]]).length > 1;
  // A column's number in `--time` fits any line.
  const isNamed = namesTime(header, grid.options) && !/^\d+$/.test(grid.options.time ?? "");
  if (isNamed && !isTimeRepeated && isLogged(layout, row)) return 1;
  if (!isValue(row.cells[0])) return hasPreamble || isTimeRepeated ? ROWS_PAST_SETTINGS : 1;
  const hasUnits = lines[index - 1].number > header.number && !isCommentLike(lines[index - 1]);
  const isMeasurement = row.values === row.cells.length && row.values > time.length;
  return hasPreamble && !hasUnits && !isMeasurement ? 2 : 1;
}

/** A row that begins with a count of time, or has a reading beside that or a full timestamp, is no setting. */
function isLogged({ grid: { options }, time }: TableReading, row: Split): boolean {
  const text = timeIn(row, time, options);
  const isCount = timeKindOf(text, options) === NUMBER;
  if (time.length > 1 || !(isCount || /\d[T ]\d\d?:\d/.test(text))) return false;
  return row.values > 1 || (isCount && time[0] === 0);
}

/** Settings that form rows of their own could be data, so passing over them is a guess. */
export function noticeOfPassing({ grid, header, row }: TableReading, index: number, later: Split): Notice | undefined {
  const next = grid.after(index, 1).next().value;
  if (!header || !row || !next || !isBlock(row, next) || new Set(header.cells).size < header.cells.length) return;
  return {
    topic: "passed table",
    line: header.number,
    cause: `guessing that the table here holds settings, and that the data is the one on line ${later.number}`,
    fix: `State that with --header-row ${later.number}. If this table is data too, put it in a file of its own.`,
  };
}

/** Whether a row has a time of the same sort, number or date, as the row that showed the layout. */
function continues({ grid: { options }, time, row }: TableReading, next: Split): boolean {
  const [first, second] = [row as Split, next].map((line) => isDate(timeIn(line, time, options), options));
  return hasTime(next, time, options) && first === second;
}

/** Whether two lines have as many cells, and numbers or dates in the same places. */
function isBlock(first: Split, second: Split): boolean {
  const agrees = (cell: string, at: number) =>
    !cell || !second.cells[at] || isValue(cell) === isValue(second.cells[at]);
  return first.values > 0 && second.values > 0 && first.width === second.width && first.cells.every(agrees);
}
