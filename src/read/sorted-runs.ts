import type { SpillFile } from "../io/spill.js";
import { ROW_BOUNDS, ROW_SIZE } from "../rows/layout.js";
import { signOf } from "../time/instant.js";

/** Rows end to end, outside the kernel's memory. Places count in doubles, as row numbers do. */
export class Shelf {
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
export interface Run {
  number: number;
  shelf: Shelf;
  place: number;
  /** Moves to the next row. Returns false at the end. */
  advance(): boolean;
}

/** Of equal times, the earlier run's comes first, which keeps the sort stable. */
export function compareRuns(left: Run, right: Run): number {
  const first = left.shelf.times;
  const second = right.shelf.times;
  return (
    Math.sign(signOf(first[left.place] - second[right.place], first[left.place + 1] - second[right.place + 1])) ||
    left.number - right.number
  );
}

export class ShelfRun implements Run {
  place = 0;
  private taken = 0;

  constructor(
    readonly number: number,
    readonly shelf: Shelf,
    private readonly places: number[],
  ) {}

  advance(): boolean {
    if (this.taken === this.places.length) return false;
    this.place = this.places[this.taken++];
    return true;
  }
}

export class FileRun implements Run {
  place = 0;
  shelf: Shelf;

  constructor(
    readonly number: number,
    private readonly file: SpillFile,
    /** Of the shelf's first row. */
    private position: number,
    private readonly end: number,
    readBytes: number,
  ) {
    this.shelf = new Shelf(readBytes);
  }

  advance(): boolean {
    if (this.shelf.length > 0) this.place += this.shelf.lengthAt(this.place);
    const left = this.shelf.length - this.place;
    if (left * 8 >= ROW_BOUNDS && left >= this.shelf.lengthAt(this.place)) return true;
    this.position += this.place * 8;
    this.place = 0;
    if (this.position === this.end) return false;
    this.refill();
    if (this.shelf.lengthAt(0) > this.shelf.length) {
      this.shelf = new Shelf(this.shelf.lengthAt(0) * 8);
      this.refill();
    }
    return true;
  }

  private refill(): void {
    this.shelf.length = Math.min(this.shelf.times.length, (this.end - this.position) / 8);
    this.file.fill(this.shelf.bytes(), this.position);
  }
}

export function copyRow(from: Uint32Array, source: number, to: Uint32Array, target: number, length: number): void {
  for (let index = 0; index < length * 2; index++) to[target * 2 + index] = from[source * 2 + index];
}
