import type { Arena } from "./arena.js";
import type { Codec } from "./codec.js";
import { type Field, fieldNamed, findField, NO_CELL } from "./fields.js";
import * as layout from "./layout.js";
import type { Block } from "./memory.js";
import { fillSkeleton, keyCellsOf, parseSkeleton } from "./skeleton.js";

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
  ) {
    const { names = [], skeleton } = spec;
    const { fields, cells, depth } = skeleton
      ? parseSkeleton(skeleton)
      : { fields: names.map((name, cell) => fieldNamed(name, cell)), cells: names.length, depth: 0 };
    this.isFixed = skeleton === undefined;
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

  /** The record of a row of this schema. */
  spell(row: number): string {
    const { arena, cells, spec } = this;
    if (spec.skeleton) return fillSkeleton(spec.skeleton, arena.spellingsOf(row, cells));
    return arena.bytes.toString("utf8", arena.cellStart(row, 0), arena.cellEnd(row, cells - 1));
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
