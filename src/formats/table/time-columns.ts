// Second thoughts on which columns hold the time, which take more than one row to have.
import { epochUnitOf } from "../../core/time/source.js";
import { quoted } from "../../core/words.js";
import type { Dialect } from "../dialect.js";
import type { Notice } from "../source.js";
import { plainName, timeByName } from "../time/field.js";
import { isDate, readTimeText } from "../time/text.js";
import { type TableReading, timeAmong } from "./header.js";
import { type Split, withPoint } from "./split.js";
import type { Splits } from "./top.js";

/** A log that begins late in the day shows its first repeated date only in its third row. */
const ROWS_TO_SEE_REPEAT = 3;

/** An `Hour` column belongs to dates that repeat. A file that continues another is read as that one was. */
export function withHour(layout: TableReading, names: readonly string[], earlier?: Dialect): number[] {
  const { grid, row, time } = layout;
  const hour = names.findIndex((name) => plainName(name) === "hour");
  if (!row || hour < 0 || time.length !== 1 || grid.options.time !== undefined) return time;
  let date = row.cells.at(time[0]) ?? "";
  const isBareDate = isDate(date, grid.options) && !/:|\dT\d/.test(date) && grid.options.timePattern === undefined;
  if (!isBareDate || !/^(\d{1,4}|\d\d?:\d\d(:\d\d)?)$/.test(row.cells.at(hour) ?? "")) return time;
  if (earlier?.format === "table" && earlier.names.join() === names.join()) return earlier.time;
  for (const { cells } of grid.after(grid.indexOf(row), ROWS_TO_SEE_REPEAT)) {
    if (cells[time[0]] === date) return [time[0], hour];
    date = cells[time[0]];
  }
  return time;
}

export function noticesAbout(layout: TableReading, names: readonly string[]): Notice[] {
  const { grid, header, row, time } = layout;
  if (!row || grid.options.time !== undefined || time.length !== 1) return [];
  const notice = { topic: "time column", line: row.number };
  if (header) {
    if (time[0] === 0 || timeAmong(layout.names, row.cells, grid.options)) return [];
    const cause = `guessed that ${quoted(names[time[0]])} is the time, since no other column has a unit of time`;
    return [{ ...notice, cause, fix: "If it is not, name the time with --time." }];
  }
  const column = row.cells.findIndex(isEpochTime) + 1;
  const isStated = grid.options.names && timeByName(names, undefined);
  if (time[0] !== 0 || column < 2 || isStated || !countsRows(grid, row)) return [];
  const cause = `column 1 is taken for the time, but it counts rows, and column ${column} looks like epoch times`;
  return [
    {
      ...notice,
      cause,
      fix: `If that is the time, give --time ${column}, or --time INPUT=${column} for one input of several.`,
    },
  ];
}

function isEpochTime(cell: string): boolean {
  const reading = readTimeText(withPoint(cell));
  return reading?.kind === "number" && epochUnitOf(reading.ticks) !== undefined;
}

function countsRows(grid: Splits, row: Split): boolean {
  if (!/^\d+$/.test(row.cells[0])) return false;
  const next = grid.after(grid.indexOf(row), 1).next().value;
  return Number(next?.cells[0]) === Number(row.cells[0]) + 1;
}
