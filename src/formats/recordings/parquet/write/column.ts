// Finds the type of a column that is to be written, and makes its cells values of that.
import { numberIn } from "../../../../core/rows/values.js";
import { compareDecimals, parseDecimal } from "../../../../core/time/ticks.js";
import { orderCodeOf, readTimeText, type TimeSettings } from "../../../time/text.js";
import { cellOf, type RowGroup } from "./groups.js";
import { BOOLEAN, DOUBLE, EMPTY, INSTANT, INT64, LOCAL_TIME, STRING, TIME_MARK, TYPED_MARK } from "./layout.js";
import type { ChunkEntry, SchemaElement } from "./thrift.js";

const QUOTE = 0x22;
const WHOLE = /^[+-]?\d+$/;
const LIKE_CODE = /^[+-]?0\d/;

export class Column {
  /** The first that fits all the cells so far. */
  type = EMPTY;
  /** The first number whose digits a double does not hold. */
  private inexact: string | undefined;

  constructor(
    readonly name: string,
    private readonly index: number,
    private readonly timeSettings: TimeSettings | undefined,
  ) {}

  get element(): SchemaElement & { type: ChunkEntry["type"] } {
    const { name, type } = this;
    const field = { name, repetition_type: "OPTIONAL" } as const;
    if (type === STRING)
      return { ...field, type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "STRING" } };
    if (!this.hasDates) return { ...field, type: type === INT64 ? "INT64" : type === DOUBLE ? "DOUBLE" : "BOOLEAN" };
    const isAdjustedToUTC = type === INSTANT;
    return { ...field, type: "INT64", logical_type: { type: "TIMESTAMP", isAdjustedToUTC, unit: "NANOS" } };
  }

  get firstRounded(): string | undefined {
    return this.type === DOUBLE ? this.inexact : undefined;
  }

  /** The kernel passes over the cells that change nothing. */
  see(group: RowGroup): void {
    for (let row = 0; this.type !== STRING; row++) {
      row = this.readFrom(group, row, this.inexact !== undefined);
      if (row === group.rows) return;
      this.seeCell(cellOf(group, row, this.index));
    }
  }

  /** Of one that is not null. */
  seeCell(cell: string): void {
    const { type } = this;
    const own = this.typeOf(cell);
    const areNumbers = [type, own].every((one) => one === INT64 || one === DOUBLE);
    this.type = type === EMPTY || type === own ? own : areNumbers ? DOUBLE : STRING;
  }

  /** Fills the group's values and levels, once all groups have been seen. */
  read(group: RowGroup): void {
    for (let row = 0; (row = this.readFrom(group, row, true)) < group.rows; row++) {
      const value = this.numberOf(cellOf(group, row, this.index));
      if (typeof value === "number") group.arena.view.setFloat64(group.values + row * 8, value, true);
      else group.arena.view.setBigInt64(group.values + row * 8, value, true);
    }
  }

  /** Of a number or a date. The kernel reads all others. */
  numberOf(cell: string): bigint | number {
    const text = textOf(cell);
    if (this.type === DOUBLE) return numberIn(text) as number;
    return this.type === INT64 ? BigInt(text) : (this.dateIn(text)?.ticks as bigint);
  }

  private get hasDates(): boolean {
    return this.type === INSTANT || this.type === LOCAL_TIME;
  }

  /** Returns the first row that the kernel leaves. */
  private readFrom(group: RowGroup, row: number, mayRound: boolean): number {
    const { arena, rows } = group;
    // A column with a cell for JavaScript is likely to have more, so only the first try is shared.
    const isShared = row === 0 && (this.type === INT64 || this.type === DOUBLE);
    const shared = isShared ? this.readInHalves(group, mayRound) : undefined;
    if (shared !== undefined) return shared;
    const { dateOrder, timePattern } = this.hasDates ? (this.timeSettings ?? {}) : {};
    const pattern = timePattern === undefined ? undefined : arena.store(Buffer.from(timePattern));
    if (this.hasDates) arena.kernel.useTimeSettings(pattern?.start ?? 0, orderCodeOf(dateOrder));
    const left = arena.kernel.readCells(...this.argumentsFor(group, row, rows, mayRound));
    if (pattern) arena.free(pattern);
    return left;
  }

  /** The same with the second thread, if that is to be had. It lacks the settings for dates. */
  private readInHalves(group: RowGroup, mayRound: boolean): number | undefined {
    const { arena, rows, thread } = group;
    const middle = rows >> 1;
    const awaitSecondHalf = thread?.call("readCells", ...this.argumentsFor(group, middle, rows, mayRound));
    if (!awaitSecondHalf) return undefined;
    const leftInFirst = arena.kernel.readCells(...this.argumentsFor(group, 0, middle, mayRound));
    const leftInSecond = awaitSecondHalf();
    return leftInFirst < middle ? leftInFirst : leftInSecond;
  }

  private argumentsFor({ cells, columns, levels, values }: RowGroup, from: number, to: number, mayRound: boolean) {
    return [cells + this.index * 4, columns, from, to, this.type, mayRound, values, levels] as const;
  }

  private typeOf(cell: string): number {
    const text = textOf(cell);
    const date = (this.type === EMPTY || this.hasDates) && cell.charCodeAt(0) === TIME_MARK && this.dateIn(text);
    if (date) return !fits64Bits(date.ticks) ? STRING : date.kind === "zoned" ? INSTANT : LOCAL_TIME;
    if (cell.charCodeAt(0) === TYPED_MARK && cell.charCodeAt(1) === QUOTE) return STRING;
    if (text === "true" || text === "false") return BOOLEAN;
    const double = LIKE_CODE.test(text) ? undefined : numberIn(text);
    if (double === undefined) return STRING;
    if (!Number.isFinite(double)) return /\d/.test(text) ? STRING : DOUBLE;
    if (this.inexact === undefined && !isSameNumber(text, String(double))) this.inexact = text;
    return WHOLE.test(text) && fits64Bits(BigInt(text)) ? INT64 : DOUBLE;
  }

  /** A time that lacks its date or year, or whose zone is only named, stays a text. */
  private dateIn(text: string) {
    const reading = this.timeSettings && readTimeText(text, this.timeSettings);
    return reading && reading.kind !== "number" && !reading.lacks && !reading.abbreviation ? reading : undefined;
  }
}

function textOf(cell: string): string {
  return cell.charCodeAt(1) === QUOTE ? (JSON.parse(cell.slice(1)) as string) : cell.slice(1);
}

function fits64Bits(whole: bigint): boolean {
  return BigInt.asIntN(64, whole) === whole;
}

function isSameNumber(one: string, other: string): boolean {
  if (one === other) return true;
  const [left, right] = [parseDecimal(one), parseDecimal(other)];
  return left !== undefined && right !== undefined && compareDecimals(left, right) === 0;
}
