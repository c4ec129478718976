// For each cell of some rows with one schema, the rows in which it is not blank. `Arena.isBlank` is the twin.
import type { Arena } from "../../core/rows/arena.js";
import { RowList } from "./row-list.js";

export class FilledRows {
  /** Those that were last picked. */
  readonly list: RowList;
  private table: Int32Array = new Int32Array(0);
  private rows = 0;
  private count = 0;
  private cells = 0;

  constructor(private readonly arena: Arena) {
    this.list = new RowList(arena);
  }

  /** Looks at these rows of one input, which must stay in their list while they are picked from. */
  survey({ address }: RowList, from: number, to: number, cells: number): void {
    const { arena } = this;
    [this.rows, this.count, this.cells] = [address + from * 4, to - from, cells];
    // It must have room for the table of `kernel/compute/filled.ts`, whose bits come 64 at a time.
    this.table = arena.lengthen(this.table, (cells + 2) * (1 + 2 * Math.ceil(this.count / 64)));
    arena.kernel.markFilled(this.table.byteOffset, this.rows, this.count, cells);
  }

  hasAny(cell: number): boolean {
    return this.arena.bytes[this.table.byteOffset + cell] !== 0;
  }

  /** Returns how many rows `list` then has. */
  pick(cell: number): number {
    const { arena, cells, count, list, rows, table } = this;
    return arena.kernel.listFilled(table.byteOffset, rows, count, cells, cell, list.address);
  }
}
