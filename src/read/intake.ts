import type { Decoder } from "../decode/decoder.js";
import type { Batch, Problem } from "../decode/scanner.js";
import { Screen } from "../decode/screen.js";
import type { Timing } from "../decode/timing.js";
import { NO_PORT } from "../ports/feed.js";
import type { InputAccounts } from "../report/input-accounts.js";
import { rowAfter, statusOf } from "../rows/row.js";
import type { Shapes } from "../rows/shapes.js";
import type { Sorter } from "./sorter.js";

/** Takes an input's good rows. */
export interface Consumer {
  /** Says what is wrong with a row that it will not take. */
  accept(row: number): Problem | undefined;
  isUnwanted(row: number): boolean;
}

const NO_STATUS = -1;

/** The way of every row of one input: through the screen, on to the common clock, and to its consumer. */
export class Intake {
  readonly screen: Screen;
  /** A row with this status needs no screening. */
  private usual = NO_STATUS;

  constructor(
    private readonly shapes: Shapes,
    readonly accounts: InputAccounts,
    private readonly consumer: Consumer,
    public timing: Timing,
    readonly sorter: Sorter | undefined,
  ) {
    this.screen = new Screen(shapes, accounts, (row) => consumer.isUnwanted(row));
  }

  take({ first, end }: Batch, decoder: Decoder): void {
    const { accounts, consumer, sorter, timing } = this;
    this.usual = NO_STATUS;
    for (let row = first; row < end; row = rowAfter(row)) {
      const isUsual = statusOf(row) === this.usual;
      if (!isUsual && !this.admit(row, decoder)) continue;
      let problem = timing.changesTimes || !isUsual ? timing.apply(row) : undefined;
      if (!problem && sorter) sorter.add(row);
      else problem ??= consumer.accept(row);
      accounts.taken++;
      if (problem) this.refuse(row, problem);
    }
  }

  /** Passes on the next sorted rows. Returns false when there are no more. */
  takeSorted(budget: number): boolean {
    const { first = 0, end = 0 } = this.sorter?.take(budget) ?? {};
    for (let row = first; row < end; row = rowAfter(row)) {
      const problem = this.consumer.accept(row);
      if (problem) this.refuse(row, problem);
    }
    return end > first;
  }

  private admit(row: number, decoder: Decoder): boolean {
    const isGood = this.screen.admit(row, decoder);
    this.usual = isGood ? this.timing.kind : NO_STATUS;
    return isGood;
  }

  private refuse(row: number, problem: Problem): void {
    if (problem !== NO_PORT) this.accounts.refuse({ ...this.shapes.originOf(row), ...problem });
    else {
      this.accounts.taken--;
      this.accounts.ignored(row);
    }
  }
}
