// What a vector knows of an entry that is not settled, beside its tag and its double.
import { type Exact, spellExact } from "../numbers/exact.js";
import type { Memory } from "../rows/memory.js";
import { formatIso } from "../time/iso.js";
import { absolute } from "../time/ticks.js";
import {
  CALCULATED,
  IS_TEXT,
  IS_TYPED_CELL,
  IS_ZONED,
  LACKS_DATE,
  LACKS_YEAR,
  MAY_SPELL_NUMBER,
  UNKNOWN_OFFSET,
  UNSPELT,
  VECTOR_PLACES,
  VECTOR_ROWS,
  VECTOR_SPELLINGS,
  VECTOR_UNITS,
} from "./layout.js";
import { type DateValue, Kind, ticksOf, Value } from "./value.js";

const QUOTE = 0x22;
const BOOLEAN_STARTS = [...Buffer.from("tfyno")];
const OPEN_BRACKETS = [0x5b, 0x7b];

export class Details {
  /** Two words for each entry. */
  private readonly digits: Int32Array;
  private readonly spellings: Int32Array;
  private readonly units: BigUint64Array;
  private readonly places: Uint8Array;
  private readonly date: DateValue = {
    seconds: NaN,
    nanoseconds: 0,
    isZoned: false,
    offset: undefined,
    lacks: undefined,
  };

  constructor(
    private readonly memory: Memory,
    address: number,
    private readonly numbers: Float64Array,
  ) {
    const { buffer } = memory.bytes;
    this.digits = new Int32Array(buffer, address + VECTOR_UNITS, VECTOR_ROWS * 2);
    this.spellings = new Int32Array(buffer, address + VECTOR_SPELLINGS, VECTOR_ROWS * 2);
    this.units = new BigUint64Array(buffer, address + VECTOR_UNITS, VECTOR_ROWS);
    this.places = new Uint8Array(buffer, address + VECTOR_PLACES, VECTOR_ROWS);
  }

  copy(index: number, from: Details, place: number): void {
    this.places[index] = from.places[place];
    for (let word = 0; word < 2; word++) {
      this.digits[index * 2 + word] = from.digits[place * 2 + word];
      this.spellings[index * 2 + word] = from.spellings[place * 2 + word];
    }
  }

  // From here to `exactAt`, the entry must be LONG.
  isTextAt(index: number): boolean {
    return this.places[index] >= IS_TEXT;
  }

  /** Whether it is a number whose text is its spelling. */
  spellsNumberAt(index: number): boolean {
    return this.spellings[index * 2 + 1] > 0 && !this.isTextAt(index);
  }

  placesAt(index: number): number {
    return this.places[index] & ~IS_TEXT;
  }

  /** The two words of its digits. */
  upperAt(index: number): number {
    return this.digits[index * 2 + 1] >>> 0;
  }

  lowerAt(index: number): number {
    return this.digits[index * 2] >>> 0;
  }

  /** With its sign. They are rounded unless they are a safe integer. */
  unitsAt(index: number): number {
    return Math.sign(this.numbers[index]) * (this.upperAt(index) * 2 ** 32 + this.lowerAt(index));
  }

  exactAt(index: number): Exact {
    const units = this.units[index];
    return { units: this.numbers[index] < 0 ? -units : units, places: this.placesAt(index) };
  }

  /** Of an entry that the kernel has read from a cell. */
  spellingAt(index: number): string {
    const start = this.spellings[index * 2] >>> 0;
    return this.memory.bytes.toString("utf8", start, start + (this.spellings[index * 2 + 1] & ~IS_TYPED_CELL));
  }

  plainTextAt(index: number, tooFewBytes: number): string | undefined {
    const { bytes } = this.memory;
    const start = this.spellings[index * 2] >>> 0;
    const marked = this.spellings[index * 2 + 1];
    const length = marked & ~IS_TYPED_CELL;
    if (marked === CALCULATED || length <= tooFewBytes) return undefined;
    const quotes = Number(bytes[start] === QUOTE);
    const text = bytes.toString("utf8", start + quotes, start + length - quotes);
    return quotes && text.includes(marked === length ? '"' : "\\") ? undefined : text;
  }

  /** Of an entry that is TEXT: whether its length and its first byte show that it is no boolean, array or object. */
  isProseAt(index: number): boolean {
    const { bytes } = this.memory;
    const start = this.spellings[index * 2] >>> 0;
    const quotes = Number(bytes[start] === QUOTE);
    const length = (this.spellings[index * 2 + 1] & ~IS_TYPED_CELL) - quotes * 2;
    const first = bytes[start + quotes];
    return !OPEN_BRACKETS.includes(first) && (length > "false".length || !BOOLEAN_STARTS.includes(first | 0x20));
  }

  maySpellNumberAt(index: number): boolean {
    return (this.places[index] & MAY_SPELL_NUMBER) !== 0;
  }

  /** It lasts until the next call. */
  dateAt(index: number): DateValue {
    const { date, digits } = this;
    date.seconds = this.numbers[index];
    date.nanoseconds = digits[index * 2];
    const flags = this.places[index];
    date.isZoned = (flags & IS_ZONED) !== 0;
    date.lacks = flags & LACKS_DATE ? "date" : flags & LACKS_YEAR ? "year" : undefined;
    date.offset = digits[index * 2 + 1] === UNKNOWN_OFFSET ? undefined : digits[index * 2 + 1];
    return date;
  }

  /** It keeps its text. */
  correctDate(index: number, { isZoned, nanoseconds, offset, seconds }: DateValue): void {
    this.numbers[index] = seconds;
    this.digits[index * 2] = nanoseconds;
    this.digits[index * 2 + 1] = offset ?? UNKNOWN_OFFSET;
    this.places[index] = (this.places[index] & ~IS_ZONED) | (isZoned ? IS_ZONED : 0);
  }

  setCalculatedDate(index: number, date: DateValue): void {
    this.places[index] = 0;
    this.markCalculated(index);
    this.correctDate(index, date);
  }

  /** Its digits must fit in 64 bits, and its double be set. */
  setCalculatedLong(index: number, { places, units }: Exact): void {
    this.units[index] = absolute(units);
    this.places[index] = places;
    this.markCalculated(index);
  }

  setSpelling(index: number, start: number, length: number, isTyped: boolean): void {
    this.spellings[index * 2] = start;
    this.spellings[index * 2 + 1] = isTyped ? length | IS_TYPED_CELL : length;
  }

  clearSpelling(index: number): void {
    this.spellings[index * 2 + 1] = UNSPELT;
  }

  markCalculated(index: number): void {
    this.spellings[index * 2 + 1] = CALCULATED;
  }

  isCalculatedAt(index: number): boolean {
    return this.spellings[index * 2 + 1] === CALCULATED;
  }

  calculatedAt(index: number, isDate: boolean): Value {
    if (!isDate) return new Value(Kind.NUMBER, spellExact(this.exactAt(index)), this.numbers[index]);
    const date = { ...this.dateAt(index) };
    const value = new Value(Kind.TEXT, formatIso(ticksOf(date), date.isZoned ? date.offset : undefined));
    value.date = () => date;
    return value;
  }
}
