// From a name in an expression to the value that it has in a row.
import { type DateReader, MISSING, Value } from "../../core/expressions/value.js";
import { memory } from "../../core/rows/arena.js";
import { CellCache } from "../../core/rows/cell-cache.js";
import { findField, NO_CELL } from "../../core/rows/fields.js";
import { childOf, parseTree, spellTree } from "../../core/rows/json-tree.js";
import { cellEnd, cellStart, spellingOf } from "../../core/rows/row.js";
import type { Schema } from "../../core/rows/schema.js";
import { plainNumberAt, textOf, Truth, truthOf, unquote } from "../../core/rows/values.js";

export interface FieldPath {
  /** NO_CELL for an object, which is there but has no one value. */
  cell: number;
  isJson: boolean;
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
      return field.children && indexes.length > 0 ? undefined : { cell: field.cell, isJson: schema.isJson, indexes };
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

  constructor(private readonly readDate: DateReader) {}

  read(row: number, { cell, isJson, indexes }: FieldPath): Value {
    if (cell === NO_CELL) return AN_OBJECT;
    if (indexes.length > 0) return this.readElement(row, cell, isJson, indexes);
    const number = plainNumberAt(cellStart(row, cell), cellEnd(row, cell));
    if (!Number.isNaN(number)) return this.number.setNumber(number);
    return (this.cache ??= new CellCache((...at) => valueOfCell(...at, this.readDate))).get(row, cell, isJson);
  }

  private readElement(row: number, cell: number, isJson: boolean, indexes: FieldPath["indexes"]): Value {
    const number =
      isJson && indexes.length === 1
        ? plainElement(cellStart(row, cell), cellEnd(row, cell), indexes[0] as number)
        : NaN;
    if (!Number.isNaN(number)) return this.number.setNumber(number);
    const element = indexes.reduce(childOf, parseTree(isJson ? spellingOf(row, cell) : textOf(row, cell, false)));
    try {
      return valueOfJson(element === undefined ? "" : spellTree(element), this.readDate);
    } catch {
      return MISSING;
    }
  }
}

/** An element of an array that holds plain numbers up to it, or else NaN. */
function plainElement(start: number, end: number, index: number): number {
  const { bytes } = memory;
  if (bytes[start] !== 0x5b) return NaN;
  for (let at = ++start; at < end; at++) {
    if (bytes[at] === 0x2c || at === end - 1) {
      if (index-- === 0) return plainNumberAt(start, at);
      start = at + 1;
    } else if (bytes[at] > 0x39 || bytes[at] === 0x22) break;
  }
  return NaN;
}

function valueOfCell(row: number, cell: number, isJson: boolean, readDate: DateReader): Value {
  if (isJson) return valueOfJson(spellingOf(row, cell), readDate);
  const truth = truthOf(row, cell, false);
  if (truth === Truth.EMPTY) return MISSING;
  const value = Value.ofText(textOf(row, cell, false), readDate);
  // Zeros in front mark a code like 007, which is a number only beside a number.
  if (value.isNumeric && !/^[+-]?0\d/.test(value.text)) return value.setNumber(value.number, value.text);
  if (truth !== Truth.OTHER) value.truth = truth === Truth.TRUE;
  return value;
}

function valueOfJson(spelling: string, readDate: DateReader): Value {
  if (spelling === "" || spelling === "null") return MISSING;
  if (spelling === "true" || spelling === "false") return new Value().setBoolean(spelling === "true");
  return /^[-\dNI]/.test(spelling)
    ? new Value().setNumber(Number(spelling), spelling)
    : Value.ofText(unquote(spelling, true), readDate);
}
