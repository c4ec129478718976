// An external merge sort of rows. A row holds no addresses, so it goes to disk and back as it is.
import { Heap } from "../../core/heap.js";
import type { RowStore } from "../../core/rows/store.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import { compareAt } from "../../core/time/instant.js";
import type { Batch } from "../../formats/source.js";
import { SpillFile } from "../../io/spill.js";
import { compareRuns, copyRow, FileRun, MemoryRun, RowBuffer, type SortedRun } from "./sorted-runs.js";

/** What the sorters of a run hold in memory between them. */
export const SORT_BYTES = THRESHOLDS.sortBytes;
const LEAST_READ_BYTES = 1 << 13;

export class Sorter {
  private buffer: RowBuffer;
  private spill: SpillFile | undefined;
  /** Where each run begins in the file. */
  private readonly starts: number[] = [];
  private runs: Heap<SortedRun> | undefined;

  constructor(
    private readonly store: RowStore,
    private readonly mostBytes: number,
  ) {
    this.buffer = new RowBuffer(Math.min(mostBytes, THRESHOLDS.sortBytes));
  }

  add(row: number): void {
    const length = this.store.arena.sizeOf(row) >> 3;
    if (!this.buffer.fits(length)) {
      this.writeRun();
      if (!this.buffer.fits(length)) this.buffer = new RowBuffer(length * 8);
    }
    this.buffer.add(this.store.arena.words, row, length);
  }

  /** Once all are added: about `budget` bytes of the next rows in order, or nothing at the end. */
  take(budget: number): Batch | undefined {
    const runs = (this.runs ??= this.openRuns());
    if (runs.size === 0) return undefined;
    const room = Math.max(budget, runs.first.buffer.lengthAt(runs.first.place) * 8);
    const first = this.store.reserve(room) / 8;
    const rows: number[] = [];
    let end = first;
    while (runs.size > 0) {
      const { buffer, place } = runs.first;
      const length = buffer.lengthAt(place);
      if ((end + length - first) * 8 > room) break;
      copyRow(buffer.words, place, this.store.arena.words, end, length);
      rows.push(end);
      end += length;
      const run = runs.take();
      if (run.advance()) runs.push(run);
    }
    this.store.claim(end * 8);
    if (runs.size === 0) this.dispose();
    return { rows: Int32Array.from(rows), traits: 0 };
  }

  dispose(): void {
    this.spill?.close();
    this.spill = undefined;
  }

  /** The places of the buffer's rows by time. The times are copied out, so that comparing them stays in the cache. */
  private sortedPlaces(): number[] {
    const { buffer } = this;
    const places: number[] = [];
    for (let place = 0; place < buffer.length; place += buffer.lengthAt(place)) places.push(place);
    const times = new Float64Array(places.length * 2);
    const order = places.map((place, index) => {
      times[index * 2] = buffer.times[place];
      times[index * 2 + 1] = buffer.times[place + 1];
      return index;
    });
    return order.sort((left, right) => Math.sign(compareAt(times, left * 2, right * 2))).map((index) => places[index]);
  }

  private writeRun(): void {
    const { buffer } = this;
    if (buffer.length === 0) return;
    const spill = (this.spill ??= new SpillFile());
    const out = new RowBuffer(THRESHOLDS.sortWriteBytes);
    this.starts.push(spill.length);
    for (const place of this.sortedPlaces()) {
      const length = buffer.lengthAt(place);
      if (!out.fits(length)) {
        spill.append(out.bytes());
        out.length = 0;
      }
      if (out.fits(length)) out.add(buffer.words, place, length);
      else spill.append(buffer.bytes().subarray(place * 8, (place + length) * 8));
    }
    spill.append(out.bytes());
    buffer.length = 0;
  }

  private openRuns(): Heap<SortedRun> {
    const { buffer, spill, starts } = this;
    const heap = new Heap(compareRuns);
    const readBytes = Math.min(THRESHOLDS.sortReadBytes, Math.max(LEAST_READ_BYTES, this.mostBytes / starts.length));
    const runs: SortedRun[] = starts.map(
      (start, number) =>
        new FileRun(number, spill as SpillFile, start, starts.at(number + 1) ?? (spill as SpillFile).length, readBytes),
    );
    runs.push(new MemoryRun(starts.length, buffer, this.sortedPlaces()));
    for (const run of runs) if (run.advance()) heap.push(run);
    return heap;
  }
}
