// The values that one part of an expression has in a batch of rows.
import { exactOf, spellExact } from "../numbers/exact.js";
import type { Codec } from "../rows/codec.js";
import type { Memory } from "../rows/memory.js";
import {
  IS_TEXT,
  TAG_BOOLEAN,
  TAG_COMPUTED,
  TAG_LONG,
  TAG_MISSING,
  TAG_OTHER,
  TAG_TEXT,
  TAG_UNREAD,
  VECTOR_BYTES,
  VECTOR_PLACES,
  VECTOR_ROWS,
  VECTOR_STATE,
  VECTOR_TAGS,
} from "./layout.js";
import { areAlike, BOOLEAN_VALUES, compareValues, Kind, MISSING_VALUE, type SavedValue, Value } from "./value.js";

/**
 * What sort of value an entry is. A tag below COMPUTED is a short decimal with that many places, whose digits can be had
 * from its double, so most numbers need no object. OTHER has a Value.
 *
 * The last three are cells that have yet to be settled, which mostly makes them OTHER. LONG is a decimal, or a text that
 * spells one, whose double is known. TEXT is neither empty nor a number. Only a reader that asks for them meets them.
 */
export const Tag = {
  COMPUTED: TAG_COMPUTED,
  BOOLEAN: TAG_BOOLEAN,
  OTHER: TAG_OTHER,
  MISSING: TAG_MISSING,
  LONG: TAG_LONG,
  UNREAD: TAG_UNREAD,
  TEXT: TAG_TEXT,
} as const;

/** The places in a batch of the rows that matter, in rising order. */
export type Selection = Int32Array;

const places = new Int32Array(VECTOR_ROWS);
let knownPlaces = 0;

export function firstPlaces(count: number): Selection {
  for (; knownPlaces < count; knownPlaces++) places[knownPlaces] = knownPlaces;
  return places.subarray(0, count);
}

/** The place after the last. The kernel works on all before it. */
export function reachOf(rows: Selection): number {
  return rows.length === 0 ? 0 : rows[rows.length - 1] + 1;
}

/** Gives the values of these rows. They last until the next call, and the caller must not change them. */
export type Evaluate = (rows: Selection) => Vector;

const SHORT_DECIMAL = /^-?(?=.{1,15}$)(?:0|[1-9]\d*)(?:\.(\d+))?$/;
const JSON_NUMBER = /^(-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?|NaN|-?Infinity)$/;

export type SavedScalar = null | [tag: number, number: string] | SavedValue;

/** One entry, kept beyond its batch. */
export class Scalar {
  tag: number = Tag.MISSING;
  number = NaN;
  value: Value | undefined = undefined;

  static ofDigits(digits: string): Scalar {
    const short = SHORT_DECIMAL.exec(digits);
    return short ? new Scalar().set(short.at(1)?.length ?? 0, Number(digits)) : Scalar.of(Value.ofDigits(digits));
  }

  static ofNumber(number: number): Scalar {
    return new Scalar().set(Tag.COMPUTED, number);
  }

  static of(value: Value): Scalar {
    if (value.kind === Kind.MISSING) return new Scalar();
    return value.kind === Kind.BOOLEAN
      ? new Scalar().set(Tag.BOOLEAN, value.number)
      : new Scalar().set(Tag.OTHER, value.number, value);
  }

  static load(saved: SavedScalar): Scalar {
    if (saved === null) return new Scalar();
    return Array.isArray(saved) ? new Scalar().set(saved[0], Number(saved[1])) : Scalar.of(Value.load(saved));
  }

  get isMissing(): boolean {
    return this.tag === Tag.MISSING;
  }

  get text(): string {
    return textOf(this.tag, this.number, this.value);
  }

  set(tag: number, number: number, value?: Value): this {
    this.tag = tag;
    this.number = number;
    this.value = value;
    return this;
  }

  take(vector: Vector, index: number): this {
    const tag = vector.settle(index);
    return this.set(tag, vector.numbers[index], tag === Tag.OTHER ? vector.values[index] : undefined);
  }

  clone(): Scalar {
    return new Scalar().set(this.tag, this.number, this.value);
  }

  toValue(): Value {
    return valueOfEntry(this.tag, this.number, this.value);
  }

  /** As `compareValues`, with the entry on the left. */
  orderOf(vector: Vector, index: number): number {
    if (this.tag >= Tag.BOOLEAN || vector.tags[index] >= Tag.BOOLEAN)
      return compareValues(vector.valueAt(index), this.toValue());
    return vector.numbers[index] === this.number ? 0 : vector.numbers[index] - this.number;
  }

  save(): SavedScalar {
    if (this.isMissing) return null;
    return this.value?.save() ?? [this.tag, Object.is(this.number, -0) ? "-0" : String(this.number)];
  }
}

/** It lies in the kernel's memory, as `layout.ts` describes, and lasts as long as the run. */
export class Vector {
  readonly address: number;
  readonly tags: Uint8Array;
  readonly numbers: Float64Array;
  /** What the kernel has found in aggregating it. */
  readonly state: Float64Array;
  /** Only the entries that are OTHER mean anything. */
  readonly values: Value[] = [];

  constructor(
    readonly memory: Memory,
    private readonly readEntry?: (index: number) => void,
  ) {
    this.address = memory.allocate(VECTOR_BYTES).start;
    // Views of a shared memory stay valid when it grows.
    this.numbers = new Float64Array(memory.bytes.buffer, this.address, VECTOR_ROWS);
    this.state = new Float64Array(memory.bytes.buffer, this.address + VECTOR_STATE, (VECTOR_BYTES - VECTOR_STATE) / 8);
    this.tags = new Uint8Array(memory.bytes.buffer, this.address + VECTOR_TAGS, VECTOR_ROWS).fill(Tag.MISSING);
  }

  fill({ number, tag, value }: Scalar): this {
    this.tags.fill(tag);
    this.numbers.fill(number);
    if (value) Object.assign(this.values, { length: VECTOR_ROWS }).fill(value);
    return this;
  }

  has(tag: number, from: number, to: number): boolean {
    return this.memory.kernel.hasTag(this.address, from, to, tag) !== 0;
  }

  /** Of an entry that is LONG. */
  isTextAt(index: number): boolean {
    return this.memory.bytes[this.address + VECTOR_PLACES + index] >= IS_TEXT;
  }

  /** Returns the tag that it then has. */
  settle(index: number): number {
    if (this.tags[index] > Tag.MISSING) this.readEntry?.(index);
    return this.tags[index];
  }

  /** Those with this tag or a higher one. */
  settleAll(rows: Selection, least: number): void {
    for (let at = 0; at < rows.length; at++) if (this.tags[rows[at]] >= least) this.settle(rows[at]);
  }

  /** Becomes the result of one of the kernel's operations. */
  calculate(operation: number, left: Vector, right: Vector, rows: Selection): this {
    this.memory.kernel.calculate(operation, left.address, right.address, reachOf(rows), this.address);
    return this;
  }

  setNumber(index: number, number: number): void {
    this.tags[index] = Tag.COMPUTED;
    this.numbers[index] = number;
  }

  setBoolean(index: number, truth: boolean): void {
    this.tags[index] = Tag.BOOLEAN;
    this.numbers[index] = truth ? 1 : 0;
  }

  setValue(index: number, value: Value): void {
    const { kind } = value;
    this.tags[index] = kind === Kind.MISSING ? Tag.MISSING : kind === Kind.BOOLEAN ? Tag.BOOLEAN : Tag.OTHER;
    this.numbers[index] = value.number;
    this.values[index] = value;
  }

  put(index: number, { number, tag, value }: Scalar): void {
    this.tags[index] = tag;
    this.numbers[index] = number;
    if (value) this.values[index] = value;
  }

  copy(index: number, from: Vector): void {
    const tag = (this.tags[index] = from.settle(index));
    this.numbers[index] = from.numbers[index];
    if (tag === Tag.OTHER) this.values[index] = from.values[index];
  }

  /** Copies the first entries. A number that would be written as an empty cell becomes missing, as it would for a next step. */
  copyAsWritten(from: Vector, count: number): void {
    if (this.memory.kernel.copyAsWritten(this.address, from.address, count)) return;
    for (let index = 0; index < count; index++) {
      if (from.isEmptyAt(index)) this.tags[index] = Tag.MISSING;
      else this.copy(index, from);
    }
  }

  /** Whether it would be written as an empty cell. */
  isEmptyAt(index: number): boolean {
    const tag = this.tags[index];
    return tag === Tag.MISSING || (tag === Tag.COMPUTED && !Number.isFinite(this.numbers[index]));
  }

  /** Whether aggregates pass over it. */
  isSkippedAt(index: number): boolean {
    const tag = this.tags[index];
    if (tag !== Tag.OTHER) return tag >= Tag.COMPUTED && this.isEmptyAt(index);
    const { isNumeric, number, text } = this.values[index];
    return isNumeric ? Number.isNaN(number) : text === "";
  }

  isNumericAt(index: number): boolean {
    const tag = this.tags[index];
    return tag < Tag.OTHER || tag === Tag.LONG || (tag === Tag.OTHER && this.values[index].isNumeric);
  }

  valueAt(index: number): Value {
    return valueOfEntry(this.settle(index), this.numbers[index], this.values[index]);
  }

  textAt(index: number): string {
    return textOf(this.settle(index), this.numbers[index], this.values[index]);
  }

  /** As a cell of a row. */
  spell(index: number, codec: Codec): string {
    if (this.isEmptyAt(index)) return codec.empty;
    return this.settle(index) === Tag.OTHER ? this.values[index].derive(codec, spellValue) : this.textAt(index);
  }
}

function spellValue({ isJson, kind, text }: Value, codec: Codec): string {
  if (kind === Kind.TEXT) return isJson ? codec.spellArray(text) : codec.spellText(text);
  return !codec.isTyped || JSON_NUMBER.test(text) ? text : spellExact(exactOf(text));
}

function valueOfEntry(tag: number, number: number, value: Value | undefined): Value {
  if (tag <= Tag.COMPUTED) return new Value(Kind.NUMBER, "", number);
  return tag === Tag.OTHER ? (value as Value) : tag === Tag.BOOLEAN ? BOOLEAN_VALUES[number] : MISSING_VALUE;
}

function textOf(tag: number, number: number, value: Value | undefined): string {
  if (tag < Tag.COMPUTED) return (Object.is(number, -0) ? "-" : "") + number.toFixed(tag);
  return tag === Tag.COMPUTED ? String(number) : valueOfEntry(tag, number, value).text;
}

/** The order of an entry and a scalar that are both numbers or both dates. Texts that spell numbers go by those. */
export function rankOf(vector: Vector, index: number, scalar: Scalar): number {
  const second = vector.tags[index] === Tag.OTHER ? scalar.value?.date?.() : undefined;
  const first = second && vector.values[index].date?.();
  if (first && areAlike(first, second)) return Number(first.ticks - second.ticks);
  const number = vector.numbers[index];
  if (number !== scalar.number && !Number.isNaN(number)) return number - scalar.number;
  if (vector.settle(index) !== Tag.OTHER && scalar.tag !== Tag.OTHER) return 0;
  const asNumber = (value: Value) => (value.isNumeric ? new Value(Kind.NUMBER, value.text, value.number) : value);
  return compareValues(asNumber(vector.valueAt(index)), asNumber(scalar.toValue()));
}
