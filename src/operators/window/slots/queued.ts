// Windows that each have bounds of their own, or that go by the rows around them. Either this or `Windows` has all the windows
// that are yet to be written. A batch is cut as a whole, so a key may have several, which wait in the order of their ends.
import { VECTOR_ROWS } from "../../../core/expressions/layout.js";
import { Scalar } from "../../../core/expressions/scalar.js";
import type { Vector } from "../../../core/expressions/vector.js";
import type { Results } from "../../../core/messages/results.js";
import { THRESHOLDS } from "../../../core/thresholds.js";
import { Instant } from "../../../core/time/instant.js";
import { areSameFields } from "../stars.js";
import type { Window } from "../window.js";
import type { BulkParts } from "../bulk/parts.js";
import { Backoff } from "./backoff.js";
import { CarriedCall } from "./carried-call.js";
import { Cutter } from "./cutter.js";
import { NO_SLOT, WindowQueue } from "./queue.js";
import { Slots } from "./slots.js";
import { SlottedWindows } from "./slotted.js";
import { SlotWriter } from "./writer.js";
import { WrittenTimes } from "./written-times.js";

/** Each window takes two places in a list of rows. */
const MOST_AT_ONCE = VECTOR_ROWS / 2;

export class SlottedQueue extends SlottedWindows {
  protected readonly slots: Slots;
  private readonly queue = new WindowQueue();
  private readonly written: WrittenTimes | undefined;
  private readonly carried: readonly CarriedCall[];
  /** By place in the batch, for those calls. */
  private readonly seriesOfRows: Int32Array;
  private readonly cutter: Cutter;
  private readonly writer: SlotWriter;
  private hasAll = false;
  private readonly backoff = new Backoff();
  /** Of the window in hand. */
  private readonly times = { start: new Instant(), end: new Instant(), startText: "", endText: "" };

  constructor(parts: BulkParts) {
    super(parts);
    const { queue } = this;
    const { aggregator, copiesTimes, kind, store } = parts;
    const slots = (this.slots = new Slots(store.arena, this.context));
    const written = (this.written = copiesTimes ? new WrittenTimes(store, kind.endsAt === "row") : undefined);
    const carried = (this.carried = aggregator.carrying.map((place) => new CarriedCall(parts, place, queue, slots)));
    this.seriesOfRows = store.arena.newList(VECTOR_ROWS);
    const label = new Scalar();
    this.cutter = new Cutter(parts, { queue, slots, written, carried });
    this.writer = new SlotWriter(parts, slots, (slot) => queue.loadLabel(slot, label));
  }

  take(from: number, until: Instant, truths: Vector | undefined): number {
    const { carried, cutter, queue, seriesOfRows } = this;
    const { finder, groups, keepsEmpty, scope, store, windows } = this.parts;
    const { list } = scope;
    if (this.spoiltVersion === list.version || (keepsEmpty && windows.keys < THRESHOLDS.keysForEmptySlots)) return from;
    let to = list.firstAtOrAfter(this.limitAt(from, until), from);
    if (!this.prepare(from, to)) return from;
    cutter.fields = this.fields;
    if (!this.hasAll && !(this.backoff.countDown(to - from) && this.adopt())) {
      this.spoiltVersion = list.version;
      return from;
    }
    const { count } = queue;
    finder.numberAll(from, to, groups.ofRows);
    cutter.makeRoom(to - from);
    if (carried.length > 0)
      store.arena.kernel.copyList(seriesOfRows.byteOffset + from * 4, groups.ofRows.byteOffset + from * 4, to - from);
    if ((to = cutter.cut(groups.ofRows, from, to, truths)) === from) return from;
    for (const call of carried) call.take(seriesOfRows, groups.ofRows, from, to);
    this.countBytesOf(queue.count - count);
    this.add(from, to);
    this.backoff.noteTaken(to - from);
    scope.loadTime(to - 1, windows.reached);
    return to;
  }

  isDue(time: Instant): boolean {
    return this.queue.first !== NO_SLOT && this.isDueAt(this.queue.first, time);
  }

  write(time: Instant, results: Results, mayStop: boolean): number {
    const { queue, rows } = this;
    const isDue = (slot: number) => this.isDueAt(slot, time);
    // With --keep-empty, to write one step adds windows to the next.
    const most = this.parts.keepsEmpty ? 1 : MOST_AT_ONCE;
    while (this.isDue(time) && !(mayStop && results.full)) {
      const due = queue.listDue(isDue, most);
      const left = due.length - this.emit(due, results);
      if (left > 0) return rows - this.rows + this.emitAsObjects(left, time, results);
    }
    return rows - this.rows;
  }

  release(): void {
    const { carried, cutter, queue, written } = this;
    const { windows } = this.parts;
    if (!this.hasAll) return;
    for (const slot of queue.listAll()) {
      const series = windows.series[queue.seriesOf(slot)];
      const window = windows.resume(series, queue.loadEnd(slot, this.times.end));
      if (!cutter.isOpen(slot)) series.open = undefined;
      cutter.close(slot);
      queue.loadStart(slot, window.start);
      queue.loadLabel(slot, window.label);
      window.followsGap = queue.followsGap(slot);
      written?.giveTo(window, slot);
      for (const call of carried) call.releaseInto(window, slot);
      this.releaseInto(window, slot);
    }
    for (const call of carried) call.clear();
    queue.clear();
    this.clear();
    this.hasAll = false;
    this.backoff.noteMove(windows.keys);
  }

  lowerToStart(time: Instant): void {
    const { start } = this.times;
    for (const slot of this.queue.listAll()) if (this.queue.loadStart(slot, start).compare(time) < 0) time.copy(start);
  }

  /** With `--keep-empty`, it cuts no more than a step at a time, as keys with no rows get their windows in between. */
  private limitAt(index: number, until: Instant): Instant {
    const { keepsEmpty, kind, scope } = this.parts;
    const { times } = this;
    if (!keepsEmpty) return until;
    kind.steps?.enclose(scope.loadTime(index, times.start), times);
    return times.end.compare(until) < 0 ? times.end : until;
  }

  private isDueAt(slot: number, time: Instant): boolean {
    return this.parts.windows.isPast(this.queue.loadEnd(slot, this.times.end), time);
  }

  /** For rows that have been cut. */
  private add(from: number, to: number): void {
    const { numbers, spans } = this.slots;
    const { aggregator, groups, store } = this.parts;
    groups.tally(from, to, this.queue.limit);
    const hasOutsiders = groups.putLast(NO_SLOT);
    groups.place(spans.byteOffset, aggregator.order, 0);
    if (hasOutsiders) groups.count--;
    store.arena.kernel.copyList(numbers.byteOffset, groups.numbers.byteOffset, groups.count);
    if (groups.count > 0) this.addGroups(spans[groups.count * 2 - 1]);
  }

  /** As far as they are plain. Returns how many that is. */
  private emit(due: readonly number[], results: Results): number {
    const { carried, queue, slots, written, times, writer } = this;
    const { readsTimes } = this.parts.records;
    const most = Math.min(this.shape.most, MOST_AT_ONCE);
    for (let from = 0; from < due.length;) {
      writer.begin(results);
      for (let at = from; at < Math.min(from + most, due.length); at++) {
        const slot = due[at];
        for (const call of carried) call.finish(slot);
        queue.loadStart(slot, times.start);
        queue.loadEnd(slot, times.end);
        if (readsTimes) written?.giveTo(times, slot);
        writer.add(
          slot,
          queue.seriesOf(slot),
          times,
          written?.firstOf(slot) ?? slots.rowOf(slot),
          written?.enderOf(slot),
        );
      }
      const count = writer.write(this.shape.cells, this.fields, results);
      if (count === 0) return from;
      const before = queue.count;
      for (const to = from + count; from < to; from++) this.remove(due[from]);
      this.countBytesOf(queue.count - before);
    }
    return due.length;
  }

  /** Releases all, and emits so many. Those may be finished, so no checkpoint may come first. Returns how many rows they had. */
  private emitAsObjects(count: number, time: Instant, results: Results): number {
    const { records, scope, windows } = this.parts;
    let rows = 0;
    this.backoff.noteFailure(scope.list.count);
    this.release();
    for (; count > 0; count--) {
      const window = windows.takeDue(time) as Window;
      rows += window.rows;
      records.add(window, results);
    }
    return rows;
  }

  private remove(slot: number): void {
    const { cutter, queue, slots } = this;
    const { keepsEmpty, windows } = this.parts;
    const series = queue.seriesOf(slot);
    const goesOn = keepsEmpty && cutter.isOpen(slot) && windows.goesOnAt(queue.loadEnd(slot, this.times.end));
    this.rows -= slots.rowsIn(slot);
    cutter.close(slot);
    slots.free(slot);
    this.fields?.free(slot);
    queue.remove(slot);
    if (goesOn) cutter.beginEmpty(series, this.times.end);
  }

  /** Takes over all from `Windows`, if it can. Returns whether it could. */
  private adopt(): boolean {
    const { aggregator, windows } = this.parts;
    aggregator.flush();
    const all = windows.series.flatMap((series) => series.windows);
    this.backoff.noteMove(windows.keys);
    if (!all.every((window) => this.canAdopt(window))) return false;
    this.cutter.makeRoom(all.length);
    for (const window of all.sort((one, other) => one.end.compare(other.end))) {
      const slot = this.cutter.adopt(window);
      this.slots.takeRowsOf(window, slot);
      this.rows += window.rows;
      this.written?.adopt(window, slot);
      for (const call of this.carried) call.adopt(window, slot);
      this.handOver(window, slot);
    }
    windows.dropAll();
    this.countBytesOf(all.length);
    return (this.hasAll = true);
  }

  private canAdopt(window: Window): boolean {
    const { windows } = this.parts;
    return (
      windows.isWanted(window) && this.hasFields(window) && (this.written?.canAdopt(window) ?? window.startText === "")
    );
  }

  /** Whether it has those of `*` that it would have in a slot. */
  private hasFields({ series, stars }: Window): boolean {
    const list = this.fields?.lists.of(series.starFields);
    const { fields } = list ?? this.shape.cells;
    return areSameFields(stars?.fields ?? [], fields) && list?.isWithin !== false;
  }
}
