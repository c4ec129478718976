// The calls that go by a key's latest value, for the windows in a queue. `Aggregator.observe` is the twin.
import type { Instant } from "../../../core/time/instant.js";
import { blankSpan } from "../aggregates/definition.js";
import type { Window } from "../window.js";
import type { BulkParts } from "../bulk/parts.js";
import { CarriedCall } from "./carried-call.js";
import { NO_SLOT, type WindowQueue } from "./queue.js";
import type { Slots } from "./slots.js";

const FINISHED = -1;

export class CarriedValues {
  private readonly calls: CarriedCall[];
  /** Of the window in hand. */
  private readonly span = blankSpan();
  /** By series, its first window that has no results yet. By slot, the next such of its series, or FINISHED. */
  private firsts: Int32Array;
  private nexts: Int32Array;

  constructor(
    private readonly parts: BulkParts,
    private readonly queue: WindowQueue,
    private readonly slots: Slots,
  ) {
    this.calls = parts.aggregator.carrying.map((place) => new CarriedCall(parts, place, this.span));
    this.firsts = parts.store.arena.newList(1);
    this.nexts = parts.store.arena.newList(1);
  }

  makeRoom(slots: number, keys: number): void {
    const { arena } = this.parts.store;
    this.firsts = arena.lengthen(this.firsts, keys);
    this.nexts = arena.lengthen(this.nexts, slots);
    for (const call of this.calls) call.makeRoom(slots, keys);
  }

  /** Once all windows have been released. */
  clear(): void {
    this.firsts.fill(NO_SLOT);
    for (const call of this.calls) call.clear();
  }

  begin(series: number, slot: number): void {
    const { calls, firsts, nexts } = this;
    this.span.followsGap = this.queue.followsGap(slot);
    for (let call = 0; call < calls.length; call++) calls[call].begin(series, slot);
    let last = firsts[series];
    while (nexts[last] !== NO_SLOT) last = nexts[last];
    if (last === NO_SLOT) firsts[series] = slot;
    else nexts[last] = slot;
    nexts[slot] = NO_SLOT;
  }

  /** For each row of a key. `own` is the slot that it is in, if any. */
  observe(series: number, own: number, index: number, time: Instant): void {
    const { calls, firsts, nexts, queue, span } = this;
    const { windows } = this.parts;
    // Those that are due would have been written before this row.
    while (firsts[series] !== NO_SLOT && windows.isPast(queue.loadEnd(firsts[series], span.end), time)) {
      windows.reached.copy(time);
      this.finish(firsts[series]);
    }
    for (let call = 0; call < calls.length; call++) {
      if (!calls[call].takeInHand(series, index)) continue;
      for (let slot = firsts[series]; slot !== NO_SLOT; slot = nexts[slot]) {
        this.loadSpan(slot);
        calls[call].observe(slot, index, time, slot === own);
      }
      calls[call].makeLatest(series, index, time);
    }
  }

  /** Of a key's open window: whether no earlier one waits for results. */
  isOnly(series: number, slot: number): boolean {
    return this.firsts[series] === slot;
  }

  /** The same as `observe` for each of these rows, which must all be in their key's only unfinished window. */
  observeAll(slot: number, from: number, to: number): void {
    this.loadSpan(slot);
    for (const call of this.calls) call.observeAll(this.queue.seriesOf(slot), slot, from, to);
  }

  /** Gives its slot the results, unless that has them. Its key's earlier windows must have theirs. */
  finish(slot: number): void {
    const { calls, firsts, nexts } = this;
    if (nexts[slot] === FINISHED) return;
    const series = this.queue.seriesOf(slot);
    firsts[series] = nexts[slot];
    nexts[slot] = FINISHED;
    this.loadSpan(slot);
    for (let call = 0; call < calls.length; call++)
      this.slots.setPicked(calls[call].place, slot, calls[call].resultOf(series, slot));
  }

  adopt({ accumulators, series }: Window, slot: number): void {
    this.begin(series.number, slot);
    for (const call of this.calls) call.load(slot, accumulators[call.place].save());
  }

  /** One that has its results is due, and so is written before anything is saved. */
  releaseInto({ accumulators }: Window, slot: number): void {
    for (const call of this.calls) {
      if (this.nexts[slot] === FINISHED) accumulators[call.place] = this.slots.accumulatorOf(call.place, slot);
      else accumulators[call.place].load(call.save(slot));
    }
  }

  private loadSpan(slot: number): void {
    this.queue.loadStart(slot, this.span.start);
    this.queue.loadEnd(slot, this.span.end);
  }
}
