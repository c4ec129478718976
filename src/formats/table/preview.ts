// Looks at the rows that a table's scanner has yet to take, for what they show of the decimal mark.
import { kernel, memory } from "../../core/rows/arena.js";
import * as layout from "../../core/rows/layout.js";
import { lineOf, statusOf } from "../../core/rows/row.js";
import { textOf } from "../../core/rows/values.js";
import type { TextBuffer } from "../text/text-buffer.js";

/** It lasts until the next one. */
export interface Glimpse {
  line: number;
  /** One for each cell. */
  signs: Uint8Array;
  textOf(cell: number): string;
}

export class Preview {
  /** How much of the buffer's text has been looked at. */
  offset = 0;

  constructor(
    private readonly buffer: TextBuffer,
    private readonly cells: number,
  ) {}

  /** The rows with cells that have arrived since the last call. Their commas are left as they are. */
  *rows(): Generator<Glimpse> {
    const { cells, buffer } = this;
    const room = memory.allocate(layout.ROW_BOUNDS + cells * 8 + (buffer.length - this.offset) * 4 + 64);
    const own = memory.allocateZeroed(layout.SCAN_BYTES + 4 + cells * 2);
    const list = own.start + layout.SCAN_BYTES;
    const signs = list + 4;
    const word = (setting: number) => (own.start + setting) / 4;
    const row = room.start / 8;
    memory.bytes.copyWithin(own.start, buffer.address, buffer.address + layout.SCAN_BYTES);
    memory.words[word(layout.SCAN_AT)] += this.offset;
    memory.words[word(layout.SCAN_LIST)] = list;
    memory.words[word(layout.SCAN_SIGNS)] = signs;
    memory.words[word(layout.SCAN_COLUMNS)] = signs + cells;
    memory.words[word(layout.SCAN_OUT_STOP)] = room.start + 1;
    try {
      for (;;) {
        memory.words[word(layout.SCAN_OUT)] = room.start;
        const outcome = kernel.scanTable(own.start);
        this.offset = memory.words[word(layout.SCAN_AT)] - buffer.at;
        if (outcome !== layout.BATCH_FULL) return;
        if ((statusOf(row) & layout.KIND_MASK) >= layout.COMMENT) continue;
        yield {
          line: lineOf(row),
          signs: memory.bytes.subarray(signs, signs + cells),
          textOf: (cell) => textOf(row, cell, false),
        };
      }
    } finally {
      memory.free(room);
      memory.free(own);
    }
  }
}
