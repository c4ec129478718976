// What an expression can ask of the rows in hand.
import type { Problem } from "../problem.js";
import type { Memory } from "../rows/memory.js";
import type { Clock } from "../time/clock.js";
import type { TimeUnit } from "../time/duration.js";
import { formatTicks, TICKS_PER_UNIT } from "../time/ticks.js";
import type { DateReader, DateValue } from "./value.js";
import { type Evaluate, Scalar } from "./vector.js";

export interface FieldNeeds {
  /** Whether it matters only that the field is there. */
  isOnlySought?: boolean;
  /** Whether its reader can do with entries that are LONG. */
  keepsLong?: boolean;
  /** Whether its reader only counts entries or picks a few, and so can do with any that are not settled or missing. */
  onlyPicks?: boolean;
}

export interface Scope {
  /** Where vectors are kept. */
  readonly memory: Memory;
  readonly scale: TimeScale;
  field(name: string, needs?: FieldNeeds): Evaluate;
  /** If the field is the row's time, and is on the scale of this date, the reader of numbers with the sign of time less date. */
  sideOf?(name: string, date: DateValue): Evaluate | undefined;
  /** If the field is the row's time, and is a full date, the reader of a row's whole seconds on the wall clock. */
  wallClockOf?(name: string): ((index: number) => number) | undefined;
  /** Whether a field holds times of the input. */
  isTime(name: string): boolean;
  /** Hears that a field of the row at this place in the batch cannot be used as it is meant to be. */
  warn(name: string, index: number, problem: Problem): void;
}

/** How times and lengths of time are measured. */
export class TimeScale {
  /** How many digits of a count of ticks lie after the point in its unit. */
  readonly places: number;

  constructor(
    readonly clock: Clock,
    readonly readDate: DateReader,
  ) {
    this.places = String(clock.factorOf(clock.lead) * TICKS_PER_UNIT).length - 1;
  }

  /** The unit of lengths of time: seconds for dates, and otherwise the lead's own, if that is known. */
  get unit(): TimeUnit | undefined {
    return this.clock.ownUnitOf(this.clock.lead);
  }

  lengthOf(ticks: bigint): Scalar {
    return Scalar.ofDigits(formatTicks(ticks, this.places));
  }
}
