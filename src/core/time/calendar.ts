// Steps of days, weeks and months, which go from midnight to midnight however long that is.
import type { CalendarStep } from "./duration.js";
import { floorDivide } from "./ticks.js";

const DAY = 86_400;
/** 1970 began on a Thursday. */
const DAYS_SINCE_MONDAY = 3;

/** A clock on the wall. All is in seconds since 1970. */
export interface LocalTime {
  wallAt(instant: number): number;
  /** The first instant at which it shows this time or a later one. */
  instantAt(wall: number): number;
}

export function fixedOffset(offset: number): LocalTime {
  return { wallAt: (instant) => instant + offset, instantAt: (wall) => wall - offset };
}

export class Calendar {
  constructor(
    private readonly step: CalendarStep,
    private readonly local: LocalTime,
    private readonly ticksPerSecond: bigint,
  ) {}

  /** The start of the step that holds this time, and of the next. */
  around(ticks: bigint): [bigint, bigint] {
    const instant = Number(floorDivide(ticks, this.ticksPerSecond));
    let index = this.indexOf(Math.floor(this.local.wallAt(instant) / DAY));
    // Where the clocks go back across midnight, the day before comes again within the new one.
    while (this.startOf(index + 1) <= instant) index++;
    return [BigInt(this.startOf(index)) * this.ticksPerSecond, BigInt(this.startOf(index + 1)) * this.ticksPerSecond];
  }

  private indexOf(day: number): number {
    const { count, unit } = this.step;
    if (unit !== "mo") return Math.floor(unit === "d" ? day / count : (day + DAYS_SINCE_MONDAY) / (7 * count));
    const date = new Date(day * DAY * 1000);
    return Math.floor(((date.getUTCFullYear() - 1970) * 12 + date.getUTCMonth()) / count);
  }

  private startOf(index: number): number {
    const steps = index * this.step.count;
    if (this.step.unit === "mo") return this.local.instantAt(Date.UTC(1970, steps) / 1000);
    return this.local.instantAt((this.step.unit === "d" ? steps : steps * 7 - DAYS_SINCE_MONDAY) * DAY);
  }
}
