// The memory of one run, and the rows in it. A row is known by its address over eight, which is also the index of its
// time among the doubles.
import { type Codec, PlainCodec, TypedCodec } from "./codec.js";
import { ROW_BOUNDS, ROW_KEY, ROW_LINE, ROW_SCHEMA, ROW_SIZE, ROW_STATUS } from "./layout.js";
import { Memory } from "./memory.js";
import { giveBackSpace, takeSpace } from "./spaces.js";
import { plainNumberAt } from "./values.js";

export class Arena extends Memory {
  readonly plainCells: Codec = new PlainCodec(this);
  readonly typedCells: Codec = new TypedCodec(this);

  constructor() {
    super(takeSpace());
  }

  get memory(): Memory {
    return this;
  }

  /** Nothing may use it after this, on any thread. */
  release(): void {
    giveBackSpace(this.space);
  }

  keyOf(row: number): number {
    return this.words[row * 2 + ROW_KEY / 4];
  }

  schemaIdOf(row: number): number {
    return this.words[row * 2 + ROW_SCHEMA / 4];
  }

  statusOf(row: number): number {
    return this.words[row * 2 + ROW_STATUS / 4];
  }

  lineOf(row: number): number {
    return this.times[row + ROW_LINE / 8];
  }

  /** In bytes, up to where the next row may start. */
  sizeOf(row: number): number {
    return (this.words[row * 2 + ROW_SIZE / 4] + 7) & ~7;
  }

  addToStatus(row: number, flag: number): void {
    this.words[row * 2 + ROW_STATUS / 4] |= flag;
  }

  setKey(row: number, key: number): void {
    this.words[row * 2 + ROW_KEY / 4] = key;
  }

  cellStart(row: number, cell: number): number {
    return row * 8 + this.words[row * 2 + ROW_BOUNDS / 4 + cell];
  }

  cellEnd(row: number, cell: number): number {
    return this.cellStart(row, cell + 1) - 1;
  }

  /** Whether the cell has no bytes at all. */
  isBlank(row: number, cell: number): boolean {
    return this.cellStart(row, cell) === this.cellEnd(row, cell);
  }

  /** The first place in a stretch of rows at which the cell is not blank, or else its end. */
  skipBlanks(rows: Int32Array, cell: number, from: number, to: number): number {
    while (from < to && this.isBlank(rows[from], cell)) from++;
    return from;
  }

  /** The cell as it is stored: a clean CSV cell, or compact JSON. */
  spellingOf(row: number, cell: number): string {
    return this.bytes.toString("utf8", this.cellStart(row, cell), this.cellEnd(row, cell));
  }

  spellingsOf(row: number, cells: number): string[] {
    return Array.from({ length: cells }, (_, cell) => this.spellingOf(row, cell));
  }

  /** The record as it was written, or nothing if that was not kept. */
  keptTextOf(row: number, cells: number): string {
    return this.bytes.toString("utf8", this.cellStart(row, cells), this.endOf(row));
  }

  /** The address after its cells and any text that it keeps. */
  endOf(row: number): number {
    return row * 8 + this.words[row * 2 + ROW_SIZE / 4];
  }

  /** The double of a cell that is a plain decimal, or else NaN. */
  plainNumberOf(row: number, cell: number): number {
    return plainNumberAt(this.bytes, this.cellStart(row, cell), this.cellEnd(row, cell));
  }
}
