// A stable external merge sort of rows. One block of memory first holds the rows of each run in turn, and then what is
// read back from all the runs. The work on each row is in `kernel/sort`.
import type { Arena } from "../../core/rows/arena.js";
import type { Block } from "../../core/rows/memory.js";
import { BASE_BYTES, ENTRANT_BITS, RADIX_COUNTS_BYTES } from "../../core/rows/sort-layout.js";
import type { Page, RowStore } from "../../core/rows/store.js";
import type { Call, SecondThread } from "../../core/second-thread/second-thread.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import type { Batch } from "../../formats/source.js";
import type { Packing, SortedRows } from "./held-rows.js";
import { RunFile } from "./run-file.js";
import { RunMaker } from "./run-maker.js";
import { RunMerger } from "./run-merger.js";

/** What the sorters of a run hold in memory between them. */
export const SORT_BYTES = THRESHOLDS.sortBytes;
/** However little memory is allowed, this many runs can be merged at once. */
const LEAST_MERGED = 8;

export class Sorter {
  private readonly arena: Arena;
  private readonly room: Block;
  private readonly packing: Packing;
  private readonly maker: RunMaker;
  private hasBase = false;
  private spilled: RunFile | undefined;
  private sorted: SortedRows | undefined;
  /** The next batch, while the second thread merges it, and where that lists its rows. */
  private ahead: { count: Call; page: Page; list: number } | undefined;
  private aheadList: Block | undefined;

  constructor(
    private readonly store: RowStore,
    mostBytes: number,
    private readonly thread?: SecondThread,
  ) {
    const allowed = Math.floor(Math.min(mostBytes, THRESHOLDS.sortBytes) / 8) * 8;
    const bytes = Math.max(allowed, LEAST_MERGED * THRESHOLDS.leastSortReadBytes);
    this.arena = store.arena;
    const { start } = this.arena.allocate(bytes);
    this.room = { start, end: start + bytes };
    this.packing = {
      base: this.arena.allocate(BASE_BYTES).start,
      counts: this.arena.allocate(RADIX_COUNTS_BYTES).start,
    };
    this.maker = new RunMaker(this.arena, this.room, this.packing, thread);
  }

  add(rows: Int32Array): void {
    const { block, copy } = this.store.list;
    if (!this.hasBase && rows.length > 0) this.takeAsBase(rows[0]);
    for (let from = 0; from < rows.length; from += copy.length) {
      const some = rows.subarray(from, from + copy.length);
      this.arena.words.set(some, block.start / 4);
      this.maker.add(block.start, some.length);
    }
  }

  /** Once all are added: about `budget` bytes of the next rows in order, or nothing at the end. */
  take(budget: number): Batch | undefined {
    const { arena, store } = this;
    const sorted = (this.sorted ??= this.finish());
    if (!this.ahead && sorted.nextSize === 0) return undefined;
    const { block, copy } = store.list;
    const count = this.takeAhead() ?? this.takeNow(sorted, budget);
    if (sorted.nextSize === 0) this.dispose();
    else this.mergeAhead(sorted, budget);
    copy.set(new Int32Array(arena.words.buffer, block.start, count));
    return { rows: copy.subarray(0, count), traits: arena.kernel.traitsOfSorted(block.start, count) };
  }

  dispose(): void {
    const { ahead, spilled } = this;
    this.ahead = this.spilled = undefined;
    try {
      this.maker.dispose();
      ahead?.count();
    } finally {
      spilled?.close();
    }
  }

  private takeAsBase(row: number): void {
    this.arena.kernel.setSortBase(this.packing.base, row * 8);
    this.hasBase = true;
  }

  private takeNow(sorted: SortedRows, budget: number): number {
    const { store } = this;
    const bytes = batchBytes(sorted, budget);
    const start = store.reserve(bytes);
    const count = sorted.copyTo(start, start + bytes, store.list.block.start);
    store.claim(this.endOfListed(count));
    return count;
  }

  private mergeAhead(sorted: SortedRows, budget: number): void {
    const { arena, store, thread } = this;
    if (!thread || !sorted.copyAhead) return;
    const bytes = batchBytes(sorted, budget);
    const page = store.lend(bytes);
    const list = (this.aheadList ??= arena.allocate(store.list.copy.byteLength)).start;
    const count = sorted.copyAhead(page.top, page.top + bytes, list);
    if (count) this.ahead = { count, page, list };
    else store.takeBack(page);
  }

  private takeAhead(): number | undefined {
    const { ahead, store } = this;
    if (!ahead) return undefined;
    this.ahead = undefined;
    const count = ahead.count();
    this.arena.words.copyWithin(store.list.block.start / 4, ahead.list / 4, ahead.list / 4 + count);
    store.claimIn(ahead.page, this.endOfListed(count));
    store.takeBack(ahead.page);
    return count;
  }

  private endOfListed(count: number): number {
    const last = this.arena.words[this.store.list.block.start / 4 + count - 1];
    return last * 8 + this.arena.sizeOf(last);
  }

  private finish(): SortedRows {
    const { arena, maker, room } = this;
    this.spilled = maker.finish();
    if (!this.spilled) return maker.held;
    const mostMerged = Math.min(2 ** ENTRANT_BITS, Math.floor((room.end - room.start) / THRESHOLDS.leastSortReadBytes));
    while (this.spilled.runs.length > mostMerged) this.mergeGroups(this.spilled, mostMerged);
    return new RunMerger(arena, this.spilled.file, this.spilled.runs, this.packing.base, room, this.thread);
  }

  /** Makes fewer and longer runs, in a new file. */
  private mergeGroups(old: RunFile, mostMerged: number): void {
    const { arena, packing, room } = this;
    const list = this.store.list.block.start;
    const merged = (this.spilled = new RunFile(arena, packing));
    try {
      for (let first = 0; first < old.runs.length; first += mostMerged) {
        const merger = new RunMerger(arena, old.file, old.runs.slice(first, first + mostMerged), packing.base, room);
        while (merger.nextSize > 0) {
          const bytes = batchBytes(merger, Infinity);
          const rows = arena.allocate(bytes);
          merged.writeListed(list, merger.copyTo(rows.start, rows.start + bytes, list));
          arena.free(rows);
        }
        merger.dispose();
      }
    } finally {
      old.close();
    }
  }
}

function batchBytes({ nextSize }: SortedRows, budget: number): number {
  return Math.max(Math.min(budget, THRESHOLDS.batchBytes), nextSize);
}
