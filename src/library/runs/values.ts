// From the JSON that the engine writes to the values of a program, with no digit lost.
import { compareDecimals, parseDecimal } from "../../core/time/ticks.js";
import type { ByteOutput } from "../../formats/sink.js";
import type { DataRecord } from "./terms.js";

/** Without any of these, a line has only numbers that JSON.parse reads rightly. */
const MAY_NOT_FIT = /\d[\d.]{15}|\d[eE][+-]?\d{3}|NaN|Infinity/;
/** An escape, a quote or a number. A pattern for whole strings would overflow the stack on a long one. */
const TOKEN = /\\.|"|-?(?:\d[\d.eE+-]*|Infinity)|NaN/g;
/** The most that `toPrecision` gives. */
const MOST_DIGITS = 100;

/** Gathers the lines of a JSON sink. */
export class JsonLines implements ByteOutput {
  length = 0;
  private text = "";

  constructor(private readonly onWrite?: () => void) {}

  get waiting(): number {
    return this.text.length;
  }

  write(bytes: Uint8Array): void {
    this.length += bytes.length;
    this.text += Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();
    this.onWrite?.();
  }

  /** The whole lines that have come since the last call. */
  take(): string[] {
    const lines = this.text.split("\n");
    this.text = lines.pop() ?? "";
    return lines;
  }
}

export function parseRecord(line: string): DataRecord {
  if (!MAY_NOT_FIT.test(line)) return JSON.parse(line) as DataRecord;
  // JSON.parse sees each number only as its place in this list.
  const numbers: string[] = [];
  let isInString = false;
  const indexed = line.replace(TOKEN, (token) => {
    if (token === '"') isInString = !isInString;
    return isInString || token === '"' ? token : String(numbers.push(token) - 1);
  });
  const revive = (_: string, value: unknown) => (typeof value === "number" ? exactNumberOf(numbers[value]) : value);
  return JSON.parse(indexed, revive) as DataRecord;
}

/** A number if that gives the same digits back. Otherwise an integer is a bigint, and anything else stays text. */
export function exactNumberOf(text: string): number | bigint | string {
  const number = Number(text);
  if (/^-?\d+$/.test(text)) return Number.isSafeInteger(number) ? number : BigInt(text);
  const decimal = parseDecimal(text);
  if (!decimal || String(number) === text) return number;
  // Many programs print more digits of a double than it takes to tell it from the next. With up to nine
  // decimals the text may be a time, of which every digit counts.
  const printed = [String(number)];
  if (decimal.digits.length - decimal.magnitude > 9)
    printed.push(number.toPrecision(Math.min(decimal.digits.length || 1, MOST_DIGITS)));
  return printed.map(parseDecimal).some((one) => one && compareDecimals(one, decimal) === 0) ? number : text;
}
