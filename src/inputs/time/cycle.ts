// Gives a time what it lacks: its date, its year, or the turns that its counter has made.
import type { Problem } from "../../core/problem.js";
import { Instant } from "../../core/time/instant.js";
import { Rollover } from "../../core/time/rollover.js";
import { TICKS_PER_UNIT } from "../../core/time/ticks.js";
import { LEAP_YEAR_SECONDS, secondsToYear } from "../../core/time/yearless.js";

const DAY = 86_400;
const WHOLE_INPUT = [""];

export interface CycleRules {
  /** Or the count at which a counter starts again. */
  period: "date" | "year" | bigint;
  date: Date | undefined;
  /** 1 if a fall means the next cycle, -1 if a rise means the one before, and 0 if the order of rows means nothing. */
  direction: number;
  lateness: bigint;
  /** The streams that judge a row's order, where that is not the whole input. */
  streamsOf?: (row: number) => readonly string[];
}

export class Cycle {
  readonly rollover: Rollover;
  private readonly mirrored = new Instant();
  private readonly turns = { count: 0, length: Instant.of(0n) };

  constructor(private readonly rules: CycleRules) {
    const { lateness, period } = rules;
    const seconds = period === "date" ? DAY : LEAP_YEAR_SECONDS;
    this.rollover = new Rollover(typeof period === "bigint" ? period : BigInt(seconds) * TICKS_PER_UNIT, lateness);
  }

  /** Changes the row's time, as it was written, in place. */
  complete(time: Instant, row: number): Problem | undefined {
    const { date, period } = this.rules;
    const cycles = this.cyclesBefore(time, row);
    if (period === "date") time.addWhole(Number(date ?? 0) / 1000 + cycles * DAY);
    else if (period === "year") {
      const year = (date?.getUTCFullYear() ?? 1970) + cycles;
      const seconds = secondsToYear(time.whole, year);
      if (Number.isNaN(seconds)) return noLeapDay(date && year);
      time.addWhole(seconds);
    } else {
      if (cycles !== this.turns.count) this.turns.length.setTicks(BigInt((this.turns.count = cycles)) * period);
      time.add(this.turns.length);
    }
    return undefined;
  }

  /** What to say, once, of the row that was just completed, if its cycle was a guess. */
  takeGuess(): Problem | undefined {
    if (!this.rollover.hasGuessed) return undefined;
    this.rollover.hasGuessed = false;
    const { period } = this.rules;
    const cycle = period === "date" ? "day" : period === "year" ? "year" : "turn of the counter";
    return {
      cause: `the row is the first of its port or output, so it is put in the first ${cycle}; that is a guess, as another has gone on to a later one`,
      fix: "If it belongs to a later one, have the times written in full.",
    };
  }

  private cyclesBefore(time: Instant, row: number): number {
    const { direction, streamsOf } = this.rules;
    if (direction === 0) return 0;
    const rising = direction > 0 ? time : this.mirrored.setTicks(-time.ticks);
    return direction * this.rollover.cyclesBefore(rising, streamsOf?.(row) ?? WHOLE_INPUT);
  }
}

function noLeapDay(year: number | undefined): Problem {
  return {
    cause: year ? `the date does not exist in ${year}` : "the date has no year, and exists only in a leap year",
    fix: "Give the date of the first row, as in --date 2024-02-28.",
  };
}
