// A column of lists, maps or structs, whose rows the kernel puts together as JSON.
import * as layout from "../../../core/rows/column-layout.js";
import { THRESHOLDS } from "../../../core/thresholds.js";
import { stepsOf } from "./assembly.js";
import { Column, type ColumnContext, type LeafColumn } from "./columns.js";
import { check } from "./fault.js";
import type { Page } from "./pages.js";
import { Room } from "./room.js";
import { type Field, leafFieldsOf } from "./schema.js";

/** A stretch has at most one row for so many bytes of its room. */
const BYTES_FOR_ROW = 8;

export class NestedColumn extends Column {
  private readonly program: Room;
  private readonly leaves: Leaf[];
  private readonly steps: number;
  private size = THRESHOLDS.nestedBytes;

  constructor(context: ColumnContext, field: Field, columns: readonly LeafColumn[]) {
    super(context);
    this.kind = layout.AS_TEXT;
    this.program = new Room(context.arena);
    this.steps = this.compile(field);
    this.leaves = leafFieldsOf(field).map(
      (leaf, place) => new Leaf(context, leaf, columns[place], this.program.start + place * layout.LEAF_BYTES),
    );
  }

  get hasMore(): boolean {
    return this.leaves.some(({ isOver }) => !isOver);
  }

  fill(): void {
    const { context, leaves, program } = this;
    const { kernel } = context.arena;
    for (this.next = 0; this.ready === 0;) {
      for (const leaf of leaves) if (leaf.isLow) leaf.spellMore();
      const most = Math.ceil(THRESHOLDS.nestedBytes / BYTES_FOR_ROW);
      const [bounds, texts] = [this.bounds.fit(most * 8), this.values.fit(this.size)];
      this.ready = kernel.assembleRows(program.start, this.steps, bounds, most, texts, texts + this.size);
      if (this.ready > 0) break;
      const stop = kernel.assemblyStop() >>> 0;
      check(stop !== layout.STOPPED_AT_END, "there are fewer values than rows");
      check(stop !== layout.STOPPED_AT_MISFIT, "the parts of a nested value do not fit together");
      if (stop !== layout.STOPPED_FULL) leaves[(stop - program.start) / layout.LEAF_BYTES].spellAsMuchAgain();
      else {
        context.reserve(this.size);
        this.size *= 2;
      }
    }
  }

  override close(): void {
    super.close();
    for (const part of [this.program, ...this.leaves]) part.close();
  }

  /** The leaves come first, then the steps, whose address it returns, and then their literals. */
  private compile(column: Field): number {
    const { arena } = this.context;
    const steps = stepsOf(column);
    const leafBytes = (column.endLeaf - column.firstLeaf) * layout.LEAF_BYTES;
    const literalBytes = steps.reduce((sum, { literal }) => sum + Buffer.byteLength(literal), 0);
    const leaves = this.program.fit(leafBytes + steps.length * layout.STEP_BYTES + literalBytes);
    const addressOfLeaf = (leaf: number) => leaves + (leaf - column.firstLeaf) * layout.LEAF_BYTES;
    const addressOfStep = (place: number) => leaves + leafBytes + place * layout.STEP_BYTES;
    let literals = addressOfStep(steps.length);
    steps.forEach(({ action, field, literal, target }, place) => {
      const set = (offset: number, word: number) => (arena.words[(addressOfStep(place) + offset) / 4] = word);
      set(layout.STEP_ACTION, action);
      set(layout.STEP_LITERAL, literals);
      literals += set(layout.STEP_LITERAL_LENGTH, arena.write(literal, literals));
      set(layout.STEP_LEAF, addressOfLeaf(field.firstLeaf));
      set(layout.STEP_END_LEAF, addressOfLeaf(field.endLeaf));
      set(layout.STEP_LEVEL, action === layout.REPEAT ? field.repetition : field.definition);
      set(layout.STEP_TARGET, addressOfStep(target));
    });
    return addressOfStep(0);
  }
}

/** A leaf's entries, spelt and waiting, so that it makes no difference where a page ends. */
class Leaf {
  private readonly entries: Room;
  /** The column's description, and the levels of its page. */
  private readonly levels: Room;
  private size = THRESHOLDS.nestedBytes;

  constructor(
    private readonly context: ColumnContext,
    private readonly field: Field,
    private readonly column: LeafColumn,
    private readonly address: number,
  ) {
    [this.entries, this.levels] = [0, 1].map(() => new Room(context.arena));
    this.tell(0, 0);
  }

  get isOver(): boolean {
    return this.waitingBytes === 0 && !this.hasMore;
  }

  get isLow(): boolean {
    return this.hasMore && this.waitingBytes * 4 < this.size;
  }

  /** Adds at least one entry, and makes more room if that takes it. */
  spellMore(): void {
    const { column, context, entries, levels, waitingBytes } = this;
    const { arena } = context;
    if (column.ready === 0) this.holdLevels(column.fill());
    const next = arena.words[(this.address + layout.LEAF_NEXT) / 4] >>> 0;
    if (next > entries.start) arena.bytes.copyWithin(entries.start, next, next + waitingBytes);
    column.describe(levels.start);
    const ofEntries = levels.start + layout.COLUMN_BYTES + column.next * 2;
    const isString = column.type.sort !== "literal";
    for (; ; this.size *= 2) {
      const start = entries.fit(this.size, waitingBytes);
      const [out, end] = [start + waitingBytes, start + this.size];
      const count = arena.kernel.spellEntries(levels.start, column.ready, ofEntries, isString, out, end);
      column.skip(count);
      if (count > 0) break;
      context.reserve(this.size);
    }
    this.tell(entries.start, arena.kernel.madeEnd() >>> 0);
  }

  /** A long row is begun again each time, so its pages must not come one by one. */
  spellAsMuchAgain(): void {
    const goal = this.waitingBytes * 2;
    do this.spellMore();
    while (this.hasMore && this.waitingBytes < goal);
  }

  close(): void {
    for (const part of [this.column, this.entries, this.levels]) part.close();
  }

  private get hasMore(): boolean {
    return this.column.ready > 0 || this.column.hasMore;
  }

  private get waitingBytes(): number {
    const { words } = this.context.arena;
    return (words[(this.address + layout.LEAF_END) / 4] - words[(this.address + layout.LEAF_NEXT) / 4]) >>> 0;
  }

  private holdLevels({ count, definitions, repetitions }: Page): void {
    const start = this.levels.fit(layout.COLUMN_BYTES + count * 2) + layout.COLUMN_BYTES;
    const levels = new Uint16Array(this.context.arena.bytes.buffer, start, count);
    const { definition, repetition } = this.field;
    for (let index = 0; index < count; index++)
      levels[index] = (definitions?.[index] ?? definition) | ((repetitions?.[index] ?? repetition) << 8);
  }

  private tell(next: number, end: number): void {
    const { words } = this.context.arena;
    words[(this.address + layout.LEAF_NEXT) / 4] = next;
    words[(this.address + layout.LEAF_END) / 4] = end;
    words[(this.address + layout.LEAF_HAS_MORE) / 4] = Number(this.hasMore);
  }
}
