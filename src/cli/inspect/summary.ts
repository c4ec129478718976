import { MOST_PORTS } from "../../core/messages/messages.js";
import { CellCache } from "../../core/rows/cell-cache.js";
import type { Codec } from "../../core/rows/codec.js";
import { type Leaf, leavesOf, NO_CELL } from "../../core/rows/fields.js";
import { PORT_FIELD } from "../../core/rows/implicit-fields.js";
import type { Schema } from "../../core/rows/schema.js";
import { SchemaCache, type Schemas } from "../../core/rows/schemas.js";
import { numberIn, Truth } from "../../core/rows/values.js";
import { Instant, ticksAt } from "../../core/time/instant.js";
import { timeTextOf } from "../../formats/time/problem.js";
import { isDate, type TimeSettings } from "../../formats/time/text.js";
import type { Consumer } from "../../inputs/ingester.js";
import { Sampling } from "./sampling.js";

const LETTER = "t or f";
const ROWS_ALL_TYPED = 1000;
const TYPED_ONE_IN = 997;
const MOST_FIELDS = 2000;

/** What `inspect` learns from the good rows of one input, in bounded memory. */
export class Summary implements Consumer {
  rows = 0;
  duplicates = 0;
  late = 0;
  /** In ticks, the furthest that a row was behind the newest. */
  mostLateness = 0;
  /** The times on either side of that fall. */
  deepestFall: { from: bigint; to: bigint } | undefined;
  readonly earliest = new Instant().set(Infinity, 0);
  firstText: string | undefined;
  lastText: string | undefined;
  readonly sampling = new Sampling();
  /** The types that each field has shown. */
  readonly fields = new Map<string, Set<string>>();
  /** The newest time of each port. An input without tags has one, called "". */
  readonly ports = new Map<string, Instant>();
  private readonly tagCells: SchemaCache<number>;
  private readonly leaves: SchemaCache<Leaf[]>;
  /** It is large, and most inputs have no tags. */
  private newestOfTag: CellCache<Instant> | undefined;
  private earliestRow = 0;
  private latestRow = 0;

  constructor(
    private readonly schemas: Schemas,
    private readonly settings: TimeSettings,
  ) {
    this.leaves = new SchemaCache(schemas, (id) => leavesOf(schemas.get(id).fields));
    this.tagCells = new SchemaCache(schemas, (id) => schemas.get(id).cellNamed(PORT_FIELD));
  }

  accept(row: number): undefined {
    const { times } = this.schemas.arena;
    const schema = this.schemas.of(row);
    const tagCell = this.tagCells.get(this.schemas.arena.schemaIdOf(row));
    if (this.rows < ROWS_ALL_TYPED || this.rows % TYPED_ONE_IN === 0) this.noteFields(schema, row);
    this.rows++;
    const newest = tagCell === NO_CELL ? this.newestOf("") : this.newestOfTagIn(row, tagCell, schema.codec);
    const behind = newest.compareAt(times, row);
    if (behind < 0) newest.load(times, row);
    else if (behind === 0) this.duplicates++;
    else {
      this.late++;
      if (behind > this.mostLateness) this.deepestFall = { from: newest.ticks, to: ticksAt(times, row) };
      this.mostLateness = Math.max(this.mostLateness, behind);
    }
    if (this.earliest.compareAt(times, row) > 0) this.earliest.load(times, (this.earliestRow = row));
    if (this.sampling.add(times, row)) this.latestRow = row;
    return undefined;
  }

  isUnwanted(): boolean {
    return false;
  }

  /** To be called before the rows are freed. */
  endBatch(): void {
    const spell = (row: number) => (row === 0 ? undefined : timeTextOf(row, this.schemas.of(row), this.settings));
    this.firstText = spell(this.earliestRow) ?? this.firstText;
    this.lastText = spell(this.latestRow) ?? this.lastText;
    this.earliestRow = this.latestRow = 0;
  }

  noteFields(schema: Schema, row?: number): void {
    const hasOwnKeys = row !== undefined && schema.isShared;
    const leaves = hasOwnKeys ? leavesOf(schema.withKeysIn(row, schema.fields)) : this.leaves.get(schema.id);
    for (const { cell, id } of leaves) {
      if (!this.fields.has(id) && (this.fields.size < MOST_FIELDS || schema.isFixed)) this.fields.set(id, new Set());
      if (row === undefined || schema.codec.isEmpty(row, cell)) continue;
      this.fields.get(id)?.add(schema.timeCells.includes(cell) ? "time" : typeOf(row, cell, schema));
    }
  }

  private newestOfTagIn(row: number, cell: number, codec: Codec): Instant {
    this.newestOfTag ??= new CellCache(this.schemas.arena, (row, cell, codec) =>
      this.newestOf(codec.textOf(row, cell)),
    );
    return this.newestOfTag.get(row, cell, codec);
  }

  private newestOf(tag: string): Instant {
    const name = this.ports.size < MOST_PORTS || this.ports.has(tag) ? tag : "";
    const newest = this.ports.get(name) ?? new Instant();
    if (!newest.finite) this.ports.set(name, newest);
    return newest;
  }
}

/** `t` and `f` are booleans only where no other text stands beside them. */
export function describeTypes(types: ReadonlySet<string>): string {
  const names = [...types].map((type) => (type !== LETTER ? type : types.has("text") ? "text" : "boolean"));
  return [...new Set(names)].sort().join(" or ") || "empty";
}

function typeOf(row: number, cell: number, { arena, codec }: Schema): string {
  if (!Number.isNaN(arena.plainNumberOf(row, cell))) return "number";
  const text = codec.textOf(row, cell);
  const isString = codec.declaredTypeOf(row, cell) === "text";
  if (!isString && numberIn(text) !== undefined) return "number";
  if (codec.truthOf(row, cell) <= Truth.TRUE) return text.length === 1 ? LETTER : "boolean";
  if (!isString && /^\[.*\]$/.test(text)) return "array";
  return isDate(text) ? "date" : "text";
}
