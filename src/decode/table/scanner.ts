import { type Block, memory } from "../../rows/kernel.js";
import * as layout from "../../rows/layout.js";
import { statusOf } from "../../rows/row.js";
import type { Shape } from "../../rows/shape.js";
import type { TableDialect } from "../dialect.js";
import { type Batch, type Problem, runKernel, type ScanContext, type Scanner, type Verdict } from "../scanner.js";
import { ENCODING_PROBLEM, timeProblemOf, timeTextOf } from "../time-problem.js";
import { isShapedLikeTime } from "../time-text.js";
import { fingerprint, isEmptyRow, roughCells, splitCells } from "./lines.js";

export class TableScanner implements Scanner {
  readonly shape: Shape;
  private readonly nulls: Block | undefined;

  constructor(
    private readonly context: ScanContext,
    private readonly dialect: TableDialect,
  ) {
    const { options, origin, store, window } = context;
    this.shape = store.shapes.add({ ...origin, names: dialect.names, time: dialect.time });
    this.nulls = options.nulls && memory.store(Buffer.concat(options.nulls.filter(Boolean).flatMap(withLength)));
    // Between commas a decimal comma needs quotes, and so cannot be told from a list or a thousand.
    const decimal = options.decimal ?? (dialect.delimiter === "," ? "." : "\0");
    window.set(layout.SCAN_SHAPE, this.shape.block.start);
    window.set(layout.SCAN_DELIMITER, dialect.delimiter.charCodeAt(0));
    window.set(layout.SCAN_SPARE_CELLS, dialect.spare);
    window.set(layout.SCAN_DECIMAL, decimal.charCodeAt(0));
    window.set(layout.SCAN_NULLS, this.nulls?.start ?? 0);
  }

  scan(budget: number): Batch | undefined {
    if (this.shape.cells === 0) return undefined;
    const batch = runKernel(this.context, budget, this.shape.cells);
    return batch.rows.length > 0 ? batch : undefined;
  }

  judge(row: number): Verdict {
    const { options, store } = this.context;
    const { delimiter, names, preamble, time } = this.dialect;
    const { text } = store.shapes.originOf(row);
    const status = statusOf(row);
    const kind = status & layout.KIND_MASK;
    if (isEmptyRow(text)) return { kind: "empty" };
    if (kind === layout.COMMENT || text.startsWith("%") || preamble.includes(fingerprint(text)))
      return { kind: "ignored" };
    const hasCells = kind < layout.COMMENT;
    const cells = hasCells ? [] : (splitCells(text, delimiter) ?? roughCells(text, delimiter));
    const timeText = hasCells ? timeTextOf(row, this.shape) : time.map((index) => cells.at(index) ?? "").join(" ");
    const isCut = (status & layout.PADDED) !== 0 || kind === layout.OPEN_QUOTE || kind === layout.BAD_ENCODING;
    return {
      kind: "bad",
      problem: hasCells ? timeProblemOf(row, this.shape, options) : problemOf(kind, cells.length, names.length),
      torn: (status & layout.UNFINISHED) !== 0 && (isCut || (hasCells && time.includes(names.length - 1))),
      timeless: !isShapedLikeTime(timeText.trim(), options),
    };
  }

  dispose(): void {
    if (this.nulls) memory.free(this.nulls);
  }
}

function withLength(text: string): Buffer[] {
  const bytes = Buffer.from(text);
  return [Buffer.from(Uint32Array.of(bytes.length).buffer), bytes];
}

function problemOf(kind: number, cells: number, columns: number): Problem {
  switch (kind) {
    case layout.TOO_MANY_CELLS:
      return {
        cause: `the row has ${cells} cells, but there are ${columns} columns`,
        fix: "Put quotes around a cell that holds the delimiter, or state --delimiter or --header-row.",
      };
    case layout.BAD_ENCODING:
      return ENCODING_PROBLEM;
    default:
      return {
        cause: "a quote is not closed at the end of its cell",
        fix: 'Close it, and write a quote inside a quoted cell as "".',
      };
  }
}
