import type { Problem } from "../../core/problem.js";
import {
  ABBREVIATED_ZONE,
  KIND_MASK,
  LOCAL_DATE,
  NUMBER,
  TIME_OF_DAY,
  YEARLESS_DATE,
  ZONED_DATE,
} from "../../core/rows/layout.js";
import type { Schemas } from "../../core/rows/schemas.js";
import type { Drift } from "../../core/time/drift.js";
import { Instant } from "../../core/time/instant.js";
import type { SavedRollover } from "../../core/time/rollover.js";
import type { SavedWallClock, WallClock } from "../../core/time/wall-clock.js";
import { Abbreviations } from "./abbreviations.js";
import type { Cycle } from "./cycle.js";

export interface SavedTiming {
  wallClock?: SavedWallClock;
  rollover?: SavedRollover;
  /** The first time, from which a drift counts. */
  driftOrigin?: string;
}

export interface TimingRules {
  /** The status of the input's first time. */
  kind: number;
  factor: bigint;
  shift: bigint;
  /** Of an input whose times, once they are complete, are dates. */
  wallClock?: WallClock;
  cycle?: Cycle;
  drift?: Drift;
}

const KIND_NAMES: Record<number, string> = {
  [NUMBER]: "a number",
  [LOCAL_DATE]: "a date without a zone",
  [ZONED_DATE]: "a date with a zone",
  [TIME_OF_DAY]: "a time of day",
  [YEARLESS_DATE]: "a date with no year",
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
  private readonly abbreviations = new Abbreviations();
  private readonly cycle: Cycle | undefined;
  private readonly drift: Drift | undefined;

  constructor({ kind, factor, shift, wallClock, cycle, drift }: TimingRules) {
    this.kind = kind;
    this.wallClock = wallClock;
    this.cycle = cycle;
    this.drift = drift;
    this.factor = Number(factor);
    this.shift = Instant.of(shift);
    this.changesTimes =
      factor !== 1n ||
      shift !== 0n ||
      (cycle ?? drift) !== undefined ||
      (kind !== ZONED_DATE && wallClock !== undefined);
  }

  get hasCycle(): boolean {
    return this.cycle !== undefined;
  }

  /** Whether the times that it gives rise wherever those as written do. */
  get keepsOrder(): boolean {
    return !this.wallClock && !this.cycle && !this.drift;
  }

  apply(row: number, schemas: Schemas): Problem | undefined {
    const { time, wallClock } = this;
    const status = schemas.arena.statusOf(row);
    const kind = status & KIND_MASK;
    if (kind !== this.kind && !(wallClock && isDate(kind) && isDate(this.kind))) {
      return {
        cause: `the time is ${KIND_NAMES[kind]}, but the first was ${KIND_NAMES[this.kind]}`,
        fix: isDate(kind) && isDate(this.kind) ? "Give the zone of those that have none with --zone." : undefined,
      };
    }
    time.load(schemas.arena.times, row);
    const isOnWall = (wallClock !== undefined && kind !== ZONED_DATE) || (status & ABBREVIATED_ZONE) !== 0;
    const problem = this.cycle?.complete(time, row) ?? (isOnWall ? this.leaveZone(time, row, schemas) : undefined);
    if (problem) return problem;
    if (this.factor !== 1) time.scale(this.factor);
    this.drift?.take(time);
    if (!Number.isSafeInteger(time.add(this.shift).high * 2)) {
      return { cause: "the time is too large to compare with the other inputs' finer unit", fix: "Check --time-unit." };
    }
    time.store(schemas.arena.times, row);
    return undefined;
  }

  takeGuess(): Problem | undefined {
    return this.cycle?.takeGuess();
  }

  save(): SavedTiming {
    return {
      wallClock: this.wallClock?.save(),
      rollover: this.cycle?.rollover.save(),
      driftOrigin: this.drift?.save(),
    };
  }

  load({ wallClock, rollover, driftOrigin }: SavedTiming): void {
    this.drift?.load(driftOrigin);
    if (wallClock) this.wallClock?.load(wallClock);
    if (rollover) this.cycle?.rollover.load(rollover);
  }

  private leaveZone(time: Instant, row: number, schemas: Schemas): Problem | undefined {
    const { wallClock } = this;
    const abbreviation =
      schemas.arena.statusOf(row) & ABBREVIATED_ZONE ? this.abbreviations.of(row, schemas) : undefined;
    const offset = abbreviation
      ? wallClock?.zone.offsetCalled(abbreviation, time.whole)
      : wallClock?.offsetAt(time.high * 1e6 + time.low / 1e9);
    if (offset === undefined || Number.isNaN(offset))
      return abbreviation ? notOfZone(abbreviation, wallClock) : SKIPPED_HOUR;
    time.addWhole(-offset);
    return undefined;
  }
}

const SKIPPED_HOUR: Problem = {
  cause: "the time does not exist in its zone, whose clocks skipped that hour",
  fix: "If the logger keeps standard time all year, give a fixed offset, like --zone +01:00.",
};

function notOfZone(abbreviation: string, wallClock: WallClock | undefined): Problem {
  return {
    cause: wallClock
      ? `${wallClock.zone.name} does not have ${abbreviation} at that date`
      : `${abbreviation} is an abbreviation, which does not tell the zone for sure`,
    fix: "Name the zone that it stands for, as in --zone Europe/Berlin.",
  };
}

function isDate(kind: number): boolean {
  return kind === LOCAL_DATE || kind === ZONED_DATE;
}
