import type { Problem } from "../core/problem.js";
import { ABBREVIATED_ZONE, PADDED, RISING, ROUNDED, SAME_STATUS } from "../core/rows/layout.js";
import type { Schemas } from "../core/rows/schemas.js";
import type { Batch, Source } from "../formats/source.js";
import type { InputAccounts } from "./accounts.js";
import type { Slice } from "./ports/bulk-dispatcher.js";
import { NO_PORT } from "./ports/dispatcher.js";
import type { Sorter } from "./sort/sorter.js";
import { RoundingCheck, type SavedRounding } from "./time/rounding.js";
import type { SavedTiming, Timing } from "./time/timing.js";
import { type Fault, Validator } from "./validator.js";

/** Takes an input's good rows. */
export interface Consumer {
  /** Says what is wrong with a row that it will not take. */
  accept(row: number): Problem | undefined;
  /** Takes some of these rows more quickly, if it can. Returns the index of the first that it did not take. */
  acceptSlice?(slice: Slice): number;
  isUnwanted(row: number): boolean;
}

export interface SavedIngester {
  hadGoodRow: boolean;
  suspects: Fault[];
  timing: SavedTiming;
  rounding: SavedRounding;
  hasRepeatedHour: boolean;
}

/** How far a good row is looked for after a bad one. */
const MOST_BAD_RUN = 64;

/** The way of every row of one input: through validation, on to the common clock, and to its consumer. */
export class Ingester {
  readonly validator: Validator;
  private readonly rounding: RoundingCheck;
  /** Intervals that say where data goes are known by their places. */
  private readonly numbersRows: boolean;

  constructor(
    private readonly schemas: Schemas,
    readonly accounts: InputAccounts,
    private readonly consumer: Consumer,
    public timing: Timing,
    readonly sorter: Sorter | undefined,
  ) {
    this.numbersRows = accounts.plan.isControl && accounts.plan.read.holdsIntervals === true;
    this.rounding = new RoundingCheck(schemas, accounts);
    this.validator = new Validator(schemas, accounts, (row) => consumer.isUnwanted(row));
  }

  take({ rows, traits }: Batch, source: Source): void {
    const { timing } = this;
    for (let from = 0; from < rows.length;) {
      const row = rows[from++];
      if (!this.validator.admit(row, source)) continue;
      const problem = this.retime(row);
      if (problem) {
        if (!this.accounts.skipQuietly(row)) this.accounts.bad({ ...this.schemas.originOf(row), ...problem });
        continue;
      }
      const isAllUsual =
        traits & SAME_STATUS && this.schemas.arena.statusOf(row) === timing.kind && !timing.changesTimes;
      const [to, next] = isAllUsual ? [rows.length, rows.length] : this.gatherUsual(rows, from, source);
      if (this.numbersRows) this.number(rows.subarray(from - 1, to));
      this.accounts.taken += to - from + 1;
      if (traits & ROUNDED) this.rounding.check(rows, from - 1, to);
      this.pass({ rows, from: from - 1, to, traits: timing.keepsOrder ? traits : traits & ~RISING });
      from = this.accounts.keepsRejects ? this.skipBad(rows, next, source) : next;
    }
  }

  /** Passes on the next sorted rows. Returns false when there are no more. */
  takeSorted(budget: number): boolean {
    const batch = this.sorter?.take(budget);
    if (batch) this.deliver({ ...batch, from: 0, to: batch.rows.length });
    return batch !== undefined;
  }

  /** What it knows of the rows so far, other than their count. */
  save(): SavedIngester {
    const { hadGoodRow, suspects } = this.validator;
    const { rounding, timing } = this;
    const hasRepeatedHour = timing.wallClock?.hasRepeated ?? false;
    return { hadGoodRow, suspects: [...suspects], timing: timing.save(), rounding: rounding.save(), hasRepeatedHour };
  }

  load({ hadGoodRow, hasRepeatedHour, rounding, suspects, timing }: SavedIngester): void {
    Object.assign(this.validator, { hadGoodRow, suspects: [...suspects] });
    this.timing.load(timing);
    this.rounding.load(rounding);
    if (this.timing.wallClock) this.timing.wallClock.hasRepeated = hasRepeatedHour;
  }

  /**
   * After a good row, those with the usual status need no validation. Puts them on the common clock, and closes the gaps
   * where bad rows among them are dropped. Returns where they then end, and where the rest of the rows begin.
   */
  private gatherUsual(rows: Int32Array, index: number, source: Source): [to: number, next: number] {
    const { arena } = this.schemas;
    const { changesTimes, kind } = this.timing;
    const mask = this.usualMask;
    // Rejects are easier to read in the order of their rows, so the good ones before, which may be late, are passed on first.
    const maySkip = !this.accounts.keepsRejects && !this.numbersRows;
    let to = index;
    while (index < rows.length) {
      const row = rows[index];
      if ((arena.statusOf(row) & mask) === kind) {
        if (changesTimes && this.retime(row)) break;
        rows[to++] = rows[index++];
        continue;
      }
      const next = maySkip ? this.skipBad(rows, index, source) : index;
      if (next === index) break;
      index = next;
    }
    return [to, index];
  }

  /** Drops bad rows that follow a good one, if a usual one comes soon, so that they are no footer. Returns where it stopped. */
  private skipBad(rows: Int32Array, index: number, source: Source): number {
    if (!this.accounts.skipsQuietly) return index;
    const { schemas, timing, usualMask } = this;
    const end = Math.min(rows.length, index + MOST_BAD_RUN);
    let usual = index;
    while (usual < end && (schemas.arena.statusOf(rows[usual]) & usualMask) !== timing.kind) usual++;
    while (usual < end && index < usual && this.validator.skipBetweenGood(rows[index], source)) index++;
    return index;
  }

  /** The bits of a status that count. An abbreviation needs only `retime`, and a padded row only one warning. */
  private get usualMask(): number {
    return ~((this.timing.changesTimes ? ABBREVIATED_ZONE : 0) | (this.validator.hasWarnedOfPadding ? PADDED : 0));
  }

  /** Until a row is given its key, that holds its place in the input, which sorting would otherwise lose. */
  private number(rows: Int32Array): void {
    const { invalid, taken } = this.accounts;
    for (const [index, row] of rows.entries()) this.schemas.arena.setKey(row, taken + invalid + index + 1);
  }

  private pass(slice: Slice): void {
    if (!this.sorter) this.deliver(slice);
    else this.sorter.add(slice.rows.subarray(slice.from, slice.to));
  }

  private deliver(slice: Slice): void {
    const { consumer } = this;
    for (; slice.from < slice.to; slice.from++) {
      slice.from = consumer.acceptSlice?.(slice) ?? slice.from;
      const problem = slice.from < slice.to ? consumer.accept(slice.rows[slice.from]) : undefined;
      if (problem) this.refuse(slice.rows[slice.from], problem);
    }
  }

  private refuse(row: number, problem: Problem): void {
    if (problem !== NO_PORT) this.accounts.refuse({ ...this.schemas.originOf(row), ...problem });
    else {
      this.accounts.taken--;
      this.accounts.ignored(row);
    }
  }

  private retime(row: number): Problem | undefined {
    const problem = this.timing.apply(row, this.schemas);
    const guess = this.timing.takeGuess();
    if (guess) this.accounts.warn("guessed cycle", this.schemas.originOf(row), guess);
    return problem;
  }
}
