// Each key's latest value for one call that carries, where the kernel can see it. What is more than a double is in the key's own
// `Latest`.
import { Tag, type Vector } from "../../../core/expressions/vector.js";
import type { Arena } from "../../../core/rows/arena.js";
import { Latest } from "../aggregates/definition.js";
import * as layout from "../layout.js";
import type { Windows } from "../windows.js";

const WORDS = layout.LATEST_BYTES / 4;

export class Latests {
  /** That of `words`, whose own getter is slow. */
  address: number;
  private words: Int32Array;
  /** It stands for any that is a double. */
  private readonly short = new Latest();

  constructor(
    private readonly arena: Arena,
    private readonly windows: Windows,
    /** Among all calls. */
    private readonly place: number,
  ) {
    this.words = arena.newList(WORDS);
    this.address = this.words.byteOffset;
  }

  makeRoom(keys: number): void {
    this.words = this.arena.lengthen(this.words, keys * WORDS);
    this.address = this.words.byteOffset;
  }

  /** It lasts until the next call. Any entry of the batch must have been lent. */
  of(series: number): Latest {
    const { arena, short } = this;
    const at = this.addressOf(series);
    const tag = arena.bytes[at + layout.LATEST_TAG] - 1;
    if (tag < 0 || tag === Tag.LONG) return this.ownOf(series);
    short.value.set(tag, arena.times[(at + layout.LATEST_NUMBER) / 8]);
    short.time.load(arena.times, (at + layout.LATEST_TIME) / 8);
    return short;
  }

  /** Returns whether the kernel can go on from it. */
  note(series: number, x: Vector, index: number, row: number): boolean {
    const { arena } = this;
    const at = this.addressOf(series);
    if (x.tags[index] < Tag.OTHER || x.tags[index] === Tag.LONG) {
      arena.kernel.noteLatest(at, x.address, index, row * 8);
      return true;
    }
    const own = this.ownOf(series);
    own.value.borrow(x, index);
    own.time.load(arena.times, row);
    arena.bytes[at + layout.LATEST_TAG] = 0;
    return false;
  }

  /** If it is an entry that the kernel has noted as LONG, the key's own borrows that. */
  lend(series: number, x: Vector): void {
    const index = this.words[series * WORDS + layout.LATEST_INDEX / 4] - 1;
    if (index < 0) return;
    const own = this.ownOf(series);
    own.value.borrow(x, index);
    own.time.load(this.arena.times, (this.addressOf(series) + layout.LATEST_TIME) / 8);
    this.words[series * WORDS + layout.LATEST_INDEX / 4] = 0;
  }

  /** That whose rows the kernel may take for this key, if any. */
  slotOf(series: number): number {
    return this.words[series * WORDS + layout.LATEST_SLOT / 4];
  }

  follow(series: number, slot: number, takes: number): void {
    this.words[series * WORDS + layout.LATEST_SLOT / 4] = slot;
    this.arena.bytes[this.addressOf(series) + layout.LATEST_TAKES] = takes;
  }

  /** Gives each key its latest value back. */
  clear(): void {
    for (let series = 0; series < Math.min(this.windows.keys, Math.floor(this.words.length / WORDS)); series++) {
      if (this.of(series) !== this.short) continue;
      const own = this.ownOf(series);
      own.value.set(this.short.value.tag, this.short.value.number);
      own.time.copy(this.short.time);
    }
    this.words.fill(0);
  }

  private ownOf(series: number): Latest {
    return this.windows.series[series].latest[this.place];
  }

  private addressOf(series: number): number {
    return this.address + series * layout.LATEST_BYTES;
  }
}
