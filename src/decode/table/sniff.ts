// Finds a table's delimiter, header and time. It goes down the file to the first row that has a time under some
// delimiter and some line above it, so what it decides never depends on how much of the file has arrived.
import { UsageError } from "../../errors.js";
import type { Dialect, Finding, Head, ReadOptions, TableDialect } from "../dialect.js";
import { findTime, noTimeField, timeByName, unitInName, unitNamed } from "../time-field.js";
import { isDate } from "../time-text.js";
import {
  columnNames,
  continues,
  hasFirmerDelimiter,
  hasTime,
  isNumbered,
  isUnitRow,
  type Layout,
  layoutUnder,
  layoutWithoutHeader,
  namesTime,
  type Split,
  split,
} from "./header.js";
import { fingerprint, isEmptyRow, type Line, linesOf } from "./lines.js";

/** In order of preference: a tab or a semicolon seldom stands in a cell, while a comma or a space often does. */
const DELIMITERS = ["\t", ";", "|", ",", " "];
const MOST_PREAMBLE_LINES = 1000;
const MOST_UNIT_ROWS = 4;
/** So many rows of numbers in a run are data, whether or not a time was found in them. */
const ROWS_THAT_ARE_DATA = 12;
const WAIT = "wait";

/** Nothing if more text is needed. `earlier` is the dialect of the file that this one continues. */
export function sniffTable(head: Head, options: ReadOptions, earlier?: Dialect): Finding | undefined {
  const top = new Top(head, options);
  const first = top.line(0);
  if (!first) return head.ended ? top.nothing() : undefined;
  if (earlier?.format === "table" && hasTime(earlier, split(first, earlier.delimiter), options)) {
    return { dialect: earlier, offset: 0, line: 1 };
  }
  const layout = top.search();
  if (layout === WAIT) return undefined;
  if (!layout.header && earlier?.format === "table") return { dialect: earlier, offset: 0, line: 1 };
  return top.finding(layout);
}

class Top {
  private readonly lines: Line[] = [];
  private readonly source: Generator<Line>;
  private readonly splits = new Map<string, Split[]>();
  private delimiters: string[];
  private readonly passed: Line[] = [];
  /** How many lines the search has come to. Any that were read beyond them depend on where the text ends. */
  private searched = 0;

  constructor(
    private readonly head: Head,
    private readonly options: ReadOptions,
  ) {
    this.source = linesOf(head);
    this.delimiters = options.delimiter ? [options.delimiter] : DELIMITERS;
  }

  /** The lines that have something on them. */
  line(index: number): Line | undefined {
    while (this.lines.length <= index) {
      const next = this.source.next();
      if (next.done) return undefined;
      const { text, number } = next.value;
      const hint = number === 1 ? /^"?sep=(.)/i.exec(text) : null;
      if (hint && !this.options.delimiter) this.delimiters = [hint[1]];
      if (hint || number < (this.options.headerRow ?? 0) || /^```\w*$/.test(text)) this.passed.push(next.value);
      else if (!isEmptyRow(text)) this.lines.push(next.value);
    }
    return this.lines[index];
  }

  search(): Layout | typeof WAIT {
    for (let index = 0, numeric = 0; index < MOST_PREAMBLE_LINES && numeric < ROWS_THAT_ARE_DATA; index++) {
      if (!this.line(index)) return this.head.ended ? this.lastResort() : WAIT;
      this.searched = index + 1;
      const layouts = this.delimiters.flatMap((delimiter) => this.layoutsAt(index, delimiter));
      if (layouts.includes(WAIT)) return WAIT;
      const best = bestOf(layouts as Layout[]);
      const verdict = best && this.confirm(best, index);
      if (verdict) return verdict === WAIT ? WAIT : best;
      numeric = /^["\s]*[+-]?\d/.test(this.lines[index].text) ? numeric + 1 : 0;
    }
    return this.lastResort();
  }

  finding(layout: Layout): Finding {
    const { delimiter, header, names, row, time } = layout;
    const rows = this.lines.map((_, index) => this.split(index, delimiter) as Split);
    const below = rows.filter(({ number }) => number > (header?.number ?? 0));
    const first = header ? this.firstUnderHeader(layout, below) : this.firstWithoutHeader(layout, below);
    const above = rows.filter(({ number }) => number < (first?.number ?? Infinity));
    const units = header ? above.filter(({ number }) => number > header.number) : [];
    const dialect: TableDialect = {
      format: "table",
      delimiter,
      names,
      spare: Math.max(0, (header?.width ?? 0) - names.length, (row?.width ?? 0) - names.length),
      headerLine: header?.number ?? 0,
      preamble: [...this.passed, ...above].map(({ text }) => fingerprint(text)),
      time,
      unit: time.length > 1 ? undefined : (unitInName(names[time[0]]) ?? unitNamed(units.at(0)?.cells[time[0]] ?? "")),
    };
    const { text } = this.head;
    return { dialect, offset: first?.offset ?? text.length, line: first?.number ?? text.split(/\r\n?|\n/).length };
  }

  /** An input with nothing in it. */
  nothing(): Finding {
    if (this.options.headerRow && this.passed.length > 0) {
      throw new UsageError(`${this.head.file} has no line ${this.options.headerRow} for --header-row`);
    }
    return this.finding({ delimiter: ",", names: [], time: [], rank: 0 });
  }

  private split(index: number, delimiter: string): Split | undefined {
    const line = this.line(index);
    const splits = this.splits.get(delimiter) ?? [];
    this.splits.set(delimiter, splits);
    return line && (splits[index] ??= split(line, delimiter));
  }

  /** A quick test, without which a file that has no time would have each line tried over every other. */
  private mayBeHeader(line: Split, row: Split): boolean {
    if (this.options.headerRow !== undefined) return true;
    line.namesTime ??= timeByName(line.cells, this.options.time) !== undefined;
    if (line.namesTime) return true;
    row.showsTime ??= this.options.time !== undefined || row.cells.some((cell) => isDate(cell, this.options));
    return line.values === 0 && row.showsTime;
  }

  private layoutsAt(index: number, delimiter: string): (Layout | typeof WAIT)[] {
    const { options } = this;
    const row = this.split(index, delimiter) as Split;
    if (row.marked || (options.headerRow !== 0 && row.values === 0 && !/\d/.test(row.text))) return [];
    const headers = options.headerRow === undefined ? index : Math.min(index, options.headerRow, 1);
    const layouts: (Layout | typeof WAIT | undefined)[] = [];
    for (let above = 0; above < headers; above++) {
      const header = this.split(above, delimiter) as Split;
      if (!this.mayBeHeader(header, row)) continue;
      const numbered = isNumbered(header, row, this.split(index + 1, delimiter), this.head.ended);
      const layout = layoutUnder(header, row, delimiter, options, numbered ?? false);
      layouts.push(layout && numbered === undefined ? WAIT : layout);
    }
    // Words over a column of numbers are a header even if they name no time, and must not be passed over as a title.
    const previous = index > 0 ? this.split(index - 1, delimiter) : undefined;
    const looksHeaded =
      previous && previous.cells.length > 0 && previous.values < row.values && previous.width >= row.cells.length;
    const isUnderHeader = this.lines
      .slice(0, index)
      .some((_, above) => isHeaderOf(this.split(above, delimiter) as Split, row));
    if (options.headerRow === 0 || (options.headerRow === undefined && !looksHeaded && !isUnderHeader)) {
      layouts.push(layoutWithoutHeader(row, delimiter, options));
    }
    return layouts.filter((layout) => layout !== undefined);
  }

  /** A title or a line like `Started,2024-05-01` can pass for a row, so such a layout must hold for two rows more. */
  private confirm(layout: Layout, index: number): boolean | typeof WAIT {
    const { cells, values } = layout.row as Split;
    const isTitleLike = layout.header ? layout.time[0] > 0 && values < 2 : cells.length === 1 || values < cells.length;
    if (namesTime(layout) || this.options.headerRow !== undefined || !isTitleLike) return true;
    for (let ahead = 1; ahead <= 2; ahead++) {
      const row = this.split(index + ahead, layout.delimiter);
      if (!row) return this.head.ended || WAIT;
      if (!continues(layout, row, this.options)) return false;
      // Titles do not begin with a time twice running.
      if (!layout.header && layout.time[0] === 0 && cells.length > 1 && row.cells.length === cells.length) break;
    }
    return true;
  }

  /** No row has a time. The header is then the line that best names one, and the rows will say what is wrong with them. */
  private lastResort(): Layout {
    const { options } = this;
    const lines = this.lines.slice(0, this.searched);
    const candidates = this.delimiters
      .flatMap((delimiter) => {
        const rows = lines.map((_, index) => this.split(index, delimiter) as Split);
        const data = rows.findLast(({ values }) => values > 0);
        return rows.slice(0, options.headerRow ? 1 : undefined).map((header, index) => {
          const next = rows.at(index + 1);
          const time = findTime(header.cells, [], options);
          const isNamed =
            timeByName(header.cells, options.time) !== undefined &&
            !(delimiter === " " && !options.delimiter && hasFirmerDelimiter(header, next ?? header)) &&
            !(header.marked && header.width !== (next ?? header).width);
          const fits = header.values === 0 && header.cells.length > 1 && (next ?? header).width >= header.cells.length;
          const isOverData = data?.width === header.width;
          const rank = Number(isNamed) * 8 + Number(fits) * 4 + Number(delimiter !== " ") * 2 + Number(isOverData);
          return { delimiter, header, names: columnNames(header.cells, 0), time: time ?? [], rank };
        });
      })
      .filter(({ header }) => !header.broken || header.number === lines[0].number);
    const best = bestOf(candidates) as Layout;
    if (best.time.length > 0) return best;
    if (lines.every(({ text }) => text.trimStart().startsWith("#")))
      return { delimiter: ",", names: [], time: [], rank: 0 };
    throw noTimeField(this.head.file, best.names, options.time, doubtAbout(best.names));
  }

  /** Rows of units are passed over. Any other row under the header is data, good or bad. */
  private firstUnderHeader(layout: Layout, below: Split[]): Split | undefined {
    let unitRows = 0;
    return below.find((row) => {
      if (row.marked) return false;
      return !isUnitRow(row, layout, this.options, unitRows > 0) || ++unitRows > MOST_UNIT_ROWS;
    });
  }

  /** Any earlier row that looks like the data is data, so that a bad row cannot hide the good ones above it. */
  private firstWithoutHeader(layout: Layout, rows: Split[]): Split | undefined {
    return rows.find((row) => row === layout.row || (!row.marked && row.values > 0 && row.width === layout.row?.width));
  }
}

function doubtAbout(names: readonly string[]): string {
  if (names.length === 1) return "If it has more columns than that, state --delimiter or --header-row.";
  const isLikeData = names.some((name) => /^[+-]?[\d.]+$|\d[-:/]\d/.test(name));
  return isLikeData ? "If those are data, give --header-row 0 and a column number, as in --time 2." : "";
}

function isHeaderOf(line: Split, row: Split): boolean {
  return line.values === 0 && line.cells.length >= row.cells.length && line.cells.length <= row.width;
}

/** The first of the best. */
function bestOf<Ranked extends { rank: number }>(layouts: Ranked[]): Ranked | undefined {
  return layouts.reduce<Ranked | undefined>(
    (best, layout) => (layout.rank > (best?.rank ?? -1) ? layout : best),
    undefined,
  );
}
