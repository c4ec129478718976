// With `--by`, keeps the windows of the step that outlasts a batch in the kernel's slots, so that thousands of keys cost no
// objects. Mostly a slot is the whole window, and its record is made from it. If its key has a window open in `Windows` too, the
// slot only takes rows on that one's behalf. It is released into `Windows` for anything else. `WindowOperator.place` is the twin.
import type { Results } from "../../../core/messages/results.js";
import { ROW_SCHEMA } from "../../../core/rows/layout.js";
import { Instant } from "../../../core/time/instant.js";
import type { RowList } from "../../../inputs/fields/row-list.js";
import { type Accumulator, Latest } from "../aggregates/definition.js";
import { AGGREGATES } from "../aggregates/index.js";
import type { StarCells, Stars } from "../stars.js";
import type { Window } from "../window.js";
import { type Shape, shapeAt, type WholeParts } from "../whole/list-writer.js";
import { Slots } from "./slots.js";
import { SlotWriter } from "./writer.js";

export class SlottedWindows {
  /** How many rows the slots have taken. */
  rows = 0;
  /** Without `--every`, it has no bounds. */
  readonly step = {
    start: new Instant(),
    end: new Instant().set(Infinity, 0),
    last: new Instant(),
    rows: 0,
    followsGap: false,
  };
  private readonly slots: Slots;
  /** Without it, each slot stands in for a window that is open in `Windows` too. */
  private readonly writer: SlotWriter | undefined;
  private shape: Shape | undefined;
  /** What their windows would count towards `--max-buffer`, if `Windows` had them. */
  private bytes = 0;
  /** That of a batch which was found not to suit. */
  private spoiltVersion = -1;
  private readonly time = new Instant();

  private constructor(private readonly parts: WholeParts) {
    const { kind, records, scope, store, windows } = parts;
    const latest = new Latest();
    const { reached, usage } = windows;
    this.slots = new Slots(store.arena, { span: this.step, latest, scale: scope.scale, usage, reached });
    this.writer = kind.steps && !records.readsTimes ? new SlotWriter(parts, this.slots, this.step) : undefined;
    windows.beforeSaveOrLoad = this.release.bind(this);
  }

  static of(parts: WholeParts): SlottedWindows | undefined {
    const { aggregator, finder, kind } = parts;
    return finder.isKeyed && kind.takesUntilDue && !aggregator.carries ? new SlottedWindows(parts) : undefined;
  }

  /** Whether `Windows` has none, which would have to be written among those of the slots. */
  private get hasAllWindows(): boolean {
    return this.writer !== undefined && !this.parts.windows.nextDue;
  }

  isDue(time: Instant): boolean {
    return this.slots.used > 0 && this.step.end.compare(time) <= 0;
  }

  /** Takes the rows from this place to the end of its step, or to `until`, if it can. Returns the place after them. */
  take(from: number, until: Instant): number {
    const { slots, step, time, writer } = this;
    const { keepsEmpty, kind, scope, stars, store, windows } = this.parts;
    const { list } = scope;
    if (this.spoiltVersion === list.version) return from;
    if (slots.used === 0) kind.steps?.enclose(scope.loadTime(from, time), step);
    const limit = step.end.compare(until) < 0 ? step.end : until;
    if (this.rows === 0 && limit.compareAt(store.arena.times, list.rows[list.count - 1]) <= 0) return from;
    const to = list.firstAtOrAfter(limit, from);
    const shape = shapeAt(this.parts, from);
    if (!shape || (stars && list.endOfSame(ROW_SCHEMA, from, to) < to)) {
      this.spoiltVersion = list.version;
      return from;
    }
    if (shape.cells.fields !== this.shape?.cells.fields) this.layOut(shape);
    if (keepsEmpty && writer && slots.used === 0 && windows.keysIfAllEmpty()) {
      windows.dropEmpty();
      this.openAll();
    }
    this.add(from, to, shape.cells);
    return to;
  }

  /** Emits the windows, which are due at this time, or else releases them. Returns how many rows the emitted ones had. */
  write(time: Instant, results: Results): number {
    const { rows, shape, slots, writer } = this;
    const numbers = slots.listSeries();
    const written = writer && this.hasAllWindows ? writer.write(numbers, shape as Shape, results) : 0;
    const released = this.releaseAll(numbers.subarray(written));
    if (this.parts.windows.goesOnAt(this.step.end)) this.beginNext(numbers.subarray(0, written), time);
    return rows - released;
  }

  /** It must be called before `Windows` is given a row. */
  release(): void {
    if (this.slots.used > 0) this.releaseAll(this.slots.listSeries());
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
    this.countBytesOf(this.slots.used);
  }

  private countBytesOf(count: number): void {
    const { stars, windows } = this.parts;
    const bytes = count * (windows.bytesOfOne + (stars?.bytesOf((this.shape as Shape).cells.fields.length) ?? 0));
    this.bytes += bytes;
    windows.usage.bytes += bytes;
  }

  private layOut(shape: Shape): void {
    const { calls, stars } = this.parts;
    this.release();
    this.shape = shape;
    this.slots.layOut([
      ...calls.map(({ name, operands }) => ({ definition: AGGREGATES[name], operands })),
      ...shape.cells.fields.flatMap(() =>
        (stars as Stars).definitions.map((definition) => ({ definition, operands: [] })),
      ),
    ]);
  }

  private add(from: number, to: number, cells: StarCells): void {
    const { slots } = this;
    const { aggregator, groups, scope, stars, windows } = this.parts;
    aggregator.flush();
    groups.find(from, to);
    groups.place(slots.spans.byteOffset, aggregator.order, 0);
    const { args, rows } = aggregator.arrange(to - from);
    const { used } = slots;
    slots.enter(groups, rows, windows.keys);
    this.rows += to - from;
    const adopted = this.hasAllWindows ? 0 : this.adoptFrom(used);
    this.countBytesOf(slots.used - used - adopted);
    args.forEach((x, place) => {
      if (x) slots.add(place, x, groups.count);
    });
    if (stars) this.addStars(stars, cells, rows, to - from);
    scope.loadTime(to - 1, windows.reached);
  }

  /** `Stars.add` is the twin. */
  private addStars(stars: Stars, { paths, sights }: StarCells, rows: RowList, count: number): void {
    const { calls, groups } = this.parts;
    paths.forEach((path, field) => {
      const first = calls.length + field * stars.definitions.length;
      stars.feed(rows, path, sights[field], 0, count, (star) => {
        this.slots.add(first + star, stars.values, groups.count);
      });
    });
    stars.sights.review();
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
      const { open } = series;
      if (!open) continue;
      this.replaceAccumulators(open, (place, own) => (open.rows > 0 ? slots.handOver(place, slot, own) : own));
      count++;
    }
    return count;
  }

  /** For the series with these numbers. All slots are then free. Returns how many rows theirs had. */
  private releaseAll(numbers: Int32Array): number {
    const { slots, step } = this;
    const { store, windows } = this.parts;
    let rows = 0;
    for (const number of numbers) {
      const [series, slot] = [windows.series[number], slots.slotOf(number)];
      const window = series.open ?? windows.begin(series, 0, step.start);
      if (slots.rowsIn(slot) === 0) continue;
      if (window.rows === 0) window.line = store.arena.lineOf(slots.rowOf(slot));
      window.last.load(store.arena.times, slots.rowOf(slot));
      window.rows += slots.rowsIn(slot);
      rows += slots.rowsIn(slot);
      this.replaceAccumulators(window, (place, own) => slots.accumulatorOf(place, slot, own));
    }
    windows.usage.bytes -= this.bytes;
    this.rows = this.bytes = 0;
    slots.clear();
    return rows;
  }

  /** Those of a window that take values, each with its place in a slot. The window gets any fields of `*` that it lacks. */
  private replaceAccumulators(window: Window, replace: (place: number, own: Accumulator) => Accumulator): void {
    const { accumulators, stars } = window;
    const { calls } = this.parts;
    let place = 0;
    for (; place < calls.length; place++)
      if (calls[place].operands.length > 0) accumulators[place] = replace(place, accumulators[place]);
    if (!stars) return;
    (this.shape as Shape).cells.fields.forEach((field, guess) => {
      const own = stars.of(field, guess);
      for (let star = 0; star < own.length; star++) own[star] = replace(place++, own[star]);
    });
    stars.passOnTo(window.series);
  }
}
