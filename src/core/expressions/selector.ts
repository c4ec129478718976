import type { Memory } from "../rows/memory.js";
import { VECTOR_ROWS } from "./layout.js";
import { reachOf, type Selection, type Vector } from "./vector.js";

/** Picks rows by a test. A selection that it gives lasts until the next. */
export class Selector {
  private readonly address: number;
  private readonly list: Int32Array;

  constructor(private readonly memory: Memory) {
    this.address = memory.allocate(VECTOR_ROWS * 4).start;
    this.list = new Int32Array(memory.bytes.buffer, this.address, VECTOR_ROWS);
  }

  /** The rows in which the test came out so. */
  where(truths: Vector, truth: boolean, rows: Selection): Selection {
    const isAll = reachOf(rows) === rows.length;
    if (!isAll) this.list.set(rows);
    const count = this.memory.kernel.narrow(truths.address, Number(truth), this.address, rows.length, Number(isAll));
    return this.list.subarray(0, count);
  }
}
