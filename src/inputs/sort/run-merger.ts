import type { Arena } from "../../core/rows/arena.js";
import type { Block } from "../../core/rows/memory.js";
import * as layout from "../../core/rows/sort-layout.js";
import type { Call, SecondThread } from "../../core/second-thread/second-thread.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import type { SpillFile } from "../../io/spill.js";
import type { SortedRows } from "./held-rows.js";
import type { Run } from "./run-file.js";

/** Reads runs from their file as the kernel merges them. Each has an equal part of `room` to be read into. */
export class RunMerger implements SortedRows {
  private readonly state: Block;
  private readonly readBytes: number;
  /** For each run, how far it has been read, and a buffer of its own while its next row is too large for its part. */
  private readonly positions: number[];
  private readonly ownBuffers = new Map<number, Block>();

  constructor(
    private readonly arena: Arena,
    private readonly file: SpillFile,
    private readonly runs: readonly Run[],
    base: number,
    private readonly room: Block,
    private readonly thread?: SecondThread,
  ) {
    const { MERGE_BYTES, NODE_BYTES, RUN_BYTES } = layout;
    this.readBytes = Math.min(THRESHOLDS.sortReadBytes, Math.floor((room.end - room.start) / runs.length));
    this.positions = runs.map(({ start }) => start);
    // Empty runs fill up the tree, since paths of one length spare the processor a guess for each row.
    const leaves = 2 ** Math.ceil(Math.log2(runs.length));
    const { start } = (this.state = arena.allocateZeroed(MERGE_BYTES + leaves * (NODE_BYTES + RUN_BYTES)));
    this.set(start + layout.MERGE_RUNS, leaves);
    this.set(start + layout.MERGE_BASE, base);
    this.set(start + layout.MERGE_TREE, start + MERGE_BYTES);
    this.set(start + layout.MERGE_PLACES, start + MERGE_BYTES + leaves * NODE_BYTES);
    arena.kernel.beginMerge(start);
    for (let number = 0; number < runs.length; number++) this.readOn(number);
    for (let number = runs.length; number < leaves; number++) {
      this.set(this.placeOf(number) + layout.RUN_FINAL, 1);
      arena.kernel.enterRun(start, number);
    }
  }

  get nextSize(): number {
    return Math.ceil(this.get(this.state.start + layout.MERGE_ROW_SIZE) / 8) * 8;
  }

  copyTo(start: number, end: number, list: number): number {
    this.set(this.state.start + layout.MERGE_OUT, start);
    return this.mergeOn(end, list, this.arena.kernel.mergeRows(this.state.start, end, list));
  }

  /** The thread stops where a run must be read on, and leaves the rest. */
  copyAhead(start: number, end: number, list: number): Call | undefined {
    this.set(this.state.start + layout.MERGE_OUT, start);
    const merging = this.thread?.call("mergeRows", this.state.start, end, list);
    return merging && (() => this.mergeOn(end, list, merging()));
  }

  dispose(): void {
    for (const block of [this.state, ...this.ownBuffers.values()]) this.arena.free(block);
  }

  private mergeOn(end: number, list: number, count: number): number {
    const merge = this.state.start;
    for (let waitsFor; (waitsFor = this.get(merge + layout.MERGE_WAITS_FOR) | 0) !== layout.NO_RUN;) {
      this.readOn(waitsFor);
      count += this.arena.kernel.mergeRows(merge, end, list + count * 4);
    }
    return count;
  }

  private readOn(number: number): void {
    const { arena, ownBuffers, readBytes, state } = this;
    const place = this.placeOf(number);
    const outgrown = ownBuffers.get(number);
    if (outgrown) arena.free(outgrown);
    ownBuffers.delete(number);
    this.fill(number, place, this.room.start + number * readBytes, readBytes);
    if (arena.kernel.enterRun(state.start, number)) return;
    const size = this.get(place + layout.RUN_WANTED);
    const buffer = arena.allocate(size);
    ownBuffers.set(number, buffer);
    this.fill(number, place, buffer.start, size);
    arena.kernel.enterRun(state.start, number);
  }

  /** Reads from the run's next row on. The part of that row that was in the last buffer is read again. */
  private fill(number: number, place: number, start: number, mostBytes: number): void {
    const position = this.positions[number] - (this.get(place + layout.RUN_END) - this.get(place + layout.RUN_AT));
    const length = Math.min(mostBytes, this.runs[number].end - position);
    this.file.fill(this.arena.bytes.subarray(start, start + length), position);
    this.positions[number] = position + length;
    this.set(place + layout.RUN_AT, start);
    this.set(place + layout.RUN_END, start + length);
    this.set(place + layout.RUN_FINAL, Number(position + length === this.runs[number].end));
  }

  private placeOf(number: number): number {
    return this.get(this.state.start + layout.MERGE_PLACES) + number * layout.RUN_BYTES;
  }

  private get(address: number): number {
    return this.arena.words[address / 4];
  }

  private set(address: number, value: number): void {
    this.arena.words[address / 4] = value;
  }
}
