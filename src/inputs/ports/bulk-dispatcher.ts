// The fast path of the dispatcher. It takes rows for as long as they are plain, and offers them a port at a time.
// Whatever is not plain, a mistake above all, is left to the dispatcher itself.
import type { Operator } from "../../core/messages/operator.js";
import type { CellCache } from "../../core/rows/cell-cache.js";
import { NO_CELL } from "../../core/rows/fields.js";
import { RISING, SAME_SCHEMA } from "../../core/rows/layout.js";
import type { Schema } from "../../core/rows/schema.js";
import type { Schemas } from "../../core/rows/schemas.js";
import { Truth } from "../../core/rows/values.js";
import type { Batch } from "../../formats/source.js";
import { BulkTags } from "./bulk-tags.js";
import type { Keys } from "./keys.js";
import type { CompiledBinding, CompiledBindings, PortMapper } from "./mapper.js";

/** A stretch of a batch. */
export interface Slice extends Batch {
  from: number;
  to: number;
}

const LEAST_STRIDE = 4;
const MOST_STRIDE = 2048;

export class BulkDispatcher {
  private readonly tagged: BulkTags | undefined;
  private stride = LEAST_STRIDE;
  /** Rows for the kernel to look at. */
  private list: Int32Array | undefined;

  constructor(
    private readonly mapper: PortMapper,
    private readonly operator: Operator,
    private readonly keys: Keys | undefined,
    tags: CellCache<number> | undefined,
    schemas: Schemas,
  ) {
    this.tagged = tags && new BulkTags(mapper, operator, keys, tags, schemas);
  }

  /** Returns the index of the first row that it did not take. */
  accept(slice: Slice): number {
    return this.tagged ? this.tagged.accept(slice) : this.acceptFull(slice);
  }

  /** Rows that have a message for every port that their input feeds. */
  private acceptFull({ rows, from, to, traits }: Slice): number {
    const { targets } = this.mapper.of(rows[from]);
    let end = from;
    while (end < to) {
      const bound = this.mapper.of(rows[end]);
      if (!feedsAlike(bound, targets)) break;
      const alike = traits & SAME_SCHEMA ? to : endOfAlike(this.mapper, rows, end, to);
      end = bound.signature && !this.keys ? alike : this.endOfPlain(rows, end, alike, bound);
      if (end < alike) break;
    }
    if (end === from) return end;
    const plain = rows.subarray(from, end);
    for (const { port } of targets) this.operator.offerAll(port, plain, (traits & RISING) !== 0);
    return end;
  }

  private endOfPlain(rows: Int32Array, from: number, to: number, bound: CompiledBindings): number {
    const { controlCells, codec, keyCells, schema, valueTargets } = bound;
    const { arena } = this.mapper;
    const list = (this.list ??= arena.newList(MOST_STRIDE));
    // Each pass looks only twice as far as the last got, so that rows that are seldom plain waste little.
    while (from < to) {
      const goal = Math.min(to - from, this.stride);
      let count = goal;
      arena.copyList(rows, from, goal, list.byteOffset);
      const digits = bound.hasAdjacentControls
        ? arena.kernel.skipDigitFlags(list.byteOffset, count, controlCells[0], controlCells.length)
        : 0;
      for (let index = 0; index < controlCells.length && digits < count; index++)
        count = countBooleans(list, digits, count, controlCells[index], schema);
      for (let index = 0; index < valueTargets.length; index++)
        count = countValues(list, count, valueTargets[index], schema);
      this.keys?.assignAll(list, count, keyCells, codec);
      this.stride = count < goal ? LEAST_STRIDE : Math.min(this.stride * 2, MOST_STRIDE);
      from += count;
      if (count < goal) break;
    }
    return from;
  }
}

/** The place after the rows that can be dealt with as the first one is. */
function endOfAlike(mapper: PortMapper, rows: Int32Array, from: number, to: number): number {
  const { signature, schemaId } = mapper.of(rows[from]);
  for (; from < to; from++) {
    if (mapper.arena.schemaIdOf(rows[from]) === schemaId) continue;
    if (signature === undefined || mapper.of(rows[from]).signature !== signature) break;
  }
  return from;
}

/** How many rows from the start of a list in the arena have a boolean in this cell. The first few are `known` to. */
function countBooleans(
  rows: Int32Array,
  known: number,
  count: number,
  cell: number,
  { arena: { kernel }, codec }: Schema,
): number {
  let index = known;
  while (
    (index = kernel.skipFlags(rows.byteOffset, index, count, cell)) < count &&
    codec.truthOf(rows[index], cell) <= Truth.TRUE
  )
    index++;
  return index;
}

/** The same for rows that have a message for this port, and pass its checks. */
function countValues(
  rows: Int32Array,
  count: number,
  target: CompiledBinding,
  { arena: { kernel }, codec }: Schema,
): number {
  const { firstPresent: cell } = target;
  let present = cell === NO_CELL ? count : 0;
  while (
    (present = kernel.skipValues(rows.byteOffset, present, count, cell)) < count &&
    !codec.isEmpty(rows[present], cell)
  )
    present++;
  let index = target.isUnchecked ? present : 0;
  while (index < present && target.passes(rows[index])) index++;
  return index;
}

function feedsAlike({ isPlain, targets }: CompiledBindings, first: readonly CompiledBinding[]): boolean {
  if (!isPlain || targets.length !== first.length) return false;
  for (let index = 0; index < first.length; index++) if (targets[index].port !== first[index].port) return false;
  return true;
}
