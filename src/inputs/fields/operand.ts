// From a name in an expression to the value that it has in a row.
import { type DateReader, MISSING, Value } from "../../core/expressions/value.js";
import type { Arena } from "../../core/rows/arena.js";
import { CellCache } from "../../core/rows/cell-cache.js";
import type { Codec } from "../../core/rows/codec.js";
import { findField, NO_CELL } from "../../core/rows/fields.js";
import { childOf, parseTree, spellTree } from "../../core/rows/json-tree.js";
import type { Schema } from "../../core/rows/schema.js";
import { plainNumberAt, Truth } from "../../core/rows/values.js";

export interface FieldPath {
  /** NO_CELL for an object, which is there but has no one value. */
  cell: number;
  codec: Codec;
  /** The way into an array. */
  indexes: (number | string)[];
}

const AN_OBJECT = Value.ofText("{…}");

/** A literal name, such as `clip[0]`, wins over an element of an array. */
export function fieldPathOf(schema: Schema, name: string): FieldPath | undefined {
  const indexes: FieldPath["indexes"] = [];
  for (let path = name; ;) {
    const field = findField(schema.fields, path);
    if (field)
      return field.children && indexes.length > 0 ? undefined : { cell: field.cell, codec: schema.codec, indexes };
    const step = /^(.+)\[(\d+)\]((?:\.[^.[]+)*)$/.exec(path);
    if (!step) return undefined;
    path = step[1];
    indexes.unshift(Number(step[2]), ...step[3].split(".").slice(1));
  }
}

/** Reads the values of one field. Each result lasts until the next. */
export class Operand {
  private readonly number = new Value();
  private cache: CellCache<Value> | undefined;

  constructor(
    private readonly arena: Arena,
    private readonly readDate: DateReader,
  ) {}

  read(row: number, { cell, codec, indexes }: FieldPath): Value {
    if (cell === NO_CELL) return AN_OBJECT;
    if (indexes.length > 0) return this.readElement(row, cell, codec, indexes);
    const number = this.arena.plainNumberOf(row, cell);
    if (!Number.isNaN(number)) return this.number.setNumber(number);
    return (this.cache ??= new CellCache(this.arena, (...at) => valueOfCell(...at, this.readDate))).get(
      row,
      cell,
      codec,
    );
  }

  private readElement(row: number, cell: number, codec: Codec, indexes: FieldPath["indexes"]): Value {
    const number = indexes.length === 1 ? plainElement(this.arena, row, cell, indexes[0] as number) : NaN;
    if (!Number.isNaN(number)) return this.number.setNumber(number);
    const element = indexes.reduce(childOf, parseTree(codec.arrayTextOf(row, cell) ?? ""));
    try {
      return valueOfJson(element === undefined ? "" : spellTree(element), this.readDate);
    } catch {
      return MISSING;
    }
  }
}

/** An element of an array that holds plain numbers up to it, or else NaN. */
function plainElement(arena: Arena, row: number, cell: number, index: number): number {
  const { bytes } = arena;
  const end = arena.cellEnd(row, cell);
  let start = arena.cellStart(row, cell);
  if (bytes[start] !== 0x5b) return NaN;
  for (let at = ++start; at < end; at++) {
    if (bytes[at] === 0x2c || (at === end - 1 && bytes[at] === 0x5d)) {
      if (index-- === 0) return plainNumberAt(bytes, start, at);
      start = at + 1;
    } else if (bytes[at] > 0x39 || bytes[at] === 0x22) break;
  }
  return NaN;
}

function valueOfCell(row: number, cell: number, codec: Codec, readDate: DateReader): Value {
  const truth = codec.truthOf(row, cell);
  const declared = codec.declaredTypeOf(row, cell);
  if (truth === Truth.EMPTY) return MISSING;
  if (declared === "boolean") return new Value().setBoolean(truth === Truth.TRUE);
  const value = Value.ofText(codec.textOf(row, cell), readDate);
  if (declared === "text") return value;
  // Zeros in front mark a code like 007, which is a number only beside a number.
  if (value.isNumeric && !/^[+-]?0\d/.test(value.text)) return value.setNumber(value.number, value.text);
  if (truth !== Truth.OTHER) value.truth = truth === Truth.TRUE;
  return value;
}

function valueOfJson(spelling: string, readDate: DateReader): Value {
  if (spelling === "" || spelling === "null") return MISSING;
  if (spelling === "true" || spelling === "false") return new Value().setBoolean(spelling === "true");
  if (/^[-\dNI]/.test(spelling)) return new Value().setNumber(Number(spelling), spelling);
  return Value.ofText(spelling.startsWith('"') ? (JSON.parse(spelling) as string) : spelling, readDate);
}
