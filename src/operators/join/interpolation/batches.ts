// Has the kernel interpolate a batch of results, and the interpolators whatever it hands back.
import { NO_MESSAGE } from "../../../core/messages/messages.js";
import {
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
  PAIRING_CELLS,
  PAIRING_EARLIER,
  PAIRING_ENTRIES,
  PAIRING_IS_TYPED,
  PAIRING_LATER,
  PAIRING_ROOM,
  PAIRING_ROOM_CELLS,
  ROOM_CELL_BYTES,
} from "../../../core/rows/making.js";
import type { Block } from "../../../core/rows/memory.js";
import type { RowStore } from "../../../core/rows/store.js";
import { THRESHOLDS } from "../../../core/thresholds.js";
import type { Interpolation, Sets } from "../join.js";

/** A row's size bounds the numbers in its arrays. One with more than twice this many is left to its interpolator. */
const MOST_COUNTED_BYTES = 1 << 14;

export interface PortInterpolator {
  between(earlier: number, later: number, share: number): number;
  /** For each cell of one schema, its partner in the other. Nothing if the kernel must leave such rows alone. */
  partnersOf(earlierSchema: number, laterSchema: number): readonly number[] | undefined;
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
      if (next === result && this.pair(interpolator, earlier, later)) {
        const room = arena.sizeOf(earlier) + store.schemas.of(earlier).cells * 2 * NUMBER_BYTES + THRESHOLDS.batchBytes;
        const out = store.reserve(room);
        next = arena.kernel.interpolateRows(this.task.byteOffset, port, result, this.pairing.start, out, out + room);
        store.claim(arena.kernel.madeEnd() >>> 0);
      }
      if (next === result) messages[at] = interpolator.between(earlier, later, sets.shareAt(next++, at));
      result = next;
    }
  }

  /** Lays out the pairing of two rows' schemas, if they have one. */
  private pair(interpolator: PortInterpolator, earlier: number, later: number): boolean {
    const { arena, schemas } = this.store;
    const { codec, id } = schemas.of(earlier);
    const partners = interpolator.partnersOf(id, arena.schemaIdOf(later));
    if (!partners) return false;
    const roomOffset = PAIRING_ENTRIES + partners.length * ENTRY_BYTES;
    const roomCells = 2 * (DOUBLES_AT_ONCE + partners.length + Math.min(arena.sizeOf(earlier), MOST_COUNTED_BYTES));
    const size = roomOffset + roomCells * ROOM_CELL_BYTES;
    if (this.pairing.start + size > this.pairing.end) {
      arena.free(this.pairing);
      this.pairing = arena.allocate(size);
    }
    const { words } = arena;
    const { start } = this.pairing;
    words[(start + PAIRING_EARLIER) / 4] = id;
    words[(start + PAIRING_LATER) / 4] = arena.schemaIdOf(later);
    words[(start + PAIRING_CELLS) / 4] = partners.length;
    words[(start + PAIRING_IS_TYPED) / 4] = Number(codec.isTyped);
    words[(start + PAIRING_ROOM) / 4] = start + roomOffset;
    words[(start + PAIRING_ROOM_CELLS) / 4] = roomCells;
    for (let cell = 0; cell < partners.length; cell++)
      words[(start + PAIRING_ENTRIES + cell * ENTRY_BYTES) / 4] = partners[cell];
    return true;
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
