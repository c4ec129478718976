import type { Arena } from "../../core/rows/arena.js";
import type { Block } from "../../core/rows/memory.js";
import type { SecondThread } from "../../core/second-thread/second-thread.js";
import { HeldRows, type Packing } from "./held-rows.js";
import { RunFile } from "./run-file.js";

/**
 * Holds rows in `room`, and spills them as a sorted run whenever that is full. With a second thread, the room is cut in
 * two after the first run, and that thread sorts and writes one half while the other is filled.
 */
export class RunMaker {
  held: HeldRows;
  private spilled: RunFile | undefined;
  /** The first is the one that is being filled. */
  private halves: Block[] | undefined;

  constructor(
    private readonly arena: Arena,
    private readonly room: Block,
    private readonly packing: Packing,
    private readonly thread: SecondThread | undefined,
  ) {
    this.held = new HeldRows(arena, room, packing);
  }

  add(list: number, count: number): void {
    for (let done = 0; (done += this.held.add(list + done * 4, count - done)) < count;) {
      const spilled = (this.spilled ??= new RunFile(this.arena, this.packing));
      if (this.held.packedBytes > 0) this.makeRun(spilled);
      // This row is larger than all the room.
      else spilled.writeListed(list + done++ * 4, 1);
    }
  }

  /** Gives up the file, with all the rows in it. If there is none, they are held and in order. */
  finish(): RunFile | undefined {
    const { spilled } = this;
    if (spilled) spilled.write(this.held);
    else this.held.sort();
    this.spilled = undefined;
    return spilled;
  }

  dispose(): void {
    this.spilled?.close();
    this.spilled = undefined;
  }

  private makeRun(spilled: RunFile): void {
    const { halves, room, thread } = this;
    spilled.write(this.held, halves && thread);
    this.halves = halves?.toReversed() ?? (thread && halvesOf(room));
    this.held = new HeldRows(this.arena, this.halves?.[0] ?? room, this.packing);
  }
}

function halvesOf({ start, end }: Block): Block[] {
  const middle = start + Math.floor((end - start) / 16) * 8;
  return [
    { start, end: middle },
    { start: middle, end },
  ];
}
