// A task is a stretch of shared memory in which the rest of one buffer is scanned, batch after batch, by whichever
// thread gets there first. Each batch goes on from a copy of the scanner that the last one left, so the rows are exactly
// those that one thread would make. Both threads run this file.
import * as layout from "../rows/layout.js";
import { claim, STATE, TaskState } from "./task.js";

export interface Scanners {
  scanTable: (scanner: number) => number;
  scanJson: (scanner: number) => number;
}

// Its words, after the state.
export const SCANNED = 1;
export const TAKEN = 2;
export const IS_JSON = 3;
export const BUDGET = 4;
/** No batch is begun past this address. */
export const ROWS_STOP = 5;

/** Then come the scanners, each followed by its outcome, and then the lists of rows. */
const MOST_BATCHES = 127;
const OUTCOME = layout.SCAN_BYTES / 4;
/** Even, since a scanner begins with a double. */
const SCANNER_WORDS = (OUTCOME + 2) & ~1;
export const LISTS_OFFSET = 1 << 15;
export const TASK_BYTES = 1 << 20;

/** The place, in words, of the scanner as it is after this many batches. */
export function scannerAfter(task: number, batches: number): number {
  return task + (batches + 1) * SCANNER_WORDS;
}

export function outcomeOf(words: Int32Array, scanner: number): number {
  return words[scanner + OUTCOME];
}

/** Scans one more batch, unless the other thread is doing so or there is none. `task` is a place in words. */
export function scanNext(kernel: Scanners, words: Int32Array, task: number): boolean {
  if (!claim(words, task)) return false;
  let goesOn = false;
  try {
    const batches = words[task + SCANNED] + 1;
    const scanner = scannerAfter(task, batches);
    words.copyWithin(scanner, scanner - SCANNER_WORDS, scanner);
    words[scanner + layout.SCAN_LIST / 4] += words[scanner + layout.SCAN_LISTED / 4] * 4;
    words[scanner + layout.SCAN_OUT_STOP / 4] = words[scanner + layout.SCAN_OUT / 4] + words[task + BUDGET];
    const outcome = (words[scanner + OUTCOME] = (words[task + IS_JSON] ? kernel.scanJson : kernel.scanTable)(
      scanner * 4,
    ));
    const hasRoom =
      batches < MOST_BATCHES && words[scanner + layout.SCAN_OUT / 4] >>> 0 < words[task + ROWS_STOP] >>> 0;
    goesOn = outcome === layout.BATCH_FULL && hasRoom;
    Atomics.store(words, task + SCANNED, batches);
  } finally {
    Atomics.store(words, task + STATE, goesOn ? TaskState.OPEN : TaskState.DONE);
    Atomics.notify(words, task + SCANNED);
  }
  return true;
}
