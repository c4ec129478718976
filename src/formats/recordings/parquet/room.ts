import { copyBytes } from "../../../core/bytes.js";
import type { Arena } from "../../../core/rows/arena.js";
import type { Block } from "../../../core/rows/memory.js";

/** The kernel reads in blocks of this size. */
const SLACK = 16;

/** A block of the kernel's memory that is replaced when it is too small. */
export class Room {
  private block: Block | undefined;

  constructor(private readonly arena: Arena) {}

  get start(): number {
    return this.block?.start ?? 0;
  }

  /** What it had is lost if it has to grow, but for so many bytes at its start. Returns where it then starts. */
  fit(size: number, kept = 0): number {
    const { arena, block } = this;
    if (!block) this.block = arena.allocate(size + SLACK);
    else if (block.end - block.start < size + SLACK) this.block = arena.enlarge(block, kept, size + SLACK);
    return this.start;
  }

  hold({ buffer, byteLength, byteOffset }: ArrayBufferView): void {
    const start = this.fit(byteLength);
    copyBytes(new Uint8Array(buffer, byteOffset, byteLength), this.arena.bytes, start);
  }

  close(): void {
    if (this.block) this.arena.free(this.block);
  }
}
