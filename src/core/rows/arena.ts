// The main thread's kernel, and the memory that it hands out. There is one of each to a process.
import { readFileSync } from "node:fs";
import { DIST } from "../dist.js";
import { noAddressSpace, outOfMemory } from "./address-space.js";
import { compile, instantiate, type Kernel, MOST_PAGES, PAGE, reserveSpace } from "./kernel.js";
import { ROW_KEY, SCRATCH_BYTES, SLACK } from "./layout.js";

export const MOST_BYTES = MOST_PAGES * PAGE;

const reserved = reserveSpace();
/** Without a memory, a stand-in lets the program load, so that it can give help or say what is wrong. */
const space = reserved ?? { buffer: new SharedArrayBuffer(64 * PAGE), grow: requireKernel };
export const sharedKernel = { code: compile(readFileSync(new URL("./kernel.wasm", DIST))), space };

/** To be called before any work on rows. */
export function requireKernel(): void {
  if (!reserved) throw noAddressSpace();
}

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

  /** Leaves all below this address unused. Tests reach the high addresses this way, at no cost. */
  skipTo(address: number): void {
    this.top = Math.max(this.top, Math.ceil(address / PAGE) * PAGE);
  }

  private grow(needed: number): void {
    if (needed > MOST_BYTES) throw outOfMemory("kernel");
    if (!this.growTo(Math.min(needed * 1.5, MOST_BYTES)) && !this.growTo(needed)) throw outOfMemory("system");
    this.bytes = Buffer.from(space.buffer);
    this.words = new Uint32Array(space.buffer);
    this.times = new Float64Array(space.buffer);
    this.view = new DataView(space.buffer);
  }

  private growTo(size: number): boolean {
    try {
      space.grow(Math.ceil((size - this.bytes.length) / PAGE));
      return true;
    } catch {
      return false;
    }
  }
}

export const memory = new Memory();
export const kernel = (reserved && instantiate(sharedKernel, memory.allocate(SCRATCH_BYTES).start)) as Kernel;
