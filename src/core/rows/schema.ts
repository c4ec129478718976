import type { Arena } from "./arena.js";
import type { Codec } from "./codec.js";
import { type Field, fieldNamed, findField, leavesOf, NO_CELL } from "./fields.js";
import * as layout from "./layout.js";
import type { Block } from "./memory.js";
import {
  extendedSkeleton,
  fillSkeleton,
  isUnionSkeleton,
  keyCellsOf,
  type OwnShape,
  parseSkeleton,
  withKeysOf,
} from "./skeleton.js";

const BOUND_BYTES = 4;

/** All that makes a schema, as plain JSON. A table's schema has `names`, and a JSON record's has a `skeleton`. */
export interface SchemaSpec {
  input: number;
  file: string;
  names?: string[];
  skeleton?: string;
  /** The fields that hold the time: a table's by position, and JSON's by path. */
  time: (number | string)[];
}

/** The fields that rows have, and the file that they come from. */
export class Schema {
  /** Whether every row of its file has these fields, as under a header. Otherwise the next row may have others. */
  readonly isFixed: boolean;
  /** Whether it has the keys of many records of JSON. A row has its own skeleton first, and blanks for the keys that it lacks. */
  readonly isUnion: boolean;
  readonly codec: Codec;
  readonly fields: Field[];
  readonly cells: number;
  /** Empty if a field of the time is missing. */
  readonly timeCells: number[];
  /** Those that hold a key of JSON, not a value. */
  readonly keyCells: number[];
  /** The kernel's description of the schema. */
  readonly block: Block;

  constructor(
    readonly arena: Arena,
    readonly id: number,
    readonly spec: SchemaSpec,
    /** The one to whose cells it adds. */
    readonly base?: Schema,
  ) {
    const { names = [], skeleton } = spec;
    const { fields, cells, depth } = skeleton
      ? parseSkeleton(skeleton)
      : { fields: names.map((name, cell) => fieldNamed(name, cell)), cells: names.length, depth: 0 };
    this.isFixed = skeleton === undefined;
    this.isUnion = isUnionSkeleton(skeleton ?? "");
    this.codec = this.isFixed ? arena.plainCells : arena.typedCells;
    this.fields = fields;
    this.cells = cells;
    const timeCells = spec.time.map((time) => (typeof time === "number" ? time : this.cellNamed(time)));
    this.timeCells = timeCells.includes(NO_CELL) ? [] : timeCells;
    this.keyCells = keyCellsOf(skeleton ?? "");
    this.block = this.describe(skeleton ?? "", depth);
  }

  cellNamed(name: string): number {
    return findField(this.fields, name)?.cell ?? NO_CELL;
  }

  /** Whether records with different keys have it, as a union or by keys in cells. */
  get isShared(): boolean {
    return this.isUnion || this.keyCells.length > 0;
  }

  /** The record of a row of this schema. */
  spell(row: number): string {
    const { arena } = this;
    if (this.isFixed) return arena.bytes.toString("utf8", arena.cellStart(row, 0), arena.cellEnd(row, this.cells - 1));
    const { cells, spec } = this.ownRecordOf(row);
    return fillSkeleton(spec.skeleton as string, cells);
  }

  /** A row as it would be if its schema were not shared. */
  ownRecordOf(row: number): { spec: SchemaSpec; cells: string[] } {
    const { arena, spec } = this;
    if (!this.isShared) return { spec, cells: arena.spellingsOf(row, this.cells) };
    const { skeleton, valueCells } = this.ownShapeOf(row);
    const time = spec.time.map((field) => (typeof field === "number" ? valueCells.indexOf(field) : field));
    return { spec: { ...spec, skeleton, time }, cells: valueCells.map((cell) => arena.spellingOf(row, cell)) };
  }

  /** Those that a row has, in its own order. */
  fieldsIn(row: number): Field[] {
    return this.isUnion ? asIn(this.fields, parseSkeleton(this.skeletonIn(row)).fields) : this.fields;
  }

  /** The own one of a row of a union. */
  skeletonIn(row: number): string {
    const { arena } = this;
    return arena.bytes.toString("latin1", arena.cellStart(row, 0), arena.cellEnd(row, 0));
  }

  /** Some of its fields, with the names that a row has in cells. */
  withKeysIn(row: number, fields: readonly Field[]): Field[] {
    return fields.map(({ cell, children, key, name }) => ({
      name: typeof key === "number" ? this.codec.textOf(row, key) : name,
      key,
      cell,
      children: children && this.withKeysIn(row, children),
    }));
  }

  /** The bytes that a row takes because its schema is shared. */
  overheadOf(row: number): number {
    const { arena } = this;
    const sizeOf = (cell: number) => arena.cellStart(row, cell + 1) - arena.cellStart(row, cell) + BOUND_BYTES;
    let bytes = 0;
    for (const cell of this.keyCells) bytes += sizeOf(cell);
    for (let cell = 0; this.isUnion && cell < this.cells; cell++)
      if (cell === 0 || arena.isBlank(row, cell)) bytes += sizeOf(cell);
    return bytes;
  }

  private ownShapeOf(row: number): OwnShape {
    const { arena, base, fields } = this;
    if (!this.isUnion) return withKeysOf(this.spec.skeleton as string, (cell) => arena.spellingOf(row, cell));
    if (base) {
      const { skeleton, valueCells } = base.ownShapeOf(row);
      const added = fields.slice(base.fields.length);
      const names = added.map(({ name }) => name);
      return {
        skeleton: extendedSkeleton(skeleton, names),
        valueCells: [...valueCells, ...added.map(({ cell }) => cell)],
      };
    }
    return { skeleton: this.skeletonIn(row), valueCells: leavesOf(this.fieldsIn(row)).map(({ cell }) => cell) };
  }

  private describe(skeleton: string, depth: number): Block {
    const { arena } = this;
    const skeletonOffset = layout.SCHEMA_TIME_CELLS + this.timeCells.length * 4;
    const block = arena.allocateZeroed(skeletonOffset + skeleton.length);
    const set = (offset: number, value: number) => (arena.words[(block.start + offset) / 4] = value);
    set(layout.SCHEMA_ID, this.id);
    set(layout.SCHEMA_CELLS, this.cells);
    set(layout.SCHEMA_SKELETON, block.start + skeletonOffset);
    set(layout.SCHEMA_LINES, skeleton.match(/\r\n?|\n/g)?.length ?? 0);
    set(layout.SCHEMA_DEPTH, depth);
    set(layout.SCHEMA_TIME_COUNT, this.timeCells.length);
    this.timeCells.forEach((cell, index) => set(layout.SCHEMA_TIME_CELLS + index * 4, cell));
    arena.write(skeleton, block.start + skeletonOffset, "latin1");
    return block;
  }
}

/** The fields of a union that a record has, in the record's order. */
function asIn(union: readonly Field[], own: readonly Field[]): Field[] {
  return own.map(({ children, key }) => {
    const field = union.find((one) => one.key === key) as Field;
    return children ? { ...field, children: asIn(field.children as Field[], children) } : field;
  });
}
