// A declared type checks a message, and never reshapes it.
import { PortType } from "../../core/messages/port-type.js";
import type { Problem } from "../../core/problem.js";
import type { Arena } from "../../core/rows/arena.js";
import { arrayIn } from "../../core/rows/codec.js";
import { type Field, leavesOf, NO_CELL } from "../../core/rows/fields.js";
import type { Schema } from "../../core/rows/schema.js";
import { numberIn, Truth } from "../../core/rows/values.js";
import { count, printable } from "../../core/words.js";
import type { Port } from "./mapping.js";

/** Says what is wrong with a row, if anything. */
export type Check = (row: number) => Problem | undefined;
type CellTest = (row: number, cell: number, schema: Schema) => boolean;

const MINUS = 0x2d;
const COMMA = 0x2c;
const OPEN_BRACKET = 0x5b;

export function typeCheck({ id, type }: Port, values: readonly Field[], schema: Schema): Check | undefined {
  if (type === PortType.ANY) return undefined;
  const isVector = type === PortType.VECTOR_NUMBER || type === PortType.VECTOR_BOOLEAN;
  const ofNumbers = type === PortType.NUMBER || type === PortType.VECTOR_NUMBER;
  const leaves = leavesOf(values);
  const fix = "Check --types, or pick the fields with --fields.";
  const lacking = leaves.find(({ cell }) => cell === NO_CELL);
  if (lacking || leaves.length === 0 || (!isVector && (leaves.length > 1 || values[0].children))) {
    const found = lacking
      ? `no field ${lacking.path}`
      : values[0]?.children
        ? "an object"
        : count(leaves.length, "field");
    return () => ({ cause: `port ${id} takes a ${type}, but the message has ${found}`, fix });
  }
  const isScalar: CellTest = ofNumbers ? isNumber : (row, cell) => schema.codec.truthOf(row, cell) <= Truth.TRUE;
  const mayBeArray = isVector && leaves.length === 1;
  return (row) => {
    for (let place = 0; place < leaves.length; place++) {
      const { cell } = leaves[place];
      if (isScalar(row, cell, schema) || (mayBeArray && isArray(row, cell, schema, ofNumbers))) continue;
      const { path } = (schema.isShared ? leavesOf(withNamesIn(row, values, schema.arena)) : leaves)[place];
      return {
        cause: `port ${id} takes a ${type}, but ${path} is ${printable(schema.arena.spellingOf(row, cell), 60) || "empty"}`,
        fix,
      };
    }
    return undefined;
  };
}

/** With the names of the keys that the row keeps in cells. */
function withNamesIn(row: number, fields: readonly Field[], arena: Arena): Field[] {
  return fields.map((field) => ({
    ...field,
    name: typeof field.key === "number" ? arena.typedCells.textOf(row, field.key) : field.name,
    children: field.children && withNamesIn(row, field.children, arena),
  }));
}

function isDigitOrMinus(byte: number): boolean {
  return byte === MINUS || (byte >= 0x30 && byte <= 0x39);
}

function isNumber(row: number, cell: number, { arena, codec }: Schema): boolean {
  if (!Number.isNaN(arena.plainNumberOf(row, cell))) return true;
  const number = numberIn(codec.textOf(row, cell));
  // Strict JSON can spell NaN and inf only as text. It has no such excuse for other numbers.
  return number !== undefined && !(codec.declaredTypeOf(row, cell) === "text" && Number.isFinite(number));
}

function isArray(row: number, cell: number, { arena, codec }: Schema, ofNumbers: boolean): boolean {
  if (codec.isTyped && ofNumbers && startsOnlyNumbers(arena, row, cell)) return true;
  return arrayIn(row, cell, codec)?.every(ofNumbers ? isNumberElement : isBooleanElement) ?? false;
}

/** A typed array is stored valid and compact, so the first byte of each element tells. */
function startsOnlyNumbers(arena: Arena, row: number, cell: number): boolean {
  const { bytes } = arena;
  const start = arena.cellStart(row, cell);
  for (let at = arena.cellEnd(row, cell) - 2; at >= start; at--) {
    if ((at === start || bytes[at] === COMMA) && !isDigitOrMinus(bytes[at + 1])) return false;
  }
  return bytes[start] === OPEN_BRACKET;
}

function isNumberElement(element: unknown): boolean {
  return typeof element === "number" || (typeof element === "string" && !Number.isFinite(numberIn(element) ?? 0));
}

export function isBooleanElement(element: unknown): boolean {
  return typeof element === "boolean" || element === 0 || element === 1;
}
