// The kernel's table of the spellings that keys have had, so that a repeated one costs no string.
import * as layout from "../../core/messages/layout.js";
import type { Arena } from "../../core/rows/arena.js";
import type { Codec } from "../../core/rows/codec.js";
import type { Block } from "../../core/rows/memory.js";

/** Of the buckets, and of the entries. An entry is at least twice a bucket, so at most half of those are ever taken. */
const LEAST_BYTES = 1 << 12;
const MOST_BYTES = 1 << 25;
/** For the spelling that is being sought. */
const SPARE_BYTES = 2 * layout.MOST_KEY_BYTES;

export class KeySpellings {
  private readonly table: Int32Array;
  private cells: readonly number[] | undefined;
  private buckets: Block;
  private entries: Block;

  constructor(
    private readonly arena: Arena,
    mostCells: number,
  ) {
    this.table = arena.newList(layout.KEYS_CELLS / 4 + mostCells);
    [this.buckets, this.entries] = this.allocate(LEAST_BYTES);
  }

  /** For the rows that are sought from now on. */
  use(cells: readonly number[], codec: Codec): void {
    const { table } = this;
    table[layout.KEYS_FORM / 4] = cells.length * 2 + Number(codec.isTyped);
    if (cells !== this.cells) table.set((this.cells = cells), layout.KEYS_CELLS / 4);
  }

  /** Gives the row its key, if it knows the spelling. */
  find(row: number): boolean {
    return this.arena.kernel.findKey(this.table.byteOffset, row) !== 0;
  }

  /** The same for a list in the arena. Returns the place of the first that it does not know. */
  findAll(rows: Int32Array, from: number, to: number): number {
    return this.arena.kernel.findKeys(this.table.byteOffset, rows.byteOffset, from, to);
  }

  /** Notes the spelling that was last sought in vain. A table that is full starts afresh, and larger. */
  addMissed(key: number): void {
    const { entries, table } = this;
    const { words } = this.arena;
    const [entry, end] = [table[layout.KEYS_TOP / 4] >>> 0, table[layout.KEYS_MISS_END / 4] >>> 0];
    if (end === 0) return;
    words[entry / 4] = key;
    words[table[layout.KEYS_MISS_BUCKET / 4] >>> 2] = entry;
    table[layout.KEYS_TOP / 4] = end;
    if (end + SPARE_BYTES > entries.end) this.clear(Math.min((entries.end - entries.start) * 4, MOST_BYTES));
  }

  clear(size = this.entries.end - this.entries.start): void {
    this.arena.free(this.buckets);
    this.arena.free(this.entries);
    [this.buckets, this.entries] = this.allocate(size);
  }

  private allocate(size: number): [buckets: Block, entries: Block] {
    const { arena, table } = this;
    const [buckets, entries] = [arena.allocate(size), arena.allocate(size)];
    arena.kernel.clearList(buckets.start, size / 4);
    table[layout.KEYS_BUCKETS / 4] = buckets.start;
    table[layout.KEYS_MASK / 4] = size / 4 - 1;
    table[layout.KEYS_TOP / 4] = entries.start;
    return [buckets, entries];
  }
}
