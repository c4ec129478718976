// Times are compared to nine decimal places, so two that differ only below that must not pass for equal in silence.
import type { Schemas } from "../../core/rows/schemas.js";
import { Instant } from "../../core/time/instant.js";
import { parseDecimal } from "../../core/time/ticks.js";
import { timeTextOf } from "../../formats/time/problem.js";
import type { InputAccounts } from "../accounts.js";

const TOPIC = "rounded";

export type SavedRounding = [time: string, text: string];

export class RoundingCheck {
  private readonly last = new Instant();
  private lastText = "";

  constructor(
    private readonly schemas: Schemas,
    private readonly faults: Pick<InputAccounts, "hasWarnedOf" | "warn">,
  ) {}

  /** For rows of which some have a time that was rounded. */
  check(rows: Int32Array, from: number, to: number): void {
    const { last } = this;
    for (let index = from; index < to && !this.faults.hasWarnedOf(TOPIC); index++) {
      const row = rows[index];
      if (last.compareAt(this.schemas.arena.times, row) === 0)
        this.compare(index > from ? this.textOf(rows[index - 1]) : this.lastText, row);
      last.load(this.schemas.arena.times, row);
    }
    this.lastText = this.textOf(rows[to - 1]);
  }

  save(): SavedRounding {
    return this.faults.hasWarnedOf(TOPIC) ? [new Instant().save(), ""] : [this.last.save(), this.lastText];
  }

  load([time, text]: SavedRounding): void {
    this.last.restore(time);
    this.lastText = text;
  }

  private compare(earlier: string, row: number): void {
    if (digitsOf(earlier) === digitsOf(this.textOf(row))) return;
    this.faults.warn(TOPIC, this.schemas.originOf(row), {
      cause: `the time differs from ${earlier} only below a nanosecond, or the ninth decimal, so the two count as equal`,
      fix: "To tell them apart, have them written in a finer unit.",
    });
  }

  private textOf(row: number): string {
    return timeTextOf(row, this.schemas.of(row));
  }
}

function digitsOf(time: string): string | undefined {
  return (parseDecimal(time) ?? parseDecimal(/\d[.,](\d{9,})/.exec(time)?.[1] ?? "0"))?.digits;
}
