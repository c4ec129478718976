// Every layout that a line allows if it is the first row of data.
import { timeByName } from "../time/field.js";
import { isDate } from "../time/text.js";
import {
  hasDate,
  type HeaderCandidate,
  layoutUnder,
  layoutWithoutHeader,
  namesTime,
  type TableReading,
} from "./header.js";
import { isCommentLike, normalised } from "./lines.js";
import { couldName, hasTime, mayBeMarkedRow, type Split, splitFrom } from "./split.js";
import type { Splits } from "./top.js";
import { isFormatLine, isPlainlyUnits } from "./units.js";

/** The row at `index`, and the lines from `floor` up to it, among which its header must be. */
export interface Position {
  floor: number;
  index: number;
}

export function layoutsAt(grids: readonly Splits[], place: Position): TableReading[] {
  const { options, top } = grids[0];
  const line = top.lines[place.index];
  if (options.headerRow !== 0 && !/\d/.test(line.text)) return [];
  if (isCommentLike(line) && grids[0].at(place.index).marked) {
    return mayBeMarkedRow(line) ? grids.flatMap((grid) => layoutsOfMarkedRow(grid, place)) : [];
  }
  if (options.headerRow !== 0 && grids.some((grid) => isFormatLine(grid.at(place.index)))) return [];
  return grids.flatMap((grid) => {
    const row = grid.at(place.index);
    const headed = candidatesFor(grid, place).map((candidate) => layoutOf(grid, candidate, place.index));
    const bare = mayLackHeader(grid, grids, place) ? layoutWithoutHeader(grid, row) : undefined;
    return [...headed, bare].filter((layout) => layout !== undefined);
  });
}

/** `#ops,1,2` shows a layout only under a header that is no comment and that it fits exactly. */
function layoutsOfMarkedRow(grid: Splits, { floor, index }: Position): TableReading[] {
  const { options, top } = grid;
  const above = top.lines.findLastIndex((line, at) => at >= floor && at < index && !isCommentLike(line));
  if (above < 0 || options.headerRow === 0 || (options.headerRow && above > 0)) return [];
  const [header, row] = [grid.at(above), splitFrom(top.lines[index], 0, grid.syntax)];
  const layout = row.width > 1 && couldName(header, row) && layoutUnder(grid, { header }, row);
  return layout && !isPlainlyUnits(header) && hasTime(row, layout.time, options) ? [layout] : [];
}

function candidatesFor(grid: Splits, { floor, index }: Position): HeaderCandidate[] {
  const { options } = grid;
  const row = grid.at(index);
  const lines = grid.slice(floor, index);
  const candidates = lines.map((header, at): HeaderCandidate => {
    const next = lines.at(at + 1);
    return { header, units: next && isUnitsOf(next, header, grid) ? next : undefined };
  });
  if (options.headerRow !== undefined) return candidates.slice(0, Math.min(options.headerRow, 1));
  row.showsTime ??= Boolean(options.time ?? options.names) || row.cells.some((cell) => isDate(cell, options));
  return candidates.filter(({ header, units }, at) => {
    // Without this quick test, a file that has no time would have each line tried over every other.
    const isPossible = namesTime(header, options) || units !== undefined || (header.values === 0 && row.showsTime);
    const isUnits = at > 0 && candidates[at - 1].units && !(options.time && namesTime(header, options));
    return isPossible && !(isUnits && isPassedOver(header, lines[at - 1], grid)) && !isSuperseded(grid, lines, at, row);
  });
}

function isUnitsOf(line: Split, above: Split, { delimiter }: Splits): boolean {
  // A remark in prose can have a word for each column by chance.
  if (above.marked && !line.marked && (delimiter === " " || above.text.includes(", "))) return false;
  const isNames = above.values < above.cells.length && above.cells.length >= line.cells.length;
  return isNames && above.cells.length <= line.width && line.values === 0 && isPlainlyUnits(line) && !hasDate(above);
}

/** `t,V` could be units, but it is the header unless the line above names a time too. */
function isPassedOver(units: Split, above: Split, { options }: Splits): boolean {
  return !namesTime(units, options) || namesTime(above, options);
}

/** Whether the line at `at` belongs to a preamble, since a break and then another line of names stand under it. */
function isSuperseded({ options }: Splits, lines: readonly Split[], at: number, row: Split): boolean {
  const header = lines[at];
  if (options.time !== undefined && namesTime(header, options)) return false;
  // What follows a first line that names the time is more likely bad rows than a preamble.
  const isFirm = namesTime(header, options) && lines.slice(0, at).every(isCommentLike);
  let isPastBreak = false;
  for (let below = at + 1; below < lines.length; below++) {
    const line = lines[below];
    if (line.marked) continue;
    const isNames = line.cells.length > 1 && couldName(line, row) && line.cells.every(Boolean) && !isPlainlyUnits(line);
    const isOther = normalised(line.text) !== normalised(header.text);
    if (isPastBreak && isNames && isOther && (!isFirm || namesTime(line, options))) return true;
    isPastBreak ||= line.values > 0 || (line.cells.length === 1 && !isPlainlyUnits(line));
  }
  return false;
}

/** Rows may begin with a row number that the header has no name for, as R writes them. */
function layoutOf(grid: Splits, candidate: HeaderCandidate, index: number): TableReading | undefined {
  const { header } = candidate;
  const row = grid.at(index);
  const plain = layoutUnder(grid, candidate, row);
  if (row.cells.length !== header.width + 1 || !/^\d{1,9}$/.test(row.cells[0])) return plain;
  const numbered = layoutUnder(grid, { ...candidate, numbered: true }, row);
  if (row.text.startsWith('"') || (isDate(row.cells[1]) && timeByName(header.cells, undefined)?.[0] === 0))
    return numbered;
  if (!plain && !numbered) return undefined;
  const next = grid.after(index, 1).next().value;
  const fits = next && next.width >= row.cells.length && next.cells.length <= row.cells.length;
  return fits && Number(next.cells[0]) === Number(row.cells[0]) + 1 ? numbered : plain;
}

function mayLackHeader(grid: Splits, grids: readonly Splits[], place: Position): boolean {
  const { headerRow } = grid.options;
  if (headerRow) return false;
  if (grids.some((other) => other !== grid && overrules(other, grid, place))) return false;
  if (headerRow === 0) return true;
  // Words over a column of numbers are a header even if they name no time, and must not be passed over as a title.
  const row = grid.at(place.index);
  const lines = grid.slice(place.floor, place.index);
  const previous = lines.at(-1);
  const looksHeaded =
    previous && previous.cells.length > 0 && previous.values < row.values && previous.width >= row.cells.length;
  return !looksHeaded && !lines.some((line) => couldName(line, row));
}

/** Whether `other` is so plainly the delimiter that a time under `grid` is mere chance. */
function overrules(other: Splits, grid: Splits, { floor, index }: Position): boolean {
  const { options } = grid;
  const row = other.at(index);
  if (other.delimiter === " " || row.cells.length < 2) return false;
  const { cells, values } = grid.at(index);
  if (options.time !== undefined && row.values === row.cells.length && values < cells.length) return true;
  if (options.headerRow === 0) return false;
  return other.slice(floor, index).some((line, at) => {
    // Prose has a space after its commas.
    const isBareList = other.at(floor + at + 1).values > 0 && !line.marked && !line.text.includes(", ");
    return couldName(line, row) && (namesTime(line, options) || (grid.delimiter === " " && isBareList));
  });
}
