// Lays a column out for the kernel, a stretch of its entries at a time.
import type { Arena } from "../../../core/rows/arena.js";
import * as layout from "../../../core/rows/column-layout.js";
import { endOf, startOf, type Values } from "./encodings.js";
import { check } from "./fault.js";
import type { GroupContext, Page, Pages } from "./pages.js";
import { Room } from "./room.js";
import type { ValueType } from "./types.js";

export interface ColumnContext extends GroupContext {
  arena: Arena;
}

export abstract class Column {
  /** How many entries are laid out, and the number of the first. */
  ready = 0;
  next = 0;
  protected kind = layout.AS_NOTHING;
  protected width = 0;
  protected scale = 0;
  protected hasPicks = false;
  protected readonly values: Room;
  protected readonly bounds: Room;
  protected readonly picks: Room;

  constructor(protected readonly context: ColumnContext) {
    [this.values, this.bounds, this.picks] = [0, 1, 2].map(() => new Room(context.arena));
  }

  /** Beyond those that are ready. */
  abstract get hasMore(): boolean;

  /** Lays out some more entries, once there are none. */
  abstract fill(): void;

  /** Tells the kernel of the next entries. */
  describe(address: number): void {
    const { words } = this.context.arena;
    words[(address + layout.COLUMN_KIND) / 4] = this.kind;
    words[(address + layout.COLUMN_VALUES) / 4] = this.values.start;
    if (this.kind >= layout.AS_SPELT) words[(address + layout.COLUMN_BOUNDS) / 4] = this.bounds.start;
    else words[(address + layout.COLUMN_WIDTH) / 4] = this.width;
    words[(address + layout.COLUMN_SCALE) / 4] = this.scale;
    words[(address + layout.COLUMN_PICKS) / 4] = this.hasPicks ? this.picks.start : 0;
    words[(address + layout.COLUMN_NEXT) / 4] = this.next;
  }

  skip(count: number): void {
    this.next += count;
    this.ready -= count;
  }

  checkEnd(): void {
    check(this.ready === 0 && !this.hasMore, "there are more values than rows");
  }

  close(): void {
    for (const room of [this.values, this.bounds, this.picks]) room.close();
  }
}

/** The entries of one leaf, a page at a time. */
export class LeafColumn extends Column {
  /** A dictionary is laid out once for all its pages, even if some between them have only nulls. */
  private laidOut: Values | undefined;
  private speltBytes = 0;

  constructor(
    context: ColumnContext,
    private readonly pages: Pages,
    readonly type: ValueType,
  ) {
    super(context);
  }

  get hasMore(): boolean {
    return this.pages.hasMore;
  }

  fill(): Page {
    const page = this.pages.next();
    const { count, picks, values } = page;
    if (picks) this.picks.hold(picks);
    this.hasPicks = picks !== undefined;
    this.next = 0;
    this.ready = count;
    if (values !== this.laidOut && (values.count > 0 || !this.laidOut)) this.layOut((this.laidOut = values));
    return page;
  }

  private layOut(values: Values): void {
    const { bulk } = this.type;
    const prepared = bulk?.prepare ? bulk.prepare(values) : values;
    const isBulk = bulk && prepared && (bulk.kind === layout.AS_TEXT || !prepared.bounds);
    const { bounds, bytes, width } = isBulk ? prepared : this.spell(values);
    this.kind = isBulk ? bulk.kind : layout.AS_SPELT;
    this.scale = bulk?.scale ?? 0;
    this.width = width;
    this.values.hold(bytes);
    if (bounds) this.bounds.hold(bounds);
  }

  /** What is not a text is spelt in ASCII. */
  private spell(values: Values): Values {
    const { reserve } = this.context;
    const { count } = values;
    reserve(count * 8 - this.speltBytes);
    const bounds = new Int32Array(count * 2);
    const texts: string[] = [];
    let length = 0;
    for (let index = 0; index < count; index++) {
      const text = this.type.spell(values.bytes, startOf(values, index), endOf(values, index));
      reserve(text.length);
      texts.push(text);
      bounds[index * 2] = length;
      bounds[index * 2 + 1] = length += text.length;
    }
    this.speltBytes = count * 8 + length;
    return { bytes: Buffer.from(texts.join(""), "latin1"), count, width: 0, bounds };
  }
}
