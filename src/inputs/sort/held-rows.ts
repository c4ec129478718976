import type { Arena } from "../../core/rows/arena.js";
import type { Block } from "../../core/rows/memory.js";
import * as layout from "../../core/rows/sort-layout.js";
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

/** The addresses that all the rows of a sorter share: the base that they are packed against, and the radix sort's tables. */
export interface Packing {
  base: number;
  counts: number;
}

/** The rows that are sorted in memory at one time. */
export class HeldRows implements SortedRows {
  readonly address: number;

  constructor(
    private readonly arena: Arena,
    room: Block,
    { base, counts }: Packing,
  ) {
    const { words } = arena;
    const held = (this.address = room.start);
    words.fill(0, held / 4, (held + layout.HELD_BYTES) / 4);
    words[(held + layout.HELD_TOP) / 4] = held + layout.HELD_BYTES;
    words[(held + layout.HELD_END) / 4] = room.end;
    words[(held + layout.HELD_BASE) / 4] = base;
    words[(held + layout.HELD_COUNTS) / 4] = counts;
  }

  /** What they take in a file. */
  get packedBytes(): number {
    return this.arena.words[(this.address + layout.HELD_TOP) / 4] - this.address - layout.HELD_BYTES;
  }

  get nextSize(): number {
    return Math.ceil(this.arena.kernel.nextHeldSize(this.address) / 8) * 8;
  }

  /** Returns how many of the listed rows there was room for. */
  add(list: number, count: number): number {
    return this.arena.kernel.holdRows(this.address, list, count);
  }

  sort(): void {
    this.arena.kernel.sortHeld(this.address);
  }

  copyTo(start: number, end: number, list: number): number {
    return this.arena.kernel.unpackHeld(this.address, start, end, list);
  }
}
