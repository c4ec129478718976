// The steps of `--every` that lie wholly inside a batch, as the kernel finds them and makes their records.
import { VECTOR_ROWS } from "../../core/expressions/layout.js";
import type { Vector } from "../../core/expressions/vector.js";
import type { Results } from "../../core/messages/results.js";
import { ROW_BOUNDS } from "../../core/rows/layout.js";
import { NUMBER_BYTES } from "../../core/rows/making.js";
import type { Schema } from "../../core/rows/schema.js";
import type { RowStore } from "../../core/rows/store.js";
import { Instant, ticksAt } from "../../core/time/instant.js";
import { zoneSuffix } from "../../core/time/iso.js";
import type { Spelling } from "../../core/time/spelling.js";
import { floorDivide } from "../../core/time/ticks.js";
import type { RowList } from "../../inputs/fields/row-list.js";
import {
  WHOLE_BOUNDS,
  WHOLE_CELLS,
  WHOLE_IS_DATE,
  WHOLE_IS_TYPED,
  WHOLE_OFFSET,
  WHOLE_PLACES,
  WHOLE_ROWS,
  WHOLE_SCHEMA,
  WHOLE_STARTS,
  WHOLE_STEP,
  WHOLE_SUFFIX,
  WHOLE_SUFFIX_LENGTH,
  WHOLE_VECTORS,
} from "./layout.js";

/** Each cell of a record takes a vector. */
export const MOST_CELLS = 512;
const MOST_BYTES_AT_ONCE = 1 << 20;
/** For the header and the time, and for what the kernel writes past a number's end. */
const BYTES_BESIDE_CELLS = ROW_BOUNDS + 96;
/** No zone changes its offset and changes it back within this many seconds. */
const DAY = 86_400;

export class StepList {
  /** The place in the batch of each step's first row, and then the place after the last step. */
  readonly bounds: Int32Array;
  private readonly starts: Float64Array;
  private readonly task: Int32Array;
  private readonly doubles: Float64Array;
  private readonly step: Instant;

  constructor(
    private readonly store: RowStore,
    step: bigint,
    private readonly spelling: Spelling,
    isTyped: boolean,
  ) {
    const { arena } = store;
    const task = (this.task = arena.newList(WHOLE_VECTORS / 4 + MOST_CELLS));
    const { buffer, byteOffset } = arena.newList(VECTOR_ROWS * 4);
    this.starts = new Float64Array(buffer, byteOffset, VECTOR_ROWS * 2);
    this.doubles = new Float64Array(task.buffer, task.byteOffset, WHOLE_SUFFIX / 8);
    (this.step = Instant.of(step)).store(this.doubles, WHOLE_STEP / 8);
    task[WHOLE_STARTS / 4] = byteOffset;
    task[WHOLE_BOUNDS / 4] = (this.bounds = arena.newList(VECTOR_ROWS)).byteOffset;
    task[WHOLE_PLACES / 4] = spelling.places;
    task[WHOLE_IS_DATE / 4] = Number(spelling.offsetAt !== undefined);
    task[WHOLE_IS_TYPED / 4] = Number(isTyped);
  }

  /** Returns how many. `start` is that of any step which is no later than the first row. */
  find(list: RowList, from: number, to: number, start: Instant): number {
    this.task[WHOLE_ROWS / 4] = list.address;
    return this.store.arena.kernel.findSteps(this.task.byteOffset, from, to, start.high, start.low);
  }

  loadEnd(step: number, time: Instant): void {
    time.load(this.starts, step * 2).add(this.step);
  }

  /** Makes the records of up to `count` steps, with a cell from each vector, and returns how many it made. */
  emit(count: number, schema: Schema, vectors: readonly Vector[], results: Results): number {
    const { store, task } = this;
    const { kernel } = store.arena;
    const size = BYTES_BESIDE_CELLS + vectors.length * NUMBER_BYTES;
    count = this.takeOffset(Math.min(count, Math.floor(MOST_BYTES_AT_ONCE / size)));
    task[WHOLE_SCHEMA / 4] = schema.id;
    task[WHOLE_CELLS / 4] = vectors.length;
    for (let cell = 0; cell < vectors.length; cell++) task[WHOLE_VECTORS / 4 + cell] = vectors[cell].address;
    results.makeRoom(count);
    const list = results.messages.byteOffset + results.count * 4;
    const made = kernel.makeRecords(task.byteOffset, count, store.reserve(count * size), list);
    store.claim(kernel.madeEnd() >>> 0);
    results.takeAdded(made);
    return made;
  }

  /** Gives the kernel the first step's offset from UTC, and returns how many of the steps share it. */
  private takeOffset(count: number): number {
    const { offsetAt, places } = this.spelling;
    if (!offsetAt) return count;
    const second = 10n ** BigInt(places);
    const secondsAt = (step: number) => Number(floorDivide(ticksAt(this.starts, step * 2), second));
    const first = secondsAt(0);
    const last = secondsAt(count - 1);
    const offset = offsetAt(first);
    this.doubles[WHOLE_OFFSET / 8] = offset ?? 0;
    const suffix = zoneSuffix(offset);
    this.store.arena.write(suffix, this.task.byteOffset + WHOLE_SUFFIX);
    this.task[WHOLE_SUFFIX_LENGTH / 4] = suffix.length;
    let shared = last - first < DAY && offsetAt(last) === offset ? count : 1;
    while (shared < count && offsetAt(secondsAt(shared)) === offset) shared++;
    return shared;
  }
}
