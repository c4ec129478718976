import type { Arena } from "../../core/rows/arena.js";
import type { Block } from "../../core/rows/memory.js";
import { HELD_BYTES, HELD_COUNT, HELD_END, HELD_TOP } from "../../core/rows/sort-layout.js";
import type { Call } from "../../core/second-thread/second-thread.js";

/** Rows in order of time, to be copied out a batch at a time. */
export interface SortedRows {
  /** The bytes that the next row needs, or 0 after the last. */
  readonly nextSize: number;
  /** Copies the next rows that fit between two addresses, lists them at a third, and returns how many. */
  copyTo(start: number, end: number, list: number): number;
  /** The same on the second thread, if that will do it. */
  copyAhead?(start: number, end: number, list: number): Call | undefined;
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
    arena.words[(room.start + HELD_TOP) / 4] = room.start + HELD_BYTES;
    arena.words[(room.start + HELD_END) / 4] = room.end;
    arena.words[(room.start + HELD_COUNT) / 4] = 0;
  }

  get nextSize(): number {
    return this.count > 0 ? this.arena.sizeOf(this.arena.words[this.list / 4]) : 0;
  }

  /** Returns how many of the listed rows there was room for. */
  add(list: number, count: number): number {
    const taken = this.arena.kernel.holdRows(this.room.start, list, count);
    this.count += taken;
    return taken;
  }

  /** `counts` is room for the radix sort's tables. */
  sort(counts: number): void {
    this.list = this.arena.kernel.sortHeld(this.room.start, counts) >>> 0;
  }

  copyTo(start: number, end: number, list: number): number {
    const copied = this.arena.kernel.copyRows(this.list, this.count, start, end, list);
    this.list += copied * 4;
    this.count -= copied;
    return copied;
  }
}
