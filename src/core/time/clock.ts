import { UsageError } from "../errors.js";
import { remembered } from "../remembered.js";
import { Calendar, fixedOffset } from "./calendar.js";
import { convertDuration, type Duration, formatDuration, NANOSECONDS, TIME_UNITS, type TimeUnit } from "./duration.js";
import {
  ambiguousHours,
  checkComparable,
  comparabilityOf,
  isFloating,
  lacksDate,
  lacksZone,
  likelyUnitOf,
  placed,
  type Reading,
  type TimeSource,
} from "./source.js";
import { type Spelling, spellTicks } from "./spelling.js";
import { formatTicks, TICKS_PER_UNIT, wholeOf } from "./ticks.js";
import type { Zone } from "./zone.js";

export { epochUnitOf, type Reading, type TimeSource } from "./source.js";

/** The one scale on which the times of all inputs are compared. */
export class Clock {
  /** The unit whose ticks are compared. Without one, numbers are compared as written. */
  readonly unit: TimeUnit | undefined;
  /** The first input that has a time. */
  readonly lead: TimeSource;
  private readonly guessesUnits: boolean;
  private readonly timed: TimeSource[];
  /** The first two of each sort stand for it in checks, as one of them may be the input that is checked. */
  private readonly examples: TimeSource[];
  /** The first input whose times have no known unit. */
  private readonly unitless: TimeSource | undefined;
  /** The unit taken for numbers that have none. */
  private readonly assumedUnit: TimeUnit | undefined;
  /** Whether times are dates without a zone, compared as written. */
  readonly floats: boolean;

  /** Where the midnights of a step of days, weeks or months are. */
  private readonly calendarZone: Zone | undefined;

  constructor(
    readonly sources: readonly TimeSource[],
    private readonly step?: Duration,
    /** That of `--output-time iso`, if not UTC. */
    private readonly outputZone?: Zone,
  ) {
    const timed = (this.timed = sources.filter(({ first }) => first));
    this.lead = timed[0] ?? sources[0];
    this.guessesUnits = timed.every((source) => source.first?.kind !== "number" || likelyUnitOf(source));
    const units = sources.flatMap((source) => this.ownUnitOf(source) ?? []);
    this.assumedUnit = this.ownUnitOf(this.lead) ?? units.at(0);
    // An input that has yet to show a time may turn out to have the finest unit.
    const finest = timed.length < sources.length ? "ns" : TIME_UNITS.findLast((unit) => units.includes(unit));
    this.unit = this.assumedUnit && finest;
    this.unitless = timed.find((source) => !this.ownUnitOf(source));
    this.floats = timed.length > 0 && timed.every(isFloating);
    const sorts = new Map<string, TimeSource[]>();
    this.examples = timed.filter((source) => remembered(sorts, comparabilityOf(source), () => []).push(source) <= 2);
    for (const source of timed) this.check(source);
    const servesAnother =
      this.lead.first?.kind !== "local" && timed.some(({ first, zone }) => zone && first?.kind === "local");
    this.calendarZone = step?.calendar && !(servesAnother && step.calendar.unit === "d") ? this.lead.zone : undefined;
  }

  /** Refuses an input whose times cannot be compared with the others. */
  check(source: TimeSource): void {
    if (!source.first) return;
    const others = this.examples.filter(({ name }) => name !== source.name);
    for (const other of others) {
      checkComparable(source, other);
      checkComparable(other, source);
    }
    const rival = others.find((other) => isFloating(other) !== isFloating(source));
    if (rival) throw isFloating(source) ? lacksZone(source, rival) : lacksZone(rival, source);
  }

  /** The unit that an input is known to have. */
  ownUnitOf(source: TimeSource): TimeUnit | undefined {
    const { first, unit } = source;
    if (first && first.kind !== "number") return "s";
    return unit ?? (this.guessesUnits ? likelyUnitOf(source) : undefined);
  }

  /** What an input's ticks are multiplied by to be compared. */
  factorOf(source: TimeSource): bigint {
    const unit = this.ownUnitOf(source) ?? this.assumedUnit;
    return unit && this.unit ? NANOSECONDS[unit] / NANOSECONDS[this.unit] : 1n;
  }

  /** Whether an input's times could stand in one column with the lead's, and be read rightly. */
  readsLikeLead(input: number): boolean {
    const [form, leadForm] = [this.sources[input], this.lead].map((source) =>
      [source.first?.kind, this.factorOf(source), source.first?.kind === "local" && source.zone?.name].join(),
    );
    return form === leadForm;
  }

  /** What the user should know of units that were guessed, if the guess makes a difference. */
  note(): string | undefined {
    const guessed = this.timed.filter(
      (source) => source.first?.kind === "number" && !source.unit && this.ownUnitOf(source),
    );
    const matters = this.sources.some(({ first }, input) => first && !this.readsLikeLead(input));
    if (guessed.length === 0 || !matters) return undefined;
    const guesses = guessed.map((source) => `${source.name} as epoch ${this.ownUnitOf(source)}`);
    return `reading the times of ${guesses.join(", and ")}; --time-unit states it`;
  }

  ticksOf({ amount, unit, text }: Duration): bigint {
    if (!unit) return amount * this.factorOf(this.lead);
    const ticks = convertDuration(amount, unit, this.knownUnit(`the duration ${text}`));
    if (ticks === 0n && amount !== 0n) throw new UsageError(`the duration ${text} is too short to tell times apart`);
    return ticks;
  }

  /** Ticks as a DURATION that `ticksOf` reads back. */
  spellDuration(ticks: bigint): string {
    return this.unit && !this.unitless ? formatDuration(ticks, this.unit) : formatTicks(ticks, this.leadPlaces());
  }

  /** The unit, which `purpose` needs every input to have. */
  knownUnit(purpose: string): TimeUnit {
    const unknown = this.unitless;
    if (!unknown) return this.unit ?? "ns";
    if (unknown.spellsHours) throw ambiguousHours(unknown);
    throw new UsageError(
      `${purpose} needs the unit of the times, and that of ${unknown.name} is not known`,
      "State it with --time-unit s, ms, us or ns. A duration may also be a bare number, in the times' own unit.",
    );
  }

  /** A time that the user typed, such as a bound of the range. */
  ticksOfTime(reading: Reading, option: string): bigint {
    const { date, first, isShifted, zone } = this.lead;
    const { abbreviation, kind, lacks, ticks } = placed(reading, date);
    if (kind !== "number" && first?.lacks && !lacks && !isShifted) throw lacksDate(this.lead, `the date in ${option}`);
    if (lacks === "year" && first && first.lacks !== lacks) throw new UsageError(`${option} has no year`, "Add it.");
    if (kind === "number") return ticks * this.factorOf(this.lead);
    const unit = this.knownUnit(`a date in ${option}`);
    if (this.timed.length > 0 && (kind === "zoned" ? this.floats : !this.floats && !zone)) {
      throw new UsageError(
        this.floats
          ? `${option} has a zone, but the inputs' dates have none`
          : `${option} has no zone, but the times do`,
        this.floats ? "Leave its zone out, or give theirs with --zone." : "End it with Z or an offset, or give --zone.",
      );
    }
    const offset = abbreviation
      ? zone?.offsetCalled(abbreviation, wholeOf(ticks))
      : kind === "local" && zone
        ? wallOffset(zone, ticks)
        : 0;
    if (offset === undefined)
      throw new UsageError(
        `cannot tell what ${abbreviation} in ${option} stands for`,
        "Leave it out to mean the inputs' own zone.",
      );
    return convertDuration(ticks - BigInt(offset) * TICKS_PER_UNIT, "s", unit);
  }

  /** Where the steps lie: from zero, or from the start of 1970 on the lead's clock, and by the calendar if that differs. */
  grid(): { origin: bigint; calendar?: Calendar } {
    const { calendarZone, step } = this;
    const { first, zone } = this.lead;
    const offset = first?.kind === "local" && zone ? wallOffset(zone, first.ticks) : (first?.offset ?? 0);
    const ticksPerSecond = convertDuration(TICKS_PER_UNIT, "s", this.unit ?? "ns");
    const origin = BigInt(-offset) * ticksPerSecond;
    if (!step?.calendar || (step.calendar.unit === "d" && !calendarZone)) return { origin };
    return { origin, calendar: new Calendar(step.calendar, calendarZone ?? fixedOffset(offset), ticksPerSecond) };
  }

  /** How computed times are written: in the given style, or else as a plain decimal or ISO date like the lead's. */
  spelling(style?: TimeUnit | "iso"): Spelling {
    const { first, zone } = this.lead;
    if (!style && (!first || first.kind === "number")) return { places: this.leadPlaces() };
    const unit = this.knownUnit("--output-time");
    const placesIn = (written: TimeUnit) => 9 + 3 * (TIME_UNITS.indexOf(unit) - TIME_UNITS.indexOf(written));
    if (style && style !== "iso") {
      if (this.floats)
        throw new UsageError(`--output-time ${style} needs the zone of the dates`, "Give it with --zone.");
      return { places: placesIn(style) };
    }
    if (style && this.outputZone && this.floats)
      throw new UsageError("--output-zone needs the zone of the dates that are read", "Give it with --zone.");
    const written = style ? this.outputZone : first?.kind === "local" ? zone : this.calendarZone;
    const offsetAt = (seconds: number) => {
      if (this.floats) return undefined;
      const offset = written?.periodAt(seconds).offset ?? (style ? 0 : (first?.offset ?? 0));
      return Number.isInteger(offset / 60) ? offset : 0;
    };
    return { places: placesIn("s"), offsetAt };
  }

  /** As the lead's times are written. */
  readonly spell = (ticks: bigint): string => spellTicks(ticks, this.spelling());

  /** How many of the digits of a count of ticks lie after the point in the lead's unit. */
  private leadPlaces(): number {
    return 8 + String(this.factorOf(this.lead)).length;
  }
}

function wallOffset(zone: Zone, ticks: bigint): number {
  const wall = wholeOf(ticks);
  return wall - zone.instantAt(wall);
}
