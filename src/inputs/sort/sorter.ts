// A stable external merge sort of rows. One block of memory first holds the rows of each run in turn, and then what is
// read back from all the runs. The work on each row is in `kernel/sort`.
import type { Arena } from "../../core/rows/arena.js";
import type { Block } from "../../core/rows/memory.js";
import { RUN_BITS } from "../../core/rows/sort-layout.js";
import type { RowStore } from "../../core/rows/store.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import type { Batch } from "../../formats/source.js";
import { HeldRows, type SortedRows } from "./held-rows.js";
import { RunFile } from "./run-file.js";
import { RunMerger } from "./run-merger.js";

/** What the sorters of a run hold in memory between them. */
export const SORT_BYTES = THRESHOLDS.sortBytes;
/** However little memory is allowed, this many runs can be merged at once. */
const LEAST_MERGED = 8;

export class Sorter {
  private readonly arena: Arena;
  private readonly room: Block;
  private readonly held: HeldRows;
  private spilled: RunFile | undefined;
  private sorted: SortedRows | undefined;

  constructor(
    private readonly store: RowStore,
    mostBytes: number,
  ) {
    const allowed = Math.floor(Math.min(mostBytes, THRESHOLDS.sortBytes) / 8) * 8;
    const bytes = Math.max(allowed, LEAST_MERGED * THRESHOLDS.leastSortReadBytes);
    this.arena = store.arena;
    const { start } = this.arena.allocate(bytes);
    this.room = { start, end: start + bytes };
    this.held = new HeldRows(this.arena, this.room);
  }

  add(rows: Int32Array): void {
    const { block, copy } = this.store.list;
    for (let from = 0; from < rows.length; from += copy.length) {
      const some = rows.subarray(from, from + copy.length);
      this.arena.words.set(some, block.start / 4);
      this.addListed(block.start, some.length);
    }
  }

  /** Once all are added: about `budget` bytes of the next rows in order, or nothing at the end. */
  take(budget: number): Batch | undefined {
    const { arena, store } = this;
    const sorted = (this.sorted ??= this.finish());
    if (sorted.nextSize === 0) return undefined;
    const { block, copy } = store.list;
    const bytes = Math.max(Math.min(budget, THRESHOLDS.batchBytes), sorted.nextSize);
    const start = store.reserve(bytes);
    const count = sorted.copyTo(start, start + bytes, block.start);
    copy.set(new Int32Array(arena.words.buffer, block.start, count));
    store.claim(copy[count - 1] * 8 + arena.sizeOf(copy[count - 1]));
    if (sorted.nextSize === 0) this.dispose();
    return { rows: copy.subarray(0, count), traits: arena.kernel.traitsOfSorted(block.start, count) };
  }

  dispose(): void {
    this.spilled?.close();
    this.spilled = undefined;
  }

  private addListed(list: number, count: number): void {
    for (let done = 0; (done += this.held.add(list + done * 4, count - done)) < count;) {
      const spilled = (this.spilled ??= new RunFile(this.arena));
      if (this.held.count > 0) this.spillHeld(spilled);
      // This row is larger than all the room.
      else spilled.write(list + done++ * 4, 1);
    }
  }

  private spillHeld(spilled: RunFile): void {
    const { list, count } = this.held.sort();
    spilled.write(list, count);
    this.held.clear();
  }

  private finish(): SortedRows {
    const { arena, room } = this;
    if (!this.spilled) return this.held.sort();
    this.spillHeld(this.spilled);
    const mostMerged = Math.min(2 ** RUN_BITS, Math.floor((room.end - room.start) / THRESHOLDS.leastSortReadBytes));
    while (this.spilled.runs.length > mostMerged) this.mergeGroups(this.spilled, mostMerged);
    return new RunMerger(arena, this.spilled.file, this.spilled.runs, room);
  }

  /** Makes fewer and longer runs, in a new file. */
  private mergeGroups(old: RunFile, mostMerged: number): void {
    const { arena } = this;
    const list = this.store.list.block.start;
    const merged = (this.spilled = new RunFile(arena));
    try {
      for (let first = 0; first < old.runs.length; first += mostMerged) {
        const merger = new RunMerger(arena, old.file, old.runs.slice(first, first + mostMerged), this.room);
        while (merger.nextSize > 0) {
          const bytes = Math.max(THRESHOLDS.batchBytes, merger.nextSize);
          const rows = arena.allocate(bytes);
          merged.write(list, merger.copyTo(rows.start, rows.start + bytes, list));
          arena.free(rows);
        }
        merger.dispose();
      }
    } finally {
      old.close();
    }
  }
}
