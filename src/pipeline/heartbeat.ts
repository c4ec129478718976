// With --stamp, time passes without rows: for the operator that reads them, and for the steps after it.
import { NANOSECONDS } from "../core/time/duration.js";
import { Instant } from "../core/time/instant.js";
import { TICKS_PER_UNIT } from "../core/time/ticks.js";
import { uptime } from "../core/uptime.js";
import { stampedUntil } from "../formats/time/stamps.js";
import type { Reader } from "../inputs/reader.js";
import type { Channel } from "../io/channel.js";
import type { Engine } from "./engine.js";

const BEAT_MILLISECONDS = 100;

export class Heartbeat {
  /** For each input, in nanoseconds since 1970. */
  private readonly passed: bigint[] = [];
  private due = 0;
  private bytesRead = 0;

  private constructor(
    private readonly engine: Engine,
    private readonly next: Channel | undefined,
  ) {}

  static of(engine: Engine, next: Channel | undefined): Heartbeat | undefined {
    const beats = engine.readers.some(
      ({ input }) => input.isLive && (input.plan.read.stamps === true || input.channel?.carriesTime),
    );
    return beats && engine.clock.unit ? new Heartbeat(engine, next) : undefined;
  }

  /** Milliseconds until the next beat. */
  remaining(): number {
    return this.engine.readers.some(({ input }) => input.plan.read.stamps)
      ? Math.max(1, this.due - uptime())
      : Infinity;
  }

  /** To be called once all that is due has been written. Returns whether more may be due now. */
  beat(): boolean {
    const { operator, readers } = this.engine;
    const horizon = this.next?.carriesTime ? operator.horizon() : undefined;
    if (horizon?.finite) this.next?.pass((horizon.ticks - 1n) / this.ticksInNanosecond - 1n);
    const bytesRead = readers.reduce((sum, reader) => sum + reader.bytesRead, 0);
    const readsClock = bytesRead !== this.bytesRead || uptime() >= this.due;
    if (readsClock) [this.bytesRead, this.due] = [bytesRead, uptime() + BEAT_MILLISECONDS];
    return readers.filter((reader) => this.advance(reader, readsClock)).length > 0;
  }

  private get ticksInNanosecond(): bigint {
    return TICKS_PER_UNIT / NANOSECONDS[this.engine.clock.unit ?? "ns"];
  }

  private advance({ input, isUpToDate, status }: Reader, readsClock: boolean): boolean {
    const { drifts, mapping, operator, shifts } = this.engine;
    const told = input.channel?.items.length === 0 ? input.channel.passed : undefined;
    const time = !input.plan.read.stamps ? told : readsClock ? BigInt(stampedUntil()) * 1000n : undefined;
    // A file that is not followed has rows to give until its end. With a state, those after that get later stamps.
    const isQuiet =
      status === "open" ? input.isLive && isUpToDate : status === "paused" && input.plan.read.stamps === true;
    if (time === undefined || time === this.passed[input.index] || !isQuiet) return false;
    this.passed[input.index] = time;
    const ticks = time * this.ticksInNanosecond;
    const stretched = drifts[input.index]?.apply(ticks) ?? ticks;
    mapping.ports.forEach((port, index) => {
      if (port.input === input.index) operator.pass(index, Instant.of(stretched + shifts[index]));
    });
    return true;
  }
}
