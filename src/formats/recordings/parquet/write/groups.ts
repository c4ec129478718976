// Brings the cells that have waited back into the kernel's memory, a row group at a time.
import type { Arena } from "../../../../core/rows/arena.js";
import type { SecondThread } from "../../../../core/second-thread/second-thread.js";
import { THRESHOLDS } from "../../../../core/thresholds.js";
import { nextTurn } from "../../../../io/notifier.js";
import type { SpoolReader } from "../../../../io/spool.js";

/** The least that a cell counts for: a mark, a digit and a line feed. */
const LEAST_CELL_BYTES = 3;

/** It lasts until the next is asked for. */
export interface RowGroup {
  arena: Arena;
  rows: number;
  columns: number;
  /** Of all its cells. */
  bytes: number;
  /** The address of the list of where each cell begins, row after row. */
  cells: number;
  /** If the group is large enough to gain from it. */
  thread: SecondThread | undefined;
}

export async function* rowGroupsOf(
  arena: Arena,
  read: SpoolReader,
  columns: number,
  secondThread?: SecondThread,
): AsyncGenerator<RowGroup> {
  const { rowGroupBytes, sharedGroupRows } = THRESHOLDS;
  const list = arena.allocate((Math.ceil(rowGroupBytes / LEAST_CELL_BYTES) + columns + 1) * 4);
  // A group goes on to the end of a row.
  let size = rowGroupBytes + (rowGroupBytes >> 5);
  let text = arena.allocate(size);
  for (let length = 0; ;) {
    length += read(arena.bytes.subarray(text.start + length, text.start + size));
    const isLast = length < size;
    const rows = arena.kernel.listCells(text.start, text.start + length, columns, rowGroupBytes, isLast, list.start);
    if (rows > 0) {
      const bytes = arena.words[list.start / 4 + rows * columns] - text.start;
      const thread = bytes >= rowGroupBytes / 2 && rows >= sharedGroupRows ? secondThread : undefined;
      yield { arena, rows, columns, bytes, cells: list.start, thread };
      arena.bytes.copyWithin(text.start, text.start + bytes, text.start + length);
      length -= bytes;
      await nextTurn();
    } else if (isLast) break;
    else text = arena.enlarge(text, length, (size *= 2));
  }
  arena.free(text);
  arena.free(list);
}

/** With its mark. */
export function cellOf({ arena, cells, columns }: RowGroup, row: number, column: number): string {
  const at = cells / 4 + row * columns + column;
  return arena.bytes.toString("utf8", arena.words[at], arena.words[at + 1] - 1);
}
