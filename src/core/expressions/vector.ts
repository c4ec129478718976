// The values that one part of an expression has in a batch of rows.
import { exactOf, spellExact } from "../numbers/exact.js";
import type { Codec } from "../rows/codec.js";
import type { Memory } from "../rows/memory.js";
import { Details } from "./details.js";
import {
  TAG_BOOLEAN,
  TAG_COMPUTED,
  TAG_DATE,
  TAG_LONG,
  TAG_MISSING,
  TAG_OTHER,
  TAG_TEXT,
  TAG_UNREAD,
  VECTOR_BYTES,
  VECTOR_ROWS,
  VECTOR_STATE,
  VECTOR_TAGS,
} from "./layout.js";
import type { Scalar } from "./scalar.js";
import { BOOLEAN_VALUES, type DateValue, Kind, MISSING_VALUE, Value } from "./value.js";

/**
 * What sort of value an entry is. A tag below COMPUTED is a short decimal with that many places, whose digits can be had
 * from its double, so most numbers need no object. OTHER has a Value.
 *
 * The last four have yet to be settled, which mostly makes them OTHER. LONG is a decimal, or a text that spells one, whose
 * double is known. TEXT is neither empty nor a number. DATE is a text that is a date, and its double is its seconds.
 * Only a reader that asks for them meets them.
 */
export const Tag = {
  COMPUTED: TAG_COMPUTED,
  BOOLEAN: TAG_BOOLEAN,
  OTHER: TAG_OTHER,
  MISSING: TAG_MISSING,
  LONG: TAG_LONG,
  TEXT: TAG_TEXT,
  DATE: TAG_DATE,
  UNREAD: TAG_UNREAD,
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

/** A text so short is likely to come again, and so is quicker to settle than to read. */
const MOST_REPEATED_BYTES = 16;
/** Up to 19 digits, as a calculated decimal of 1 or more is spelt. */
const PLAIN_LONG = /^-?(?=(?:\.?\d){1,19}$)[1-9]\d*(?:\.\d*[1-9])?$/;
const JSON_NUMBER = /^(-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?|NaN|-?Infinity)$/;

/** It lies in the kernel's memory, as `layout.ts` describes, and lasts as long as the run. */
export class Vector {
  readonly address: number;
  readonly tags: Uint8Array;
  readonly numbers: Float64Array;
  /** What the kernel has found in aggregating it. */
  readonly state: Float64Array;
  /** Only the entries that are OTHER mean anything. */
  readonly values: Value[] = [];
  /** What else is known of the entries that are not settled. */
  readonly details: Details;
  /** Where each of those was copied from, which is where it is settled. */
  private readonly origins: Vector[] = [];
  private readonly originPlaces: number[] = [];
  readonly borrowers: Scalar[] = [];

  /** `readEntry` settles the entries of a vector that is read from rows. */
  constructor(
    readonly memory: Memory,
    private readonly readEntry?: (index: number) => void,
  ) {
    this.address = memory.allocateVector(VECTOR_BYTES);
    // Views of a shared memory stay valid when it grows.
    this.numbers = new Float64Array(memory.bytes.buffer, this.address, VECTOR_ROWS);
    this.state = new Float64Array(memory.bytes.buffer, this.address + VECTOR_STATE, (VECTOR_BYTES - VECTOR_STATE) / 8);
    this.details = new Details(memory, this.address, this.numbers);
    this.tags = new Uint8Array(memory.bytes.buffer, this.address + VECTOR_TAGS, VECTOR_ROWS).fill(Tag.MISSING);
  }

  /** With `keepsLong`, a long decimal that is spelt as a calculated one would be is LONG. */
  fill({ number, tag, value }: Scalar, keepsLong: boolean): this {
    const long =
      keepsLong && value?.kind === Kind.NUMBER && PLAIN_LONG.test(value.text) ? exactOf(value.text) : undefined;
    this.tags.fill(long ? Tag.LONG : tag);
    this.numbers.fill(number);
    if (long) for (let index = 0; index < VECTOR_ROWS; index++) this.details.setCalculatedLong(index, long);
    else if (value) Object.assign(this.values, { length: VECTOR_ROWS }).fill(value);
    return this;
  }

  /** With `mostTag`, any from the one to the other. */
  has(tag: number, from: number, to: number, mostTag = tag): boolean {
    return this.memory.kernel.hasTag(this.address, from, to, tag, mostTag) !== 0;
  }

  /** Returns the tag that it then has. */
  settle(index: number): number {
    const tag = this.tags[index];
    if (tag <= Tag.MISSING) return tag;
    if (this.readEntry) this.readEntry(index);
    else if (this.details.isCalculatedAt(index))
      this.setValue(index, this.details.calculatedAt(index, tag === Tag.DATE));
    else if (tag === Tag.LONG && this.details.spellsNumberAt(index))
      this.setValue(index, new Value(Kind.NUMBER, this.details.spellingAt(index), this.numbers[index]));
    else {
      const [origin, place] = [this.origins[index], this.originPlaces[index]];
      origin.settle(place);
      this.copy(index, origin, place);
    }
    return this.tags[index];
  }

  /** Those with this tag or a higher one. */
  settleAll(rows: Selection, least: number): this {
    if (rows.length > 1 && !this.has(least, 0, reachOf(rows), Tag.UNREAD)) return this;
    for (let at = 0; at < rows.length; at++) if (this.tags[rows[at]] >= least) this.settle(rows[at]);
    return this;
  }

  /** For a result of which the kernel has left some entries. */
  forEachUnread(rows: Selection, decide: (index: number) => void): void {
    if (!this.has(Tag.UNREAD, 0, reachOf(rows))) return;
    for (let at = 0; at < rows.length; at++) if (this.tags[rows[at]] === Tag.UNREAD) decide(rows[at]);
  }

  /** It must be called before the batch is over, if any scalar has borrowed an entry. */
  recall(): void {
    for (let scalar; (scalar = this.borrowers.pop());) scalar.settle();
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

  setDate(index: number, date: DateValue): void {
    this.tags[index] = Tag.DATE;
    this.details.setCalculatedDate(index, date);
  }

  put(index: number, { lender, number, place, tag, value }: Scalar): void {
    if (lender) this.copy(index, lender, place);
    else {
      this.tags[index] = tag;
      this.numbers[index] = number;
      if (value) this.values[index] = value;
    }
  }

  /** An entry that is not settled stays so. */
  copy(index: number, from: Vector, place = index): void {
    const tag = (this.tags[index] = from.tags[place]);
    this.numbers[index] = from.numbers[place];
    if (tag === Tag.OTHER) this.values[index] = from.values[place];
    else if (tag > Tag.MISSING && from !== this) {
      this.details.copy(index, from.details, place);
      if (this.origins.length === 0) this.origins.length = this.originPlaces.length = VECTOR_ROWS;
      this.origins[index] = from;
      this.originPlaces[index] = place;
    }
  }

  /**
   * Copies the first entries, to the places from `first` on. A number that would be written as an empty cell becomes missing, as
   * it would for a next step.
   */
  copyAsWritten(from: Vector, count: number, first = 0): void {
    if (this.memory.kernel.copyAsWritten(this.address, first, from.address, count)) return;
    for (let index = 0; index < count; index++) {
      if (from.isEmptyAt(index)) this.tags[first + index] = Tag.MISSING;
      else this.copy(first + index, from, index);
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
    let tag = this.tags[index];
    if (tag === Tag.DATE && this.details.maySpellNumberAt(index)) tag = this.settle(index);
    return tag < Tag.OTHER || tag === Tag.LONG || (tag === Tag.OTHER && this.values[index].isNumeric);
  }

  /** Whether it is TEXT without escapes, which the kernel can match. */
  isPlainAt(index: number): boolean {
    return this.matchTexts(index, this, index) !== 0;
  }

  /** Of two entries that are TEXT: EQUAL or UNORDERED, or 0 where only their values can tell. */
  matchTexts(index: number, other: Vector, place: number): number {
    if (this.tags[index] !== Tag.TEXT) return 0;
    return this.memory.kernel.matchTexts(this.address, index, other.address, place);
  }

  /** It lasts until the next call for another entry. */
  dateAt(index: number, needsOffset = false): DateValue | undefined {
    const tag = this.tags[index];
    if (tag <= Tag.LONG && tag !== Tag.OTHER) return undefined;
    const date = tag === Tag.DATE ? this.details.dateAt(index) : undefined;
    if (date && !(needsOffset && date.isZoned && date.offset === undefined)) return date;
    return this.settle(index) === Tag.OTHER ? this.values[index].date?.(needsOffset) : undefined;
  }

  valueAt(index: number): Value {
    return valueOfEntry(this.settle(index), this.numbers[index], this.values[index]);
  }

  textAt(index: number): string {
    const plain = this.plainTextAt(index, this.tags[index] === Tag.TEXT ? MOST_REPEATED_BYTES : 0);
    return plain ?? textOf(this.settle(index), this.numbers[index], this.values[index]);
  }

  /** Straight from the cell of a TEXT or a DATE, if it has one without escapes, and is long enough. */
  plainTextAt(index: number, tooFewBytes = 0): string | undefined {
    const tag = this.tags[index];
    return tag === Tag.TEXT || tag === Tag.DATE ? this.details.plainTextAt(index, tooFewBytes) : undefined;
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

export function valueOfEntry(tag: number, number: number, value: Value | undefined): Value {
  if (tag <= Tag.COMPUTED) return new Value(Kind.NUMBER, "", number);
  return tag === Tag.OTHER ? (value as Value) : tag === Tag.BOOLEAN ? BOOLEAN_VALUES[number] : MISSING_VALUE;
}

export function textOf(tag: number, number: number, value: Value | undefined): string {
  if (tag < Tag.COMPUTED) return (Object.is(number, -0) ? "-" : "") + number.toFixed(tag);
  return tag === Tag.COMPUTED ? String(number) : valueOfEntry(tag, number, value).text;
}
