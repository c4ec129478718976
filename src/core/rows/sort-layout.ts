// What the sorter and the kernel share. As in `layout.ts`, there are plain numbers only, and offsets are in bytes.

// The rows that wait to be sorted fill a block from its start, up to TOP, and their keys fill it from its END.
export const HELD_TOP = 0;
export const HELD_END = 4;
export const HELD_COUNT = 8;
export const HELD_BYTES = 16;

/** Two tables of counts, for digits of up to 11 bits. */
export const RADIX_COUNTS_BYTES = 1 << 14;

// One place in a run of packed rows. A row is packed as its difference from the one before, which the first four describe.
export const RUN_HIGH = 0;
export const RUN_LOW = 8;
export const RUN_SCHEMA = 16;
export const RUN_STATUS = 20;
export const RUN_AT = 24;
export const RUN_END = 28;
/** Whether the bytes up to RUN_END are the last of the run. */
export const RUN_FINAL = 32;
/** The size of the next row, once it is unpacked. It is no larger while it is packed. */
export const RUN_ROW_SIZE = 36;
/** Whether the rows that were packed last begin a run, being earlier than the row before them. */
export const RUN_IS_NEW = 40;
export const RUN_BYTES = 48;

// A merge is these words, then a node of its tree and a place for each run.
export const MERGE_RUNS = 0;
export const MERGE_TREE = 4;
export const MERGE_PLACES = 8;
/** The run that must be read on before the merge can go on, or else NO_RUN. */
export const MERGE_WAITS_FOR = 12;
/** The size of the next row, or 0 after the last. */
export const MERGE_ROW_SIZE = 16;
export const MERGE_OUT = 20;
export const MERGE_BYTES = 32;
export const NODE_BYTES = 16;
export const NO_RUN = -1;
/** A run's number shares a word with the low part of a time. */
export const RUN_BITS = 12;
