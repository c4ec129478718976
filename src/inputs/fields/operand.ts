// From a name in an expression to the value that it has in a row.
import { END_OF_PATH, STOP_MASK } from "../../core/expressions/layout.js";
import { BOOLEAN_VALUES, type DateReader, Kind, MISSING_VALUE, Value } from "../../core/expressions/value.js";
import { Tag, type Vector } from "../../core/expressions/vector.js";
import type { Arena } from "../../core/rows/arena.js";
import { CellCache } from "../../core/rows/cell-cache.js";
import type { Codec } from "../../core/rows/codec.js";
import { type Field, findField, NO_CELL } from "../../core/rows/fields.js";
import { childOf, parseTree, spellTree } from "../../core/rows/json-tree.js";
import type { Block } from "../../core/rows/memory.js";
import type { Schema } from "../../core/rows/schema.js";
import { plainNumberAt, Truth } from "../../core/rows/values.js";
import type { RowList } from "./row-list.js";

const QUOTE = 0x22;
const POINT = 0x2e;
/** A number so short, like a status or a code, is likely to come again. */
const MOST_CACHED_BYTES = 6;

export interface FieldPath {
  /** NO_CELL for an object, which is there but has no one value. */
  cell: number;
  /** Of an object: what it has in a row. */
  childrenIn?: ((row: number) => readonly Field[]) | undefined;
  codec: Codec;
  /** The way into an array. */
  indexes: (number | string)[];
}

/** A literal name, such as `clip[0]`, wins over an element of an array. */
export function fieldPathOf(schema: Schema, name: string): FieldPath | undefined {
  const indexes: FieldPath["indexes"] = [];
  for (let path = name; ;) {
    const field = findField(schema.fields, path);
    if (field?.children) return indexes.length > 0 ? undefined : objectPathOf(schema, name, field.children);
    if (field) return { cell: field.cell, childrenIn: undefined, codec: schema.codec, indexes };
    const step = /^(.+)\[(\d+)\]((?:\.[^.[]+)*)$/.exec(path);
    if (!step) return undefined;
    path = step[1];
    indexes.unshift(Number(step[2]), ...step[3].split(".").slice(1));
  }
}

/** Only in a union do the members of an object differ from row to row. */
function objectPathOf(schema: Schema, name: string, children: readonly Field[]): FieldPath {
  const childrenIn = (row: number) =>
    schema.isUnion ? (findField(schema.fieldsIn(row), name)?.children ?? []) : children;
  return { cell: NO_CELL, childrenIn, codec: schema.codec, indexes: [] };
}

/** Reads the values of fields into vectors. */
export class Operand {
  private cache: CellCache<Value> | undefined;
  private path: Block = { start: 0, end: 0 };

  constructor(
    private readonly arena: Arena,
    private readonly readDate: DateReader,
  ) {}

  read(row: number, path: FieldPath, out: Vector, index: number): void {
    const { arena } = this;
    const { cell, codec, indexes } = path;
    if (cell === NO_CELL) out.setValue(index, jsonValueOf(spellObject(arena, row, path.childrenIn?.(row) ?? [])));
    else if (indexes.length > 0) this.readElement(row, path, out, index);
    else if (!readShort(arena.bytes, arena.cellStart(row, cell), arena.cellEnd(row, cell), out, index)) {
      this.cache ??= new CellCache(arena, (...at) => valueOfCell(...at, this.readDate));
      out.setValue(index, this.cache.get(row, cell, codec));
    }
  }

  /** The same for an entry that `readAll` has left. Of a long decimal, only the text has yet to be read. */
  settle(row: number, path: FieldPath, out: Vector, index: number): void {
    const tag = out.tags[index];
    if (path.indexes.length > 0 && tag !== Tag.UNREAD)
      out.setValue(index, valueOfJson(out.details.spellingAt(index), this.readDate));
    else if (tag !== Tag.LONG || !this.readLongText(row, path.cell, out, index)) this.read(row, path, out, index);
  }

  /**
   * Has the kernel read a cell or one of its elements, as far as the rows keep their schema, and in a table have that element.
   * Returns that place, with flags.
   */
  readAll(
    list: RowList,
    input: number,
    { cell, codec, indexes }: FieldPath,
    out: Vector,
    from: number,
    to: number,
  ): number {
    const { kernel } = this.arena;
    const [rows, stride, isTyped] = [list.address + input * 4, list.width * 4, Number(codec.isTyped)];
    if (cell === NO_CELL) return from;
    if (indexes.length === 0) return kernel.readColumn(rows, stride, from, to, cell, isTyped, out.address);
    return kernel.readElements(rows, stride, from, to, cell, isTyped, this.store(indexes), out.address);
  }

  /** The same for a cell of one input's rows, whatever their schemas. Returns only the flags. */
  readAcross(list: RowList, pathAt: (index: number) => FieldPath, out: Vector, from: number, to: number): number {
    let flags = 0;
    for (let at = from; at < to;) {
      const stop = this.readAll(list, 0, pathAt(at), out, at, to);
      flags |= stop;
      at = stop & STOP_MASK;
    }
    return flags & ~STOP_MASK;
  }

  /** Returns the address of the path for the kernel, which lasts until the next call. */
  private store(indexes: FieldPath["indexes"]): number {
    const { arena } = this;
    const size = indexes.reduce((sum: number, step) => sum + 4 + (typeof step === "string" ? step.length * 3 : 0), 4);
    if (size > this.path.end - this.path.start) this.path = arena.allocate(size);
    let at = this.path.start;
    for (const step of indexes) {
      const end = typeof step === "string" ? arena.writeShort(step, at + 4) : at + 4;
      arena.view.setInt32(at, typeof step === "string" ? ~(end - at - 4) : Math.min(step, 2 ** 30), true);
      at = end;
    }
    arena.view.setInt32(at, END_OF_PATH, true);
    return this.path.start;
  }

  /** Returns false if the cell is better left to the cache. */
  private readLongText(row: number, cell: number, out: Vector, index: number): boolean {
    const { arena } = this;
    const start = arena.cellStart(row, cell);
    const end = arena.cellEnd(row, cell);
    if (end - start <= MOST_CACHED_BYTES) return false;
    const quotes = Number(arena.bytes[start] === QUOTE);
    const text = arena.bytes.toString("latin1", start + quotes, end - quotes);
    out.setValue(index, new Value(out.details.isTextAt(index) ? Kind.TEXT : Kind.NUMBER, text, out.numbers[index]));
    return true;
  }

  private readElement(row: number, { cell, codec, indexes }: FieldPath, out: Vector, index: number): void {
    if (indexes.length === 1 && readShortElement(this.arena, row, cell, indexes[0] as number, out, index)) return;
    const element = indexes.reduce(childOf, parseTree(codec.arrayTextOf(row, cell) ?? ""));
    try {
      out.setValue(index, valueOfJson(element === undefined ? "" : spellTree(element), this.readDate));
    } catch {
      out.tags[index] = Tag.MISSING;
    }
  }
}

/** Returns whether the bytes are a short decimal. */
function readShort(bytes: Uint8Array, start: number, end: number, out: Vector, index: number): boolean {
  const number = plainNumberAt(bytes, start, end);
  if (Number.isNaN(number) || bytes[end - 1] === POINT) return false;
  let point = end - 1;
  while (point > start && bytes[point] !== POINT) point--;
  out.tags[index] = point === start ? 0 : end - 1 - point;
  out.numbers[index] = number;
  return true;
}

/** The same for an element of an array that holds plain numbers up to it. */
function readShortElement(
  arena: Arena,
  row: number,
  cell: number,
  element: number,
  out: Vector,
  index: number,
): boolean {
  const { bytes } = arena;
  const end = arena.cellEnd(row, cell);
  let start = arena.cellStart(row, cell);
  if (bytes[start] !== 0x5b) return false;
  for (let at = ++start; at < end; at++) {
    if (bytes[at] === 0x2c || (at === end - 1 && bytes[at] === 0x5d)) {
      if (element-- === 0) return readShort(bytes, start, at, out, index);
      start = at + 1;
    } else if (bytes[at] > 0x39 || bytes[at] === 0x22) break;
  }
  return false;
}

function spellObject(arena: Arena, row: number, fields: readonly Field[]): string {
  const members = fields.map(({ cell, children, key }) => {
    const value = children ? spellObject(arena, row, children) : arena.spellingOf(row, cell);
    return `${typeof key === "string" ? key : arena.spellingOf(row, key)}:${value}`;
  });
  return `{${members.join(",")}}`;
}

function jsonValueOf(text: string): Value {
  return Object.assign(new Value(Kind.TEXT, text), { isJson: true });
}

function valueOfCell(row: number, cell: number, codec: Codec, readDate: DateReader): Value {
  const truth = codec.truthOf(row, cell);
  const declared = codec.declaredTypeOf(row, cell);
  if (truth === Truth.EMPTY) return MISSING_VALUE;
  if (declared === "boolean") return BOOLEAN_VALUES[truth];
  const value = Value.ofText(codec.textOf(row, cell), readDate);
  if (declared === "text") return value;
  if (value.isQuantity) return new Value(Kind.NUMBER, value.text, value.number);
  if (truth !== Truth.OTHER) value.truth = truth === Truth.TRUE;
  value.isJson = codec.isTyped;
  return value;
}

function valueOfJson(spelling: string, readDate: DateReader): Value {
  if (spelling === "" || spelling === "null") return MISSING_VALUE;
  if (spelling === "true" || spelling === "false") return BOOLEAN_VALUES[Number(spelling === "true")];
  if (/^[-\dNI]/.test(spelling)) return Value.ofDigits(spelling);
  return spelling.startsWith('"') ? Value.ofText(JSON.parse(spelling) as string, readDate) : jsonValueOf(spelling);
}
