// A row's time as a value of expressions.
import { IS_ZONED, LACKS_DATE, LACKS_YEAR, MAY_SPELL_NUMBER } from "../../core/expressions/layout.js";
import type { TimeScale } from "../../core/expressions/scope.js";
import { dateOf, Kind, Value } from "../../core/expressions/value.js";
import { Tag, type Vector } from "../../core/expressions/vector.js";
import { NO_CELL } from "../../core/rows/fields.js";
import { ROW_SCHEMA } from "../../core/rows/layout.js";
import type { Schema } from "../../core/rows/schema.js";
import type { Schemas } from "../../core/rows/schemas.js";
import { numberIn } from "../../core/rows/values.js";
import { Instant } from "../../core/time/instant.js";
import type { Spelling } from "../../core/time/spelling.js";
import type { InputPlan } from "../../plan/plan.js";
import type { FieldDates } from "./dates.js";
import type { RowList } from "./row-list.js";

const LACKS = { date: LACKS_DATE, year: LACKS_YEAR };

export class RowTime {
  /** Whether the time's one cell says all that there is to know of it. */
  readonly isAsWritten: boolean;
  private readonly isShifted: boolean;
  /** Whether its cells no longer say it. */
  private readonly isMoved: boolean;
  private readonly correction: Instant;
  private readonly time = new Instant();

  constructor(
    private readonly schemas: Schemas,
    private readonly scale: TimeScale,
    private readonly dates: FieldDates,
    input: InputPlan,
    shift: bigint,
    hidesShift: boolean,
  ) {
    this.isShifted = shift !== 0n && !hidesShift;
    this.correction = Instant.of(hidesShift ? -shift : 0n);
    this.isMoved = this.isShifted || (input.wrap ?? input.drift) !== undefined;
    this.isAsWritten = !this.isMoved && input.date === undefined;
  }

  /** Of a time that takes several cells, `name` is the one that gives its text. */
  valueOf(row: number, name?: string): Value {
    const schema = this.schemas.of(row);
    const cell = this.cellOf(schema, name);
    return this.valueAt(this.timeOf(row), cell === NO_CELL ? undefined : schema.codec.textOf(row, cell));
  }

  /** Fills a vector for the whole list, with entries that are LONG, DATE or UNREAD. */
  readAll(list: RowList, out: Vector, name?: string): void {
    const { kernel } = this.schemas.arena;
    const { offsetAt, places } = this.scale.clock.spelling();
    const [rows, stride, count] = [list.address, list.width * 4, list.count];
    out.tags.fill(Tag.UNREAD, 0, count);
    this.dates.useSettings(true);
    for (let from = 0, to; from < count; from = to) {
      const schema = this.schemas.of(list.rowAt(from));
      const [cell, isTyped] = [this.cellOf(schema, name), Number(schema.codec.isTyped)];
      const kind = this.kindInKernel(cell !== NO_CELL, offsetAt !== undefined);
      to = list.endOfSame(ROW_SCHEMA, from, count);
      if (kind === "number") kernel.readRowNumbers(rows, stride, from, to, cell, isTyped, places, out.address);
      if (kind !== "date") continue;
      kernel.readRowDates(rows, stride, from, to, cell, isTyped, this.dateFlags, out.address);
      if (cell === NO_CELL) this.finishDates(list, out, from, to, offsetAt);
      else if (this.isCorrected) this.finishDates(list, out, from, to, undefined);
    }
  }

  /** Only the order of the rows tells the hour that a zone repeats, or the day of a time of day, so a date is the time's. */
  valueAt(time: Instant, written?: string): Value {
    const { clock } = this.scale;
    const { first } = clock.lead;
    const text = written ?? clock.spell(time.ticks);
    if (first?.kind === "number" && !(first.lacks && written)) return Value.ofDigits(text);
    const value = new Value(Kind.TEXT, text, numberIn(text));
    const lacks = this.isShifted ? undefined : first?.lacks;
    const isZoned = first?.kind !== "number" && !clock.floats;
    const factor = clock.factorOf(clock.lead);
    const { fraction, high, low, whole } = time;
    const date =
      factor === 1n
        ? { seconds: whole, nanoseconds: fraction, isZoned, offset: undefined, lacks }
        : dateOf(time.ticks / factor, { isZoned, lacks });
    value.date = (needsOffset) => (needsOffset && isZoned ? { ...date, offset: this.offsetOf(text, high, low) } : date);
    return value;
  }

  /** As it was written, or else as the clock would write it. */
  private offsetOf(text: string, high: number, low: number): number | undefined {
    const { clock, readDate } = this.scale;
    return (readDate(text) ?? readDate(clock.spell(new Instant().set(high, low).ticks)))?.offset;
  }

  /** Nothing if the kernel must leave such a time unread. */
  private kindInKernel(hasCell: boolean, isSpeltAsDate: boolean): "number" | "date" | undefined {
    const { clock } = this.scale;
    const { first } = clock.lead;
    if (!first) return undefined;
    const isNumber = first.kind === "number" && !(first.lacks && hasCell);
    if (!isNumber) return clock.factorOf(clock.lead) === 1n ? "date" : undefined;
    // Without a cell, it has only the row's own ticks to spell, as a decimal.
    return hasCell || !(this.isCorrected || isSpeltAsDate) ? "number" : undefined;
  }

  private get isCorrected(): boolean {
    return this.correction.high !== 0 || this.correction.low !== 0;
  }

  /** The one that has its text, if any has. */
  private cellOf(schema: Schema, name: string | undefined): number {
    if (this.isMoved) return NO_CELL;
    return schema.timeCells.length === 1 ? schema.timeCells[0] : name === undefined ? NO_CELL : schema.cellNamed(name);
  }

  private timeOf(row: number): Instant {
    return this.time.load(this.schemas.arena.times, row).add(this.correction);
  }

  private get dateFlags(): number {
    const { floats, lead } = this.scale.clock;
    const lacks = lead.first?.lacks && !this.isShifted ? LACKS[lead.first.lacks] : 0;
    const zone = lead.first?.kind === "number" || floats ? 0 : IS_ZONED;
    return lacks | zone | (this.dates.timePattern ? MAY_SPELL_NUMBER : 0);
  }

  /** Corrects them. With `offsetAt`, they have no cells, and are spelt as the clock spells a time. */
  private finishDates(
    list: RowList,
    { details }: Vector,
    from: number,
    to: number,
    offsetAt: Spelling["offsetAt"],
  ): void {
    for (let index = from; index < to; index++) {
      const { fraction, whole } = this.timeOf(list.rowAt(index));
      const date = details.dateAt(index);
      date.seconds = whole;
      date.nanoseconds = fraction;
      if (offsetAt) date.offset = offsetAt(whole);
      details.correctDate(index, date);
      if (offsetAt && date.isZoned === (date.offset !== undefined)) details.markCalculated(index);
    }
  }
}
