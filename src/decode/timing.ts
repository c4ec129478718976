import { memory } from "../rows/kernel.js";
import { KIND_MASK, LOCAL_DATE, NUMBER, TIME_OF_DAY, ZONED_DATE } from "../rows/layout.js";
import { statusOf } from "../rows/row.js";
import { Instant, LOW_LIMIT } from "../time/instant.js";
import type { WallClock } from "../time/wall-clock.js";
import type { Problem } from "./scanner.js";

export interface TimingRules {
  /** The status of the input's first time. */
  kind: number;
  factor: bigint;
  shift: bigint;
  wallClock?: WallClock;
}

const KIND_NAMES: Record<number, string> = {
  [NUMBER]: "a number",
  [LOCAL_DATE]: "a date without a zone",
  [ZONED_DATE]: "a date with a zone",
  [TIME_OF_DAY]: "a time of day",
};

/** Moves the times of an input's rows from its own zone and unit on to the common clock. */
export class Timing {
  /** Whether a row of the usual kind needs anything done. */
  readonly changesTimes: boolean;
  readonly kind: number;
  readonly wallClock: WallClock | undefined;
  private readonly factor: number;
  private readonly shift: Instant;
  private readonly time = new Instant();
  private readonly offset = new Instant();

  constructor({ kind, factor, shift, wallClock }: TimingRules) {
    this.kind = kind;
    this.wallClock = wallClock;
    this.factor = Number(factor);
    this.shift = Instant.of(shift);
    this.changesTimes = factor !== 1n || shift !== 0n || (kind === LOCAL_DATE && wallClock !== undefined);
  }

  apply(row: number): Problem | undefined {
    const { time, wallClock } = this;
    const kind = statusOf(row) & KIND_MASK;
    if (kind !== this.kind && !(wallClock && isDate(kind) && isDate(this.kind))) {
      return {
        cause: `the time is ${KIND_NAMES[kind]}, but the first was ${KIND_NAMES[this.kind]}`,
        fix: isDate(kind) && isDate(this.kind) ? "Give the zone of those that have none with --zone." : undefined,
      };
    }
    time.load(memory.times, row);
    if (wallClock && kind === LOCAL_DATE) {
      const offset = wallClock.offsetAt(time.high * 1e6 + time.low / 1e9) * 1e9;
      if (Number.isNaN(offset)) {
        return {
          cause: "the time does not exist in its zone, whose clocks skipped that hour",
          fix: "If the logger keeps standard time all year, give a fixed offset, like --zone +01:00.",
        };
      }
      time.add(offset > 0 ? this.offset.set(-1, LOW_LIMIT - offset) : this.offset.set(0, -offset));
    }
    if (this.factor !== 1) time.scale(this.factor);
    if (!Number.isSafeInteger(time.add(this.shift).high * 2)) {
      return { cause: "the time is too large to compare with the other inputs' finer unit", fix: "Check --time-unit." };
    }
    time.store(memory.times, row);
    return undefined;
  }
}

function isDate(kind: number): boolean {
  return kind === LOCAL_DATE || kind === ZONED_DATE;
}
