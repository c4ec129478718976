// A row's time as a value of expressions.
import type { TimeScale } from "../../core/expressions/scope.js";
import { type DateValue, Kind, Value } from "../../core/expressions/value.js";
import { NO_CELL } from "../../core/rows/fields.js";
import type { Schemas } from "../../core/rows/schemas.js";
import { numberIn } from "../../core/rows/values.js";
import { Instant } from "../../core/time/instant.js";
import type { InputPlan } from "../../plan/plan.js";

const [QUOTE, PLUS, MINUS, ZERO, NINE, COLON, LETTER_Z] = Buffer.from('"+-09:Z');

export class RowTime {
  /** Whether the time's one cell says all that there is to know of it. */
  readonly isAsWritten: boolean;
  private readonly isShifted: boolean;
  /** Whether its cells no longer say it. */
  private readonly isMoved: boolean;
  private readonly correction: Instant;
  private readonly time = new Instant();
  /** The offset from UTC that was last read, and its `zoneCodeOf`. */
  private readonly lastZone = { code: NaN, offset: 0 };

  constructor(
    private readonly schemas: Schemas,
    private readonly scale: TimeScale,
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
    const { codec, timeCells } = schema;
    const cell = timeCells.length === 1 ? timeCells[0] : name === undefined ? NO_CELL : schema.cellNamed(name);
    const time = this.time.load(this.schemas.arena.times, row).add(this.correction);
    return this.valueAt(time, this.isMoved || cell === NO_CELL ? undefined : codec.textOf(row, cell));
  }

  /** Whether it is a date that lacks nothing, and is counted in seconds. */
  get isFullDate(): boolean {
    const { clock } = this.scale;
    const { first } = clock.lead;
    return first !== undefined && first.kind !== "number" && !first.lacks && clock.factorOf(clock.lead) === 1n;
  }

  /** Of a full date, on the clock of `--zone` or else on the one that it is written in. It needs no Value. */
  wallSecondsOf(row: number): number {
    const { floats, lead } = this.scale.clock;
    const { lastZone } = this;
    const seconds = this.time.load(this.schemas.arena.times, row).add(this.correction).whole;
    if (floats) return seconds;
    if (lead.zone) return lead.zone.wallAt(seconds);
    const code = this.zoneCodeOf(row);
    if (code !== lastZone.code) {
      lastZone.code = code;
      lastZone.offset = this.valueOf(row).date?.(true)?.offset ?? 0;
    }
    return seconds + lastZone.offset;
  }

  /** A number that tells apart the zones that end an ISO 8601 time, or NaN if the time ends in none. */
  private zoneCodeOf(row: number): number {
    const { arena } = this.schemas;
    const { bytes } = arena;
    const { timeCells } = this.schemas.of(row);
    if (this.isMoved || timeCells.length !== 1) return NaN;
    let end = arena.cellEnd(row, timeCells[0]);
    if (bytes[end - 1] === QUOTE) end--;
    if (bytes[end - 1] === LETTER_Z && bytes[end - 2] >= ZERO && bytes[end - 2] <= NINE) return 0;
    const isOffset = bytes[end - 3] === COLON && (bytes[end - 6] === PLUS || bytes[end - 6] === MINUS);
    return isOffset ? bytes.readUIntLE(end - 6, 6) : NaN;
  }

  /** The time that a row would have at this date, if the two compare as dates. */
  instantOf({ isZoned, lacks, ticks }: DateValue): Instant | undefined {
    const { clock } = this.scale;
    return this.isFullDate && !lacks && isZoned !== clock.floats
      ? Instant.of(ticks - this.correction.ticks)
      : undefined;
  }

  /** Only the order of the rows tells the hour that a zone repeats, or the day of a time of day, so a date is the time's. */
  valueAt({ high, low }: Instant, written?: string): Value {
    const { clock, readDate } = this.scale;
    const { first } = clock.lead;
    const ticks = () => new Instant().set(high, low).ticks;
    const text = written ?? clock.spell(ticks());
    if (first?.kind === "number" && !(first.lacks && written)) return Value.ofDigits(text);
    const value = new Value(Kind.TEXT, text, numberIn(text));
    const lacks = this.isShifted ? undefined : first?.lacks;
    const isZoned = first?.kind !== "number" && !clock.floats;
    value.date = (needsOffset) => ({
      ticks: ticks() / clock.factorOf(clock.lead),
      isZoned,
      offset: needsOffset && isZoned ? (readDate(text) ?? readDate(clock.spell(ticks())))?.offset : undefined,
      lacks,
    });
    return value;
  }
}
