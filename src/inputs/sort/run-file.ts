import type { Arena } from "../../core/rows/arena.js";
import type { Block } from "../../core/rows/memory.js";
import { RUN_AT, RUN_BYTES, RUN_END } from "../../core/rows/sort-layout.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import { Instant } from "../../core/time/instant.js";
import { SpillFile } from "../../io/spill.js";

/** Where a sorted run lies in its file. */
export interface Run {
  start: number;
  end: number;
}

/** Sorted runs of packed rows, end to end in a temporary file. */
export class RunFile {
  readonly file = new SpillFile();
  readonly runs: Run[] = [];
  private readonly place: Block;
  private readonly lastTime = new Instant();

  constructor(private readonly arena: Arena) {
    this.place = arena.allocate(RUN_BYTES);
  }

  /** Takes a list of rows in order. They lengthen the last run if they can, so input that is in order makes just one. */
  write(list: number, count: number): void {
    const { arena, file, lastTime, place, runs } = this;
    if (count === 0) return;
    if (runs.length === 0 || lastTime.compareAt(arena.times, arena.words[list / 4]) > 0) {
      runs.push({ start: file.length, end: file.length });
      arena.bytes.fill(0, place.start, place.end);
    }
    for (let done = 0; done < count;) done += this.writeSome(list + done * 4, count - done);
    runs[runs.length - 1].end = file.length;
    lastTime.load(arena.times, arena.words[list / 4 + count - 1]);
  }

  close(): void {
    this.file.close();
    this.arena.free(this.place);
  }

  private writeSome(list: number, count: number): number {
    const { arena, place } = this;
    const buffer = arena.allocate(Math.max(THRESHOLDS.sortWriteBytes, arena.sizeOf(arena.words[list / 4])));
    arena.words[(place.start + RUN_AT) / 4] = buffer.start;
    arena.words[(place.start + RUN_END) / 4] = buffer.end;
    const packed = arena.kernel.packRows(place.start, list, count);
    this.file.append(arena.bytes.subarray(buffer.start, arena.words[(place.start + RUN_AT) / 4]));
    arena.free(buffer);
    return packed;
  }
}
