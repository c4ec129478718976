// Sizes at which the work changes gear. No result may depend on them, and tests make them tiny to show that none does.

import { VECTOR_ROWS } from "./expressions/layout.js";

export const THRESHOLDS = {
  /** An arena leaves all below this unused. Tests reach the high addresses this way, at no cost. */
  firstAddress: 0,
  /** The second thread takes about as long to start as this much text takes to scan. */
  bytesBeforeThread: 8 << 20,
  /** Standard input gets a thread of its own once this much has come faster than it was read. */
  floodBytes: 2 << 20,
  /** Less unread text than this is not worth handing to the second thread. */
  leastThreadBytes: 1 << 15,
  /** Milliseconds that the main thread waits for the second to scan a batch. Small inputs would be over too soon for it. */
  threadHeadStart: 0,
  /** Input is partitioned among threads if there is this much for each, in partitions of at first this size. */
  bytesForThread: 16 << 20,
  partitionBytes: 4 << 20,
  /** What it costs the main thread to take another's partition, if to work on one costs 1. Unless set, it is timed. */
  costOfTaking: undefined as number | undefined,
  /** At first, a thread reads this much of what lies before its partition. */
  warmUpBytes: 1 << 13,
  /** With more rows kept, the state is not passed between threads, and even to count them would cost much. */
  keptBytesAtBoundary: 16 << 20,
  /** The most that is read from a file at once. */
  chunkBytes: 1 << 19,
  /** The same while the top of a file is probed. */
  probeChunkBytes: 1 << 16,
  /** Of rows. The JavaScript around a batch seldom gets optimised, so larger ones save more than the cache loses. */
  batchBytes: 2 << 20,
  /** The same for scanning ahead. There it counts for more that two threads wait less for each other. */
  aheadBatchBytes: 1 << 19,
  /** With so many inputs, those that are low on rows are read together. */
  inputsForRefills: 8,
  /** Expressions are evaluated for this many rows at a time. */
  vectorRows: VECTOR_ROWS,
  /** Texts are made strings so many bytes at a time, to be matched with a pattern. */
  joinedTextBytes: 1 << 15,
  /** `window` keeps the values of so many keys, and of later ones only the texts. */
  keysWithValues: 1 << 14,
  /** With `--keep-empty`, a step in a queue of slots costs as much as the windows of so many keys do as objects. */
  keysForEmptySlots: 8,
  /** A slot has every field of a union. Once those of all keys would count for more than this, windows do without slots. */
  unionSlotBytes: 64 << 20,
  /** Below this length an unfinished record or preamble is cheap to look at again with every chunk. */
  longRecordBytes: 1 << 16,
  /** Small enough for the rows made between two collections to stay in the processor's cache. */
  bytesBetweenCollections: 4 << 20,
  /** About so many bytes of `--by` keys that are not in use are remembered, in case they come again. */
  spareKeyBytes: 3 << 20,
  /** The least size of a page of rows. */
  pageBytes: 4 << 20,
  /** Output is spelt in pieces of this size, or larger where one row needs it. */
  outputBytes: 1 << 19,
  /** To copy more output than this costs more than a call to the system. */
  leastUncopiedBytes: 1 << 15,
  /** The most in one member of a gzip file, and the least that the kernel compresses. */
  memberBytes: 1 << 19,
  leastDeflatedBytes: 1 << 12,
  /** The most that all output files together gather before they are written. */
  backlogBytes: 48 << 20,
  /** The most that is sorted in memory, and the most that is written to or read from a sorted run at once. */
  sortBytes: 32 << 20,
  sortWriteBytes: 1 << 18,
  sortReadBytes: 1 << 20,
  /** Rather than read less of each run than this, the sort merges them in several rounds. */
  leastSortReadBytes: 1 << 12,
  /** A recording is read in blocks of about this size, and this much of them is kept for the readers of its other parts. */
  blockBytes: 1 << 20,
  keptBlockBytes: 16 << 20,
  /** Each nested column of Parquet, and each of its leaves, has at first this much room for what it has spelt. */
  nestedBytes: 1 << 15,
  /** A row group of Parquet is written for about this much text, or a few times that in a wide table. */
  rowGroupBytes: 4 << 20,
  /** With fewer rows, its columns are too short to be worth handing to the second thread. */
  sharedGroupRows: 4096,
  /** The size of a page of the terms of a moving sum. */
  termPageBytes: 1 << 16,
  /** In a state file, a longer list is written and read in pieces. */
  longListItems: 1000,
  /** How often a live run replaces its accounts, and warns again of drops. */
  statsMilliseconds: 2000,
  dropWarningMilliseconds: 60_000,
  /** JSON whose keys keep changing makes schemas without end. Past this many cells in new ones, the unused are retired. */
  cellsBetweenRetirements: 6250,
  /** After an input has had this many, the keys that nothing names are kept in cells. */
  schemasWithAllKeys: 300,
  /** If this many come in quick succession even so, records share a union of their keys. */
  schemasBeforeUnion: 600,
  /** They may also do so after this many rows, where a few lists of keys take turns. */
  rowsBeforeUnion: 512,
  /** After rows with so many cells in all, they do without it again, to see whether it is still needed. */
  cellsBetweenUnionChecks: 8 << 20,
};

export function makeThresholdsTiny(): void {
  Object.assign(THRESHOLDS, {
    bytesBeforeThread: 0,
    leastThreadBytes: 16,
    threadHeadStart: 5000,
    bytesForThread: 2048,
    partitionBytes: 512,
    warmUpBytes: 128,
    keptBytesAtBoundary: 1 << 14,
    chunkBytes: 509,
    probeChunkBytes: 61,
    batchBytes: 128,
    aheadBatchBytes: 96,
    inputsForRefills: 2,
    vectorRows: 3,
    joinedTextBytes: 64,
    keysWithValues: 1,
    keysForEmptySlots: 1,
    unionSlotBytes: 20_000,
    longRecordBytes: 32,
    bytesBetweenCollections: 256,
    spareKeyBytes: 256,
    pageBytes: 512,
    outputBytes: 256,
    leastUncopiedBytes: 200,
    memberBytes: 500,
    leastDeflatedBytes: 1,
    backlogBytes: 1 << 12,
    sortBytes: 1024,
    sortWriteBytes: 256,
    sortReadBytes: 128,
    leastSortReadBytes: 64,
    blockBytes: 300,
    keptBlockBytes: 1000,
    nestedBytes: 64,
    rowGroupBytes: 300,
    sharedGroupRows: 1,
    termPageBytes: 128,
    longListItems: 3,
    floodBytes: 1,
    cellsBetweenRetirements: 16,
    schemasWithAllKeys: 1,
    schemasBeforeUnion: 5,
    rowsBeforeUnion: 1,
    cellsBetweenUnionChecks: 800,
  } satisfies Omit<typeof THRESHOLDS, "firstAddress" | "costOfTaking" | `${string}Milliseconds`>);
}
