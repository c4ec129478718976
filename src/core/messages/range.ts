import { Instant } from "../time/instant.js";

/** The output times that are wanted: from `since`, and before `until`. */
export class Range {
  readonly since = new Instant();
  readonly until = new Instant().set(Infinity, 0);
  private readonly bounded: boolean;

  constructor(since?: bigint, until?: bigint) {
    if (since !== undefined) this.since.setTicks(since);
    if (until !== undefined) this.until.setTicks(until);
    this.bounded = since !== undefined || until !== undefined;
  }

  includes(times: Float64Array, message: number): boolean {
    return !this.bounded || (this.since.compareAt(times, message) <= 0 && this.until.compareAt(times, message) > 0);
  }
}
