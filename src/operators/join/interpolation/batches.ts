// Has the kernel interpolate a batch of results, and the interpolators whatever it hands back.
import { NO_MESSAGE } from "../../../core/messages/messages.js";
import type { Results } from "../../../core/messages/results.js";
import {
  ASK_BYTES,
  ASK_RESULT,
  BLEND_BYTES,
  BLEND_COUNT,
  BLEND_EARLIER,
  BLEND_LATER,
  BLEND_ORIGINS,
  BLEND_TIMES,
  BLEND_WIDTH,
  DOUBLES_AT_ONCE,
  ENTRY_BYTES,
  NUMBER_BYTES,
  PAIRING_ASKS,
  PAIRING_ASKS_END,
  PAIRING_ENTRIES,
  PAIRING_LISTED_END,
  PAIRING_NAMES,
  PAIRING_NAMES_END,
  PAIRING_PORT,
  PAIRING_ROOM,
  PAIRING_ROOM_CELLS,
  ROOM_CELL_BYTES,
} from "../../../core/rows/making.js";
import type { Block } from "../../../core/rows/memory.js";
import type { RowStore } from "../../../core/rows/store.js";
import { THRESHOLDS } from "../../../core/thresholds.js";
import type { Interpolation, Sets } from "../join.js";
import type { PortPaths } from "./paths.js";

/** A row's size bounds the numbers in its arrays. One with more than twice this many is left to its interpolator. */
const MOST_COUNTED_BYTES = 1 << 14;
/** For pairing paths and keys. Rows that need more are left to their interpolator too. */
const LEAST_NAMES_BYTES = 1 << 16;
const NAMES_BYTES_FOR_CELL = 256;

export interface PortInterpolator {
  /** Comes before any other work on two rows. Gives nothing if the kernel must leave them alone. */
  prepare(earlier: number, later: number): PortPaths | undefined;
  checkNames(row: number): void;
  /** For the kernel's asks about rows like this one, as `KernelMethods` does. */
  answer(earlier: number, start: number, end: number): number | undefined;
  between(earlier: number, later: number, share: number): number;
}

export class BatchInterpolation implements Interpolation {
  private readonly task: Int32Array;
  private pairing: Block;

  constructor(
    private readonly store: RowStore,
    /** By port. */
    private readonly interpolators: readonly (PortInterpolator | undefined)[],
  ) {
    this.task = store.arena.newList(BLEND_BYTES / 4);
    this.pairing = store.arena.allocate(PAIRING_ENTRIES);
  }

  replace(sets: Sets, first: number): void {
    this.describe(sets);
    this.interpolators.forEach((interpolator, port) => {
      if (interpolator) this.replaceOn(port, interpolator, sets, first);
    });
  }

  private replaceOn(port: number, interpolator: PortInterpolator, sets: Sets, first: number): void {
    const { store } = this;
    const { arena } = store;
    const { count, messages, width } = sets.results;
    for (let result = first; result < count;) {
      const at = result * width + port;
      const [earlier, later] = [messages[at], sets.later[at]];
      let next = later === NO_MESSAGE ? result + 1 : result;
      const paths = next === result && interpolator.prepare(earlier, later);
      if (paths) {
        this.makeRoom(paths, earlier);
        const room = arena.sizeOf(earlier) + store.schemas.of(earlier).cells * 2 * NUMBER_BYTES + THRESHOLDS.batchBytes;
        const out = store.reserve(room);
        next = arena.kernel.interpolateRows(this.task.byteOffset, port, result, this.pairing.start, out, out + room);
        store.claim(arena.kernel.madeEnd() >>> 0);
        next = this.finishAsked(port, interpolator, sets.results, next);
        const unchecked = paths.takeUnchecked();
        if (unchecked !== NO_MESSAGE) interpolator.checkNames(unchecked);
      }
      if (next === result) messages[at] = interpolator.between(earlier, later, sets.shareAt(next++, at));
      result = next;
    }
  }

  /**
   * If the kernel has stopped at this result to ask, has it go on as far as there are answers. Returns where it then is.
   * Nothing may have used the kernel or the store in between, as the rows go into the room that was reserved before.
   */
  private finishAsked(
    port: number,
    interpolator: PortInterpolator,
    { messages, width }: Results,
    result: number,
  ): number {
    const { pairing, store, task } = this;
    const { kernel, words } = store.arena;
    const start = words[(pairing.start + PAIRING_ASKS) / 4];
    const end = words[(pairing.start + PAIRING_ASKS_END) / 4];
    if (start === end) return result;
    const earlier = messages[words[(start + ASK_RESULT) / 4] * width + port];
    const next = interpolator.answer(earlier, start, end) ?? words[(pairing.start + PAIRING_LISTED_END) / 4];
    store.claim(kernel.finishRows(task.byteOffset, port, result, next, pairing.start, kernel.madeEnd()) >>> 0);
    return next;
  }

  /** For any of the port's rows, and for all the numbers in this one. */
  private makeRoom(paths: PortPaths, row: number): void {
    const { arena } = this.store;
    const asksOffset = PAIRING_ENTRIES + paths.mostCells * ENTRY_BYTES;
    const roomOffset = asksOffset + (DOUBLES_AT_ONCE + paths.mostCells) * ASK_BYTES;
    const roomCells = 2 * (DOUBLES_AT_ONCE + paths.mostCells + Math.min(arena.sizeOf(row), MOST_COUNTED_BYTES));
    const namesOffset = roomOffset + Math.ceil((roomCells * ROOM_CELL_BYTES) / 8) * 8;
    const size = namesOffset + LEAST_NAMES_BYTES + paths.mostCells * NAMES_BYTES_FOR_CELL;
    if (this.pairing.start + size > this.pairing.end) {
      arena.free(this.pairing);
      this.pairing = arena.allocate(size);
    }
    const { words } = arena;
    const { start } = this.pairing;
    words[(start + PAIRING_ASKS) / 4] = start + asksOffset;
    words[(start + PAIRING_ROOM) / 4] = start + roomOffset;
    words[(start + PAIRING_ROOM_CELLS) / 4] = roomCells;
    words[(start + PAIRING_NAMES) / 4] = start + namesOffset;
    words[(start + PAIRING_NAMES_END) / 4] = start + size;
    words[(start + PAIRING_PORT) / 4] = paths.address;
  }

  /** The results' lists lie in the arena. */
  private describe({ later, results }: Sets): void {
    const { task } = this;
    task[BLEND_EARLIER / 4] = results.messages.byteOffset;
    task[BLEND_LATER / 4] = later.byteOffset;
    task[BLEND_ORIGINS / 4] = results.origins.byteOffset;
    task[BLEND_TIMES / 4] = results.computedTimes.byteOffset;
    task[BLEND_WIDTH / 4] = results.width;
    task[BLEND_COUNT / 4] = results.count;
  }
}
