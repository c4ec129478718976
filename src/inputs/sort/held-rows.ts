import type { Arena } from "../../core/rows/arena.js";
import type { Block } from "../../core/rows/memory.js";
import { HELD_BYTES, HELD_COUNT, HELD_END, HELD_TOP, RADIX_COUNTS_BYTES } from "../../core/rows/sort-layout.js";

/** Rows in order of time, to be copied out a batch at a time. */
export interface SortedRows {
  /** The bytes that the next row needs, or 0 after the last. */
  readonly nextSize: number;
  /** Copies the next rows that fit between two addresses, lists them at a third, and returns how many. */
  copyTo(start: number, end: number, list: number): number;
}

/** The rows that are sorted in memory at one time. */
export class HeldRows implements SortedRows {
  /** The address of the list that `sort` made, less those that have been copied out. */
  list = 0;
  count = 0;

  constructor(
    private readonly arena: Arena,
    private readonly room: Block,
  ) {
    this.clear();
  }

  get nextSize(): number {
    return this.count > 0 ? this.arena.sizeOf(this.arena.words[this.list / 4]) : 0;
  }

  clear(): void {
    const { start, end } = this.room;
    this.arena.words[(start + HELD_TOP) / 4] = start + HELD_BYTES;
    this.arena.words[(start + HELD_END) / 4] = end;
    this.arena.words[(start + HELD_COUNT) / 4] = this.count = 0;
  }

  /** Returns how many of the listed rows there was room for. */
  add(list: number, count: number): number {
    const taken = this.arena.kernel.holdRows(this.room.start, list, count);
    this.count += taken;
    return taken;
  }

  sort(): this {
    const counts = this.arena.allocate(RADIX_COUNTS_BYTES);
    this.list = this.arena.kernel.sortHeld(this.room.start, counts.start) >>> 0;
    this.arena.free(counts);
    return this;
  }

  copyTo(start: number, end: number, list: number): number {
    const copied = this.arena.kernel.copyRows(this.list, this.count, start, end, list);
    this.list += copied * 4;
    this.count -= copied;
    return copied;
  }
}
