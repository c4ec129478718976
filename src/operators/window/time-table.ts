import { lengthened } from "../../core/doubles.js";
import type { Instant } from "../../core/time/instant.js";

/** A time for each number, side by side in memory. At first each is before all others. */
export class TimeTable {
  private doubles = new Float64Array(0);

  load(number: number, time: Instant): Instant {
    const isSet = number * 2 < this.doubles.length && this.doubles[number * 2] > -Infinity;
    return isSet ? time.load(this.doubles, number * 2) : time.set(-Infinity, 0);
  }

  store(number: number, time: Instant): void {
    this.doubles = lengthened(this.doubles, number * 2 + 2, -Infinity);
    time.store(this.doubles, number * 2);
  }

  clear(): void {
    this.doubles = new Float64Array(0);
  }
}
