// Files that are named for the times of their rows.
import { StreamopError, UsageError } from "../core/errors.js";
import { remembered } from "../core/remembered.js";
import type { Block } from "../core/rows/memory.js";
import type { Clock } from "../core/time/clock.js";
import { convertDuration } from "../core/time/duration.js";
import { Instant } from "../core/time/instant.js";
import { floorDivide, TICKS_PER_UNIT } from "../core/time/ticks.js";
import type { RecordPart, Sink } from "../formats/sink.js";
import { fillTemplate, type NameTemplate } from "../plan/name-template.js";
import type { OutputDescription } from "./description.js";
import type { Destination } from "./destinations.js";

const YEAR_0 = -62_167_219_200;
const YEAR_10000 = 253_402_300_800;

/** Tells which of a template's names a time has. */
export class Periods {
  private readonly start = new Instant();
  private readonly end = new Instant();
  private readonly ticksInSecond: bigint;
  private period = "";
  private name = "";

  constructor(
    private readonly template: NameTemplate,
    private readonly clock: Clock,
    { altersTime }: OutputDescription,
  ) {
    if (altersTime)
      throw new UsageError(
        "--out-name cannot go by a time that this step changes",
        "Put `then select` before the options that write.",
      );
    if (clock.lead.first?.lacks)
      throw new UsageError(
        `--out-name needs dates, and the times of ${clock.lead.name} have no ${clock.lead.first.lacks}`,
        "Give the first row's with --date.",
      );
    this.ticksInSecond = convertDuration(TICKS_PER_UNIT, "s", clock.knownUnit("--out-name"));
  }

  /** A time on the wall, in ISO 8601. It stays the same for as long as the name does. */
  of(time: Instant): string {
    if (time.compare(this.start) >= 0 && time.compare(this.end) < 0) return this.period;
    const seconds = Number(floorDivide(time.ticks, this.ticksInSecond));
    if (seconds < YEAR_0 + 86_400 || seconds >= YEAR_10000 - 86_400)
      throw new StreamopError(
        `--out-name has no date for the time ${this.clock.spell(time.ticks)}`,
        "Check --time-unit, or leave such rows out with --since and --until.",
      );
    const offset = this.clock.lead.zone?.periodAt(seconds).offset ?? 0;
    const length = offset % 60 === 0 ? (this.template.seconds ?? 1) : 1;
    const start = Math.floor(seconds / length) * length;
    this.start.setTicks(BigInt(start) * this.ticksInSecond);
    this.end.setTicks(BigInt(start + length) * this.ticksInSecond);
    const wall = new Date((start + offset) * 1000).toISOString();
    const name = fillTemplate(this.template, "", wall);
    if (name !== this.name) [this.name, this.period] = [name, wall];
    return this.period;
  }
}

/** Stands for the sinks of all of a destination's files. Each is opened for its first row. */
export class DatedSink implements Sink {
  readonly isFlat: boolean;
  period = "";
  private readonly sinks = new Map<string, Sink>();
  private sink: Sink | undefined;

  constructor(
    private readonly destination: Destination,
    private readonly open: (destination: Destination) => Sink,
  ) {
    this.isFlat = destination.format.isFlat;
  }

  get needsHeader(): boolean {
    return this.sink?.needsHeader ?? false;
  }

  /** No job may be waiting. */
  turnTo(period: string): void {
    const path = this.destination.pathAt?.(period) as string;
    this.period = period;
    this.sink = remembered(this.sinks, path, () => this.open({ ...this.destination, path }));
  }

  writeHeader(names: readonly string[]): void {
    this.sink?.writeHeader(names);
  }

  /** What one sink has prepared serves the others of its format. */
  prepare(part: RecordPart): Block {
    return (this.sink as Sink).prepare(part);
  }

  write(start: number, end: number): void {
    this.sink?.write(start, end);
  }

  async finish(): Promise<void> {
    for (const sink of this.sinks.values()) await sink.finish?.();
  }
}
