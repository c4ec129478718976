// Brings the cells that have waited back into the kernel's memory, a row group at a time.
import type { Arena } from "../../../../core/rows/arena.js";
import type { SecondThread } from "../../../../core/second-thread/second-thread.js";
import { THRESHOLDS } from "../../../../core/thresholds.js";
import { nextTurn } from "../../../../io/notifier.js";
import type { SpoolReader } from "../../../../io/spool.js";

/** A group has no more cells than if each were a mark, a digit and a line feed. */
const LEAST_CELL_BYTES = 3;
/** A group takes time and room in the footer for each of its columns. So wider tables get larger groups, and fewer. */
const USUAL_COLUMNS = 48;
const MOST_GROWTH = 4;

/** It lasts until the next is asked for. */
export interface RowGroup {
  arena: Arena;
  rows: number;
  /** Of all its cells. */
  bytes: number;
  /** The address of a list for each column, of where its cells begin. One more has where each row ends. */
  cells: number;
  /** The bytes from one list to the next. */
  stride: number;
  /** If the group is large enough to gain from it. */
  thread: SecondThread | undefined;
}

export async function* rowGroupsOf(
  arena: Arena,
  read: SpoolReader,
  columns: number,
  secondThread?: SecondThread,
): AsyncGenerator<RowGroup> {
  const { sharedGroupRows } = THRESHOLDS;
  const groupBytes = THRESHOLDS.rowGroupBytes * Math.min(Math.ceil(columns / USUAL_COLUMNS), MOST_GROWTH);
  const stride = Math.ceil(groupBytes / LEAST_CELL_BYTES / columns) * 4;
  const list = arena.allocate(stride * (columns + 1));
  // A group goes on to the end of a row.
  let size = groupBytes + (groupBytes >> 5);
  let text = arena.allocate(size);
  for (let length = 0; ;) {
    length += read(arena.bytes.subarray(text.start + length, text.start + size));
    const isLast = length < size;
    const end = text.start + length;
    const rows = arena.kernel.listCells(text.start, end, columns, groupBytes, isLast, list.start, stride);
    if (rows > 0) {
      const bytes = arena.words[(list.start + columns * stride) / 4 + rows - 1] - text.start;
      const thread = bytes >= THRESHOLDS.rowGroupBytes / 2 && rows >= sharedGroupRows ? secondThread : undefined;
      yield { arena, rows, bytes, cells: list.start, stride, thread };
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
export function cellOf({ arena, cells, stride }: RowGroup, row: number, column: number): string {
  const at = (cells + column * stride) / 4 + row;
  return arena.bytes.toString("utf8", arena.words[at], arena.words[at + stride / 4] - 1);
}
