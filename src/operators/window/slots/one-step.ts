// The windows of all keys for the step that outlasts a batch, or for the whole input. Mostly a slot is the whole window. If its
// key has a window open in `Windows` too, the slot only takes rows on that one's behalf.
import type { Results } from "../../../core/messages/results.js";
import { Instant } from "../../../core/time/instant.js";
import type { Steps } from "../kinds.js";
import type { BulkParts } from "../bulk/parts.js";
import { KeySlots } from "./key-slots.js";
import { SlottedWindows } from "./slotted.js";
import { SlotWriter } from "./writer.js";

export class SlottedStep extends SlottedWindows {
  protected readonly slots: KeySlots;
  /** Without `--every`, it has no bounds. */
  private readonly step = { start: new Instant(), end: new Instant().set(Infinity, 0), startText: "", endText: "" };
  /** Without it, each slot stands in for a window that is open in `Windows` too. */
  private readonly writer: SlotWriter | undefined;
  private readonly time = new Instant();

  constructor(parts: BulkParts) {
    super(parts);
    this.slots = new KeySlots(parts.store.arena, this.context);
    this.writer = parts.kind.steps && new SlotWriter(parts, this.slots);
  }

  /** Whether `Windows` has none, which would have to be written among those of the slots. */
  private get hasAllWindows(): boolean {
    return this.writer !== undefined && !this.parts.windows.nextDue;
  }

  isDue(time: Instant): boolean {
    return this.slots.used > 0 && this.step.end.compare(time) <= 0;
  }

  lowerToStart(time: Instant): void {
    if (this.writer && this.isDue(time)) time.copy(this.step.start);
  }

  /** It stops at the end of the step. */
  take(from: number, until: Instant): number {
    const { slots, step, time, writer } = this;
    const { keepsEmpty, kind, scope, store, windows } = this.parts;
    const { list } = scope;
    if (this.spoiltVersion === list.version) return from;
    if (slots.used === 0) kind.steps?.enclose(scope.loadTime(from, time), step);
    const limit = step.end.compare(until) < 0 ? step.end : until;
    if (this.rows === 0 && limit.compareAt(store.arena.times, list.rows[list.count - 1]) <= 0) return from;
    const to = list.firstAtOrAfter(limit, from);
    if (!this.prepare(from, to)) return from;
    if (keepsEmpty && writer && slots.used === 0 && windows.keysIfAllEmpty()) {
      windows.dropEmpty();
      this.openAll();
    }
    this.add(from, to);
    return to;
  }

  write(time: Instant, results: Results): number {
    const { rows, slots, writer } = this;
    const numbers = slots.listSeries();
    const written = writer && this.hasAllWindows ? this.emit(writer, numbers, results) : 0;
    const released = this.releaseAll(numbers.subarray(written));
    if (this.parts.windows.goesOnAt(this.step.end)) this.beginNext(numbers.subarray(0, written), time);
    return rows - released;
  }

  release(): void {
    if (this.slots.used > 0) this.releaseAll(this.slots.listSeries());
  }

  /** The windows of the series with these numbers, as far as they are plain. Returns how many that is. */
  private emit(writer: SlotWriter, numbers: Int32Array, results: Results): number {
    const { slots, step } = this;
    const { cells, most } = this.shape;
    const { lastEnds } = this.parts.kind.steps as Steps;
    for (let from = 0; from < numbers.length; from += most) {
      const some = numbers.subarray(from, from + most);
      writer.begin(results);
      for (const number of some) {
        const slot = slots.slotOf(number);
        writer.add(slot, number, step, slots.rowOf(slot));
      }
      if (writer.write(cells, this.fields, results) === 0) return from;
      for (const number of some) lastEnds.store(number, step.end);
    }
    return numbers.length;
  }

  /** With `--keep-empty`, each series whose window has been emitted gets one for the next step. */
  private beginNext(numbers: Int32Array, time: Instant): void {
    const { step } = this;
    const { kind, windows } = this.parts;
    kind.steps?.enclose(this.time.copy(step.end), step);
    if (numbers.length === windows.keys && time.compare(step.end) < 0) this.openAll();
    else for (const number of numbers) windows.begin(windows.series[number], 0, step.start);
  }

  private openAll(): void {
    this.slots.openAll(this.parts.windows.keys);
    for (let series = 0; this.fields && series < this.slots.used; series++)
      this.fields.of(this.slots.slotOf(series), series);
    this.countBytesOf(this.slots.used);
  }

  private add(from: number, to: number): void {
    const { fields, slots } = this;
    const { aggregator, groups, scope, windows } = this.parts;
    aggregator.flush();
    groups.find(from, to);
    groups.place(slots.spans.byteOffset, aggregator.order, 0);
    const { used } = slots;
    slots.enter(groups, windows.keys);
    const adopted = this.hasAllWindows ? 0 : this.adoptFrom(used);
    for (let index = from; fields && index < to; index++)
      fields.observe(slots.slotOf(groups.ofRows[index]), groups.ofRows[index], scope.list.rows[index]);
    this.countBytesOf(slots.used - used - adopted);
    this.addGroups(to - from);
    scope.loadTime(to - 1, windows.reached);
  }

  /** For each new slot whose key has a window open, that window's accumulators go on. Returns how many do have one. */
  private adoptFrom(firstNew: number): number {
    const { slots, time } = this;
    const { aggregator, groups, records, scope, windows } = this.parts;
    let count = 0;
    for (let group = 0; group < groups.count; group++) {
      const slot = slots.numbers[group];
      if (slot < firstNew) continue;
      const series = groups.seriesOf(group);
      if (!series.open && !this.writer) {
        const index = aggregator.order[slots.spans[group * 2]];
        windows.begin(series, index, scope.loadTime(index, time)).startText = records.timeAsWritten(
          scope.list.rows[index],
        );
      }
      if (!series.open) continue;
      if (series.open.rows > 0) this.handOver(series.open, slot);
      this.countedFields += series.open.stars?.fields.length ?? 0;
      count++;
    }
    return count;
  }

  /** For the series with these numbers. All slots are then free. Returns how many rows theirs had. */
  private releaseAll(numbers: Int32Array): number {
    const { slots, step } = this;
    const { windows } = this.parts;
    let rows = 0;
    for (const number of numbers) {
      const [series, slot] = [windows.series[number], slots.slotOf(number)];
      const window = series.open ?? windows.begin(series, 0, step.start);
      this.releaseInto(window, slot);
      rows += slots.rowsIn(slot);
    }
    this.clear();
    return rows;
  }
}
