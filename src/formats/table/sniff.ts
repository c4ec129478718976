// Finds a table's delimiter, header and time. It goes down the file to the first block of rows that have a time under some
// delimiter and some line above them, and waits for any line that it needs, so chunks never bear on what it decides.
import { UsageError } from "../../core/errors.js";
import type { Dialect, Finding, Head, ReadOptions } from "../dialect.js";
import { refuseBinary } from "../text/binary.js";
import { holdsBelow, laterHeader, noticeOfPassing } from "./block.js";
import { layoutsAt } from "./candidates.js";
import { fallbackLayout } from "./fallback.js";
import { findingOf } from "./finding.js";
import { bestOf, type TableReading } from "./header.js";
import { isCommentLike } from "./lines.js";
import { ARROW, hasTime, isValue, mayBeMarkedRow, split } from "./split.js";
import { Splits, TextNeeded, Top } from "./top.js";

/** In order of preference: a tab or a semicolon seldom stands in a cell, while a comma or a space often does. */
const DELIMITERS = ["\t", ";", "|", ",", " "];
/** Comments do not count. */
const MOST_PREAMBLE_LINES = 1000;
/** So many rows of numbers in a run are data, whether or not a time was found in them. */
const ROWS_THAT_ARE_DATA = 12;
/** How many lines of greeting a device may print before its first readings. */
const MOST_BANNER_LINES = 12;
const TIME_AND_ARROW = /^\d\d:\d\d:\d\d(\.\d+)? -> /;

/** Nothing if more text is needed. `earlier` is the dialect of the file that this one continues. */
export function sniffTable(head: Head, options: ReadOptions, earlier?: Dialect): Finding | undefined {
  const top = new Top(head, options);
  let finding: Finding | undefined;
  try {
    finding = findIn(top, earlier);
  } catch (error) {
    if (!(error instanceof TextNeeded)) throw error;
  }
  refuseBinary({ ...head, text: head.text.slice(0, top.extent) }, options);
  return finding;
}

function findIn(top: Top, earlier?: Dialect): Finding {
  const { options } = top;
  const first = top.line(0);
  if (!first) return nothingIn(top);
  const previous = earlier?.format === "table" ? earlier : undefined;
  const continued = previous && { dialect: previous, offset: 0, line: 1 };
  if (
    continued &&
    hasTime(split(first, { ...previous, ignoresQuotes: options.ignoresQuotes }), previous.time, options)
  ) {
    return continued;
  }
  const layout = search(top);
  if (continued && !layout?.header) return continued;
  return layout ? findingOf(layout, earlier) : nothingIn(top);
}

/** Nothing, if the file has only comments. */
function search(top: Top): TableReading | undefined {
  const stated = top.options.delimiter ?? top.hint;
  let grids = (stated ? [stated] : DELIMITERS).map((delimiter) => new Splits(top, delimiter));
  let [floor, index, tried, numeric] = [0, 0, 0, 0];
  for (let line; tried < MOST_PREAMBLE_LINES && numeric < ROWS_THAT_ARE_DATA && (line = top.line(index)); index++) {
    const monitor = grids[0].syntax.arrow ? undefined : serialMonitorAt(grids, index);
    if (monitor) [grids, index] = [[monitor.grid], monitor.index];
    const best = bestOf(layoutsAt(grids, { floor, index }));
    if (best && holdsBelow(best, index)) {
      const later = laterHeader(best, index);
      if (!later) return best;
      top.guess ??= noticeOfPassing(best, index, later);
      floor = index = best.grid.indexOf(later);
    }
    if (isCommentLike(line)) continue;
    tried++;
    numeric = /^["\s]*[+-]?\d/.test(line.text) ? numeric + 1 : 0;
  }
  return fallbackLayout(grids, { floor, index });
}

/** The first line of readings like `14:03:08.120 -> 512,40`, if a delimiter other than a space stands between them. */
function serialMonitorAt(grids: readonly Splits[], start: number): { grid: Splits; index: number } | undefined {
  const { options, top } = grids[0];
  const delimiters = grids.map(({ delimiter }) => delimiter).filter((mark) => mark !== " " && mark !== options.decimal);
  for (let index = start; index <= start + MOST_BANNER_LINES; index++) {
    const text = top.line(index)?.text ?? "";
    if (!TIME_AND_ARROW.test(text)) break;
    const rest = text.slice(text.indexOf(ARROW) + ARROW.length).trim();
    const delimiter = delimiters.find((mark) => options.delimiter !== undefined || rest.includes(mark));
    if (delimiter && /\d/.test(rest)) return { grid: new Splits(top, delimiter, true), index };
    if (rest.split(" ").some(isValue)) break;
  }
  return undefined;
}

/** The finding for a file that has ended without a header or a row. */
function nothingIn({ head, lines, options, passed }: Top): Finding {
  if (options.headerRow && lines.length === 0 && passed.length > 0) {
    throw new UsageError(`${head.file} has no line ${options.headerRow} for --header-row`);
  }
  const rowLike = lines.find((line) => mayBeMarkedRow(line) && /[,;|\t]/.test(line.text));
  const cause = "every line is taken for a comment, so there are no rows";
  const fix = "If these are rows, put a header above them, or quotes around their first cells.";
  return {
    dialect: { format: "table", delimiter: ",", names: [], headerLine: 0, preamble: [], time: [] },
    offset: head.text.length,
    line: head.text.split(/\r\n?|\n/).length,
    notices: rowLike && [{ topic: "comments", isWarning: true, line: rowLike.number, cause, fix }],
  };
}
