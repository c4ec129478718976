// Times that start again: a time of day at midnight, a date with no year at new year, and a counter at its limit.
import { Instant, LOW_LIMIT } from "./instant.js";

/** A row just short of the end of the cycle before is late, and not a whole cycle ahead. For a day, this is a minute. */
const JITTER_SHARE = 1440n;

export type SavedRollover = [stream: string, cycles: number, newest: string][];

interface Position {
  stream: string;
  cycles: number;
  /** As written. */
  newest: Instant;
}

/** Counts how often each stream of an input has started again. */
export class Rollover {
  /** Whether a stream was begun in the first cycle, although the row before it suggests a later one. */
  hasGuessed = false;
  private readonly positions = new Map<string, Position>();
  private latest: Position | undefined;
  private readonly whole: Instant;
  private readonly half: Instant;
  private readonly nearlyWhole: Instant;
  /** In ticks: so far under half a cycle that rounding cannot matter. */
  private readonly smallStep: number;
  private readonly scratch = new Instant();

  /** `period` and `lateness` are in ticks of the times as written. */
  constructor(period: bigint, lateness: bigint) {
    const slack = period / JITTER_SHARE > lateness ? period / JITTER_SHARE : lateness;
    this.whole = Instant.of(period);
    this.half = Instant.of(period / 2n);
    this.smallStep = Number(period / 4n);
    this.nearlyWhole = Instant.of(slack * 2n < period ? period - slack : period / 2n + 1n);
  }

  /** How many cycles lie before this time. A row that goes to several streams has one time in them all. */
  cyclesBefore(time: Instant, streams: readonly string[]): number {
    if (streams.length === 1 && this.latest?.stream === streams[0] && this.takeSmallStep(this.latest, time))
      return this.latest.cycles;
    let cycles = 0;
    for (const stream of streams) cycles = Math.max(cycles, this.judge(time, this.positions.get(stream)));
    for (const stream of streams) {
      const position = (this.latest = this.positions.get(stream) ?? this.begin(stream, time, cycles));
      // No cycle holds a time so far ahead, and the next row must not seem to fall from it.
      const isWild = this.exceeds(time, position.newest, this.whole);
      if (!isWild && (cycles - position.cycles || time.compare(position.newest)) > 0) {
        position.cycles = cycles;
        position.newest.copy(time);
      }
    }
    return cycles;
  }

  save(): SavedRollover {
    return [...this.positions].map(([stream, { cycles, newest }]) => [stream, cycles, newest.save()]);
  }

  load(saved: SavedRollover): void {
    for (const [stream, cycles, newest] of saved) {
      const position = { stream, cycles, newest: new Instant().restore(newest) };
      this.positions.set(stream, position);
      if (cycles > (this.latest?.cycles ?? 0)) this.latest = position;
    }
  }

  /** Takes a time that is only a little newer, as most are. Returns whether it is. */
  private takeSmallStep({ newest }: Position, time: Instant): boolean {
    const step = (time.high - newest.high) * LOW_LIMIT + (time.low - newest.low);
    if (step < 0 || step >= this.smallStep) return false;
    newest.copy(time);
    return true;
  }

  private begin(stream: string, time: Instant, cycles: number): Position {
    const { latest } = this;
    if (latest && latest.cycles > cycles && !this.exceeds(time, latest.newest, this.half)) this.hasGuessed = true;
    const position = { stream, cycles, newest: new Instant().copy(time) };
    this.positions.set(stream, position);
    return position;
  }

  private exceeds(time: Instant, other: Instant, margin: Instant): boolean {
    return this.scratch.copy(other).add(margin).compare(time) < 0;
  }

  private judge(time: Instant, position: Position | undefined): number {
    if (!position) return 0;
    const { cycles, newest } = position;
    if (this.exceeds(newest, time, this.half)) return cycles + 1;
    return cycles > 0 && this.scratch.copy(newest).add(this.nearlyWhole).compare(time) <= 0 ? cycles - 1 : cycles;
  }
}
