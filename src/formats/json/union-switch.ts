// Has the kernel read one file's records into the input's union of keys, while that pays.
import type { KeyUnion } from "../../core/rows/key-union.js";
import { BUCKETS_UNION, KIND_MASK, NO_TIME, SAME_SCHEMA } from "../../core/rows/layout.js";
import type { Schema } from "../../core/rows/schema.js";
import { parseSkeleton } from "../../core/rows/skeleton.js";
import type { Batch } from "../source.js";
import type { ScanContext } from "../text/scanner.js";
import { UnionTable } from "./union-table.js";

/** More than these do not merely take turns, and will bring the union about by their number. */
const MOST_LISTS = 256;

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
  private lists: Schema[] = [];
  private hasLearntLists = false;

  constructor(private readonly parts: SwitchParts) {}

  /** After each call of the kernel. */
  countRows({ rows, traits }: Batch): void {
    const { demand } = this.parts.union;
    demand.countRows(rows.length, this.parts.context.store.kept);
    if (demand.countsTurns) demand.countTurns(rows.length, traits & SAME_SCHEMA ? 0 : this.turnsIn(rows));
    // A scan that is running ahead may go by either, since its rows are right with the union or without.
    if (!demand.isOn) this.giveKernel(0);
  }

  /** The scan has stopped at a record with this new schema. */
  meet(schema: Schema): void {
    const { demand } = this.parts.union;
    if (!schema.isShared && this.lists.length < MOST_LISTS) {
      this.lists.push(schema);
      this.hasLearntLists = false;
    }
    demand.countSchema();
    if (demand.isOn) this.use().learn(parseSkeleton(this.parts.fullSkeleton()).fields);
  }

  /** Before a scan. */
  prepare(): void {
    const { context, union } = this.parts;
    if (this.hasLearntLists || !union.demand.isForTurns) return;
    this.hasLearntLists = true;
    context.options.scanAhead?.cancel(context.buffer);
    for (const { fields } of this.lists) union.add(fields);
    if (union.demand.isForTurns) for (const { fields } of this.lists) this.use().learn(fields);
  }

  forgetSchemas(): void {
    this.lists = [];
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
  private turnsIn(rows: Int32Array): number {
    const { arena } = this.parts.context.store;
    let turns = 0;
    for (let index = 0, last = 0; index < rows.length; index++) {
      if ((arena.statusOf(rows[index]) & KIND_MASK) >= NO_TIME) continue;
      const schema = arena.schemaIdOf(rows[index]);
      turns += Number(last !== 0 && schema !== last);
      last = schema;
    }
    return turns;
  }
}
