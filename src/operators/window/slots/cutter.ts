// Cuts each key's rows in a batch into the windows of a queue. `WindowOperator.place` is the twin.
import { Scalar } from "../../../core/expressions/scalar.js";
import type { Vector } from "../../../core/expressions/vector.js";
import { Instant } from "../../../core/time/instant.js";
import type { Window } from "../window.js";
import type { BulkParts } from "../bulk/parts.js";
import type { CarriedCall } from "./carried-call.js";
import { NO_SLOT, type WindowQueue } from "./queue.js";
import type { SlotFields } from "./slot-fields.js";
import type { Slots } from "./slots.js";
import type { WrittenTimes } from "./written-times.js";

/** All that is kept by the slot. */
export interface SlotTables {
  queue: WindowQueue;
  slots: Slots;
  written: WrittenTimes | undefined;
  carried: readonly CarriedCall[];
}

export class Cutter {
  /** Those of the slots, which change with their layout. */
  fields: SlotFields | undefined;
  /** By series, the slot that can take more rows. */
  private open: Int32Array;
  /** Of the window in hand. */
  private readonly bounds = { start: new Instant(), end: new Instant(), label: new Scalar(), followsGap: false };
  private readonly time = new Instant();

  constructor(
    private readonly parts: BulkParts,
    private readonly tables: SlotTables,
  ) {
    this.open = parts.store.arena.newList(1);
  }

  /** For so many more windows. */
  makeRoom(count: number): void {
    const { carried, queue, slots, written } = this.tables;
    const { store, windows } = this.parts;
    const limit = queue.makeRoom(count);
    slots.makeRoom(limit);
    written?.makeRoom(limit);
    for (const call of carried) call.makeRoom(limit, windows.keys);
    this.open = store.arena.lengthen(this.open, windows.keys);
  }

  isOpen(slot: number): boolean {
    return this.open[this.tables.queue.seriesOf(slot)] === slot;
  }

  /** For one that is about to leave the queue. */
  close(slot: number): void {
    if (this.isOpen(slot)) this.open[this.tables.queue.seriesOf(slot)] = NO_SLOT;
  }

  /** For `--keep-empty`, whose steps need no row. None may have a later end. */
  beginEmpty(series: number, start: Instant): void {
    this.time.copy(start);
    const slot = (this.open[series] = this.begin(series, 0));
    for (const call of this.tables.carried) call.begin(series, slot);
  }

  /** Returns its slot. None may have a later end. */
  adopt(window: Window): number {
    const { number, open } = window.series;
    const slot = this.tables.queue.add(number, window);
    this.tables.slots.open(slot, number);
    if (open === window) this.open[number] = slot;
    return slot;
  }

  /** Puts each row's slot in place of its series. Returns `to`, or the place of a row whose time cannot be copied. */
  cut(ofRows: Int32Array, from: number, to: number, truths: Vector | undefined): number {
    const { fields, open, time, bounds } = this;
    const { queue, written } = this.tables;
    const { kind, scope, store } = this.parts;
    const { rows } = scope.list;
    for (let index = from; index < to; index++) {
      const row = rows[index];
      const series = ofRows[index];
      const isMember = truths?.numbers[index] !== 0;
      let slot = open[series];
      time.load(store.arena.times, row);
      const isTaken = isMember && slot !== NO_SLOT && this.takes(slot, index);
      if (isTaken) fields?.observe(slot, series, row);
      if (isTaken && kind.gap) queue.moveEnd(slot, bounds.end);
      if (!isTaken && (isMember || slot !== NO_SLOT)) {
        if (written && !written.fits(row)) return index;
        if (slot !== NO_SLOT && kind.endsAt === "row") {
          queue.endAt(slot, time);
          written?.copy(written.enderOf(slot), row);
        }
        slot = open[series] = isMember ? this.begin(series, index) : NO_SLOT;
        if (isMember) written?.copy(written.firstOf(slot), row);
        if (isMember) fields?.observe(slot, series, row);
      }
      ofRows[index] = slot;
    }
    return to;
  }

  /** Unlike those of `Windows`, it may be one that is due. If it takes the row, `bounds` has the end that it then gets. */
  private takes(slot: number, index: number): boolean {
    const { time, bounds } = this;
    const { kind } = this.parts;
    const { queue } = this.tables;
    if (kind.labels) queue.loadLabel(slot, bounds.label);
    return queue.loadEnd(slot, bounds.end).compare(time) >= 0 && kind.takes(bounds, index, time);
  }

  private begin(series: number, index: number): number {
    const { time, bounds } = this;
    const { queue, slots } = this.tables;
    const { kind, stars, windows } = this.parts;
    stars?.checkCarried(windows.series[series].starFields);
    bounds.start.copy(time);
    bounds.end.set(Infinity, 0);
    kind.begin?.(bounds, index, time, series);
    const slot = queue.add(series, bounds);
    slots.open(slot, series);
    this.fields?.of(slot, series);
    return slot;
  }
}
