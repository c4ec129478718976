import { Instant } from "../time/instant.js";
import type { Ledger } from "./ledger.js";

/** The output times that are wanted: from `since`, and before `until`. */
export class Range {
  readonly since = new Instant();
  readonly until = new Instant().set(Infinity, 0);
  readonly isBounded: boolean;

  constructor(since?: bigint, until?: bigint) {
    if (since !== undefined) this.since.setTicks(since);
    if (until !== undefined) this.until.setTicks(until);
    this.isBounded = since !== undefined || until !== undefined;
  }

  includes(times: Float64Array, message: number): boolean {
    return !this.isBounded || (this.since.compareAt(times, message) <= 0 && this.until.compareAt(times, message) > 0);
  }

  /** The same, but it drops a message that is not included. */
  admits(times: Float64Array, message: number, ledger: Ledger): boolean {
    const isIncluded = this.includes(times, message);
    if (!isIncluded) ledger.drop(message, "out-of-range");
    return isIncluded;
  }
}
