import type { Arena } from "../../core/rows/arena.js";
import type { Block } from "../../core/rows/memory.js";
import { RADIX_COUNTS_BYTES } from "../../core/rows/sort-layout.js";
import type { Call, SecondThread } from "../../core/second-thread/second-thread.js";
import { HeldRows } from "./held-rows.js";
import { type Packed, RunFile } from "./run-file.js";

/**
 * Holds rows in `room`, and spills them as a sorted run whenever that is full. With a second thread, the room is cut in
 * three after the first run. That thread sorts one part and packs it into another, while the third is written and filled.
 */
export class RunMaker {
  held: HeldRows;
  private spilled: RunFile | undefined;
  /** The one that is held, the one that was before, and the one into which that is packed. */
  private parts: Block[] | undefined;
  private packing: Call | undefined;
  private readonly counts: number;

  constructor(
    private readonly arena: Arena,
    private readonly room: Block,
    private readonly thread: SecondThread | undefined,
  ) {
    this.held = new HeldRows(arena, room);
    this.counts = arena.allocate(RADIX_COUNTS_BYTES).start;
  }

  add(list: number, count: number): void {
    for (let done = 0; (done += this.held.add(list + done * 4, count - done)) < count;) {
      const spilled = (this.spilled ??= new RunFile(this.arena));
      if (this.held.count > 0) this.spillHeld(spilled);
      else {
        // This row is larger than all the room.
        this.finishPacking(spilled);
        spilled.write(list + done++ * 4, 1);
      }
    }
  }

  /** Gives up the file, with all the rows in it. If there is none, they are held and in order. */
  finish(): RunFile | undefined {
    const { spilled } = this;
    if (spilled) this.finishPacking(spilled);
    this.held.sort(this.counts);
    spilled?.write(this.held.list, this.held.count);
    this.spilled = undefined;
    return spilled;
  }

  dispose(): void {
    this.packing?.();
    this.spilled?.close();
    this.packing = this.spilled = undefined;
  }

  private spillHeld(spilled: RunFile): void {
    const { arena, counts, held, parts, thread } = this;
    const packed = this.awaitPacked(spilled);
    if (parts) this.packing = thread?.call("sortAndPack", parts[0].start, counts, spilled.packInto(parts[1]));
    if (packed) spilled.append(packed);
    if (!this.packing) {
      held.sort(counts);
      spilled.write(held.list, held.count);
    }
    this.parts = parts ? [parts[2], parts[0], parts[1]] : thread && thirdsOf(this.room);
    this.held = new HeldRows(arena, this.parts?.[0] ?? this.room);
  }

  private awaitPacked(spilled: RunFile): Packed | undefined {
    const { packing, parts } = this;
    if (!packing || !parts) return undefined;
    this.packing = undefined;
    packing();
    return spilled.packedIn(parts[2]);
  }

  private finishPacking(spilled: RunFile): void {
    const packed = this.awaitPacked(spilled);
    if (packed) spilled.append(packed);
  }
}

function thirdsOf({ start, end }: Block): Block[] {
  const size = Math.floor((end - start) / 24) * 8;
  return [0, 1, 2].map((index) => ({ start: start + index * size, end: start + (index + 1) * size }));
}
