// Turns the chosen layout into a dialect, and finds the line at which the rows begin.
import { UsageError } from "../../core/errors.js";
import { count, list } from "../../core/words.js";
import type { Dialect, Finding, TableDialect } from "../dialect.js";
import { unitNamed, unitOfTime } from "../time/field.js";
import { columnNames, type TableReading } from "./header.js";
import { isCommentLike, type Line, linesOf, normalised } from "./lines.js";
import { hasTime, mayBeMarkedRow, split, type Split, splitFrom } from "./split.js";
import { noticesAbout, withHour } from "./time-columns.js";
import { isUnitRow } from "./units.js";

const MOST_UNIT_ROWS = 4;

export function findingOf(layout: TableReading, earlier?: Dialect): Finding {
  const { grid, header, row } = layout;
  const { options, syntax, top } = grid;
  const names = statedNames(layout);
  const time = withHour(layout, names, earlier);
  const { first, above } = startOf(layout);
  const unitsLine = header && above.find(({ number }) => number > header.number);
  const unitCell = unitsLine && time.length === 1 ? split(unitsLine, syntax).cells.at(time[0]) : undefined;
  const pick = (cells: readonly string[]) => time.map((column) => cells.at(column) ?? "");
  const unitBy = (given: readonly string[]) => unitOfTime(pick(given), pick(row?.cells ?? []), options);
  // The scanner knows a comment by its mark, so there is no need to remember thousands of them.
  const remembered = above.filter(({ text, number }) => !/^[#%]/.test(text) || number === header?.number);
  const dialect: TableDialect = {
    format: "table",
    delimiter: syntax.delimiter,
    ...(syntax.arrow && { arrow: true }),
    names,
    headerLine: header?.number ?? 0,
    preamble: [...top.passed, ...remembered].map(({ text }) => normalised(text)),
    time,
    unit: unitBy(names) ?? unitBy(layout.names) ?? unitNamed(unitCell ?? ""),
  };
  const { text } = top.head;
  const [offset, line] = first ? [first.offset, first.number] : [text.length, text.split(/\r\n?|\n/).length];
  return { dialect, offset, line, notices: [...(top.guess ? [top.guess] : []), ...noticesAbout(layout, names)] };
}

/** The columns' names, after `--names`. It may name empty cells at the end of the first row, or leave them out. */
export function statedNames({ grid, header, names, row }: TableReading): string[] {
  const stated = grid.options.names;
  if (!stated || names.length === 0) return names;
  const least = header ? names.length : (row?.cells.length ?? 0);
  const most = Math.max(names.length, (header ?? row)?.width ?? 0);
  if (stated.length >= least && stated.length <= most) return columnNames(stated, 0);
  throw new UsageError(
    `${grid.top.head.file}:${(header ?? row)?.number}: --names gives ${count(stated.length, "name")}, but there ${names.length === 1 ? "is" : "are"} ${count(names.length, "column")}`,
    `Give one name for each of: ${list((header ?? row)?.cells ?? names)}.`,
  );
}

/** The first row, good or bad, and every line above it. */
function startOf(layout: TableReading): { first?: Line; above: Line[] } {
  const { grid, header, row } = layout;
  if (grid.options.hasOnlyRows) {
    const lines = linesOf(grid.top.head, grid.options);
    const [names, first] = [lines.next(), lines.next()];
    if (!names.done && !first.done) return { first: first.value, above: [names.value] };
  }
  const above: Line[] = [];
  let unitRows = 0;
  for (const line of grid.top.everyLine()) {
    if (line.number === row?.number) return { first: line, above };
    if (line.number > (header?.number ?? 0)) {
      const cells = isCommentLike(line) ? undefined : split(line, grid.syntax);
      if (cells ? isData(cells, layout, unitRows) : isMarkedRow(line, layout)) return { first: line, above };
      if (cells) unitRows++;
    }
    above.push(line);
  }
  return { above };
}

/**
 * Under a header, whatever is not units is data. Without one, any earlier line that looks like the data is, so that a bad
 * row cannot hide the good ones above it.
 */
function isData(line: Split, layout: TableReading, unitRows: number): boolean {
  const { grid, header, row, time } = layout;
  if (header) return unitRows === MOST_UNIT_ROWS || !isUnitRow(line, layout, grid.options, unitRows > 0);
  return (
    (line.values > 0 && line.width === row?.width) || (grid.syntax.arrow === true && hasTime(line, time, grid.options))
  );
}

function isMarkedRow(line: Line, { grid, header, names, time }: TableReading): boolean {
  if (!mayBeMarkedRow(line) || names.length < 2 || (!header && line.text.startsWith("%"))) return false;
  if (grid.delimiter !== " " && !line.text.includes(grid.delimiter)) return false;
  const row = splitFrom(line, 0, grid.syntax);
  return row.cells.length <= names.length && row.width >= names.length && hasTime(row, time, grid.options);
}
