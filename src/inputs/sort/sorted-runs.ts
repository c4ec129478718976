import { ROW_BOUNDS, ROW_SIZE } from "../../core/rows/layout.js";
import { signOf } from "../../core/time/instant.js";
import type { SpillFile } from "../../io/spill.js";

/** Rows end to end, outside the kernel's memory. Places count in doubles, as row numbers do. */
export class RowBuffer {
  readonly words: Uint32Array;
  readonly times: Float64Array;
  length = 0;

  constructor(bytes: number) {
    this.times = new Float64Array(Math.ceil(bytes / 8));
    this.words = new Uint32Array(this.times.buffer);
  }

  lengthAt(place: number): number {
    return (this.words[place * 2 + ROW_SIZE / 4] + 7) >>> 3;
  }

  fits(length: number): boolean {
    return this.length + length <= this.times.length;
  }

  add(from: Uint32Array, place: number, length: number): void {
    copyRow(from, place, this.words, this.length, length);
    this.length += length;
  }

  bytes(): Uint8Array {
    return new Uint8Array(this.times.buffer, 0, this.length * 8);
  }
}

/** A sorted run, at its next row. */
export interface SortedRun {
  number: number;
  buffer: RowBuffer;
  place: number;
  /** Moves to the next row. Returns false at the end. */
  advance(): boolean;
}

/** Of equal times, the earlier run's comes first, which keeps the sort stable. */
export function compareRuns(left: SortedRun, right: SortedRun): number {
  const first = left.buffer.times;
  const second = right.buffer.times;
  return (
    Math.sign(signOf(first[left.place] - second[right.place], first[left.place + 1] - second[right.place + 1])) ||
    left.number - right.number
  );
}

export class MemoryRun implements SortedRun {
  place = 0;
  private taken = 0;

  constructor(
    readonly number: number,
    readonly buffer: RowBuffer,
    private readonly places: number[],
  ) {}

  advance(): boolean {
    if (this.taken === this.places.length) return false;
    this.place = this.places[this.taken++];
    return true;
  }
}

export class FileRun implements SortedRun {
  place = 0;
  buffer: RowBuffer;

  constructor(
    readonly number: number,
    private readonly file: SpillFile,
    /** Of the buffer's first row. */
    private position: number,
    private readonly end: number,
    readBytes: number,
  ) {
    this.buffer = new RowBuffer(readBytes);
  }

  advance(): boolean {
    if (this.buffer.length > 0) this.place += this.buffer.lengthAt(this.place);
    const left = this.buffer.length - this.place;
    if (left * 8 >= ROW_BOUNDS && left >= this.buffer.lengthAt(this.place)) return true;
    this.position += this.place * 8;
    this.place = 0;
    if (this.position === this.end) return false;
    this.refill();
    if (this.buffer.lengthAt(0) > this.buffer.length) {
      this.buffer = new RowBuffer(this.buffer.lengthAt(0) * 8);
      this.refill();
    }
    return true;
  }

  private refill(): void {
    this.buffer.length = Math.min(this.buffer.times.length, (this.end - this.position) / 8);
    this.file.fill(this.buffer.bytes(), this.position);
  }
}

export function copyRow(from: Uint32Array, source: number, to: Uint32Array, target: number, length: number): void {
  for (let index = 0; index < length * 2; index++) to[target * 2 + index] = from[source * 2 + index];
}
