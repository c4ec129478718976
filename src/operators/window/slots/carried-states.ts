// Each slot's accumulator for one call that carries, in the kernel's memory where it fits. Objects would lie all over memory, and
// to fetch them costs more than the work.
import { HANDED_OVER, KEPT_COUNT } from "../../../core/expressions/layout.js";
import type { Arena } from "../../../core/rows/arena.js";
import type { Block } from "../../../core/rows/memory.js";
import type { CarryingAccumulator } from "../aggregates/definition.js";
import { STATE_BYTES } from "../layout.js";

export class CarriedStates {
  private block: Block;
  private readonly objects: (CarryingAccumulator | undefined)[] = [];
  /** It stands for any that is packed. */
  private shared: CarryingAccumulator;

  constructor(
    private readonly arena: Arena,
    private readonly make: () => CarryingAccumulator,
  ) {
    this.block = arena.allocate(0);
    this.shared = make();
  }

  get address(): number {
    return this.block.start;
  }

  makeRoom(slots: number): void {
    const size = this.block.end - this.block.start;
    if (slots * STATE_BYTES > size) this.block = this.arena.enlarge(this.block, size, slots * STATE_BYTES);
  }

  isPacked(slot: number): boolean {
    return this.arena.times[(this.addressOf(slot) + KEPT_COUNT) / 8] !== HANDED_OVER;
  }

  /** If it is changed, `update` must follow. */
  of(slot: number): CarryingAccumulator {
    if (!this.isPacked(slot)) return this.objects[slot] as CarryingAccumulator;
    this.shared.unpack(this.arena.view, this.addressOf(slot));
    return this.shared;
  }

  update(slot: number, accumulator: CarryingAccumulator): void {
    if (accumulator !== this.shared || accumulator.pack(this.arena.view, this.addressOf(slot))) return;
    this.handOver(slot, accumulator);
    this.shared = this.make();
  }

  open(slot: number, accumulator: CarryingAccumulator): void {
    if (!accumulator.pack(this.arena.view, this.addressOf(slot))) this.handOver(slot, accumulator);
  }

  free(slot: number): void {
    if (slot < this.objects.length) this.objects[slot] = undefined;
  }

  clear(): void {
    this.objects.length = 0;
  }

  private handOver(slot: number, accumulator: CarryingAccumulator): void {
    const { objects } = this;
    this.arena.times[(this.addressOf(slot) + KEPT_COUNT) / 8] = HANDED_OVER;
    while (objects.length < slot) objects.push(undefined);
    objects[slot] = accumulator;
  }

  private addressOf(slot: number): number {
    return this.block.start + slot * STATE_BYTES;
  }
}
