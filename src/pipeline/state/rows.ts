// Waiting rows as plain JSON, one at a time. They are saved as text, so the format does not depend on their layout.
import { compareLetters } from "../../core/expressions/value.js";
import { LazyList } from "../../core/lazy-list.js";
import { NO_MESSAGE, type Rename } from "../../core/messages/messages.js";
import { messageOf, Queue, saveEntry, type SavedQueue } from "../../core/messages/queue.js";
import { remembered } from "../../core/remembered.js";
import { NUMBER, REJECTED, ROW_BOUNDS } from "../../core/rows/layout.js";
import type { Schema, SchemaSpec } from "../../core/rows/schema.js";
import type { RowStore } from "../../core/rows/store.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import { Instant, ticksAt } from "../../core/time/instant.js";
import type { Keys } from "../../inputs/ports/keys.js";

export interface SavedRow {
  schema: number;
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

const PAGE_SLOTS = 1024;

/** Numbers rows from 1 as they are named, and then spells them in that order. They must not move meanwhile. */
export class RowSaver implements Iterable<SavedRow> {
  private readonly specs: SchemaSpec[] = [];
  private readonly schemas = new Map<Schema, number>();
  /** A row that was loaded has a schema of its own, which may be just like another. */
  private readonly schemasBySpec = new Map<string, number>();
  private readonly rows = new Queue();
  /** By address and in pages, since no row is shorter than its header. A Map would be as large as the rows, and has a limit. */
  private readonly numbers = new Map<number, Int32Array>();

  constructor(private readonly holder: RowHolder) {}

  get size(): number {
    return this.rows.size;
  }

  readonly numberOf: Rename = (row) => {
    if (row === NO_MESSAGE) return row;
    const slot = Math.floor((row * 8) / ROW_BOUNDS);
    const page = remembered(this.numbers, Math.floor(slot / PAGE_SLOTS), () => new Int32Array(PAGE_SLOTS));
    if (page[slot % PAGE_SLOTS] === 0) {
      this.rows.push(row);
      page[slot % PAGE_SLOTS] = this.rows.size;
    }
    return page[slot % PAGE_SLOTS];
  };

  /** Like `numberOf`, but a long queue is spelt only as it is written, and must not change until then. */
  readonly lazily: Rename = Object.assign((row: number) => this.numberOf(row), {
    queue: (queue: Queue) => (queue.size > THRESHOLDS.longListItems ? this.streamOf(queue) : undefined),
  });

  /** Like `numberOf`, but states that differ only in the numbers of their keys come out alike. */
  readonly comparably: Rename = Object.assign((row: number) => this.numberOf(row), {
    compareKeys: (one: number, other: number) => {
      const { keys } = this.holder;
      return keys ? compareLetters(keys.textOf(one), keys.textOf(other)) : 0;
    },
  });

  private streamOf(queue: Queue): SavedQueue {
    const { numberOf } = this;
    for (let position = queue.head; position < queue.tail; position++) numberOf(messageOf(queue.at(position)));
    return new LazyList(queue.size, (index) => saveEntry(queue.at(queue.head + index), numberOf));
  }

  /** Those of all rows that have been named. They are written before the first row, and spelling a row adds its own. */
  listSchemas(): SchemaSpec[] {
    for (let index = 0; index < this.rows.size; index++) {
      const row = this.rows.at(index);
      if (!this.schemas.has(this.holder.store.schemas.of(row))) this.spell(row);
    }
    return this.specs;
  }

  *[Symbol.iterator](): Iterator<SavedRow> {
    const { keys, store } = this.holder;
    for (let index = 0; index < this.rows.size; index++) {
      const row = this.rows.at(index);
      const { cells, schema } = this.spell(row);
      yield {
        schema,
        line: store.arena.lineOf(row),
        time: String(ticksAt(store.arena.times, row)),
        cells,
        text: store.arena.keptTextOf(row, store.schemas.of(row).cells) || undefined,
        key: keys?.textOf(row),
        rejected: store.arena.statusOf(row) & REJECTED ? true : undefined,
      };
    }
  }

  /** A schema that is shared suits only this run, so the row is saved with one of its own. */
  private spell(row: number): Pick<SavedRow, "schema" | "cells"> {
    const schema = this.holder.store.schemas.of(row);
    const { cells, spec } = schema.ownRecordOf(row);
    const placeOf = () => this.placeOf(spec);
    return { schema: schema.isShared ? placeOf() : remembered(this.schemas, schema, placeOf), cells };
  }

  private placeOf(spec: SchemaSpec): number {
    return remembered(this.schemasBySpec, JSON.stringify(spec), () => this.specs.push(spec) - 1);
  }
}

/** Builds the rows, and returns the way from a saved number to its row. */
export function loadRows({ keys, store }: RowHolder, specs: readonly SchemaSpec[], saved: Iterable<SavedRow>): Rename {
  const schemas = specs.map((spec) => store.schemas.addOnce(spec));
  const rows = new Queue();
  for (const { schema, line, time, cells, text, key, rejected } of saved) {
    const row = store.build(schemas[schema], { line, status: rejected ? NUMBER | REJECTED : NUMBER, cells, text });
    Instant.of(BigInt(time)).store(store.arena.times, row);
    keys?.assignText(row, key ?? "");
    rows.push(row);
  }
  // All of them are needed, so a collection now would only make a second copy.
  store.kept += store.fresh;
  store.fresh = 0;
  return (number) => (number === NO_MESSAGE ? number : rows.at(number - 1));
}
