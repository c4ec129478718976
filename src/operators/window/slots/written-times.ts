// The times of windows in slots as they were written, where records copy those. A slot has two rows with only such a cell,
// which stand for its first row and for the one that ends it.
import { ROW_BOUNDS, ROW_LINE } from "../../../core/rows/layout.js";
import type { Block } from "../../../core/rows/memory.js";
import type { RowStore } from "../../../core/rows/store.js";
import { MOST_TIME_BYTES } from "../layout.js";
import type { Window, WindowTimes } from "../window.js";

export const TIME_CELL = 0;
const TEXT = ROW_BOUNDS + 8;
/** The kernel copies 16 bytes at a time. */
const ROW_BYTES = TEXT + Math.ceil(MOST_TIME_BYTES / 16) * 16;

export class WrittenTimes {
  private block: Block;

  constructor(
    private readonly store: RowStore,
    /** Whether an end is that of a row too. */
    private readonly hasEnders: boolean,
  ) {
    this.block = store.arena.allocate(0);
  }

  /** For so many slots in all. */
  makeRoom(count: number): void {
    const size = this.block.end - this.block.start;
    if (count * 2 * ROW_BYTES > size) this.block = this.store.arena.enlarge(this.block, size, count * 2 * ROW_BYTES);
  }

  /** This and the next give a row, which lasts until the next `makeRoom`. */
  firstOf(slot: number): number {
    return (this.block.start + slot * 2 * ROW_BYTES) / 8;
  }

  enderOf(slot: number): number {
    return this.firstOf(slot) + ROW_BYTES / 8;
  }

  /** Whether the time of this row can be copied. */
  fits(row: number): boolean {
    const { arena, schemas } = this.store;
    const cell = schemas.of(row).timeCells[0];
    return arena.cellEnd(row, cell) - arena.cellStart(row, cell) <= MOST_TIME_BYTES;
  }

  /** Gives one of a slot's rows the line and the time of another. */
  copy(own: number, row: number): void {
    const { arena, schemas } = this.store;
    const cell = schemas.of(row).timeCells[0];
    const start = arena.cellStart(row, cell);
    const length = arena.cellEnd(row, cell) - start;
    arena.kernel.copyText(own * 8 + TEXT, start, length);
    this.finishRow(own, arena.lineOf(row), length);
  }

  /** Whether the window has the texts that it would have had here. One from a state file may not. */
  canAdopt({ end, endText, startText }: Window): boolean {
    const fits = (text: string) => text !== "" && Buffer.byteLength(text) <= MOST_TIME_BYTES;
    return fits(startText) && (!this.hasEnders || !end.finite || fits(endText));
  }

  adopt({ endText, line, startText }: Window, slot: number): void {
    this.write(this.firstOf(slot), line, startText);
    this.write(this.enderOf(slot), line, endText);
  }

  /** For a window that has its end already. */
  giveTo(window: WindowTimes, slot: number): void {
    const { arena } = this.store;
    window.startText = arena.spellingOf(this.firstOf(slot), TIME_CELL);
    window.endText = this.hasEnders && window.end.finite ? arena.spellingOf(this.enderOf(slot), TIME_CELL) : "";
  }

  private write(own: number, line: number, text: string): void {
    const start = own * 8 + TEXT;
    this.finishRow(own, line, this.store.arena.writeShort(text, start) - start);
  }

  private finishRow(own: number, line: number, length: number): void {
    const { times, words } = this.store.arena;
    times[own + ROW_LINE / 8] = line;
    words[own * 2 + ROW_BOUNDS / 4] = TEXT;
    words[own * 2 + ROW_BOUNDS / 4 + 1] = TEXT + length + 1;
  }
}
