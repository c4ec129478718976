import type { Problem } from "../../core/problem.js";
import type { Arena } from "../../core/rows/arena.js";
import * as layout from "../../core/rows/layout.js";
import type { Block } from "../../core/rows/memory.js";
import { numberIn } from "../../core/rows/values.js";
import type { Schema } from "../../core/rows/schema.js";
import type { ReadOptions, TableDialect } from "../dialect.js";
import type { Batch, Verdict } from "../source.js";
import { encodingProblem } from "../text/encodings.js";
import { runKernel, type ScanContext, type Scanner } from "../text/scanner.js";
import { timeProblemOf, timeTextOf } from "../time/problem.js";
import { isShapedLikeTime } from "../time/text.js";
import { Decimals } from "./decimals.js";
import { isEmptyRow, normalised, roughCells, splitCells } from "./lines.js";
import { bytesOfNulls } from "./nulls.js";

const ARROW = " -> ";

export class TableScanner implements Scanner {
  readonly schema: Schema;
  private readonly arena: Arena;
  private readonly nulls: Block | undefined;
  /** Nothing if the decimal mark is given. */
  readonly decimals: Decimals | undefined;
  /** Whether rows may be held back until later ones have shown how to read them. */
  mayWait = true;
  private hasWarnedOfNulls = false;
  private hasWarnedOfQuotes = false;

  constructor(
    private readonly context: ScanContext,
    private readonly dialect: TableDialect,
  ) {
    const { options, origin, store, buffer } = context;
    this.arena = store.arena;
    this.schema = store.schemas.add({ ...origin, names: dialect.names, time: dialect.time });
    this.nulls = options.nulls && this.arena.store(bytesOfNulls(options.nulls));
    // Between commas a decimal comma needs quotes, and so cannot be told from a list or a thousand.
    const decimal = options.decimal ?? (dialect.delimiter === "," ? "." : undefined);
    this.decimals = decimal ? undefined : new Decimals(context, dialect.names);
    const style =
      (options.ignoresQuotes ? layout.IGNORES_QUOTES : 0) |
      (options.headerIsRow === undefined ? 0 : layout.COUNTS_RECORDS) |
      (options.hasOnlyRows ? layout.KEEPS_EMPTY : 0) |
      (dialect.arrow ? layout.HAS_ARROW : 0) |
      (options.nulls?.some((text) => text.trim() === "") ? layout.BLANK_IS_NULL : 0);
    buffer.set(layout.SCAN_SCHEMA, this.schema.block.start);
    buffer.set(layout.SCAN_DELIMITER, dialect.delimiter.charCodeAt(0));
    buffer.set(layout.SCAN_STYLE, style);
    buffer.set(layout.SCAN_DECIMAL, decimal?.charCodeAt(0) ?? 0);
    buffer.set(layout.SCAN_NULLS, this.nulls?.start ?? 0);
  }

  scan(budget: number): Batch | undefined {
    if (this.schema.cells === 0) return undefined;
    const { context, decimals } = this;
    const { options, buffer } = context;
    for (;;) {
      const batch = runKernel(context, budget, this.schema.cells);
      if (buffer.get(layout.SCAN_SPANS_ROWS)) this.warnOfSwallowedRows(batch);
      if (buffer.get(layout.SCAN_LIKE_NULL)) this.warnOfKeptNulls(batch);
      if (batch.rows.length > 0) return batch;
      if (batch.outcome !== layout.NEW_SIGN || !decimals) return undefined;
      const isOpen = this.mayWait && !buffer.get(layout.SCAN_FINAL);
      if (decimals.learn(isOpen)) continue;
      // The run will end at a record that is too long, so the rows before it can wait for nothing.
      if (buffer.length - decimals.heldBytes <= options.mostRecordBytes) return undefined;
      decimals.learn(false);
    }
  }

  judge(row: number): Verdict {
    const { options, store } = this.context;
    const { names, preamble, time } = this.dialect;
    const { text } = store.schemas.originOf(row);
    const status = this.arena.statusOf(row);
    const kind = status & layout.KIND_MASK;
    if (!options.hasOnlyRows) {
      if (isEmptyRow(text)) return { kind: "empty" };
      if (kind === layout.COMMENT || text.startsWith("%") || preamble.includes(normalised(text)))
        return { kind: "ignored" };
    }
    const hasCells = kind < layout.COMMENT;
    const cells = hasCells ? [] : this.cellsIn(text, options.ignoresQuotes);
    const timeText = hasCells ? timeTextOf(row, this.schema) : time.map((index) => cells.at(index) ?? "").join(" ");
    const isCut = (status & layout.PADDED) !== 0 || kind === layout.OPEN_QUOTE || kind === layout.BAD_ENCODING;
    return {
      kind: "bad",
      explain: () => (hasCells ? timeProblemOf(row, this.schema, options) : this.problemOf(row, kind)),
      torn: (status & layout.UNFINISHED) !== 0 && (isCut || (hasCells && time.includes(names.length - 1))),
      isTimeless: () => !options.hasOnlyRows && !isShapedLikeTime(timeText.trim(), options),
    };
  }

  dispose(): void {
    if (this.nulls) this.arena.free(this.nulls);
    this.decimals?.dispose();
  }

  /** The cells of a record that the kernel has given none for, well enough to find its time. */
  private cellsIn(text: string, ignoresQuotes?: boolean): string[] {
    const { arrow, delimiter } = this.dialect;
    const cellsOf = (part: string) => splitCells(part, delimiter, ignoresQuotes) ?? roughCells(part, delimiter);
    if (!arrow) return cellsOf(text);
    const [first, ...rest] = text.split(ARROW);
    return [first, ...cellsOf(rest.join(ARROW))];
  }

  /** `--null` goes by spelling, and a logger may write its -200 as -200.0 too. */
  private warnOfKeptNulls({ rows }: Batch): void {
    const { notify, options } = this.context;
    for (const row of this.hasWarnedOfNulls ? [] : rows) {
      for (const cell of this.arena.spellingsOf(row, this.schema.cells)) {
        const twin = options.nulls?.find((text) => numberIn(text) !== undefined && numberIn(text) === numberIn(cell));
        if (twin === undefined) continue;
        this.hasWarnedOfNulls = true;
        notify({
          topic: "kept null",
          isWarning: true,
          line: this.arena.lineOf(row),
          cause: `${cell} is kept as a number, since --null has only the spelling ${twin}`,
          fix: `If it means no value, add ${cell} to that list.`,
        });
        return;
      }
    }
  }

  /** Many programs write tabs with no quoting at all, and then two stray quotes make one cell of the rows between. */
  private warnOfSwallowedRows({ rows }: Batch): void {
    if (this.hasWarnedOfQuotes) return;
    for (const row of rows) {
      const lines = this.arena.keptTextOf(row, this.schema.cells).split(/[\r\n]+/);
      if (lines.length < 2 || !lines.every((line) => this.isWholeRow(line))) continue;
      this.hasWarnedOfQuotes = true;
      this.context.notify({
        topic: "swallowed rows",
        isWarning: true,
        line: this.arena.lineOf(row),
        cause: `a quoted cell joins ${lines.length} lines that would each be a row`,
        fix: "If quotes are ordinary characters in this file, give --quote none.",
      });
      return;
    }
  }

  private isWholeRow(line: string): boolean {
    const { names, time } = this.dialect;
    const cells = this.cellsIn(line, true);
    const fits = cells.length >= names.length && !cells.slice(names.length).some(Boolean);
    return fits && isShapedLikeTime(time.map((index) => cells[index]).join(" "), this.context.options);
  }

  private problemOf(row: number, kind: number): Problem {
    if (kind === layout.BAD_ENCODING) return encodingProblem(this.context.options);
    if (kind === layout.TOO_MANY_CELLS) {
      const cells = this.arena.times[row + layout.ROW_CELL_COUNT / 8];
      return {
        cause: `the row has ${cells} cells, but there are ${this.schema.cells} columns`,
        fix: adviceOnExtraCells(this.context.options),
      };
    }
    return {
      cause: "a quote is not closed at the end of its cell",
      fix: 'Close it, and write a quote inside a quoted cell as "". If no cell of the file is quoted, give --quote none.',
    };
  }
}

function adviceOnExtraCells({ headerIsRow, ignoresQuotes }: ReadOptions): string {
  if (headerIsRow !== undefined) return "Give each column of the sheet a name in its header, or state --header-row.";
  return ignoresQuotes
    ? "With --quote none, no cell can hold the delimiter. If the columns look wrong, state --delimiter or --header-row."
    : "Put quotes around a cell that holds the delimiter, or state --delimiter or --header-row.";
}
