// Keeps open windows in the kernel's slots, so that thousands of keys cost no objects, and makes their records from there. For
// anything else they are released into `Windows`. `WindowOperator.place` is the twin.
import type { Vector } from "../../../core/expressions/vector.js";
import type { Results } from "../../../core/messages/results.js";
import { ROW_SCHEMA } from "../../../core/rows/layout.js";
import { THRESHOLDS } from "../../../core/thresholds.js";
import type { Instant } from "../../../core/time/instant.js";
import type { RowList } from "../../../inputs/fields/row-list.js";
import { type Accumulator, type AggregateContext, blankSpan, Latest } from "../aggregates/definition.js";
import { AGGREGATES } from "../aggregates/index.js";
import type { Stars } from "../stars.js";
import type { Window } from "../window.js";
import { FieldLists, NO_PLACE } from "../bulk/field-lists.js";
import { type Shape, shapeAt, type BulkParts } from "../bulk/parts.js";
import { SlotFields } from "./slot-fields.js";
import type { Slots } from "./slots.js";

export abstract class SlottedWindows {
  /** How many rows the slots have. */
  rows = 0;
  protected abstract readonly slots: Slots;
  /** For the accumulators that take over from slots, none of which goes by its span or by a latest value. */
  protected readonly context: AggregateContext;
  /** That of the slots' windows. At first it is none that rows have. */
  protected shape: Shape = { cells: { fields: [], paths: [], sights: [], isUnion: false }, most: 0 };
  /** Only where rows are those of a union. Otherwise each window has all the fields of the shape. */
  protected fields: SlotFields | undefined;
  /** That of a batch which was found not to suit. */
  protected spoiltVersion = -1;
  /** Those of `fields` that are in `bytes`, or that a window in `Windows` answers for. */
  protected countedFields = 0;
  /** What their windows would count towards `--max-buffer`, if `Windows` had them. */
  private bytes = 0;
  /** The places of the calls whose values go to slots. */
  private readonly fed: number[];

  constructor(protected readonly parts: BulkParts) {
    const { reached, usage } = parts.windows;
    this.context = { span: blankSpan(), latest: new Latest(), scale: parts.scope.scale, usage, reached };
    this.fed = parts.calls.flatMap(({ name, operands }, place) =>
      operands.length > 0 && !AGGREGATES[name].carries ? place : [],
    );
    parts.windows.beforeSaveOrLoad = () => {
      this.release();
    };
  }

  /** Takes rows from this place on, if it can, and none from `until` on. Returns the place after them. */
  abstract take(from: number, until: Instant, truths: Vector | undefined): number;

  abstract isDue(time: Instant): boolean;

  /** Emits the windows that are due, but may release some of them instead. Returns how many rows the emitted ones had. */
  abstract write(time: Instant, results: Results, mayStop: boolean): number;

  /** It must be called before `Windows` is given a row. */
  abstract release(): void;

  /** Moves a time back to the start of any window that is earlier. */
  abstract lowerToStart(time: Instant): void;

  /** Lays the slots out for these rows, if they can take them. Returns whether they can. */
  protected prepare(from: number, to: number): boolean {
    const { calls, scope, stars, store, windows } = this.parts;
    const shape = shapeAt(this.parts, from);
    if (!shape || this.isWasteful(shape) || (stars && scope.list.endOfSame(ROW_SCHEMA, from, to) < to)) {
      this.spoiltVersion = scope.list.version;
      return false;
    }
    const { cells } = shape;
    if (cells.fields === this.shape.cells.fields || this.fields?.lists.isFor(cells)) return true;
    this.release();
    this.shape = shape;
    this.fields = stars && cells.isUnion ? new SlotFields(new FieldLists(store, stars, cells), windows) : undefined;
    // A slot gets only the result of a call that carries.
    this.slots.layOut([
      ...calls.map(({ name, operands }) => ({
        definition: AGGREGATES[AGGREGATES[name].carries ? "last" : name],
        operands,
      })),
      ...cells.fields.flatMap(() => (stars as Stars).definitions.map((definition) => ({ definition, operands: [] }))),
    ]);
    return true;
  }

  /** Adds the groups, which have been placed and have so many rows, to the slots in hand. */
  protected addGroups(count: number): void {
    const { slots } = this;
    const { aggregator, groups, stars } = this.parts;
    const { args, rows } = aggregator.arrange(count);
    slots.countRows(groups.count, rows);
    this.rows += count;
    for (const place of this.fed) slots.add(place, args[place] as Vector, groups.count);
    if (stars) this.addStars(stars, rows, count);
  }

  /** For so many more windows, or fewer, and for any change in the fields that they have of a union. */
  protected countBytesOf(count: number): void {
    const { fields, shape } = this;
    const { stars, windows } = this.parts;
    const newFields = fields ? fields.count - this.countedFields : count * shape.cells.fields.length;
    const bytes = count * windows.bytesWith(0) + (stars?.bytesOf(newFields) ?? 0);
    this.countedFields = fields?.count ?? 0;
    this.bytes += bytes;
    windows.usage.bytes += bytes;
  }

  /** From now on, the window's accumulators get the slot's values. */
  protected handOver(window: Window, slot: number): void {
    this.replaceAccumulators(window, slot, (place, own) => this.slots.handOver(place, slot, own));
  }

  protected releaseInto(window: Window, slot: number): void {
    if (this.slots.rowsIn(slot) === 0) return;
    this.slots.giveRowsTo(window, slot);
    this.replaceAccumulators(window, slot, (place, own) => this.slots.accumulatorOf(place, slot, own));
  }

  protected clear(): void {
    this.parts.windows.usage.bytes -= this.bytes;
    this.rows = this.bytes = this.countedFields = 0;
    this.slots.clear();
    this.fields?.clear();
  }

  private isWasteful({ cells }: Shape): boolean {
    const { mostBufferBytes, stars, windows } = this.parts;
    const most = Math.min(THRESHOLDS.unionSlotBytes, mostBufferBytes);
    return cells.isUnion && windows.keys * (stars as Stars).bytesOf(cells.fields.length) > most;
  }

  /** `Stars.add` is the twin. */
  private addStars(stars: Stars, rows: RowList, count: number): void {
    const { calls, groups } = this.parts;
    const { paths, sights } = this.shape.cells;
    paths.forEach((path, field) => {
      const first = calls.length + field * stars.definitions.length;
      stars.feed(rows, path, sights[field], 0, count, (star) => {
        this.slots.add(first + star, stars.values, groups.count);
      });
    });
    stars.sights.review();
  }

  /** Those of a window that slots feed, each with its place in a slot. The window gets any fields of `*` that it lacks. */
  private replaceAccumulators(
    window: Window,
    slot: number,
    replace: (place: number, own: Accumulator) => Accumulator,
  ): void {
    const { accumulators, stars } = window;
    for (const place of this.fed) accumulators[place] = replace(place, accumulators[place]);
    if (!stars) return;
    const list = this.fields?.of(slot, window.series.number);
    (list ?? this.shape.cells).fields.forEach((field, guess) => {
      const own = stars.of(field, guess);
      const place = list?.places[guess] ?? guess;
      for (let star = 0; star < own.length && place !== NO_PLACE; star++)
        own[star] = replace(accumulators.length + place * own.length + star, own[star]);
    });
    stars.passOnTo(window.series);
  }
}
