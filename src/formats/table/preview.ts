// Looks at the rows that a table's scanner has yet to take, for what they show of the decimal mark.
import * as layout from "../../core/rows/layout.js";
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
    const room = buffer.arena.allocate(layout.ROW_BOUNDS + cells * 8 + (buffer.length - this.offset) * 4 + 64);
    const own = buffer.arena.allocateZeroed(layout.SCAN_BYTES + 4 + cells * 2);
    const list = own.start + layout.SCAN_BYTES;
    const signs = list + 4;
    const word = (setting: number) => (own.start + setting) / 4;
    const row = room.start / 8;
    buffer.arena.bytes.copyWithin(own.start, buffer.address, buffer.address + layout.SCAN_BYTES);
    buffer.arena.words[word(layout.SCAN_AT)] += this.offset;
    buffer.arena.words[word(layout.SCAN_LIST)] = list;
    buffer.arena.words[word(layout.SCAN_SIGNS)] = signs;
    buffer.arena.words[word(layout.SCAN_COLUMNS)] = signs + cells;
    buffer.arena.words[word(layout.SCAN_OUT_STOP)] = room.start + 1;
    try {
      for (;;) {
        buffer.arena.words[word(layout.SCAN_OUT)] = room.start;
        const outcome = buffer.arena.kernel.scanTable(own.start);
        this.offset = buffer.arena.words[word(layout.SCAN_AT)] - buffer.at;
        if (outcome !== layout.BATCH_FULL) return;
        if ((buffer.arena.statusOf(row) & layout.KIND_MASK) >= layout.COMMENT) continue;
        yield {
          line: buffer.arena.lineOf(row),
          signs: buffer.arena.bytes.subarray(signs, signs + cells),
          textOf: (cell) => buffer.arena.plainCells.textOf(row, cell),
        };
      }
    } finally {
      buffer.arena.free(room);
      buffer.arena.free(own);
    }
  }
}
