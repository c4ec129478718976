// The values of expressions, and their order.
import { numberIn } from "../rows/values.js";
import { compareDecimals, floorDivide, parseDecimal, TICKS_PER_UNIT } from "../time/ticks.js";

export const Kind = { MISSING: 0, NUMBER: 1, TEXT: 2, BOOLEAN: 3 } as const;
export type Kind = (typeof Kind)[keyof typeof Kind];

export interface DateValue {
  /** Since 1970, rounded down. */
  seconds: number;
  nanoseconds: number;
  /** Dates that have a zone compare only with one another. */
  isZoned: boolean;
  /** From UTC, in seconds, as it was written. */
  offset?: number;
  lacks?: "date" | "year";
}

export type DateReader = (text: string) => DateValue | undefined;

export interface SavedValue {
  kind: Kind;
  text: string;
  truth?: boolean;
  isJson?: true;
  date?: Omit<DateValue, "seconds" | "nanoseconds"> & { ticks: string };
}

/** A value that is more than a double. It does not change once it is in use, so rows can share it. */
export class Value {
  readonly isNumeric: boolean;
  /** A boolean is 1 or 0. For text, the number that it spells. */
  readonly number: number;
  /** What it means as a boolean, if anything. */
  truth: boolean | undefined;
  /** Whether its text is a JSON array or object. */
  isJson = false;
  /** Of a text that is a date. It is worked out when first needed, and its offset only if that is asked for. */
  date: ((needsOffset?: boolean) => DateValue | undefined) | undefined = undefined;
  private lastMethod: unknown = undefined;
  private lastResult: unknown = undefined;

  /** `text` is also for a number's digits, where the double may have lost some. */
  constructor(
    readonly kind: Kind,
    readonly text: string,
    number?: number,
  ) {
    this.number = number ?? NaN;
    this.isNumeric = number !== undefined;
    this.truth = kind === Kind.TEXT || (number !== 0 && number !== 1) ? undefined : number === 1;
  }

  static ofText(text: string, readDate?: DateReader): Value {
    const value = new Value(Kind.TEXT, text, numberIn(text));
    let date: DateValue | false | undefined;
    if (readDate && !value.isNumeric && /\d/.test(text))
      value.date = () => (date ??= readDate(text) ?? false) || undefined;
    return value;
  }

  static ofDigits(digits: string): Value {
    return new Value(Kind.NUMBER, digits, numberIn(digits));
  }

  static load({ date, isJson, kind, text, truth }: SavedValue): Value {
    const value = new Value(kind, text, numberIn(text));
    const known = date && dateOf(BigInt(date.ticks), date);
    return Object.assign(value, { truth, isJson: isJson === true, date: known && (() => known) });
  }

  /** A number, or a text that spells one. Zeros in front mark a code like 007, which is a number only beside a number. */
  get isQuantity(): boolean {
    return this.isNumeric && !/^[+-]?0\d/.test(this.text);
  }

  /** Remembers the result for the last method, since the rows that share a value ask the same of it. */
  derive<Method, Result>(method: Method, work: (value: Value, method: Method) => Result): Result {
    if (this.lastMethod !== method) this.lastResult = work(this, method);
    this.lastMethod = method;
    return this.lastResult as Result;
  }

  save(): SavedValue {
    const { isJson, kind, text, truth } = this;
    const date = this.date?.(true);
    const saved = date && {
      ticks: String(ticksOf(date)),
      isZoned: date.isZoned,
      offset: date.offset,
      lacks: date.lacks,
    };
    return { kind, text, truth, isJson: isJson || undefined, date: saved };
  }
}

export const MISSING_VALUE = new Value(Kind.MISSING, "");
export const BOOLEAN_VALUES = [0, 1].map((number) => new Value(Kind.BOOLEAN, String(number === 1), number));

/** Below, at or above zero; NaN for values that differ but have no order. Neither may be missing. */
export function compareValues(left: Value, right: Value): number {
  if (left.kind === Kind.TEXT && right.kind === Kind.TEXT) return compareTexts(left, right);
  if (left.kind === Kind.BOOLEAN || right.kind === Kind.BOOLEAN) return asFlag(left) - asFlag(right);
  if (!left.isNumeric || !right.isNumeric) return NaN;
  if (left.number !== right.number) return left.number - right.number;
  if (left.text === "" && right.text === "") return 0;
  // Equal doubles may stand for different decimals.
  const [first, second] = [left, right].map(({ number, text }) => parseDecimal(text || String(number)));
  return first && second ? compareDecimals(first, second) : 0;
}

/** The ticks are of a second. */
export function dateOf(
  ticks: bigint,
  { isZoned, lacks, offset }: Omit<DateValue, "seconds" | "nanoseconds">,
): DateValue {
  const seconds = floorDivide(ticks, TICKS_PER_UNIT);
  return { seconds: Number(seconds), nanoseconds: Number(ticks - seconds * TICKS_PER_UNIT), isZoned, offset, lacks };
}

export function ticksOf({ nanoseconds, seconds }: DateValue): bigint {
  return BigInt(seconds) * TICKS_PER_UNIT + BigInt(nanoseconds);
}

export function compareDates(one: DateValue, other: DateValue): number {
  return one.seconds - other.seconds || one.nanoseconds - other.nanoseconds;
}

/** Whether two dates are on one scale. */
export function areAlike(one: DateValue, other: DateValue): boolean {
  return one.isZoned === other.isZoned && one.lacks === other.lacks;
}

function compareTexts(left: Value, right: Value): number {
  const second = left.date && right.date?.();
  const first = second && left.date?.();
  return (first && orderInTime(first, second)) ?? compareLetters(left.text, right.text);
}

/** Nothing if the two go by their texts instead. */
export function orderInTime(one: DateValue, other: DateValue): number | undefined {
  return !one.lacks && areAlike(one, other) ? compareDates(one, other) : undefined;
}

export function compareLetters(one: string, other: string): number {
  return one < other ? -1 : Number(one > other);
}

function asFlag({ kind, text, truth }: Value): number {
  const meaning = kind === Kind.TEXT && /^(true|false)$/.test(text) ? text === "true" : truth;
  return meaning === undefined ? NaN : Number(meaning);
}
