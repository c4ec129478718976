// What an expression can ask of the rows in hand.
import type { Problem } from "../problem.js";
import type { Memory } from "../rows/memory.js";
import type { Clock } from "../time/clock.js";
import type { TimeUnit } from "../time/duration.js";
import { formatTicks, TICKS_PER_UNIT } from "../time/ticks.js";
import { Scalar } from "./scalar.js";
import type { DateReader } from "./value.js";
import { type Evaluate, Tag } from "./vector.js";

export interface FieldNeeds {
  /** Whether it matters only that the field is there. */
  isOnlySought?: boolean;
  /** The highest tag that its reader can do with. Without one, all entries are settled. */
  keeps?: number;
  /** Whether texts are to be read as dates. An entry that is left TEXT then has no date, unless it has escapes. */
  readsDates?: boolean;
}

export const DOUBLES: FieldNeeds = { keeps: Tag.LONG };
export const TEXTS: FieldNeeds = { keeps: Tag.TEXT };
export const DATES: FieldNeeds = { keeps: Tag.DATE, readsDates: true };
/** For a reader that only counts entries, or picks a few. An entry that is left UNREAD is not one to skip. */
export const PICKS: FieldNeeds = { keeps: Tag.UNREAD };

/** A field gets one warning about each. */
export type Misuse = "text" | "dates";

export interface Scope {
  /** Where vectors are kept. */
  readonly memory: Memory;
  readonly scale: TimeScale;
  /** Its entries may have higher tags than are needed. */
  field(name: string, needs: FieldNeeds): Evaluate;
  /** Whether a field holds times of the input. */
  isTime(name: string): boolean;
  /**
   * Hears that a field of the row at this place in the batch cannot be used as it is meant to be. Returns false if it
   * needs to hear of later rows too.
   */
  warn(name: string, index: number, describe: () => Problem, about: Misuse): boolean;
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
