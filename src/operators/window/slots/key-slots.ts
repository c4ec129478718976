// Slots of which each key has at most one, and which all become free together.
import type { Arena } from "../../../core/rows/arena.js";
import type { AggregateContext } from "../aggregates/definition.js";
import { type KeyGroups, sortNumbers } from "../bulk/key-groups.js";
import { SLOT_SERIES } from "../layout.js";
import { Slots } from "./slots.js";

export class KeySlots extends Slots {
  used = 0;
  private ofSeries: Int32Array;

  constructor(arena: Arena, context: AggregateContext) {
    super(arena, context);
    this.ofSeries = arena.newList(1);
  }

  override clear(): void {
    super.clear();
    this.used = 0;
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

  /** Takes in hand a slot for each group. `keys` is the number of all series. */
  enter({ count, numbers }: KeyGroups, keys: number): void {
    const { arena, stride, used } = this;
    this.makeRoom(used + count);
    const { byteOffset } = (this.ofSeries = arena.lengthen(this.ofSeries, keys));
    const out = this.numbers.byteOffset;
    this.used = arena.kernel.findSlots(this.block.start, stride, used, byteOffset, numbers.byteOffset, count, out);
  }

  /** Gives each series an empty slot. None may be in use. */
  openAll(keys: number): void {
    this.makeRoom(keys);
    this.ofSeries = this.arena.lengthen(this.ofSeries, keys);
    this.arena.kernel.openSlots(this.block.start, this.stride, this.ofSeries.byteOffset, (this.used = keys));
  }
}
