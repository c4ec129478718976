import { timeTextOf } from "../decode/time-problem.js";
import { memory } from "../rows/kernel.js";
import { cellEnd, cellStart } from "../rows/row.js";
import type { RowStore } from "../rows/store.js";

/** The text of a time that is written in place of a row's own: a stretch of the kernel's memory. */
export class Stamp {
  start = 0;
  end = 0;

  constructor(private readonly store: RowStore) {}

  /** The time as this row has it. */
  copy(row: number): this {
    const shape = this.store.shapes.of(row);
    if (shape.timeCells.length > 1) return this.write(JSON.stringify(timeTextOf(row, shape)));
    this.start = cellStart(row, shape.timeCells[0]);
    this.end = cellEnd(row, shape.timeCells[0]);
    return this;
  }

  write(text: string): this {
    this.start = this.store.reserve(text.length * 3 + 1);
    this.end = this.start + memory.bytes.write(text, this.start);
    memory.bytes[this.end] = 0;
    this.store.claim(this.end + 1);
    return this;
  }
}
