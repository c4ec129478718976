// A row's time as a value of expressions.
import type { TimeScale } from "../../core/expressions/scope.js";
import { Kind, Value } from "../../core/expressions/value.js";
import type { Schemas } from "../../core/rows/schemas.js";
import { Instant } from "../../core/time/instant.js";
import type { InputPlan } from "../../plan/plan.js";

export class RowTime {
  /** Whether the time's one cell says all that there is to know of it. */
  readonly isAsWritten: boolean;
  private readonly isShifted: boolean;
  private readonly correction: Instant;
  private readonly time = new Instant();

  constructor(
    private readonly schemas: Schemas,
    private readonly scale: TimeScale,
    input: InputPlan,
    shift: bigint,
    hidesShift: boolean,
  ) {
    this.isShifted = shift !== 0n && !hidesShift;
    this.correction = Instant.of(hidesShift ? -shift : 0n);
    this.isAsWritten = !this.isShifted && input.date === undefined && input.wrap === undefined;
  }

  /** Only the order of the rows tells the hour that a zone repeats, or the day of a time of day, so a date is the row's. */
  valueOf(row: number): Value {
    const { clock, readDate } = this.scale;
    const { first } = clock.lead;
    const schema = this.schemas.of(row);
    const { high, low } = this.time.load(this.schemas.arena.times, row).add(this.correction);
    const isCopied = this.isAsWritten && schema.timeCells.length === 1;
    const text = isCopied ? schema.codec.textOf(row, schema.timeCells[0]) : clock.spell(this.time.ticks);
    if (first?.kind === "number" && !(first.lacks && isCopied)) return Value.ofDigits(text);
    const value = new Value(Kind.TEXT, text);
    const lacks = this.isShifted ? undefined : first?.lacks;
    const isZoned = first?.kind !== "number" && !clock.floats;
    value.date = (needsOffset) => ({
      ticks: new Instant().set(high, low).ticks / clock.factorOf(clock.lead),
      isZoned,
      offset: needsOffset && isZoned ? readDate(text)?.offset : undefined,
      lacks,
    });
    return value;
  }
}
