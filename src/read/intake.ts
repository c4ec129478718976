import type { Decoder } from "../decode/decoder.js";
import type { Batch, Problem } from "../decode/scanner.js";
import { Screen } from "../decode/screen.js";
import type { Timing } from "../decode/timing.js";
import { NO_PORT } from "../ports/feed.js";
import type { Run } from "../ports/runs.js";
import type { InputAccounts } from "../report/input-accounts.js";
import { RISING, ROUNDED, SAME_STATUS } from "../rows/layout.js";
import { statusOf } from "../rows/row.js";
import type { Shapes } from "../rows/shapes.js";
import type { Sorter } from "./sorter.js";
import { RoundingCheck } from "./rounding.js";

/** Takes an input's good rows. */
export interface Consumer {
  /** Says what is wrong with a row that it will not take. */
  accept(row: number): Problem | undefined;
  /** Takes some of these rows more quickly, if it can. Returns the index of the first that it did not take. */
  acceptRun?(run: Run): number;
  isUnwanted(row: number): boolean;
}

/** The way of every row of one input: through the screen, on to the common clock, and to its consumer. */
export class Intake {
  readonly screen: Screen;
  private readonly rounding: RoundingCheck;

  constructor(
    private readonly shapes: Shapes,
    readonly accounts: InputAccounts,
    private readonly consumer: Consumer,
    public timing: Timing,
    readonly sorter: Sorter | undefined,
  ) {
    this.rounding = new RoundingCheck(shapes, accounts);
    this.screen = new Screen(shapes, accounts, (row) => consumer.isUnwanted(row));
  }

  take({ rows, traits }: Batch, decoder: Decoder): void {
    const { timing } = this;
    for (let from = 0; from < rows.length;) {
      const row = rows[from++];
      if (!this.screen.admit(row, decoder)) continue;
      const problem = this.retime(row);
      if (problem) {
        this.accounts.bad({ ...this.shapes.originOf(row), ...problem });
        continue;
      }
      const isAllUsual = traits & SAME_STATUS && statusOf(row) === timing.kind && !timing.changesTimes;
      const to = isAllUsual ? rows.length : this.endOfUsual(rows, from);
      this.accounts.taken += to - from + 1;
      if (traits & ROUNDED) this.rounding.check(rows, from - 1, to);
      this.pass({ rows, from: from - 1, to, traits: timing.keepsOrder ? traits : traits & ~RISING });
      from = to;
    }
  }

  /** Passes on the next sorted rows. Returns false when there are no more. */
  takeSorted(budget: number): boolean {
    const batch = this.sorter?.take(budget);
    if (batch) this.deliver({ ...batch, from: 0, to: batch.rows.length });
    return batch !== undefined;
  }

  /** After a good row, those with the usual status need no screening. Puts them on the common clock. */
  private endOfUsual(rows: Int32Array, index: number): number {
    const { changesTimes, kind } = this.timing;
    while (index < rows.length && statusOf(rows[index]) === kind && !(changesTimes && this.retime(rows[index])))
      index++;
    return index;
  }

  private pass(run: Run): void {
    if (!this.sorter) this.deliver(run);
    else for (let index = run.from; index < run.to; index++) this.sorter.add(run.rows[index]);
  }

  private deliver(run: Run): void {
    const { consumer } = this;
    for (; run.from < run.to; run.from++) {
      run.from = consumer.acceptRun?.(run) ?? run.from;
      const problem = run.from < run.to ? consumer.accept(run.rows[run.from]) : undefined;
      if (problem) this.refuse(run.rows[run.from], problem);
    }
  }

  private refuse(row: number, problem: Problem): void {
    if (problem !== NO_PORT) this.accounts.refuse({ ...this.shapes.originOf(row), ...problem });
    else {
      this.accounts.taken--;
      this.accounts.ignored(row);
    }
  }

  private retime(row: number): Problem | undefined {
    const problem = this.timing.apply(row, this.shapes);
    const guess = this.timing.takeGuess();
    if (guess) this.accounts.warn("guessed cycle", this.shapes.originOf(row), guess);
    return problem;
  }
}
