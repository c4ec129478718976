// The dispatcher's fast path for a tagged input. It sorts plain rows by their ports, in the kernel as far as that knows
// their tags, and offers them a port at a time.
import { TAGS_BYTES } from "../../core/messages/layout.js";
import type { Operator } from "../../core/messages/operator.js";
import type { CellCache } from "../../core/rows/cell-cache.js";
import { NO_CELL } from "../../core/rows/fields.js";
import type { Schemas } from "../../core/rows/schemas.js";
import { Truth } from "../../core/rows/values.js";
import type { Slice } from "./bulk-dispatcher.js";
import type { Keys } from "./keys.js";
import type { PortMapper } from "./mapper.js";

const MOST_STAGED = 2048;
/** After a row that the kernel cannot do, it is spared this many, in case they are all like that. */
const ROWS_BY_HAND = 16;

export class BulkTags {
  private readonly table: Int32Array;
  private readonly rows: Int32Array;
  /** A stretch for each port, with its messages, and the places where those end. */
  private readonly staged: Int32Array;
  private readonly ends: Int32Array;
  private readonly offered = new Int32Array(MOST_STAGED);
  /** How many rows to look at next. Rows that are seldom plain keep it small. */
  private stride = ROWS_BY_HAND;

  constructor(
    private readonly mapper: PortMapper,
    private readonly operator: Operator,
    private readonly keys: Keys | undefined,
    private readonly tags: CellCache<number>,
    schemas: Schemas,
  ) {
    const { arena, mapping } = mapper;
    this.table = arena.newList(TAGS_BYTES / 4);
    this.rows = arena.newList(MOST_STAGED);
    this.staged = new Int32Array(
      arena.words.buffer,
      arena.allocate(mapping.ports.length * MOST_STAGED * 4).start,
      mapping.ports.length * MOST_STAGED,
    );
    this.ends = arena.newList(mapping.ports.length);
    this.ends.forEach((_, port) => (this.ends[port] = port * MOST_STAGED));
    schemas.beforeRetiring(() => this.table.fill(0));
  }

  /** Returns the index of the first row that it did not take. */
  accept({ from, rows, to }: Slice): number {
    // Most of a feed may be for no port, and to copy rows only to find that out would cost far more.
    if (this.portOf(rows[from]) < 0) return from;
    while (from < to) {
      const goal = Math.min(to - from, this.stride);
      this.mapper.arena.copyList(rows, from, goal, this.rows.byteOffset);
      const count = this.stage(goal);
      this.offer(count);
      this.stride = Math.min(Math.max(count < goal ? count * 2 : this.stride * 2, ROWS_BY_HAND), MOST_STAGED);
      from += count;
      if (count < goal) break;
    }
    return from;
  }

  /** Returns how many of the rows in hand it has staged. */
  private stage(count: number): number {
    const { ends, rows, staged, table } = this;
    const { kernel } = this.mapper.arena;
    for (let index = 0; ;) {
      index = kernel.stageTagged(table.byteOffset, rows.byteOffset, index, count, staged.byteOffset, ends.byteOffset);
      for (const start = index; index < start + ROWS_BY_HAND; index++)
        if (index === count || !this.stageOne(rows[index], index === start)) return index;
    }
  }

  private stageOne(row: number, isNoted: boolean): boolean {
    const { keys, mapper } = this;
    const { codec, keyCells, tagCell, targets } = mapper.of(row);
    const port = this.portOf(row);
    if (port < 0) return false;
    const target = targets[port];
    const { controlCell, isUnchecked } = target;
    if (controlCell !== NO_CELL && codec.truthOf(row, controlCell) > Truth.TRUE) return false;
    if (!isUnchecked && !target.passes(row)) return false;
    if (keys) keys.assign(row, keyCells, codec);
    else if (isNoted && isUnchecked)
      mapper.arena.kernel.noteTag(this.table.byteOffset, row, tagCell, port, controlCell);
    this.staged[this.ends[port]++] = row;
    return true;
  }

  /** Negative if it has none. */
  private portOf(row: number): number {
    const { codec, problem, tagCell } = this.mapper.of(row);
    return problem ? -1 : this.tags.get(row, tagCell, codec);
  }

  private offer(count: number): void {
    const { ends, offered, staged } = this;
    for (let port = 0; count > 0; port++) {
      const start = port * MOST_STAGED;
      const length = ends[port] - start;
      if (length === 0) continue;
      ends[port] = start;
      count -= length;
      // A copy from shared memory is quick only to a place that is aligned like it.
      offered.set(staged.subarray(start, start + length));
      this.operator.offerAll(
        port,
        offered.subarray(0, length),
        this.mapper.arena.kernel.areRising(staged.byteOffset + start * 4, length) !== 0,
      );
    }
  }
}
