import * as layout from "../../core/rows/layout.js";
import type { Page, RowStore } from "../../core/rows/store.js";
import * as tasks from "../../core/second-thread/scan-task.js";
import type { SecondThread } from "../../core/second-thread/second-thread.js";
import { STATE, TaskState } from "../../core/second-thread/task.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import type { TextBuffer } from "./text-buffer.js";

/** A batch takes less time than falling asleep and being woken, so the main thread first looks this often. */
const SPINS = 1000;

/** A task has room to list this many bytes of rows. */
const ROWS_BYTES = 7 << 19;
/** A buffer that needs more room than this beyond its batch holds a few long records, and is left to the main thread. */
const MOST_OVERRUN = 9 << 19;

interface Assignment {
  task: number;
  page: Page;
  store: RowStore;
}

/** Has a second thread scan the rest of a buffer while the main one works on the rows from its start. */
export class ScanAhead {
  /** While set, it takes on nothing. */
  isResting = false;
  private readonly running = new Map<TextBuffer, Assignment>();
  private bytesSeen = 0;

  constructor(private readonly thread: SecondThread) {}

  /** Starts the thread at once for text that is known to be long, so that it is ready by the first batch. */
  expect(bytes: number): void {
    if (bytes > THRESHOLDS.bytesBeforeThread * 2 && !this.thread.isStarted) this.thread.start();
  }

  /** `room` is the most that the buffer's next batch could take. Returns whether it has taken the buffer on. */
  begin(buffer: TextBuffer, store: RowStore, isJson: boolean, budget: number, room: number): boolean {
    if (this.isResting || buffer.length < THRESHOLDS.leastThreadBytes || room - budget > MOST_OVERRUN) return false;
    if (!this.thread.isStarted && (this.bytesSeen += Math.min(buffer.length, budget)) < THRESHOLDS.bytesBeforeThread)
      return false;
    const task = this.thread.free.scans.pop();
    if (task === undefined) return false;
    const { arena, words } = this.thread;
    const page = store.lend(room + buffer.length * 2);
    const first = tasks.scannerAfter(task, 0);
    arena.words.copyWithin(first, buffer.address / 4, (buffer.address + layout.SCAN_BYTES) / 4);
    words[first + layout.SCAN_OUT / 4] = page.top;
    words[task + tasks.ROWS_STOP] = Math.min(page.top + ROWS_BYTES, page.block.end - room);
    words[first + layout.SCAN_LIST / 4] = task * 4 + tasks.LISTS_OFFSET;
    words[first + layout.SCAN_LISTED / 4] = words[task + tasks.SCANNED] = words[task + tasks.TAKEN] = 0;
    words[task + tasks.IS_JSON] = Number(isJson);
    words[task + tasks.BUDGET] = Math.min(budget, THRESHOLDS.aheadBatchBytes);
    this.running.set(buffer, { task, page, store });
    buffer.beforeChange = () => {
      this.cancel(buffer);
    };
    this.thread.open(task);
    if (THRESHOLDS.threadHeadStart > 0) Atomics.wait(words, task + tasks.SCANNED, 0, THRESHOLDS.threadHeadStart);
    return true;
  }

  /** If the buffer is being scanned ahead, moves it on by a batch as a scan would, and returns the outcome. */
  next(buffer: TextBuffer): number | undefined {
    const { arena, words } = this.thread;
    const assignment = this.running.get(buffer);
    if (!assignment) return undefined;
    const { task, page, store } = assignment;
    const taken = words[task + tasks.TAKEN];
    for (let spins = 0; Atomics.load(words, task + tasks.SCANNED) === taken; spins++) {
      const state = Atomics.load(words, task + STATE);
      if (state === TaskState.OPEN) tasks.scanNext(arena.kernel, words, task);
      else if (state === TaskState.DONE && Atomics.load(words, task + tasks.SCANNED) === taken) {
        this.cancel(buffer);
        return undefined;
      } else if (spins > SPINS) Atomics.wait(words, task + tasks.SCANNED, taken, 10);
    }
    const scanner = tasks.scannerAfter(task, ++words[task + tasks.TAKEN]);
    const outcome = tasks.outcomeOf(words, scanner);
    arena.words.copyWithin(buffer.address / 4, scanner, scanner + layout.SCAN_BYTES / 4);
    store.claimIn(page, buffer.get(layout.SCAN_OUT));
    if (outcome !== layout.BATCH_FULL) this.cancel(buffer);
    return outcome;
  }

  /** Drops what was scanned ahead. To be called before anything that a scanner reads is changed or freed. */
  cancel(buffer: TextBuffer): void {
    const assignment = this.running.get(buffer);
    if (!assignment) return;
    const { task, page, store } = assignment;
    const { DONE, OPEN, BUSY } = TaskState;
    while (Atomics.compareExchange(this.thread.words, task + STATE, OPEN, DONE) === BUSY) {
      Atomics.wait(this.thread.words, task + STATE, BUSY, 0.01);
    }
    this.running.delete(buffer);
    buffer.beforeChange = undefined;
    store.takeBack(page);
    this.thread.free.scans.push(task);
  }
}
