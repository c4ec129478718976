// Has the kernel spell a row group as lines of CSV, a piece at a time. A spare thread spells each while the one before is read.
import { COLUMN_BYTES, MOST_VALUE_BYTES, PIECE_END, PIECE_LINES } from "../../../core/rows/column-layout.js";
import type { Block } from "../../../core/rows/memory.js";
import type { Call } from "../../../core/second-thread/second-thread.js";
import { THRESHOLDS } from "../../../core/thresholds.js";
import { copyOf } from "../../../io/buffers.js";
import type { RecordedFile } from "../file.js";
import type { RecordingContext } from "../recording.js";
import type { Column } from "./columns.js";
import { decoding } from "./fault.js";

export interface OpenColumn {
  column: Column;
  index: number;
  /** As errors call it. */
  place: string;
}

interface Piece {
  /** It has the columns' descriptions before the piece. */
  block: Block;
  /** Gives the number of rows. */
  finish: Call;
}

export class Lines {
  private readonly listBytes: number;

  constructor(
    private readonly file: RecordedFile,
    private readonly context: RecordingContext,
    private readonly open: readonly OpenColumn[],
    /** With those that are left empty. */
    private readonly width: number,
  ) {
    this.listBytes = width * COLUMN_BYTES;
  }

  /** The top of a file is in a small piece, since a probe reads no more. */
  *spell(rows: number, isTop: boolean): Generator<Buffer> {
    const { arena, closed } = this.context;
    let size = Math.max(isTop ? THRESHOLDS.probeChunkBytes : THRESHOLDS.chunkBytes, this.width * MOST_VALUE_BYTES * 2);
    let ahead: Piece | undefined;
    try {
      for (let left = rows; left > 0;) {
        const { block, finish } = ahead ?? this.begin(left, size);
        ahead = undefined;
        const count = finish();
        for (const { column } of this.open) column.skip(count);
        left -= count;
        size = Math.max(count === 0 ? size * 2 : size, THRESHOLDS.chunkBytes);
        try {
          if (left > 0 && this.context.spareThread()?.isStarted) ahead = this.begin(left, size);
        } finally {
          // These rows come before any error in the next.
          const lines = this.take(block);
          if (count > 0) yield lines;
        }
      }
    } finally {
      // After the run, the thread may have been ended in the midst of the call.
      if (ahead && !closed.aborted) {
        ahead.finish();
        arena.free(ahead.block);
      }
    }
  }

  /** As many rows as all columns have ready, and as fit. The columns must stay as they are until it is finished. */
  private begin(left: number, size: number): Piece {
    const { context, file, listBytes, open } = this;
    const { arena } = context;
    for (const { column, place } of open) if (column.ready === 0) decoding(file, place, column.fill.bind(column));
    const rows = open.reduce((least, { column }) => Math.min(least, column.ready), left);
    const block = arena.allocate(listBytes + size);
    const piece = block.start + listBytes;
    arena.bytes.fill(0, block.start, piece);
    for (const { column, index } of open) column.describe(block.start + index * COLUMN_BYTES);
    const args = [block.start, piece, rows, piece + size] as const;
    const thread = context.spareThread();
    const call = thread?.isStarted ? thread.call("spellColumns", ...args) : undefined;
    return { block, finish: call ?? (() => arena.kernel.spellColumns(...args)) };
  }

  private take(block: Block): Buffer {
    const { arena } = this.context;
    const piece = block.start + this.listBytes;
    const lines = copyOf(arena.bytes.subarray(piece + PIECE_LINES, arena.words[(piece + PIECE_END) / 4] >>> 0));
    arena.free(block);
    return lines;
  }
}
