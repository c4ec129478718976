// The kernel's memory for open windows: a slot for each, with a state for each aggregate. Where values are not plain, an
// accumulator takes over from a state.
import { HANDED_OVER, KEPT_COUNT, VECTOR_ROWS } from "../../../core/expressions/layout.js";
import type { Expression } from "../../../core/expressions/parse.js";
import type { Scalar } from "../../../core/expressions/scalar.js";
import { Tag, Vector } from "../../../core/expressions/vector.js";
import type { Arena } from "../../../core/rows/arena.js";
import { ROW_LINE } from "../../../core/rows/layout.js";
import type { Block } from "../../../core/rows/memory.js";
import type { RowList } from "../../../inputs/fields/row-list.js";
import type { Accumulator, AggregateContext, AggregateDefinition } from "../aggregates/definition.js";
import { KEPT_NUMBER, KEPT_TAG, OF_ROWS, SLOT_ROWS, SLOT_STATES, STATE_BYTES } from "../layout.js";
import type { Window } from "../window.js";

export interface SlotAggregate {
  definition: AggregateDefinition;
  operands: readonly Expression[];
}

export class Slots {
  /** The slots in hand: of each group of rows, or of each window that is being written. */
  readonly numbers: Int32Array;
  /** For each group, the bounds of its rows. */
  readonly spans: Int32Array;
  private readonly picked: Vector;
  protected block: Block;
  protected stride = SLOT_STATES;
  private aggregates: readonly SlotAggregate[] = [];
  /** By aggregate, and then by slot. */
  private accumulators: (Accumulator | undefined)[][] = [];

  constructor(
    protected readonly arena: Arena,
    private readonly context: AggregateContext,
  ) {
    this.numbers = arena.newList(VECTOR_ROWS);
    this.spans = arena.newList(VECTOR_ROWS * 2);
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
    for (const ofSlots of this.accumulators) ofSlots.length = 0;
  }

  /** A slot begins as a row does, and this is its number as one. It lasts until the next `makeRoom`. */
  rowOf(slot: number): number {
    return (this.block.start + slot * this.stride) / 8;
  }

  rowsIn(slot: number): number {
    return this.arena.times[this.rowOf(slot) + SLOT_ROWS / 8];
  }

  /** For so many in all. */
  makeRoom(count: number): void {
    const { arena, block, stride } = this;
    const size = block.end - block.start;
    if (count * stride > size) this.block = arena.enlarge(block, size, count * stride);
  }

  open(slot: number, series: number): void {
    this.arena.kernel.openSlot(this.rowOf(slot) * 8, this.stride, series);
  }

  /** Lets go of its accumulators. */
  free(slot: number): void {
    for (const ofSlots of this.accumulators) if (slot < ofSlots.length) ofSlots[slot] = undefined;
  }

  /** Counts the rows of so many groups, whose spans are of `rows`, in the slots in hand. */
  countRows(count: number, rows: RowList): void {
    const { arena, block, numbers, spans, stride } = this;
    arena.kernel.countGroups(block.start, stride, numbers.byteOffset, count, spans.byteOffset, rows.address);
  }

  /** An empty slot counts the rows of this window as its own. */
  takeRowsOf({ last, line, rows }: Window, slot: number): void {
    const { times } = this.arena;
    const row = this.rowOf(slot);
    last.store(times, row);
    times[row + ROW_LINE / 8] = line;
    times[row + SLOT_ROWS / 8] = rows;
  }

  /** The window counts the slot's rows after its own. */
  giveRowsTo(window: Window, slot: number): void {
    if (window.rows === 0) window.line = this.arena.lineOf(this.rowOf(slot));
    window.last.load(this.arena.times, this.rowOf(slot));
    window.rows += this.rowsIn(slot);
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

  /** For an empty state of `last`. */
  setPicked(place: number, slot: number, value: Scalar): void {
    const { number, tag } = value;
    if (tag === Tag.MISSING) return;
    // The kernel would pass over a number that is not finite.
    if (tag === Tag.OTHER || !Number.isFinite(number)) {
      this.accumulatorOf(place, slot).load(value.save());
      return;
    }
    const { times, words } = this.arena;
    const state = this.stateOf(place, slot);
    times[(state + KEPT_COUNT) / 8] = 1;
    times[(state + KEPT_NUMBER) / 8] = number;
    words[(state + KEPT_TAG) / 4] = tag;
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

  private stateOf(place: number, slot: number): number {
    return this.block.start + slot * this.stride + SLOT_STATES + place * STATE_BYTES;
  }
}
