import type { Arena } from "../../core/rows/arena.js";
import type { Block } from "../../core/rows/memory.js";
import { RUN_AT, RUN_BYTES, RUN_END, RUN_IS_NEW } from "../../core/rows/sort-layout.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import { SpillFile } from "../../io/spill.js";

/** Where a sorted run lies in its file. */
export interface Run {
  start: number;
  end: number;
}

/** Rows that have been packed in memory. They lengthen the last run if they can, so input that is in order makes just one. */
export interface Packed extends Block {
  beginsRun: boolean;
}

/** Sorted runs of packed rows, end to end in a temporary file. */
export class RunFile {
  readonly file = new SpillFile();
  readonly runs: Run[] = [];
  private readonly place: Block;

  constructor(private readonly arena: Arena) {
    this.place = arena.allocateZeroed(RUN_BYTES);
  }

  /** Takes a list of rows in order. */
  write(list: number, count: number): void {
    const { arena } = this;
    for (let done = 0; done < count;) {
      const buffer = arena.allocate(Math.max(THRESHOLDS.sortWriteBytes, arena.sizeOf(arena.words[list / 4 + done])));
      done += arena.kernel.packRows(this.packInto(buffer), list + done * 4, count - done);
      this.append(this.packedIn(buffer));
      arena.free(buffer);
    }
  }

  /** Returns the place that the kernel is to be given. */
  packInto({ start, end }: Block): number {
    this.arena.words[(this.place.start + RUN_AT) / 4] = start;
    this.arena.words[(this.place.start + RUN_END) / 4] = end;
    return this.place.start;
  }

  packedIn({ start }: Block): Packed {
    const { arena, place } = this;
    const beginsRun = arena.words[(place.start + RUN_IS_NEW) / 4] !== 0;
    return { start, end: arena.words[(place.start + RUN_AT) / 4], beginsRun };
  }

  /** In the order in which they were packed. */
  append({ beginsRun, start, end }: Packed): void {
    const { file, runs } = this;
    if (beginsRun || runs.length === 0) runs.push({ start: file.length, end: file.length });
    file.append(this.arena.bytes.subarray(start, end));
    runs[runs.length - 1].end = file.length;
  }

  close(): void {
    this.file.close();
    this.arena.free(this.place);
  }
}
