// Finds the type of a column that is to be written, and makes its cells values of that.
import type { Arena } from "../../../../core/rows/arena.js";
import type { Kernel } from "../../../../core/rows/kernel.js";
import { numberIn } from "../../../../core/rows/values.js";
import { interleave, type Work } from "../../../../core/second-thread/interleave.js";
import { compareDecimals, parseDecimal } from "../../../../core/time/ticks.js";
import { orderCodeOf, readTimeText, type TimeSettings } from "../../../time/text.js";
import { cellOf, type RowGroup } from "./groups.js";
import { BOOLEAN, DOUBLE, EMPTY, INSTANT, INT64, LOCAL_TIME, STRING, TIME_MARK, TYPED_MARK } from "./layout.js";
import type { ChunkEntry, SchemaElement } from "./thrift.js";

const QUOTE = 0x22;
const WHOLE = /^[+-]?\d+$/;
const LIKE_CODE = /^[+-]?0\d/;

/** The addresses of a column's values in a group, with eight bytes a row, and of its levels, with four. */
export interface ColumnLists {
  values: number;
  levels: number;
}

type ReadArguments = Parameters<Kernel["readCells"]>;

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
  *see(group: RowGroup): Work<void> {
    const { arena, rows, stride } = group;
    if (this.type === STRING) return;
    const first = this.hasNumbers ? yield ["skipShortCells", this.cellsIn(group), stride, rows, this.type] : 0;
    if (first === rows) return;
    const room = arena.allocate(rows * 12);
    const lists = { values: room.start, levels: room.start + rows * 8 };
    const mayRound = () => this.inexact !== undefined;
    yield* this.readFrom(group, first, lists, mayRound, (cell) => {
      this.seeCell(cell);
    });
    arena.free(room);
  }

  /** Of one that is not null. */
  seeCell(cell: string): void {
    const { type } = this;
    const own = this.typeOf(cell);
    const areNumbers = [type, own].every((one) => one === INT64 || one === DOUBLE);
    this.type = type === EMPTY || type === own ? own : areNumbers ? DOUBLE : STRING;
  }

  /** Once all groups have been seen. */
  read(group: RowGroup, lists: ColumnLists): Work<void> {
    const store = (cell: string, row: number) => {
      const value = this.numberOf(cell);
      if (typeof value === "number") group.arena.view.setFloat64(lists.values + row * 8, value, true);
      else group.arena.view.setBigInt64(lists.values + row * 8, value, true);
    };
    return this.readFrom(group, 0, lists, () => true, store);
  }

  /** Of a number or a date. The kernel reads all others. */
  numberOf(cell: string): bigint | number {
    const text = textOf(cell);
    if (this.type === DOUBLE) return numberIn(text) as number;
    return this.type === INT64 ? BigInt(text) : (this.dateIn(text)?.ticks as bigint);
  }

  private get hasNumbers(): boolean {
    return this.type === INT64 || this.type === DOUBLE;
  }

  private get hasDates(): boolean {
    return this.type === INSTANT || this.type === LOCAL_TIME;
  }

  /** `take` gets each cell that the kernel leaves. It leaves none of a column of strings. */
  private *readFrom(
    group: RowGroup,
    first: number,
    { levels, values }: ColumnLists,
    mayRound: () => boolean,
    take: (cell: string, row: number) => void,
  ): Work<void> {
    const { arena, rows, stride } = group;
    const from = (row: number): ReadArguments => [
      this.cellsIn(group),
      stride,
      row,
      rows,
      this.type,
      mayRound(),
      values,
      levels,
    ];
    // A column with a cell for JavaScript is likely to have more, so only its first try is shared. The second thread lacks the
    // settings for dates.
    let row = this.hasDates ? this.readHere(arena, from(first)) : yield ["readCells", ...from(first)];
    while (row < rows) {
      take(cellOf(group, row, this.index), row);
      row = this.type === STRING ? rows : this.readHere(arena, from(row + 1));
    }
  }

  /** Returns the first row that the kernel leaves. */
  private readHere(arena: Arena, args: ReadArguments): number {
    const { dateOrder, timePattern } = this.hasDates ? (this.timeSettings ?? {}) : {};
    const pattern = timePattern === undefined ? undefined : arena.store(Buffer.from(timePattern));
    if (this.hasDates) arena.kernel.useTimeSettings(pattern?.start ?? 0, orderCodeOf(dateOrder));
    const left = arena.kernel.readCells(...args);
    if (pattern) arena.free(pattern);
    return left;
  }

  private cellsIn({ cells, stride }: RowGroup): number {
    return cells + this.index * stride;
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

/** Lets each column see its cells of this group. */
export function seeGroup(group: RowGroup, columns: readonly Column[]): void {
  const works = columns.map((column) => column.see(group));
  // They are done only as their results are taken.
  Array.from(interleave(works, group.arena.kernel, group.thread));
}
