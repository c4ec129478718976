// Spells decoded values as CSV cells and JSON, in the kernel's memory, where numbers are printed.
import { copyBytes } from "../../core/bytes.js";
import type { Arena } from "../../core/rows/arena.js";
import type { Block } from "../../core/rows/memory.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import { copyOf } from "../../io/buffers.js";

const FIRST_BYTES = 1 << 16;
/** No number takes more, with what the kernel may write past it. */
const NUMBER_BYTES = 64;
const NEEDS_QUOTES = /[",\r\n]|^[ \t#%\0]|[ \t]$/;

/** A text that is written again and again, kept in words so that four bytes go at once. */
export class Phrase {
  readonly length: number;
  readonly words: number[] = [];

  constructor(text: string) {
    const padded = Buffer.from(`${text}\0\0\0`);
    this.length = padded.length - 3;
    for (let at = 0; at < this.length; at += 4) this.words.push(padded.readInt32LE(at));
  }
}

/** The line of a table's names. */
export function headerOf(names: readonly string[]): string {
  return `${names.map((name) => `"${name.replaceAll('"', '""')}"`).join(",")}\n`;
}

export class TextWriter {
  private block: Block;
  private at: number;

  constructor(private readonly arena: Arena) {
    this.block = arena.allocate(FIRST_BYTES);
    this.at = this.block.start;
  }

  /** Setting it takes back what was written last. */
  get length(): number {
    return this.at - this.block.start;
  }

  set length(length: number) {
    this.at = this.block.start + length;
  }

  /** Whether it is time to take the text. */
  get isFull(): boolean {
    return this.length >= THRESHOLDS.chunkBytes / 2;
  }

  take(): Buffer {
    const text = copyOf(this.arena.bytes.subarray(this.block.start, this.at));
    this.at = this.block.start;
    return text;
  }

  /** Takes back, and gives, what was written after the text had this length. */
  takeFrom(length: number): Buffer {
    const text = Buffer.from(this.arena.bytes.subarray(this.block.start + length, this.at));
    this.length = length;
    return text;
  }

  close(): void {
    this.arena.free(this.block);
  }

  byte(byte: number): void {
    this.makeRoom(1);
    this.arena.bytes[this.at++] = byte;
  }

  /** As they are. */
  bytes(source: Uint8Array, start = 0, end = source.length): void {
    this.makeRoom(end - start);
    const { bytes } = this.arena;
    // A call to copy costs as much as a short text does byte by byte.
    if (end - start > NUMBER_BYTES) copyBytes(source.subarray(start, end), bytes, this.at);
    else for (let from = start, to = this.at; from < end;) bytes[to++] = source[from++];
    this.at += end - start;
  }

  phrase({ length, words }: Phrase): void {
    this.makeRoom(length + 3);
    const { arena, at } = this;
    const { view } = arena;
    for (let index = 0; index < words.length; index++) view.setInt32(at + index * 4, words[index], true);
    this.at = at + length;
  }

  /** As it is. */
  text(text: string): void {
    this.makeRoom(text.length * 3);
    this.at += this.arena.write(text, this.at);
  }

  /** A double, or a whole number that one holds exactly. NaN and the infinities are bare words, in JSON too. */
  number(number: number): void {
    this.makeRoom(NUMBER_BYTES);
    if (Number.isFinite(number)) this.at = this.arena.kernel.spellDouble(this.at, number) >>> 0;
    else this.text(String(number));
  }

  float32(float: number): void {
    this.makeRoom(NUMBER_BYTES);
    if (Number.isFinite(float)) this.at = this.arena.kernel.spellFloat(this.at, float) >>> 0;
    else this.text(String(float));
  }

  /** A 64-bit whole number from its halves. Only the high one may be negative. */
  int64(high: number, low: number): void {
    if (Math.abs(high) < 2 ** 21 - 1) this.number(high * 2 ** 32 + low);
    else {
      this.makeRoom(NUMBER_BYTES);
      this.at = this.arena.kernel.spellInt64(this.at, high, low, high < 0) >>> 0;
    }
  }

  /** A text as a cell of a table. */
  cell(text: string): void {
    this.text(NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  }

  private makeRoom(bytes: number): void {
    if (this.at + bytes <= this.block.end) return;
    const { arena, block, length } = this;
    this.block = arena.enlarge(block, length, (length + bytes) * 2);
    this.length = length;
  }
}
