// Lays a column out for the kernel, a stretch of its rows at a time.
import type { ColumnChunk } from "hyparquet";
import type { Arena } from "../../../core/rows/arena.js";
import * as layout from "../../../core/rows/column-layout.js";
import type { Block } from "../../../core/rows/memory.js";
import type { TextWriter } from "../text-writer.js";
import { endOf, startOf, type Values } from "./encodings.js";
import { check } from "./fault.js";
import { Assembler, Entries } from "./nested.js";
import { type GroupContext, Pages } from "./pages.js";
import { type Field, isFlat, leafFieldsOf } from "./schema.js";
import { typeOf, type ValueType } from "./types.js";

export interface ColumnContext extends GroupContext {
  arena: Arena;
  /** Empty between uses. */
  text: TextWriter;
}

/** The kernel reads in blocks of this size. */
const SLACK = 16;
/** Each column of a wide table may hold this much of its nested rows. */
const NESTED_BYTES = 1 << 15;

export function openColumn(context: ColumnContext, field: Field, chunks: readonly ColumnChunk[]): Column {
  const leaves = leafFieldsOf(field).map((leaf) => ({
    pages: new Pages(context, leaf, chunks[leaf.firstLeaf]),
    type: typeOf(leaf.element),
  }));
  if (isFlat(field)) return new FlatColumn(context, leaves[0].pages, leaves[0].type);
  const entries = leaves.map(({ pages, type }) => new Entries(pages, type));
  return new NestedColumn(context, new Assembler(field, entries, context.reserve));
}

export abstract class Column {
  /** How many rows are laid out, and the most that one of their cells can take. */
  ready = 0;
  widest = 0;
  private kind = layout.AS_NOTHING;
  private rate = 0;
  private values: Block | undefined;
  private picks: Block | undefined;
  private nextPick = 0;
  private heldBytes = 0;

  constructor(protected readonly context: ColumnContext) {}

  protected abstract get hasMore(): boolean;

  /** Lays out some more rows, once there are none. */
  abstract fill(): void;

  /** Tells the kernel of the next rows. */
  describe(address: number): void {
    const { words } = this.context.arena;
    words[(address + layout.COLUMN_KIND) / 4] = this.kind;
    words[(address + layout.COLUMN_VALUES) / 4] = this.values?.start ?? 0;
    words[(address + layout.COLUMN_PICKS) / 4] = this.nextPick;
    words[(address + layout.COLUMN_RATE) / 4] = this.rate;
  }

  skip(rows: number): void {
    this.nextPick += rows * 4;
    this.ready -= rows;
  }

  checkEnd(): void {
    check(this.ready === 0 && !this.hasMore, "there are more values than rows");
  }

  close(): void {
    for (const block of [this.values, this.picks]) if (block) this.context.arena.free(block);
  }

  protected setPicks(picks: Int32Array): void {
    this.picks = this.replace(this.picks, new Uint8Array(picks.buffer, picks.byteOffset, picks.byteLength));
    this.nextPick = this.picks.start;
    this.ready = picks.length;
  }

  protected setValues(bytes: Uint8Array, kind: number, rate = 0): void {
    this.values = this.replace(this.values, bytes);
    this.kind = kind;
    this.rate = rate;
    this.widest = layout.MOST_VALUE_BYTES;
  }

  /** `spellNext` writes a cell, or says that there are no more. Gives their number. */
  protected setCells(spellNext: (index: number) => boolean): number {
    const { reserve, text } = this.context;
    const ends = [0];
    let widest = 0;
    reserve(-this.heldBytes);
    while (spellNext(ends.length - 1)) {
      const length = text.length - ends[ends.length - 1];
      reserve(length);
      widest = Math.max(widest, length);
      ends.push(text.length);
    }
    this.heldBytes = text.length;
    const bounds = new Uint32Array(ends).map((end) => end + ends.length * 4);
    this.setValues(Buffer.concat([new Uint8Array(bounds.buffer), text.take()]), layout.AS_SPELT);
    this.widest = widest;
    return ends.length - 1;
  }

  private replace(old: Block | undefined, bytes: Uint8Array): Block {
    const { arena } = this.context;
    const block = old && old.end - old.start >= bytes.length + SLACK ? old : arena.allocate(bytes.length + SLACK);
    if (old && block !== old) arena.free(old);
    arena.bytes.set(bytes, block.start);
    return block;
  }
}

class FlatColumn extends Column {
  /** A dictionary is laid out once for all its pages. */
  private laidOut: Values | undefined;

  constructor(
    context: ColumnContext,
    private readonly pages: Pages,
    private readonly type: ValueType,
  ) {
    super(context);
  }

  protected get hasMore(): boolean {
    return this.pages.hasMore;
  }

  fill(): void {
    const { picks, values } = this.pages.next();
    this.setPicks(picks);
    if (values === this.laidOut) return;
    this.laidOut = values;
    const { bulk } = this.type;
    const bytes = bulk?.prepare ? bulk.prepare(values) : values.bytes;
    if (bulk && bytes) this.setValues(bytes, bulk.kind, bulk.rate);
    else this.setCells((index) => index < values.count && this.spell(values, index));
  }

  private spell(values: Values, index: number): true {
    const { text } = this.context;
    const start = startOf(values, index);
    const end = endOf(values, index);
    if (this.type.sort !== "text") text.text(this.type.spell(values.bytes, start, end));
    else text.cellOfBytes(values.bytes, start, end);
    return true;
  }
}

class NestedColumn extends Column {
  constructor(
    context: ColumnContext,
    private readonly assembler: Assembler,
  ) {
    super(context);
  }

  protected get hasMore(): boolean {
    return this.assembler.hasMore;
  }

  fill(): void {
    const { text } = this.context;
    const count = this.setCells((index) => {
      if (index > 0 && (text.length + index > NESTED_BYTES || !this.hasMore)) return false;
      const json = this.assembler.nextRow();
      if (json !== "null") text.cell(json);
      return true;
    });
    this.setPicks(new Int32Array(count).map((_, index) => index));
  }
}
