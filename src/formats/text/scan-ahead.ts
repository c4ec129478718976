import type { Worker } from "node:worker_threads";
import { DIST } from "../../core/dist.js";
import { lazy } from "../../core/lazy.js";
import { spareAddressSpace } from "../../core/rows/address-space.js";
import type { Arena } from "../../core/rows/arena.js";
import * as layout from "../../core/rows/layout.js";
import type { Page, RowStore } from "../../core/rows/store.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import * as tasks from "./scan-task.js";
import type { ScanThreadData } from "./scan-thread.js";
import type { TextBuffer } from "./text-buffer.js";

const TASKS = 4;
/** A batch takes less time than falling asleep and being woken, so the main thread first looks this often. */
const SPINS = 20_000;

/** A task has room to list this many bytes of rows. */
const ROWS_BYTES = 7 << 19;
/** A buffer that needs more room than this holds a few long records, and is left to the main thread. */
const MOST_ROOM = 11 << 19;
/** Node aborts the process if a thread finds no address space for its code and heap. */
const THREAD_ADDRESS_BYTES = 2 ** 31;

interface Assignment {
  task: number;
  page: Page;
  store: RowStore;
}

/** Has a second thread scan the rest of a buffer while the main one works on the rows from its start. */
export class ScanAhead {
  /** While set, it takes on nothing. */
  isResting = false;
  private words: Int32Array = new Int32Array(0);
  private signal = 0;
  private free: number[] | undefined;
  private readonly running = new Map<TextBuffer, Assignment>();
  private bytesSeen = 0;
  private thread: Worker | undefined;

  constructor(private readonly arena: Arena) {}

  /** Starts the thread at once for text that is known to be long, so that it is ready by the first batch. */
  expect(bytes: number): void {
    if (bytes > THRESHOLDS.bytesBeforeThread * 2) this.free ??= this.startThread();
  }

  /** `room` is the most that the buffer's next batch could take. Returns whether it has taken the buffer on. */
  begin(buffer: TextBuffer, store: RowStore, isJson: boolean, budget: number, room: number): boolean {
    if (this.isResting || buffer.length < THRESHOLDS.leastThreadBytes || room > MOST_ROOM) return false;
    if (!this.free && (this.bytesSeen += Math.min(buffer.length, budget)) < THRESHOLDS.bytesBeforeThread) return false;
    const task = (this.free ??= this.startThread()).pop();
    if (task === undefined) return false;
    const { words } = this;
    const page = store.lend(room + buffer.length * 2);
    const first = tasks.scannerAfter(task, 0);
    this.arena.words.copyWithin(first, buffer.address / 4, (buffer.address + layout.SCAN_BYTES) / 4);
    words[first + layout.SCAN_OUT / 4] = page.top;
    words[task + tasks.ROWS_STOP] = Math.min(page.top + ROWS_BYTES, page.block.end - room);
    words[first + layout.SCAN_LIST / 4] = task * 4 + tasks.LISTS_OFFSET;
    words[first + layout.SCAN_LISTED / 4] = words[task + tasks.SCANNED] = words[task + tasks.TAKEN] = 0;
    words[task + tasks.IS_JSON] = Number(isJson);
    words[task + tasks.BUDGET] = budget;
    this.running.set(buffer, { task, page, store });
    buffer.beforeChange = () => {
      this.cancel(buffer);
    };
    Atomics.store(words, task + tasks.STATE, tasks.TaskState.OPEN);
    Atomics.add(words, this.signal, 1);
    Atomics.notify(words, this.signal);
    if (THRESHOLDS.threadHeadStart > 0) Atomics.wait(words, task + tasks.SCANNED, 0, THRESHOLDS.threadHeadStart);
    return true;
  }

  /** If the buffer is being scanned ahead, moves it on by a batch as a scan would, and returns the outcome. */
  next(buffer: TextBuffer): number | undefined {
    const { words } = this;
    const assignment = this.running.get(buffer);
    if (!assignment) return undefined;
    const { task, page, store } = assignment;
    const taken = words[task + tasks.TAKEN];
    for (let spins = 0; Atomics.load(words, task + tasks.SCANNED) === taken; spins++) {
      const state = Atomics.load(words, task + tasks.STATE);
      if (state === tasks.TaskState.OPEN) tasks.scanNext(this.arena.kernel, words, task);
      else if (state === tasks.TaskState.DONE && Atomics.load(words, task + tasks.SCANNED) === taken) {
        this.cancel(buffer);
        return undefined;
      } else if (spins > SPINS) Atomics.wait(words, task + tasks.SCANNED, taken, 10);
    }
    const scanner = tasks.scannerAfter(task, ++words[task + tasks.TAKEN]);
    const outcome = tasks.outcomeOf(words, scanner);
    this.arena.words.copyWithin(buffer.address / 4, scanner, scanner + layout.SCAN_BYTES / 4);
    store.fresh += buffer.get(layout.SCAN_OUT) - page.top;
    page.top = buffer.get(layout.SCAN_OUT);
    if (outcome !== layout.BATCH_FULL) this.cancel(buffer);
    return outcome;
  }

  /** Drops what was scanned ahead. To be called before anything that a scanner reads is changed or freed. */
  cancel(buffer: TextBuffer): void {
    const assignment = this.running.get(buffer);
    if (!assignment) return;
    const { task, page, store } = assignment;
    const { DONE, OPEN, BUSY } = tasks.TaskState;
    while (Atomics.compareExchange(this.words, task + tasks.STATE, OPEN, DONE) === BUSY) {
      Atomics.wait(this.words, task + tasks.STATE, BUSY, 0.01);
    }
    this.running.delete(buffer);
    buffer.beforeChange = undefined;
    store.takeBack(page);
    this.free?.push(task);
  }

  async close(): Promise<void> {
    await this.thread?.terminate();
  }

  private startThread(): number[] {
    if (spareAddressSpace() < THREAD_ADDRESS_BYTES) return [];
    const places = Array.from({ length: TASKS }, () => this.arena.allocate(tasks.TASK_BYTES).start / 4);
    this.signal = this.arena.allocateZeroed(4).start / 4;
    const workerData: ScanThreadData = {
      ...this.arena.space.shared,
      scratch: this.arena.allocate(layout.SCRATCH_BYTES).start,
      tasks: places,
      signal: this.signal,
    };
    this.words = new Int32Array(this.arena.words.buffer);
    for (const task of places) this.words[task + tasks.STATE] = tasks.TaskState.DONE;
    try {
      this.thread = new (lazy("node:worker_threads").Worker)(new URL("./command/scan-thread.cjs", DIST), {
        workerData,
      });
      this.thread.on("error", () => undefined).unref();
      return [...places];
    } catch {
      // Where no thread can be had, the main one scans everything.
      return [];
    }
  }
}
