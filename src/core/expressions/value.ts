import { numberIn } from "../rows/values.js";
import { compareDecimals, compareTicks, parseDecimal } from "../time/ticks.js";

export const Kind = { MISSING: 0, NUMBER: 1, TEXT: 2, BOOLEAN: 3 } as const;
export type Kind = (typeof Kind)[keyof typeof Kind];

/** In ticks of a second. Dates that have a zone compare only with one another. */
export interface DateValue {
  ticks: bigint;
  isZoned: boolean;
}

export type DateReader = (text: string) => DateValue | undefined;

/** The result of one part of an expression. Each part has its own and fills it in again, so rows cost no allocation. */
export class Value {
  kind: Kind = Kind.MISSING;
  /** A boolean is 1 or 0. For text, the number that it spells. */
  number = NaN;
  isNumeric = false;
  /** The text, or a number's digits where the double may have lost some. */
  text = "";
  /** What it means as a boolean, if anything. */
  truth: boolean | undefined = false;

  /** Of a text that is a date. It is worked out when first needed. */
  date: (() => DateValue | undefined) | undefined = undefined;

  static ofText(text: string, readDate?: DateReader): Value {
    const number = numberIn(text);
    let date: DateValue | undefined;
    return Object.assign(new Value(), {
      kind: Kind.TEXT,
      text,
      number: number ?? NaN,
      isNumeric: number !== undefined,
      truth: undefined,
      date: readDate && number === undefined && /\d/.test(text) ? () => (date ??= readDate(text)) : undefined,
    });
  }

  setNumber(number: number, digits = ""): this {
    this.kind = Kind.NUMBER;
    this.number = number;
    this.isNumeric = true;
    this.text = digits;
    this.truth = number === 1 || (number === 0 ? false : undefined);
    return this;
  }

  setBoolean(truth: boolean): this {
    this.setNumber(truth ? 1 : 0).kind = Kind.BOOLEAN;
    return this;
  }
}

export const MISSING = new Value();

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

function compareTexts(left: Value, right: Value): number {
  const second = left.date && right.date?.();
  const first = second && left.date?.();
  if (first && first.isZoned === second.isZoned) return compareTicks(first.ticks, second.ticks);
  return left.text < right.text ? -1 : Number(left.text > right.text);
}

function asFlag({ kind, text, truth }: Value): number {
  const meaning = kind === Kind.TEXT && /^(true|false)$/.test(text) ? text === "true" : truth;
  return meaning === undefined ? NaN : Number(meaning);
}

/** The number that a text starts with, where commas may stand between thousands. */
export function leadingNumber(text: string): string | undefined {
  const start = /^\s*([+-]?(?:(?:[1-9]\d{0,2}(?:,\d{3})+(?![\d,]\d|\d)|\d+)(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?)/i.exec(
    text,
  );
  return start?.[1].replaceAll(",", "");
}
