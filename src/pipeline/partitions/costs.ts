// What partitions cost the main thread. The more it takes to write another's output, the less it should do itself.
import { THRESHOLDS } from "../../core/thresholds.js";
import { uptime } from "../../core/uptime.js";

/** The weight of the latest timing. */
const WEIGHT = 0.25;
const FIRST_GUESS = 0.25;

export class Costs {
  /** Milliseconds for a byte of input, as moving averages. */
  private readonly spent = { own: NaN, taken: NaN };
  private current: { kind: "own" | "taken"; bytes: number; since: number } | undefined;

  /** The time to take another thread's work, as a share of the time to do it. */
  get ofTaking(): number {
    return THRESHOLDS.costOfTaking ?? (Math.min(1, this.spent.taken / this.spent.own) || FIRST_GUESS);
  }

  begin(kind: "own" | "taken", bytes: number): void {
    this.current = { kind, bytes, since: uptime() };
  }

  end(): void {
    if (!this.current) return;
    const { bytes, kind, since } = this.current;
    const latest = (uptime() - since) / Math.max(bytes, 1);
    this.spent[kind] = this.spent[kind] * (1 - WEIGHT) + latest * WEIGHT || latest;
    this.current = undefined;
  }
}
