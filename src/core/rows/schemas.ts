import { LimitError } from "../errors.js";
import { remembered } from "../remembered.js";
import { THRESHOLDS } from "../thresholds.js";
import type { Arena } from "./arena.js";
import { leavesOf } from "./fields.js";
import { Schema, type SchemaSpec } from "./schema.js";
import { extendedSkeleton, flatSkeleton } from "./skeleton.js";

export const MOST_COLUMNS = 65_536;
const MOST_GROWTH = 32;

/** Where a row came from, and how it was written there. */
export interface Origin {
  file: string;
  line: number;
  text: string;
}

/** The schemas of a run. Id 0 is kept for "no row". */
export class Schemas {
  haveBeenShared = false;
  private readonly byId: (Schema | undefined)[] = [undefined];
  private readonly freeIds: number[] = [];
  private readonly forgetters = new Set<() => void>();
  private readonly bySpec = new Map<string, Schema>();
  private newCells = 0;
  private mostCells = THRESHOLDS.cellsBetweenRetirements;
  /** The skeletons that were retired last, and the cells of those that have come back since. */
  private retired = new Set<string | undefined>();
  private returnedCells = 0;

  constructor(readonly arena: Arena) {}

  get crowded(): boolean {
    return this.newCells > this.mostCells;
  }

  add(spec: SchemaSpec, base?: Schema): Schema {
    const schema = new Schema(this.arena, this.freeIds.pop() ?? this.byId.length, spec, base);
    const columns = schema.cells > MOST_COLUMNS ? leavesOf(schema.fields).length : 0;
    if (columns > MOST_COLUMNS)
      throw new LimitError(`${spec.file}: a record has ${columns} fields, and the limit is 65,536 columns`);
    this.haveBeenShared ||= schema.isShared;
    if (!schema.isFixed) this.newCells += schema.cells + 4;
    if (this.retired.has(spec.skeleton)) this.returnedCells += schema.cells + 4;
    return (this.byId[schema.id] = schema);
  }

  /** For rows that are loaded, which may happen again and again. */
  addOnce(spec: SchemaSpec): Schema {
    return remembered(this.bySpec, JSON.stringify(spec), () => this.add(spec));
  }

  /** For rows that an operator makes, with cells that are spelt like those of another schema. */
  addLike({ file, input, skeleton }: SchemaSpec, names: string[], time: number[]): Schema {
    return this.add({ file, input, time, ...(skeleton ? { skeleton: flatSkeleton(names) } : { names }) });
  }

  /** For the rows of a schema, with more cells after their own. */
  addExtended(base: Schema, added: readonly string[]): Schema {
    const { fields, spec, timeCells: time } = base;
    const { file, input, skeleton } = spec;
    if (skeleton) return this.add({ file, input, time, skeleton: extendedSkeleton(skeleton, added) }, base);
    return this.add({ file, input, time, names: [...leavesOf(fields).map(({ id }) => id), ...added] }, base);
  }

  get(id: number): Schema {
    return this.byId[id] as Schema;
  }

  of(row: number): Schema {
    return this.get(this.arena.schemaIdOf(row));
  }

  originOf(row: number): Origin {
    const schema = this.of(row);
    const text = this.arena.keptTextOf(row, schema.cells) || schema.spell(row);
    return { file: schema.spec.file, line: this.arena.lineOf(row), text };
  }

  /** Has `forget` called before schemas are retired. Returns the way to stop that. */
  beforeRetiring(forget: () => void): () => void {
    this.forgetters.add(forget);
    return () => this.forgetters.delete(forget);
  }

  retireAllBut(used: ReadonlySet<number>): void {
    // Shapes that keep coming back are not without end, and are cheaper to keep than to work out again.
    if (this.returnedCells > this.newCells / MOST_GROWTH)
      this.mostCells = Math.min(this.mostCells * 2, THRESHOLDS.cellsBetweenRetirements * MOST_GROWTH);
    this.retired = new Set();
    for (const forget of this.forgetters) forget();
    this.bySpec.clear();
    for (const schema of this.byId) {
      if (!schema || schema.isFixed || used.has(schema.id)) continue;
      this.arena.free(schema.block);
      this.byId[schema.id] = undefined;
      this.freeIds.push(schema.id);
      this.retired.add(schema.spec.skeleton);
    }
    this.newCells = this.returnedCells = 0;
  }
}

/** Something worked out once for each schema. */
export class SchemaCache<Value> {
  private values: (Value | undefined)[] = [];
  private lastId = -1;
  private last: Value | undefined = undefined;

  constructor(
    schemas: Schemas,
    private readonly compute: (id: number) => Value,
    dispose?: (value: Value) => void,
  ) {
    schemas.beforeRetiring(() => {
      for (const value of this.values) if (value !== undefined) dispose?.(value);
      this.values = [];
      this.lastId = -1;
    });
  }

  get(id: number): Value {
    return id === this.lastId ? (this.last as Value) : this.find(id);
  }

  private find(id: number): Value {
    while (this.values.length <= id) this.values.push(undefined);
    const value = (this.values[id] ??= this.compute(id));
    this.lastId = id;
    return (this.last = value);
  }
}
