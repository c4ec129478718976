// Some windows whose records are made at once, where the kernel can see them.
import { VECTOR_ROWS } from "../../../core/expressions/layout.js";
import type { TimeScale } from "../../../core/expressions/scope.js";
import type { Vector } from "../../../core/expressions/vector.js";
import type { Arena } from "../../../core/rows/arena.js";
import { compareAt, Instant } from "../../../core/time/instant.js";
import type { RowList } from "../../../inputs/fields/row-list.js";
import { firstWith, type Steps, type WindowKind } from "../kinds.js";

export class WindowList {
  count = 0;
  /** For each, the place of its first row and the place after its last. */
  readonly spans: Int32Array;
  /** For each, its start and its end, as two doubles each. */
  readonly times: Float64Array;
  private readonly time = new Instant();

  constructor(private readonly arena: Arena) {
    this.spans = arena.newList(VECTOR_ROWS * 2);
    const { buffer, byteOffset } = arena.newList(VECTOR_ROWS * 8);
    this.times = new Float64Array(buffer, byteOffset, VECTOR_ROWS * 4);
  }

  from(window: number): number {
    return this.spans[window * 2];
  }

  to(window: number): number {
    return this.spans[window * 2 + 1];
  }

  loadStart(window: number, time: Instant): Instant {
    return time.load(this.times, window * 4);
  }

  loadEnd(window: number, time: Instant): Instant {
    return time.load(this.times, window * 4 + 2);
  }

  endsWithNext(window: number): boolean {
    return window + 1 < this.count && compareAt(this.times, window * 4 + 2, window * 4 + 6) === 0;
  }

  /** Becomes the steps that have some of these rows, and that a later one has passed. */
  findSteps(steps: Steps, { address, rows }: RowList, from: number, to: number): void {
    const { arena, spans, time, times } = this;
    steps.startOf(time.load(arena.times, rows[from])).store(times, 0);
    const { high, low } = steps.length;
    this.count = arena.kernel.findSteps(address, from, to, spans.byteOffset, times.byteOffset, high, low);
  }

  /** The same for any other kind. The first row must be one that belongs in a window. */
  cut(kind: WindowKind, { rows }: RowList, from: number, to: number, truths: Vector | undefined): void {
    const { time, times } = this;
    const rowTimes = this.arena.times;
    for (this.count = 0; from < to;) {
      const end = truths ? firstWith(false, truths, from, to) : (kind.endOfWindow?.(from, to) ?? to);
      if (end === to) return;
      time.load(rowTimes, rows[from]).store(times, this.count * 4);
      (kind.gap ? time.load(rowTimes, rows[end - 1]).add(kind.gap) : time.load(rowTimes, rows[end])).store(
        times,
        this.count * 4 + 2,
      );
      this.addSpan(from, end);
      from = truths ? firstWith(true, truths, end, to) : end;
    }
  }

  /** Becomes these steps and the empty ones between them, up to `most`. */
  fillGaps(steps: WindowList, length: Instant, most: number): void {
    const { time, times } = this;
    let step = 0;
    for (this.count = 0, steps.loadStart(0, time); step < steps.count && this.count < most;) {
      const from = steps.from(step);
      const to = time.compareAt(steps.times, step * 4) === 0 ? steps.to(step++) : from;
      time.store(times, this.count * 4);
      time.add(length).store(times, this.count * 4 + 2);
      this.addSpan(from, to);
    }
  }

  /** Gives `out` their lengths, from the `first` on. Returns the first that is not plain. */
  measure({ places }: TimeScale, first: number, out: Vector): number {
    return this.arena.kernel.measureWindows(this.times.byteOffset, places, first, this.count, out.address);
  }

  /** Adds one whose span is in place already, with the times of one in another list. */
  addTimesOf(other: WindowList, window: number): void {
    for (let part = 0; part < 4; part++) this.times[this.count * 4 + part] = other.times[window * 4 + part];
    this.count++;
  }

  addSpan(from: number, to: number): void {
    this.spans[this.count * 2] = from;
    this.spans[this.count++ * 2 + 1] = to;
  }
}
