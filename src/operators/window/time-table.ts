import type { Instant } from "../../core/time/instant.js";

/** A time for each number, side by side in memory. At first each is before all others. */
export class TimeTable {
  private doubles = new Float64Array(0);

  load(number: number, time: Instant): Instant {
    return number * 2 < this.doubles.length ? time.load(this.doubles, number * 2) : time.set(-Infinity, 0);
  }

  store(number: number, time: Instant): void {
    const { doubles } = this;
    if (number * 2 >= doubles.length) {
      this.doubles = new Float64Array((number + 1) * 4);
      this.doubles.set(doubles);
      for (let at = doubles.length; at < this.doubles.length; at += 2) this.doubles[at] = -Infinity;
    }
    time.store(this.doubles, number * 2);
  }

  clear(): void {
    this.doubles = new Float64Array(0);
  }
}
