// Where schemas take turns, a run of one is too short to be read a field at a time. This lists for each field the rows that have it.
import { remembered } from "../../core/remembered.js";
import type { Schema } from "../../core/rows/schema.js";
import type { RowStore } from "../../core/rows/store.js";
import { RowList } from "./row-list.js";

/** With fewer runs for each schema, to go run by run costs less. */
const LEAST_RUNS = 10;
const NO_PLACE = -1;

/** The rows of one schema. */
interface Group {
  schema: Schema;
  rows: number[];
  /** Of the field that was last picked, among those of the schema. */
  place: number;
}

export class RowsByField<Field> {
  /** Those that were last picked. */
  readonly list: RowList;
  /** In the order in which the rows bring them, each with its place in each schema that has it. */
  readonly fields = new Map<Field, [Group, number][]>();
  private readonly groups = new Map<number, Group>();
  private rows: Int32Array = new Int32Array(0);
  private readonly groupsOfRows: Group[] = [];
  /** If `list` has the rows of only one. */
  private listed: Group | undefined;

  constructor(
    private readonly store: RowStore,
    private readonly fieldsOf: (schema: Schema) => readonly Field[],
  ) {
    this.list = new RowList(store.arena);
  }

  /** Returns false if that would not pay, or a row is not of JSON with its own fields. The list must not change before the last `pick`. */
  survey(rows: Int32Array): boolean {
    const { fields } = this;
    const runs = this.group(rows);
    const groups = [...this.groups.values()];
    if (runs < groups.length * LEAST_RUNS || groups.some(({ schema }) => schema.isFixed || schema.isUnion))
      return false;
    fields.clear();
    for (const group of groups)
      this.fieldsOf(group.schema).forEach((field, place) => remembered(fields, field, () => []).push([group, place]));
    return true;
  }

  /** Returns how many rows `list` then has. */
  pick(field: Field): number {
    const owners = this.fields.get(field) as [Group, number][];
    if (owners.length > 1) return this.pickShared(owners);
    const [[group, place]] = owners;
    group.place = place;
    if (this.listed !== group) this.list.rows.set((this.listed = group).rows);
    return group.rows.length;
  }

  /** Of the field that was last picked, in the schema of one of its rows. */
  placeIn(schemaId: number): number {
    return (this.groups.get(schemaId) as Group).place;
  }

  private pickShared(owners: readonly [Group, number][]): number {
    const { groupsOfRows, list, rows } = this;
    let count = 0;
    this.listed = undefined;
    for (const group of this.groups.values()) group.place = NO_PLACE;
    for (const [group, place] of owners) group.place = place;
    for (let index = 0; index < rows.length; index++)
      if (groupsOfRows[index].place !== NO_PLACE) list.rows[count++] = rows[index];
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
        if (!group) groups.set(id, (group = { schema: store.schemas.get(id), rows: [], place: NO_PLACE }));
      }
      group.rows.push(rows[index]);
      groupsOfRows[index] = group;
    }
    return runs;
  }
}
