import type { Arena } from "../../core/rows/arena.js";
import type { Block } from "../../core/rows/memory.js";
import * as layout from "../../core/rows/sort-layout.js";
import type { Call, SecondThread } from "../../core/second-thread/second-thread.js";
import { spillHeld } from "../../core/second-thread/spill-task.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import { SpillFile } from "../../io/spill.js";
import { HeldRows, type Packing } from "./held-rows.js";

/** Where a sorted run lies in its file. */
export interface Run {
  start: number;
  end: number;
}

/** To be held alone, a row needs less than this beside its own size: for a header, its key, two entries and `MOST_GROWTH`. */
const HOLDING_BYTES = 128;

/**
 * Sorted runs of packed rows, end to end in a temporary file. Rows lengthen the last if they can. So input in order makes just
 * one, and so do the pieces of a merge, without which its rounds would never end.
 */
export class RunFile {
  readonly file = new SpillFile();
  readonly runs: Run[] = [];
  private readonly place: Block;
  private readonly buffer: Block;
  private writing: { held: HeldRows; call: Call | undefined } | undefined;

  constructor(
    private readonly arena: Arena,
    private readonly packing: Packing,
  ) {
    const { start } = (this.place = arena.allocateZeroed(layout.SPILL_BYTES));
    this.buffer = arena.allocate(THRESHOLDS.sortWriteBytes);
    arena.words[(start + layout.SPILL_DESCRIPTOR) / 4] = this.file.descriptor;
    arena.words[(start + layout.SPILL_BUFFER) / 4] = this.buffer.start;
    arena.words[(start + layout.SPILL_BUFFER_END) / 4] = this.buffer.end;
  }

  /** Sorts and writes them. With a thread, they must be left alone until the next call, or `flush`. */
  write(held: HeldRows, thread?: SecondThread): void {
    this.flush();
    if (held.packedBytes === 0) return;
    this.writing = { held, call: thread?.call("spillHeld", held.address, this.place.start) };
    if (!this.writing.call) this.flush();
  }

  /** The same for a list of rows that are not held. */
  writeListed(list: number, count: number): void {
    const { arena } = this;
    for (let done = 0; done < count;) {
      const least = arena.sizeOf(arena.words[list / 4 + done]) + HOLDING_BYTES;
      const room = arena.allocate(Math.max(THRESHOLDS.sortWriteBytes, least));
      const held = new HeldRows(arena, room, this.packing);
      done += held.add(list + done * 4, count - done);
      this.write(held);
      arena.free(room);
    }
  }

  flush(): void {
    const { arena, file, runs, writing } = this;
    if (!writing) return;
    const { held, call } = writing;
    const spill = this.place.start;
    this.writing = undefined;
    const isWritten = call?.();
    if (!isWritten)
      file.attempt(() => {
        spillHeld(arena.kernel, arena.space.shared.space, held.address, spill);
      });
    const start = runs.at(-1)?.end ?? 0;
    const end = start + held.packedBytes;
    if (runs.length > 0 && arena.kernel.lengthensRun(held.address, spill)) runs[runs.length - 1].end = end;
    else runs.push({ start, end });
    arena.kernel.noteLastTime(held.address, spill);
    arena.view.setFloat64(spill + layout.SPILL_POSITION, end, true);
  }

  close(): void {
    this.writing?.call?.();
    this.writing = undefined;
    this.file.close();
    this.arena.free(this.place);
    this.arena.free(this.buffer);
  }
}
