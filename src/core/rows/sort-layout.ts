// What the sorter, `merge` and the kernel share. As in `layout.ts`, there are plain numbers only, and offsets are in bytes.

// What the first row has. The rest are packed as their difference from that.
export const BASE_HIGH = 0;
export const BASE_SCHEMA = 8;
export const BASE_BYTES = 16;

// The rows that wait to be sorted are packed. They fill a block from its start, up to TOP, and their keys fill it from its END.
export const HELD_TOP = 0;
export const HELD_END = 4;
export const HELD_COUNT = 8;
export const HELD_BASE = 12;
/** Room for the radix sort's tables. */
export const HELD_COUNTS = 16;
/** Once they are sorted: the part of their list that has not been taken. */
export const HELD_NEXT = 20;
export const HELD_LIST_END = 24;
export const HELD_BYTES = 32;

/** Two tables of counts, for digits of up to 11 bits. */
export const RADIX_COUNTS_BYTES = 1 << 14;

// A file that held rows are written to: where the next go, as a double, and the time of the last.
export const SPILL_POSITION = 0;
export const SPILL_HIGH = 8;
export const SPILL_LOW = 16;
export const SPILL_DESCRIPTOR = 24;
/** Rows are gathered in a buffer, and each piece of the file is in that, or else is one row. */
export const SPILL_BUFFER = 28;
export const SPILL_BUFFER_END = 32;
export const SPILL_PIECE = 36;
export const SPILL_BYTES = 40;

// One place in a run of packed rows: the row that is in the tree, and the bytes after it that have been read.
export const RUN_ROW = 0;
/** Once it is unpacked. */
export const RUN_ROW_SIZE = 4;
export const RUN_AT = 8;
export const RUN_END = 12;
/** Whether the bytes up to RUN_END are the last of the run. */
export const RUN_FINAL = 16;
/** The length of a row that has been read only in part. */
export const RUN_WANTED = 20;
export const RUN_BYTES = 32;

// A merge is these words, then a node of its tree and a place for each run.
export const MERGE_RUNS = 0;
export const MERGE_TREE = 4;
export const MERGE_PLACES = 8;
/** The run that must be read on before the merge can go on, or else NO_RUN. */
export const MERGE_WAITS_FOR = 12;
/** The size of the next row, or 0 after the last. */
export const MERGE_ROW_SIZE = 16;
export const MERGE_OUT = 20;
export const MERGE_BASE = 24;
export const MERGE_BYTES = 32;
export const NO_RUN = -1;

// A node in a tree of losers. The number of a run or a port shares a word with the low part of its time, and
// these bits hold any below `MOST_PORTS`.
export const NODE_BYTES = 16;
export const ENTRANT_BITS = 12;
