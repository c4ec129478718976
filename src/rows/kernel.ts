// The main thread's kernel, and the memory that it hands out. There is one of each to a process.
import { readFileSync } from "node:fs";
import { LimitError } from "../errors.js";
import { compile, instantiate, MOST_PAGES, PAGE } from "./instance.js";
import { ROW_KEY, SCRATCH_BYTES, SLACK } from "./layout.js";

const MOST_BYTES = MOST_PAGES * PAGE;

export const sharedKernel = compile(readFileSync(new URL("../kernel.wasm", import.meta.url)));
const { space } = sharedKernel;

/** A stretch of the kernel's memory. */
export interface Block {
  readonly start: number;
  readonly end: number;
}

class Memory {
  // The views are replaced when memory grows, so none may be kept across an allocation.
  bytes = Buffer.from(space.buffer);
  words = new Uint32Array(space.buffer);
  times = new Float64Array(space.buffer);
  view = new DataView(space.buffer);
  /** The first page holds the kernel's own data. */
  private top = PAGE;
  private readonly spare = new Map<number, Block[]>();

  keyOf(row: number): number {
    return this.words[row * 2 + ROW_KEY / 4];
  }

  /** At least `size` bytes, with slack after them. They may hold anything. */
  allocate(size: number): Block {
    const rounded = 2 ** Math.ceil(Math.log2(Math.max(size, 64)));
    const reused = this.spare.get(rounded)?.pop();
    if (reused) return reused;
    const block = { start: this.top, end: this.top + rounded };
    if (block.end + SLACK > this.bytes.length) this.grow(block.end + SLACK);
    this.top = block.end + SLACK;
    return block;
  }

  allocateZeroed(size: number): Block {
    const block = this.allocate(size);
    this.bytes.fill(0, block.start, block.end);
    return block;
  }

  /** A copy of the bytes, followed by a zero word. */
  store(bytes: Uint8Array): Block {
    const block = this.allocateZeroed(bytes.length + 4);
    this.bytes.set(bytes, block.start);
    return block;
  }

  /** Returns the bytes written. Left to itself, `Buffer.write` writes nothing once 2 GiB or more follow the address. */
  write(text: string, address: number, encoding: BufferEncoding = "utf8"): number {
    return this.bytes.write(text, address, Math.min(text.length * 3, this.bytes.length - address), encoding);
  }

  free(block: Block): void {
    const size = block.end - block.start;
    const spare = this.spare.get(size) ?? [];
    spare.push(block);
    this.spare.set(size, spare);
  }

  private grow(needed: number): void {
    try {
      if (needed > MOST_BYTES) throw new RangeError();
      space.grow(Math.ceil((Math.min(needed * 1.5, MOST_BYTES) - this.bytes.length) / PAGE));
    } catch {
      throw new LimitError("there is no more memory for rows", "Lower --max-buffer or --max-record.");
    }
    this.bytes = Buffer.from(space.buffer);
    this.words = new Uint32Array(space.buffer);
    this.times = new Float64Array(space.buffer);
    this.view = new DataView(space.buffer);
  }
}

export const memory = new Memory();
export const kernel = instantiate(sharedKernel, memory.allocate(SCRATCH_BYTES).start);
