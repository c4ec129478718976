import { copyBytes } from "../../core/bytes.js";
import type { Arena } from "../../core/rows/arena.js";
import { SCAN_AT, SCAN_BYTES, SCAN_END, SCAN_LINE } from "../../core/rows/layout.js";
import type { Block } from "../../core/rows/memory.js";

/** The text that a scanner has yet to read, in the kernel's memory, with the scanner's settings and progress. */
export class TextBuffer {
  /** Set while the text is scanned ahead. Any change to the text or the settings makes that work stale. */
  beforeChange: (() => void) | undefined = undefined;
  /** Whether the last scan left nothing but the start of a record, and nothing has changed since. */
  isScanned = false;
  private readonly settings: Block;
  private text: Block;

  constructor(readonly arena: Arena) {
    this.settings = arena.allocateZeroed(SCAN_BYTES);
    this.text = arena.allocate(0);
    this.at = this.text.start;
    this.set(SCAN_END, this.text.start);
    this.line = 1;
  }

  get address(): number {
    return this.settings.start;
  }

  get at(): number {
    return this.get(SCAN_AT);
  }

  set at(address: number) {
    this.set(SCAN_AT, address);
  }

  get line(): number {
    return this.arena.times[(this.address + SCAN_LINE) / 8];
  }

  set line(line: number) {
    this.beforeChange?.();
    this.arena.times[(this.address + SCAN_LINE) / 8] = line;
  }

  get length(): number {
    return this.get(SCAN_END) - this.at;
  }

  /** A view, which lasts until the next allocation. */
  get unread(): Buffer {
    return this.arena.bytes.subarray(this.at, this.get(SCAN_END));
  }

  get(setting: number): number {
    return this.arena.words[(this.address + setting) / 4];
  }

  set(setting: number, value: number | boolean): void {
    this.beforeChange?.();
    this.isScanned = false;
    this.arena.words[(this.address + setting) / 4] = Number(value);
  }

  append(bytes: Uint8Array): void {
    this.beforeChange?.();
    const { at, length, text } = this;
    // Room for an unfinished record beside the next chunk saves growing again at once.
    if (length + bytes.length > text.end - text.start) this.text = this.arena.allocate((length + bytes.length) * 1.25);
    const { start } = this.text;
    if (start !== at) this.arena.bytes.copyWithin(start, at, at + length);
    if (this.text !== text) this.arena.free(text);
    copyBytes(bytes, this.arena.bytes, start + length);
    this.arena.bytes[start + length + bytes.length] = 0;
    this.at = start;
    this.set(SCAN_END, start + length + bytes.length);
  }

  dispose(): void {
    this.beforeChange?.();
    this.arena.free(this.settings);
    this.arena.free(this.text);
  }
}
