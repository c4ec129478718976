// Where schemas take turns, a run of one is too short to be read a field at a time. This lists for each field the rows that have it.
import { remembered } from "../../core/remembered.js";
import type { Schema } from "../../core/rows/schema.js";
import type { RowStore } from "../../core/rows/store.js";
import type { FieldPath } from "./operand.js";
import { RowList } from "./row-list.js";

/** With fewer runs for each schema, to go run by run costs less. */
const LEAST_RUNS = 10;

/** The rows of one schema. */
interface Group {
  schema: Schema;
  rows: number[];
  /** Of the field that was last picked. */
  path: FieldPath | undefined;
}

/** The fields of one schema, and where each is in its rows. */
interface Cells<Field> {
  fields: readonly Field[];
  paths: readonly FieldPath[];
}

export class RowsByField<Field> {
  /** Those that were last picked. */
  readonly list: RowList;
  /** In the order in which the rows bring them, each with its path in each schema that has it. */
  readonly fields = new Map<Field, [Group, FieldPath][]>();
  private readonly groups = new Map<number, Group>();
  private rows: Int32Array = new Int32Array(0);
  private readonly groupsOfRows: Group[] = [];
  /** If `list` has the rows of only one. */
  private listed: Group | undefined;

  constructor(
    private readonly store: RowStore,
    private readonly cellsOf: (schemaId: number) => Cells<Field>,
  ) {
    this.list = new RowList(store.arena);
  }

  /** Returns false if that would not pay, or a row is not of JSON with its own fields. The list must not change before the last `pick`. */
  survey(rows: Int32Array): boolean {
    const runs = this.group(rows);
    const groups = [...this.groups.values()];
    if (runs < groups.length * LEAST_RUNS || groups.some(({ schema }) => schema.isFixed || schema.isUnion))
      return false;
    this.fields.clear();
    for (const group of groups) {
      const { fields, paths } = this.cellsOf(group.schema.id);
      fields.forEach((field, place) => remembered(this.fields, field, () => []).push([group, paths[place]]));
    }
    return true;
  }

  /** Returns how many rows `list` then has. */
  pick(field: Field): number {
    const owners = this.fields.get(field) as [Group, FieldPath][];
    if (owners.length > 1) return this.pickShared(owners);
    const [[group, path]] = owners;
    group.path = path;
    if (this.listed !== group) this.list.rows.set((this.listed = group).rows);
    return group.rows.length;
  }

  /** Of the field that was last picked, in a row of `list`. */
  readonly pathAt = (index: number): FieldPath =>
    (this.groups.get(this.store.arena.schemaIdOf(this.list.rows[index])) as Group).path as FieldPath;

  private pickShared(owners: readonly [Group, FieldPath][]): number {
    const { groupsOfRows, list, rows } = this;
    let count = 0;
    this.listed = undefined;
    for (const group of this.groups.values()) group.path = undefined;
    for (const [group, path] of owners) group.path = path;
    for (let index = 0; index < rows.length; index++) if (groupsOfRows[index].path) list.rows[count++] = rows[index];
    return count;
  }

  /** Returns the number of runs. */
  private group(rows: Int32Array): number {
    const { groups, groupsOfRows, store } = this;
    let runs = 0;
    let group: Group | undefined;
    this.rows = rows;
    groups.clear();
    for (let index = 0; index < rows.length; index++) {
      const id = store.arena.schemaIdOf(rows[index]);
      if (group?.schema.id !== id) {
        runs++;
        group = groups.get(id);
        if (!group) groups.set(id, (group = { schema: store.schemas.get(id), rows: [], path: undefined }));
      }
      group.rows.push(rows[index]);
      groupsOfRows[index] = group;
    }
    return runs;
  }
}
