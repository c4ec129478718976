// One call that goes by a key's latest value, for the windows in a queue. `Aggregator.observe` is the twin.
import { Tag, type Vector } from "../../../core/expressions/vector.js";
import { Instant } from "../../../core/time/instant.js";
import { type AggregateContext, blankSpan, type CarryingAccumulator, Latest } from "../aggregates/definition.js";
import { AGGREGATES } from "../aggregates/index.js";
import type { BulkParts } from "../bulk/parts.js";
import { TAKES_ALL_VALUES, TAKES_LATER_VALUES, TAKES_NO_VALUES } from "../layout.js";
import type { Window } from "../window.js";
import { CarriedStates } from "./carried-states.js";
import { Latests } from "./latests.js";
import { NO_SLOT, type WindowQueue } from "./queue.js";
import type { Slots } from "./slots.js";

const FINISHED = -1;

export class CarriedCall {
  private readonly latests: Latests;
  private readonly states: CarriedStates;
  /** By series, its first window that has no result yet. By slot, the next such of its series, or FINISHED. */
  private firsts: Int32Array;
  private nexts: Int32Array;
  /** Of the window in hand. */
  private readonly span = blankSpan();
  /** All accumulators share it. */
  private readonly context: AggregateContext;
  private readonly integrates: boolean;
  private readonly time = new Instant();

  constructor(
    private readonly parts: BulkParts,
    /** Among all calls. */
    private readonly place: number,
    private readonly queue: WindowQueue,
    private readonly slots: Slots,
  ) {
    const { calls, scope, store, windows } = parts;
    const { reached, usage } = windows;
    this.context = { span: this.span, latest: new Latest(), scale: scope.scale, usage, reached };
    this.integrates = AGGREGATES[calls[place].name].integrates === true;
    this.latests = new Latests(store.arena, windows, place);
    this.states = new CarriedStates(store.arena, () => this.make());
    this.firsts = store.arena.newList(1);
    this.nexts = store.arena.newList(1);
  }

  makeRoom(slots: number, keys: number): void {
    const { arena } = this.parts.store;
    this.firsts = arena.lengthen(this.firsts, keys);
    this.nexts = arena.lengthen(this.nexts, slots);
    this.states.makeRoom(slots);
    this.latests.makeRoom(keys);
  }

  /** Once all windows have been released. */
  clear(): void {
    this.firsts.fill(NO_SLOT);
    this.latests.clear();
    this.states.clear();
  }

  /** `take` does this for any window that one of its rows begins. */
  begin(series: number, slot: number): void {
    const { firsts, nexts } = this;
    this.span.followsGap = this.queue.followsGap(slot);
    this.context.latest = this.latests.of(series);
    this.states.open(slot, this.make());
    const last = this.lastOf(series);
    if (last === NO_SLOT) firsts[series] = slot;
    else nexts[last] = slot;
    nexts[slot] = NO_SLOT;
  }

  /** Takes rows that have been cut. The lists, which lie in the arena, have each one's series and its slot, if any. */
  take(series: Int32Array, slots: Int32Array, from: number, to: number): void {
    const { latests } = this;
    const { aggregator, scope, store } = this.parts;
    const x = aggregator.args[this.place] as Vector;
    const { followRows } = store.arena.kernel;
    const states = this.integrates ? this.states.address : 0;
    const [rows, ofSeries, ofSlots] = [scope.list.address, series.byteOffset, slots.byteOffset];
    for (let index = from; index < to; index++) {
      if (slots[index] !== NO_SLOT && latests.slotOf(series[index]) === slots[index])
        index = followRows(latests.address, states, scope.scale.places, x.address, rows, ofSeries, ofSlots, index, to);
      if (index < to) this.observe(series[index], slots[index], x, index);
    }
    if (x.has(Tag.LONG, from, to)) for (let index = from; index < to; index++) latests.lend(series[index], x);
  }

  /** Gives its slot the result, unless that has it. Its key's earlier windows must have theirs. */
  finish(slot: number): void {
    const { firsts, latests, nexts, states } = this;
    if (nexts[slot] === FINISHED) return;
    const series = this.queue.seriesOf(slot);
    firsts[series] = nexts[slot];
    nexts[slot] = FINISHED;
    if (latests.slotOf(series) === slot) latests.follow(series, NO_SLOT, TAKES_NO_VALUES);
    this.context.latest = latests.of(series);
    const accumulator = this.takeInHand(slot);
    const result = accumulator.result();
    states.update(slot, accumulator);
    states.free(slot);
    this.slots.setPicked(this.place, slot, result);
  }

  adopt({ accumulators, series }: Window, slot: number): void {
    this.begin(series.number, slot);
    const accumulator = this.make();
    accumulator.load(accumulators[this.place].save());
    this.states.open(slot, accumulator);
  }

  /** One that has its result is due, and so is written before anything is saved. */
  releaseInto({ accumulators }: Window, slot: number): void {
    const { place } = this;
    if (this.nexts[slot] === FINISHED) accumulators[place] = this.slots.accumulatorOf(place, slot);
    else accumulators[place].load(this.states.of(slot).save());
  }

  /** `own` is the slot that the row is in, if any. */
  private observe(series: number, own: number, x: Vector, index: number): void {
    const { firsts, latests, nexts, queue, span, states } = this;
    const { scope, windows } = this.parts;
    const time = scope.loadTime(index, this.time);
    latests.lend(series, x);
    if (own !== NO_SLOT && this.lastOf(series) !== own) this.begin(series, own);
    // Those that are due would have been written before this row. Its own has the end that later rows have given it.
    for (let first; (first = firsts[series]) !== NO_SLOT && first !== own;) {
      if (!windows.isPast(queue.loadEnd(first, span.end), time)) break;
      windows.reached.copy(time);
      this.finish(first);
    }
    const only = firsts[series] === own ? own : NO_SLOT;
    if (x.isSkippedAt(index)) {
      latests.follow(series, only, TAKES_NO_VALUES);
      return;
    }
    this.context.latest = latests.of(series);
    for (let slot = firsts[series]; slot !== NO_SLOT; slot = nexts[slot]) {
      const accumulator = this.takeInHand(slot);
      if (slot === own) accumulator.add(x, index, index + 1);
      accumulator.observe(x, index, time);
      states.update(slot, accumulator);
    }
    const isPlain = latests.note(series, x, index, scope.list.rows[index]);
    if (!isPlain || (this.integrates && !states.isPacked(only))) latests.follow(series, only, TAKES_NO_VALUES);
    else latests.follow(series, only, time.compare(span.start) > 0 ? TAKES_ALL_VALUES : TAKES_LATER_VALUES);
  }

  private takeInHand(slot: number): CarryingAccumulator {
    this.queue.loadStart(slot, this.span.start);
    this.queue.loadEnd(slot, this.span.end);
    return this.states.of(slot);
  }

  /** Of its windows that have no result yet. */
  private lastOf(series: number): number {
    let last = this.firsts[series];
    while (this.nexts[last] !== NO_SLOT) last = this.nexts[last];
    return last;
  }

  private make(): CarryingAccumulator {
    const { name, operands } = this.parts.calls[this.place];
    return AGGREGATES[name].make(this.context, operands) as CarryingAccumulator;
  }
}
