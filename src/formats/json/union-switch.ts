// Has the kernel read one file's records into the input's union of keys, while that pays.
import type { KeyUnion } from "../../core/rows/key-union.js";
import { BUCKETS_UNION, KIND_MASK, NO_TIME, SAME_SCHEMA } from "../../core/rows/layout.js";
import type { Schema } from "../../core/rows/schema.js";
import { parseSkeleton } from "../../core/rows/skeleton.js";
import type { Batch } from "../source.js";
import type { ScanContext } from "../text/scanner.js";
import { UnionTable } from "./union-table.js";

/** More than these do not merely take turns, and will bring the union about by their number. */
const MOST_SCHEMAS = 256;

export interface SwitchParts {
  context: ScanContext;
  union: KeyUnion;
  /** The address of the scanner's table of schemas. */
  buckets: number;
  addSchema: (skeleton: string) => Schema;
  /** That of the record at which the scan has stopped, with all its keys. */
  fullSkeleton: () => string;
}

export class UnionSwitch {
  private table: UnionTable | undefined;
  /** The scan stops only for a new schema, so the union has to be told of those that were known before it. */
  private schemas: Schema[] = [];
  private hasLearntSchemas = false;

  constructor(private readonly parts: SwitchParts) {}

  /** After each call of the kernel. */
  countRows(batch: Batch): void {
    const { demand } = this.parts.union;
    demand.countRows(batch.rows.length, this.parts.context.store.kept);
    if (demand.countsTurns) this.countTurns(batch);
    // A scan that is running ahead may go by either, since its rows are right with the union or without.
    if (!demand.isOn) this.giveKernel(0);
  }

  /** The scan has stopped at a record with this new schema. */
  meet(schema: Schema): void {
    const { demand } = this.parts.union;
    if (!schema.isShared && this.schemas.length < MOST_SCHEMAS) {
      this.schemas.push(schema);
      this.hasLearntSchemas = false;
    }
    demand.countSchema();
    if (demand.isOn) this.use().learn(parseSkeleton(this.parts.fullSkeleton()).fields);
  }

  /** Before a scan. */
  prepare(): void {
    const { context, union } = this.parts;
    if (this.hasLearntSchemas || !union.demand.isForTurns) return;
    this.hasLearntSchemas = true;
    context.options.scanAhead?.cancel(context.buffer);
    for (const { fields } of this.schemas) union.add(fields);
    // They may have made it too wide.
    if (union.demand.isOn) for (const { fields } of this.schemas) this.use().learn(fields);
  }

  forgetSchemas(): void {
    this.schemas = [];
    this.table?.forgetSchemas();
  }

  dispose(): void {
    this.table?.dispose();
  }

  private use(): UnionTable {
    const { addSchema, context, union } = this.parts;
    this.table ??= new UnionTable(context.store.arena, union, addSchema);
    this.giveKernel(this.table.address);
    return this.table;
  }

  private giveKernel(table: number): void {
    this.parts.context.store.arena.words[(this.parts.buckets + BUCKETS_UNION) / 4] = table;
  }

  /** Bad rows have a schema of their own, but go no further. */
  private countTurns({ rows, traits }: Batch): void {
    const { context, union } = this.parts;
    const { arena, schemas } = context.store;
    if (rows.length > 0 && traits & SAME_SCHEMA) {
      union.demand.countTurns(rows.length, rows.length * schemas.of(rows[0]).cells, 0);
      return;
    }
    let [cells, turns] = [0, 0];
    for (let index = 0, last: Schema | undefined; index < rows.length; index++) {
      if ((arena.statusOf(rows[index]) & KIND_MASK) >= NO_TIME) continue;
      const schema = schemas.of(rows[index]);
      cells += schema.cells;
      turns += Number(last !== undefined && schema !== last);
      last = schema;
    }
    union.demand.countTurns(rows.length, cells, turns);
  }
}
