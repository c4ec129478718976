// The kernel's memory for the open windows of one step: a slot for each key, with a state for each aggregate. Where values are
// not plain, an accumulator takes over from a state.
import { VECTOR_ROWS } from "../../../core/expressions/layout.js";
import type { Expression } from "../../../core/expressions/parse.js";
import { Vector } from "../../../core/expressions/vector.js";
import type { Arena } from "../../../core/rows/arena.js";
import type { Block } from "../../../core/rows/memory.js";
import type { RowList } from "../../../inputs/fields/row-list.js";
import type { Accumulator, AggregateContext, AggregateDefinition } from "../aggregates/definition.js";
import { type KeyGroups, sortNumbers } from "../key-groups.js";
import { HANDED_OVER, KEPT_COUNT, OF_ROWS, SLOT_ROWS, SLOT_SERIES, SLOT_STATES, STATE_BYTES } from "../layout.js";

export interface SlotAggregate {
  definition: AggregateDefinition;
  operands: readonly Expression[];
}

export class Slots {
  used = 0;
  /** The slots in hand: of each group of rows, or of each window that is being written. */
  readonly numbers: Int32Array;
  /** For each group, the bounds of its rows. */
  readonly spans: Int32Array;
  private readonly picked: Vector;
  private ofSeries: Int32Array;
  private block: Block;
  private stride = SLOT_STATES;
  private aggregates: readonly SlotAggregate[] = [];
  /** By aggregate, and then by slot. */
  private accumulators: (Accumulator | undefined)[][] = [];

  constructor(
    private readonly arena: Arena,
    private readonly context: AggregateContext,
  ) {
    this.numbers = arena.newList(VECTOR_ROWS);
    this.spans = arena.newList(VECTOR_ROWS * 2);
    this.ofSeries = arena.newList(1);
    this.block = arena.allocate(0);
    this.picked = new Vector(arena);
  }

  /** None may be in use. */
  layOut(aggregates: readonly SlotAggregate[]): void {
    this.aggregates = aggregates;
    this.stride = SLOT_STATES + aggregates.length * STATE_BYTES;
    this.accumulators = aggregates.map(() => []);
  }

  clear(): void {
    this.used = 0;
    for (const ofSlots of this.accumulators) ofSlots.length = 0;
  }

  /** A slot begins as a row does, and this is its number as one. It lasts until the next `enter`. */
  rowOf(slot: number): number {
    return (this.block.start + slot * this.stride) / 8;
  }

  rowsIn(slot: number): number {
    return this.arena.times[this.rowOf(slot) + SLOT_ROWS / 8];
  }

  slotOf(series: number): number {
    return this.ofSeries[series];
  }

  /** The numbers of those that have a slot, in rising order. */
  listSeries(): Int32Array {
    const { words } = this.arena;
    const numbers = new Int32Array(this.used);
    for (let slot = 0; slot < this.used; slot++) numbers[slot] = words[this.rowOf(slot) * 2 + SLOT_SERIES / 4];
    sortNumbers(numbers, this.used);
    return numbers;
  }

  /** Takes in hand a slot for each group, whose spans are of `rows`. `keys` is the number of all series. */
  enter({ count, numbers }: KeyGroups, rows: RowList, keys: number): void {
    const { arena, stride, used } = this;
    this.makeRoom(count, keys);
    this.used = arena.kernel.enterGroups(
      this.block.start,
      stride,
      used,
      this.ofSeries.byteOffset,
      numbers.byteOffset,
      count,
      this.spans.byteOffset,
      rows.address,
      this.numbers.byteOffset,
    );
  }

  /** Gives each series an empty slot. None may be in use. */
  openAll(keys: number): void {
    this.makeRoom(keys, keys);
    this.arena.kernel.openSlots(this.block.start, this.stride, this.ofSeries.byteOffset, (this.used = keys));
  }

  /** Adds the values of so many groups to one aggregate of their slots. */
  add(place: number, x: Vector, count: number): void {
    const { arena, numbers, spans, stride } = this;
    const { inKernel } = this.aggregates[place].definition;
    const states = this.stateOf(place, 0);
    const [bounds, slots] = [spans.byteOffset, numbers.byteOffset];
    for (let group = 0; group < count; group++) {
      if (inKernel !== undefined)
        group = arena.kernel.accumulate(inKernel, x.address, bounds, slots, group, count, states, stride);
      if (group < count) this.accumulatorOf(place, numbers[group]).add(x, spans[group * 2], spans[group * 2 + 1]);
    }
  }

  /** Gives `out` one aggregate's results for so many of the slots in hand. */
  finish(place: number, count: number, out: Vector): void {
    const { arena, numbers, stride } = this;
    const { inKernel } = this.aggregates[place].definition;
    const states = this.stateOf(place, 0);
    for (let window = 0; window < count; window++) {
      if (inKernel !== undefined)
        window = arena.kernel.finishStates(inKernel, numbers.byteOffset, window, count, states, stride, out.address);
      if (window < count) out.put(window, this.accumulatorOf(place, numbers[window]).result());
    }
  }

  /** The same for their numbers of rows. */
  finishRows(count: number, out: Vector): void {
    const { arena, block, numbers, stride } = this;
    // The kernel takes a slot's rows for the count of a state.
    const states = block.start + SLOT_ROWS - KEPT_COUNT;
    arena.kernel.finishStates(OF_ROWS, numbers.byteOffset, 0, count, states, stride, out.address);
  }

  /** From now on, this accumulator gets that aggregate's values. */
  handOver(place: number, slot: number, accumulator: Accumulator): Accumulator {
    this.arena.times[(this.stateOf(place, slot) + KEPT_COUNT) / 8] = HANDED_OVER;
    return (this.accumulators[place][slot] = accumulator);
  }

  /** The one that has taken over. Otherwise one does now: that which is given, and must be empty, or a new one. */
  accumulatorOf(place: number, slot: number, empty?: Accumulator): Accumulator {
    const { arena, numbers, picked } = this;
    const state = this.stateOf(place, slot);
    const count = arena.times[(state + KEPT_COUNT) / 8];
    if (count === HANDED_OVER) return this.accumulators[place][slot] as Accumulator;
    const { definition, operands } = this.aggregates[place];
    const accumulator = empty ?? definition.make(this.context, operands);
    if (count > 0 && accumulator.resume) accumulator.resume(arena.view, state);
    else if (count > 0) {
      // With no stride, any list names this state.
      arena.kernel.finishStates(definition.inKernel as number, numbers.byteOffset, 0, 1, state, 0, picked.address);
      accumulator.add(picked, 0, 1);
    }
    return this.handOver(place, slot, accumulator);
  }

  private makeRoom(count: number, keys: number): void {
    const { arena, block, stride, used } = this;
    const size = (used + count) * stride;
    if (size > block.end - block.start) this.block = arena.enlarge(block, used * stride, size);
    this.ofSeries = arena.lengthen(this.ofSeries, keys);
  }

  private stateOf(place: number, slot: number): number {
    return this.block.start + slot * this.stride + SLOT_STATES + place * STATE_BYTES;
  }
}
