import { VECTOR_ROWS } from "../../core/expressions/layout.js";
import type { Memory } from "../../core/rows/memory.js";
import type { Instant } from "../../core/time/instant.js";

/** A batch of rows where the kernel can see it. Each row of the first input is followed by one of each other input. */
export class RowList {
  address = 0;
  /** Only the first `count` sets mean anything. */
  rows: Int32Array = new Int32Array(0);
  count = 0;
  width = 1;
  /** It changes with every batch. */
  version = 0;

  constructor(private readonly memory: Memory) {
    this.reserve(VECTOR_ROWS);
  }

  hold(sets: Int32Array, width: number): void {
    if (sets.length > this.rows.length) this.reserve(VECTOR_ROWS * width);
    this.memory.copyList(sets, 0, sets.length, this.address);
    this.width = width;
    this.count = sets.length / width;
    this.version++;
  }

  /** Puts a row behind those of one input, if there is room, though it is none of the batch. Returns the place after all. */
  endWith(row: number): number {
    if (this.count === this.rows.length) return this.count;
    this.rows[this.count] = row;
    return this.count + 1;
  }

  rowAt(index: number, input = 0): number {
    return this.rows[index * this.width + input];
  }

  /** The first place after `from` whose row differs from that one's in this word of its header. It goes by the first input. */
  endOfSame(offset: number, from: number, to: number): number {
    return this.memory.kernel.endOfSame(this.address, this.width * 4, from, to, offset);
  }

  /** The first place from `from` on whose row is not before this time. The rows must be in order, and of one input. */
  firstAtOrAfter(time: Instant, from: number): number {
    for (let to = this.count; from < to;) {
      const middle = (from + to) >> 1;
      if (time.compareAt(this.memory.times, this.rows[middle]) > 0) from = middle + 1;
      else to = middle;
    }
    return from;
  }

  private reserve(length: number): void {
    this.address = this.memory.allocate(length * 4).start;
    this.rows = new Int32Array(this.memory.bytes.buffer, this.address, length);
  }
}
