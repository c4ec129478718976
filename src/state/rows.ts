// Waiting rows as plain JSON, one at a time. They are saved as text, so the format does not depend on their layout.
import { NO_MESSAGE, type Rename } from "../operators/messages.js";
import { Queue } from "../operators/queue.js";
import type { Keys } from "../ports/keys.js";
import { memory } from "../rows/kernel.js";
import { NUMBER, REJECTED, ROW_BOUNDS } from "../rows/layout.js";
import { keptTextOf, lineOf, spellingsOf, statusOf } from "../rows/row.js";
import type { Shape, ShapeSpec } from "../rows/shape.js";
import type { RowStore } from "../rows/store.js";
import { Instant, ticksAt } from "../time/instant.js";

export interface SavedRow {
  shape: number;
  line: number;
  /** In ticks of the common clock. */
  time: string;
  cells: string[];
  text?: string;
  key?: string;
  rejected?: true;
}

export interface RowHolder {
  store: RowStore;
  keys: Keys | undefined;
}

/** Numbers rows from 1 as they are named, and then spells them in that order. They must not move meanwhile. */
export class RowSaver implements Iterable<SavedRow> {
  private readonly shapes = new Map<Shape, number>();
  private readonly rows = new Queue();
  /** By address, since no row is shorter than its header. A Map would be as large as the rows, and has a limit. */
  private readonly numbers = new Int32Array(Math.ceil(memory.bytes.length / ROW_BOUNDS));

  constructor(private readonly holder: RowHolder) {}

  get specs(): ShapeSpec[] {
    return Array.from(this.shapes.keys(), ({ spec }) => spec);
  }

  readonly numberOf: Rename = (row) => {
    if (row === NO_MESSAGE) return row;
    const slot = Math.floor((row * 8) / ROW_BOUNDS);
    if (this.numbers[slot] === 0) {
      const shape = this.holder.store.shapes.of(row);
      if (!this.shapes.has(shape)) this.shapes.set(shape, this.shapes.size);
      this.rows.push(row);
      this.numbers[slot] = this.rows.size;
    }
    return this.numbers[slot];
  };

  *[Symbol.iterator](): Iterator<SavedRow> {
    const { keys, store } = this.holder;
    for (let index = 0; index < this.rows.size; index++) {
      const row = this.rows.at(index);
      const shape = store.shapes.of(row);
      yield {
        shape: this.shapes.get(shape) as number,
        line: lineOf(row),
        time: String(ticksAt(memory.times, row)),
        cells: spellingsOf(row, shape.cells),
        text: keptTextOf(row, shape.cells) || undefined,
        key: keys?.textOf(row),
        rejected: statusOf(row) & REJECTED ? true : undefined,
      };
    }
  }
}

/** Builds the rows, and returns the way from a saved number to its row. */
export function loadRows({ keys, store }: RowHolder, specs: readonly ShapeSpec[], saved: Iterable<SavedRow>): Rename {
  const shapes = specs.map((spec) => store.shapes.add(spec));
  const rows = new Queue();
  for (const { shape, line, time, cells, text, key, rejected } of saved) {
    const row = store.build(shapes[shape], { line, status: rejected ? NUMBER | REJECTED : NUMBER, cells, text });
    Instant.of(BigInt(time)).store(memory.times, row);
    keys?.assignText(row, key ?? "");
    rows.push(row);
  }
  // All of them are needed, so a collection now would only make a second copy.
  store.kept += store.fresh;
  store.fresh = 0;
  return (number) => (number === NO_MESSAGE ? number : rows.at(number - 1));
}
