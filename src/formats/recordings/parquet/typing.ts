// Finds the type of a column that is to be written, and makes its cells values of that.
import type { ParquetWriter } from "hyparquet-writer";
import { numberIn } from "../../../core/rows/values.js";
import { compareDecimals, parseDecimal } from "../../../core/time/ticks.js";
import { readTimeText, type TimeSettings } from "../../time/text.js";

/** A cell waits as one of these letters and its JSON. Only a table's text may yet be a number, like `+1.5`. */
export const MARKS = { typed: "j", untyped: "t", time: "@" };

type Value = boolean | bigint | number | string | null;

/** As bits, in the order in which they are preferred. What fits none is a string. */
const [BOOLEAN, INSTANT, LOCAL_TIME, INT64, DOUBLE] = [1, 2, 4, 8, 16];
const ANY = 31;
/** Up to this length, digits fit 64 bits, and survive a double. */
const SAFE_LENGTH = 15;
const QUOTE = 0x22;
const JSON_NUMBER = /^-?\d/;
const WHOLE = /^[+-]?\d+$/;
const LIKE_CODE = /^[+-]?0\d/;

export class ColumnTyping {
  /** The first number whose digits a double does not hold. */
  private inexact: string | undefined;
  private fits = ANY;

  constructor(
    readonly name: string,
    private readonly timeSettings: TimeSettings | undefined,
  ) {}

  get element(): ParquetWriter["schema"][number] {
    const { name, type } = this;
    const field = { name, repetition_type: "OPTIONAL" } as const;
    if (type === 0) return { ...field, type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "STRING" } };
    if (type === BOOLEAN || type === DOUBLE) return { ...field, type: type === DOUBLE ? "DOUBLE" : "BOOLEAN" };
    if (type === INT64) return { ...field, type: "INT64" };
    const isAdjustedToUTC = type === INSTANT;
    return { ...field, type: "INT64", logical_type: { type: "TIMESTAMP", isAdjustedToUTC, unit: "NANOS" } };
  }

  get firstRounded(): string | undefined {
    return this.type === DOUBLE ? this.inexact : undefined;
  }

  see(cell: string): void {
    if (this.fits !== 0 && !isNull(cell)) this.fits &= this.typesOf(cell);
  }

  /** Once all have been seen. */
  valueOf(cell: string): Value {
    if (isNull(cell)) return null;
    const { type } = this;
    const text = textOf(cell);
    if (type === 0) return text;
    if (type === DOUBLE) return Number(text) || (numberIn(text) as number);
    if (type === INT64) return BigInt(text);
    return type === BOOLEAN ? text === "true" : (this.dateIn(text)?.ticks as bigint);
  }

  private get type(): number {
    return this.fits & -this.fits;
  }

  private typesOf(cell: string): number {
    const text = textOf(cell);
    const date = this.fits & (INSTANT | LOCAL_TIME) && cell.startsWith(MARKS.time) ? this.dateIn(text) : undefined;
    if (date) return fits64Bits(date.ticks) ? (date.kind === "zoned" ? INSTANT : LOCAL_TIME) : 0;
    if (cell.charCodeAt(1) !== QUOTE && JSON_NUMBER.test(text)) return this.typesOfNumber(text);
    if (cell.charCodeAt(1) === QUOTE && cell.startsWith(MARKS.typed)) return 0;
    if (text === "true" || text === "false") return BOOLEAN;
    if (LIKE_CODE.test(text) || numberIn(text) === undefined) return 0;
    return /\d/.test(text) ? this.typesOfNumber(text) : DOUBLE;
  }

  private typesOfNumber(text: string): number {
    const isWhole = (this.fits & INT64) !== 0 && WHOLE.test(text);
    if (text.length <= SAFE_LENGTH && (isWhole || !/e/i.test(text))) return isWhole ? INT64 | DOUBLE : DOUBLE;
    const double = Number(text);
    if (!Number.isFinite(double)) return 0;
    if (this.inexact === undefined && !isSameNumber(text, String(double))) this.inexact = text;
    return isWhole && fits64Bits(BigInt(text)) ? INT64 | DOUBLE : DOUBLE;
  }

  /** A time that lacks its date or year, or whose zone is only named, stays a text. */
  private dateIn(text: string) {
    const reading = this.timeSettings && readTimeText(text, this.timeSettings);
    return reading && reading.kind !== "number" && !reading.lacks && !reading.abbreviation ? reading : undefined;
  }
}

export function isNull(cell: string): boolean {
  return cell.length === 1 || (cell.length === 5 && cell.endsWith("null"));
}

function textOf(cell: string): string {
  if (cell.charCodeAt(1) !== QUOTE) return cell.slice(1);
  return cell.includes("\\") ? (JSON.parse(cell.slice(1)) as string) : cell.slice(2, -1);
}

function fits64Bits(whole: bigint): boolean {
  return BigInt.asIntN(64, whole) === whole;
}

function isSameNumber(one: string, other: string): boolean {
  if (one === other) return true;
  const [left, right] = [parseDecimal(one), parseDecimal(other)];
  return left !== undefined && right !== undefined && compareDecimals(left, right) === 0;
}
