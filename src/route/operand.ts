// From a name in an expression to the value that it has in a row.
import { MISSING, Value } from "../expressions/value.js";
import { CellCache } from "../rows/cell-cache.js";
import { findField, NO_CELL } from "../rows/fields.js";
import { memory } from "../rows/kernel.js";
import { cellEnd, cellStart, spellingOf } from "../rows/row.js";
import type { Shape } from "../rows/shape.js";
import { plainNumberAt, textOf, Truth, truthOf, unquote } from "../rows/values.js";

export interface Place {
  /** NO_CELL for an object, which is there but has no one value. */
  cell: number;
  isJson: boolean;
  /** The way into an array. */
  indexes: number[];
}

const AN_OBJECT = Value.ofText("{…}");
const TOKEN = /"(?:[^"\\]|\\.)*"|[[\]{},]|[^[\]{},"]+/g;

/** A literal name, such as `clip[0]`, wins over an element of an array. */
export function placeOf(shape: Shape, name: string): Place | undefined {
  const indexes: number[] = [];
  for (let path = name; ;) {
    const field = findField(shape.fields, path);
    if (field)
      return field.children && indexes.length > 0 ? undefined : { cell: field.cell, isJson: shape.isJson, indexes };
    const element = /^(.+)\[(\d+)\]$/.exec(path);
    if (!element) return undefined;
    path = element[1];
    indexes.unshift(Number(element[2]));
  }
}

/** Reads the values of one field. Each result lasts until the next. */
export class Operand {
  private readonly number = new Value();
  private cache: CellCache<Value> | undefined;

  read(row: number, { cell, isJson, indexes }: Place): Value {
    if (cell === NO_CELL) return AN_OBJECT;
    if (indexes.length > 0) return this.readElement(row, cell, isJson, indexes);
    const number = plainNumberAt(cellStart(row, cell), cellEnd(row, cell));
    if (!Number.isNaN(number)) return this.number.setNumber(number);
    return (this.cache ??= new CellCache(valueOfCell)).get(row, cell, isJson);
  }

  private readElement(row: number, cell: number, isJson: boolean, indexes: number[]): Value {
    const number =
      isJson && indexes.length === 1 ? plainElement(cellStart(row, cell), cellEnd(row, cell), indexes[0]) : NaN;
    if (!Number.isNaN(number)) return this.number.setNumber(number);
    const spelling = indexes.reduce(elementOf, isJson ? spellingOf(row, cell) : textOf(row, cell, false));
    try {
      return valueOfJson(spelling);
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

/** The spelling of an element, so that its digits are kept. "" if there is none. */
function elementOf(array: string, index: number): string {
  let depth = 0;
  let element = "";
  for (const token of array.startsWith("[") ? (array.match(TOKEN) ?? []) : []) {
    if (token === "]" || token === "}") depth--;
    if (token === "," && depth === 1) index--;
    else if (index === 0 && depth > 0) element += token;
    if (token === "[" || token === "{") depth++;
  }
  return element.trim();
}

function valueOfCell(row: number, cell: number, isJson: boolean): Value {
  if (isJson) return valueOfJson(spellingOf(row, cell));
  const truth = truthOf(row, cell, false);
  if (truth === Truth.EMPTY) return MISSING;
  const value = Value.ofText(textOf(row, cell, false));
  // Zeros in front mark a code like 007, which is a number only beside a number.
  if (value.isNumeric && !/^[+-]?0\d/.test(value.text)) return value.setNumber(value.number, value.text);
  if (truth !== Truth.OTHER) value.truth = truth === Truth.TRUE;
  return value;
}

function valueOfJson(spelling: string): Value {
  if (spelling === "" || spelling === "null") return MISSING;
  if (spelling === "true" || spelling === "false") return new Value().setBoolean(spelling === "true");
  return /^[-\d]/.test(spelling)
    ? new Value().setNumber(Number(spelling), spelling)
    : Value.ofText(unquote(spelling, true));
}
