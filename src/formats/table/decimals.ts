// Finds which commas are decimal marks, where nobody has said. The first row with a fraction settles it for the file,
// but `1,234` may be a thousand, so each column that has such a number is judged by its own first rows.
import * as layout from "../../core/rows/layout.js";
import { ANY_SIGN, COMMA_SIGN, EITHER_SIGN, GROUPS_SIGN, POINT_SIGN, READS_COMMAS } from "../../core/rows/layout.js";
import type { Block } from "../../core/rows/memory.js";
import { quoted } from "../../core/words.js";
import type { ScanContext } from "../text/scanner.js";
import { type Glimpse, Preview } from "./preview.js";

export interface SavedDecimals {
  /** The state of each column. */
  columns: number[];
  rows: number;
  hasSeenComma: boolean;
}

const AGAINST = POINT_SIGN | GROUPS_SIGN;
/** What is known of a column, as the kernel takes it: the signs that would change that, and what a comma is. */
const Column = {
  OPEN: ANY_SIGN,
  POINTS: EITHER_SIGN | COMMA_SIGN,
  /** Its commas are taken to group thousands. */
  THOUSANDS: COMMA_SIGN,
  TEXT: 0,
  GUESSED_COMMAS: READS_COMMAS | AGAINST,
  COMMAS: READS_COMMAS,
};
const POINT = 0x2e;
const COMMA = 0x2c;

/** A look ahead for the columns in which one row has a number like `1,234`. */
interface Inquiry {
  preview: Preview;
  line: number;
  /** The columns that are still open, each with that number. */
  cells: Map<number, string>;
  rowsLeft: number;
}

export class Decimals {
  private readonly block: Block;
  private inquiry: Inquiry | undefined;
  /** Whether a comma has been seen that can only be a decimal mark. */
  private hasSeenComma = false;

  constructor(
    private readonly context: ScanContext,
    private readonly names: readonly string[],
  ) {
    this.block = this.context.store.arena.allocate(names.length);
    this.columns.fill(Column.OPEN);
    context.buffer.set(layout.SCAN_COLUMNS, this.block.start);
  }

  /** How much of the unread text is whole rows that wait for a decision. */
  get heldBytes(): number {
    return this.inquiry?.preview.offset ?? 0;
  }

  get readsCommas(): boolean {
    return this.columns.some((state) => state & READS_COMMAS);
  }

  private get columns(): Uint8Array {
    return this.context.store.arena.bytes.subarray(this.block.start, this.block.start + this.names.length);
  }

  /** Learns from the row at which the kernel stopped. Returns false if that takes rows that have not come. */
  learn(mayWait: boolean): boolean {
    const inquiry = (this.inquiry ??= this.open());
    if (inquiry.cells.size > 0) this.lookAhead(inquiry);
    if (inquiry.cells.size > 0 && inquiry.rowsLeft > 0 && mayWait) return false;
    for (const [cell, text] of inquiry.cells) this.guess(cell, text, inquiry.line);
    this.inquiry = undefined;
    return true;
  }

  save(): SavedDecimals {
    const { columns, context, hasSeenComma } = this;
    return { columns: [...columns], rows: context.buffer.get(layout.SCAN_ROWS), hasSeenComma };
  }

  /** The file's mark must be in the buffer. Where only that was saved, it holds for every column. */
  load(saved: SavedDecimals | undefined): void {
    const { buffer } = this.context;
    const mark = buffer.get(layout.SCAN_DECIMAL);
    if (mark === POINT) buffer.set(layout.SCAN_COLUMNS, 0);
    if (saved) this.columns.set(saved.columns);
    else if (mark === COMMA) this.columns.fill(Column.COMMAS);
    buffer.set(layout.SCAN_ROWS, saved?.rows ?? 0);
    this.hasSeenComma = saved?.hasSeenComma ?? false;
  }

  dispose(): void {
    this.context.store.arena.free(this.block);
  }

  private open(): Inquiry {
    const { buffer } = this.context;
    const preview = new Preview(buffer, this.names.length);
    const rowsLeft = layout.DECIDING_ROWS - buffer.get(layout.SCAN_ROWS) - 1;
    const inquiry: Inquiry = { preview, line: buffer.line, cells: new Map(), rowsLeft };
    for (const row of preview.rows()) {
      if (this.settleMark(row.signs) !== POINT)
        row.signs.forEach((_, cell) => {
          this.heed(row, cell, inquiry);
        });
      break;
    }
    return inquiry;
  }

  /** Beside a point, `1,234` does not count for the comma. */
  private settleMark(signs: Uint8Array): number {
    const { buffer } = this.context;
    this.hasSeenComma ||= signs.includes(COMMA_SIGN);
    if (buffer.get(layout.SCAN_DECIMAL) === 0) {
      if (signs.includes(POINT_SIGN) && !this.hasSeenComma) {
        buffer.set(layout.SCAN_DECIMAL, POINT);
        buffer.set(layout.SCAN_COLUMNS, 0);
      } else if (this.hasSeenComma || signs.includes(EITHER_SIGN)) buffer.set(layout.SCAN_DECIMAL, COMMA);
    }
    return buffer.get(layout.SCAN_DECIMAL);
  }

  private heed(row: Glimpse, cell: number, inquiry: Inquiry): void {
    const { columns } = this;
    const state = columns[cell];
    const sign = row.signs[cell];
    if (!(state & sign)) return;
    if (state === Column.GUESSED_COMMAS || state === Column.THOUSANDS) {
      this.warn(row, cell, state === Column.GUESSED_COMMAS);
      columns[cell] = state === Column.GUESSED_COMMAS ? Column.COMMAS : Column.TEXT;
    } else if (sign === COMMA_SIGN) columns[cell] = Column.COMMAS;
    else if (sign & AGAINST) columns[cell] = Column.POINTS;
    else if (state === Column.POINTS) columns[cell] = Column.THOUSANDS;
    else inquiry.cells.set(cell, row.textOf(cell));
  }

  private lookAhead(inquiry: Inquiry): void {
    if (inquiry.rowsLeft <= 0) return;
    for (const { signs } of inquiry.preview.rows()) {
      const { columns } = this;
      for (const cell of inquiry.cells.keys()) {
        if (!(signs[cell] & (AGAINST | COMMA_SIGN))) continue;
        columns[cell] = signs[cell] === COMMA_SIGN ? Column.COMMAS : Column.THOUSANDS;
        inquiry.cells.delete(cell);
      }
      this.hasSeenComma ||= signs.includes(COMMA_SIGN);
      if (--inquiry.rowsLeft === 0 || inquiry.cells.size === 0) break;
    }
  }

  private guess(cell: number, text: string, line: number): void {
    this.columns[cell] = Column.GUESSED_COMMAS;
    if (this.hasSeenComma) return;
    this.context.notify({
      topic: "decimal guess",
      line,
      cause: `guessing that the comma in ${quoted(text)}, under ${quoted(this.names[cell])}, is a decimal mark`,
      fix: "State that with --decimal , or, if it groups thousands, give --decimal . to keep such cells as they are.",
    });
  }

  private warn(row: Glimpse, cell: number, readsCommas: boolean): void {
    const reading = readsCommas ? "read as decimal marks" : "taken to group thousands, and kept";
    this.context.notify({
      topic: "decimal contradiction",
      isWarning: true,
      line: row.line,
      cause: `${quoted(row.textOf(cell))} does not fit the commas under ${quoted(this.names[cell])}, which are ${reading}`,
      fix: `If that is wrong, read the file again with --decimal ${readsCommas ? "." : ","} stated.`,
    });
  }
}
