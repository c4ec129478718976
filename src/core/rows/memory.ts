// Hands out blocks of the kernel's memory.
import { copyBytes } from "../bytes.js";
import { outOfMemory, tooManyExpressions } from "./address-space.js";
import { type Kernel, MOST_PAGES, PAGE } from "./kernel.js";
import { SLACK } from "./layout.js";
import { FIRST_FREE_ADDRESS, type Space } from "./spaces.js";

export const MOST_BYTES = MOST_PAGES * PAGE;

/** A stretch of the kernel's memory. */
export interface Block {
  readonly start: number;
  readonly end: number;
}

export class Memory {
  // The views are replaced when memory grows, so none may be kept across an allocation.
  bytes: Buffer;
  words: Uint32Array;
  times: Float64Array;
  view: DataView;
  readonly kernel: Kernel;
  private top = FIRST_FREE_ADDRESS;
  private vectorBytes = 0;
  private readonly spare = new Map<number, Block[]>();

  constructor(readonly space: Space) {
    const { buffer } = space.shared.space;
    this.kernel = space.kernel;
    this.bytes = Buffer.from(buffer);
    this.words = new Uint32Array(buffer);
    this.times = new Float64Array(buffer);
    this.view = new DataView(buffer);
  }

  /** At least `size` bytes, with slack after them. They may hold anything. */
  allocate(size: number): Block {
    const rounded = 2 ** Math.ceil(Math.log2(Math.max(size, 64)));
    const reused = this.spare.get(rounded)?.pop();
    if (reused) return reused;
    const block = { start: this.top, end: this.top + rounded };
    if (block.end + SLACK > this.bytes.length) this.grow(block.end + SLACK);
    this.top = block.end + SLACK;
    this.space.unused = Math.max(this.space.unused, this.top);
    return block;
  }

  /** Returns its address. It is never freed. */
  allocateVector(size: number): number {
    this.vectorBytes += size;
    return this.allocate(size).start;
  }

  allocateZeroed(size: number): Block {
    const { unused } = this.space;
    const block = this.allocate(size);
    if (block.start < unused) this.bytes.fill(0, block.start, block.end);
    return block;
  }

  /** A zeroed list that the kernel can be given by its `byteOffset`. Unlike the other views, it outlasts growth. */
  newList(length: number): Int32Array {
    const { start } = this.allocateZeroed(length * 4);
    return new Int32Array(this.words.buffer, start, length);
  }

  /** That list if it is long enough, and otherwise a longer one with its entries. */
  lengthen(list: Int32Array, length: number): Int32Array {
    if (length <= list.length) return list;
    const longer = this.newList(2 ** Math.ceil(Math.log2(length)));
    longer.set(list);
    return longer;
  }

  /** Copies a stretch of any list to an address. */
  copyList(list: Int32Array, from: number, count: number, address: number): void {
    copyBytes(new Uint8Array(list.buffer, list.byteOffset + from * 4, count * 4), this.bytes, address);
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

  /** Returns its end. A call to write costs as much as a short text does byte by byte. */
  writeShort(text: string, address: number): number {
    const { bytes } = this;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code > 0x7f) return address + this.write(text, address);
      bytes[address + index] = code;
    }
    return address + text.length;
  }

  /** A block of at least `size` bytes in place of this one, with the same first `length`. */
  enlarge(block: Block, length: number, size: number): Block {
    const larger = this.allocate(size);
    this.bytes.copyWithin(larger.start, block.start, block.start + length);
    this.free(block);
    return larger;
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
    if (needed > MOST_BYTES) throw this.vectorBytes > MOST_BYTES / 2 ? tooManyExpressions() : outOfMemory("kernel");
    if (!this.growTo(Math.min(needed * 1.5, MOST_BYTES)) && !this.growTo(needed)) throw outOfMemory("system");
    const { buffer } = this.space.shared.space;
    this.bytes = Buffer.from(buffer);
    this.words = new Uint32Array(buffer);
    this.times = new Float64Array(buffer);
    this.view = new DataView(buffer);
  }

  private growTo(size: number): boolean {
    try {
      this.space.shared.space.grow(Math.ceil((size - this.bytes.length) / PAGE));
      return true;
    } catch {
      return false;
    }
  }
}
