// The kernel's table of the keys' texts and spellings, so that a key costs no string until one is asked for.
import * as layout from "../../core/messages/layout.js";
import type { Arena } from "../../core/rows/arena.js";
import type { Codec } from "../../core/rows/codec.js";
import type { Block } from "../../core/rows/memory.js";

const LEAST_BYTES = 1 << 12;
const BUCKET_BYTES = 8;
/** For the entries of a new key, and for the one that is sought after them. */
const SPARE_BYTES = 4 * layout.MOST_KEY_BYTES;
/** Escapes can spell one text in endless ways, and only texts count towards `--max-buffer`. */
const MOST_ENTRIES_FOR_KEY = 4;

export class KeyTable {
  private readonly block: Block;
  private readonly table: Uint32Array;
  private cells: readonly number[] | undefined;
  private buckets: Block;
  private entries: Block;
  private places: Block;

  constructor(
    private readonly arena: Arena,
    mostCells: number,
  ) {
    const words = layout.KEYS_CELLS / 4 + mostCells;
    this.block = arena.allocateZeroed(words * 4);
    this.table = new Uint32Array(arena.words.buffer, this.block.start, words);
    this.buckets = arena.allocateZeroed(LEAST_BYTES);
    this.entries = arena.allocate(LEAST_BYTES);
    this.places = arena.allocate(LEAST_BYTES / 4);
    // A bucket with 0 is free.
    this.table[layout.KEYS_TOP / 4] = layout.KEY_BYTES;
    this.table[layout.KEYS_ROOM / 4] = this.capacity;
    this.pointToBlocks();
  }

  get count(): number {
    return this.table[layout.KEYS_COUNT / 4];
  }

  /** The sum of the texts' lengths. */
  get characters(): number {
    return this.table[layout.KEYS_CHARACTERS / 4];
  }

  /** In entries. It leaves half of the buckets free. */
  private get capacity(): number {
    return sizeOf(this.buckets) / BUCKET_BYTES / 2;
  }

  /** For the rows that are sought from now on. */
  use(cells: readonly number[], codec: Codec): void {
    const { table } = this;
    table[layout.KEYS_IS_TYPED / 4] = Number(codec.isTyped);
    if (cells === this.cells) return;
    table[layout.KEYS_CELL_COUNT / 4] = cells.length;
    table.set((this.cells = cells), layout.KEYS_CELLS / 4);
  }

  /** Gives the row its key, unless that takes `numberOf`. */
  find(row: number): boolean {
    return this.arena.kernel.findKey(this.block.start, row) !== 0;
  }

  /** The same for a list in the arena. Returns the place of the first that it leaves. */
  findAll(rows: Int32Array, from: number, to: number): number {
    return this.arena.kernel.findKeys(this.block.start, rows.byteOffset, from, to);
  }

  /** A new text gets the next. */
  numberOf(text: string): number {
    const { arena } = this;
    const isAscii = Buffer.byteLength(text) === text.length;
    const size = isAscii ? text.length : text.length * 2;
    this.makeRoom(size);
    const entry = this.entries.start + this.table[layout.KEYS_TOP / 4];
    arena.words[(entry + layout.KEY_SIZE) / 4] =
      (size << layout.KEY_FORM_BITS) | (isAscii ? layout.KEY_IN_ASCII : layout.KEY_IN_UTF16);
    arena.write(text, entry + layout.KEY_BYTES, isAscii ? "latin1" : "utf16le");
    return arena.kernel.numberKey(this.block.start);
  }

  textOf(number: number): string {
    const { bytes, words } = this.arena;
    const entry = this.entries.start + words[this.places.start / 4 + number];
    const [start, sizeAndForm] = [entry + layout.KEY_BYTES, words[(entry + layout.KEY_SIZE) / 4]];
    const encoding = sizeAndForm & layout.KEY_IN_UTF16 ? "utf16le" : "latin1";
    return bytes.toString(encoding, start, start + (sizeAndForm >>> layout.KEY_FORM_BITS));
  }

  /** For a row that `find` has left, once it has its key. */
  noteSpelling(row: number): void {
    if (this.capacity - this.table[layout.KEYS_ROOM / 4] >= this.count * MOST_ENTRIES_FOR_KEY) return;
    this.makeRoom(0);
    this.arena.kernel.noteKeySpelling(this.block.start, row);
  }

  dispose(): void {
    for (const block of [this.block, this.buckets, this.entries, this.places]) this.arena.free(block);
  }

  /** For a text with so many bytes, or for what the kernel adds for one key. */
  private makeRoom(size: number): void {
    const { arena, entries, table } = this;
    const top = table[layout.KEYS_TOP / 4];
    const end = top + size + SPARE_BYTES;
    if (end > sizeOf(entries)) {
      this.entries = arena.enlarge(entries, top, end);
      this.pointToBlocks();
    }
    if (table[layout.KEYS_ROOM / 4] < layout.NEW_KEY_ENTRIES) this.doubleBuckets();
  }

  private doubleBuckets(): void {
    const { arena, buckets, capacity } = this;
    this.buckets = arena.allocateZeroed(sizeOf(buckets) * 2);
    this.places = arena.enlarge(this.places, this.count * 4, this.capacity * 4);
    this.table[layout.KEYS_ROOM / 4] += capacity;
    this.pointToBlocks();
    arena.kernel.rehashKeys(this.block.start, buckets.start, buckets.end);
    arena.free(buckets);
  }

  private pointToBlocks(): void {
    const { buckets, entries, places, table } = this;
    table[layout.KEYS_BUCKETS / 4] = buckets.start;
    table[layout.KEYS_MASK / 4] = sizeOf(buckets) / BUCKET_BYTES - 1;
    table[layout.KEYS_ENTRIES / 4] = entries.start;
    table[layout.KEYS_LAST_TOP / 4] = entries.end - SPARE_BYTES;
    table[layout.KEYS_PLACES / 4] = places.start;
  }
}

function sizeOf({ end, start }: Block): number {
  return end - start;
}
