import type { Problem } from "../core/problem.js";
import * as layout from "../core/rows/layout.js";
import type { Origin, Schemas } from "../core/rows/schemas.js";
import type { Source } from "../formats/source.js";

export interface Fault extends Origin, Problem {}

/** Hears what becomes of an input's rows that are not messages. */
export interface Faults {
  /** Throws, unless bad rows are skipped. */
  bad(fault: Fault): void;
  /** Drops a bad row, if nothing would be said of it. Returns whether it did. */
  skipQuietly(row: number): boolean;
  /** A bad row at the end of a file that does not stop the run. */
  ending(fault: Fault, kind: "torn" | "footer"): void;
  ignored(row: number): void;
  /** Said once for each topic. */
  warn(topic: string, origin: Origin, problem: Problem): void;
}

const MOST_FOOTER_ROWS = 10;
const TORN: Problem = { cause: "the last line is cut off" };
const PADDED: Problem = {
  cause: "the row has too few cells, so it was padded with empty ones",
  fix: "If the columns look wrong, state --delimiter or --header-row.",
};

/** Sorts the rows that the kernel flagged into the good, the bad, the ignored and the footer. */
export class Validator {
  hadGoodRow = false;
  /** Rows without a time. They are a footer if the file ends here, and bad if it goes on. */
  suspects: Fault[] = [];
  hasWarnedOfPadding = false;

  constructor(
    private readonly schemas: Schemas,
    private readonly faults: Faults,
    /** Whether a row is for no port, and so need not have a time. */
    private readonly isUnwanted: (row: number) => boolean,
  ) {}

  /** Returns whether the row is good. */
  admit(row: number, source: Source): boolean {
    const status = this.schemas.arena.statusOf(row);
    const kind = status & layout.KIND_MASK;
    if (kind >= layout.NO_TIME) this.judge(row, source);
    else if (status & layout.PADDED && status & layout.UNFINISHED) this.refuseTorn(this.faultOf(row, TORN));
    else {
      this.condemnSuspects();
      if (status & layout.PADDED) this.warnOfPadding(row);
      return (this.hadGoodRow = true);
    }
    return false;
  }

  /** For a row between good ones, which cannot be a footer. Returns whether it is bad, and has been dropped. */
  skipBetweenGood(row: number, source: Source): boolean {
    const isFlagged = (this.schemas.arena.statusOf(row) & layout.KIND_MASK) >= layout.NO_TIME;
    return isFlagged && source.judge(row).kind === "bad" && !this.isForNoPort(row) && this.faults.skipQuietly(row);
  }

  endFile(): void {
    for (const fault of this.suspects.splice(0)) this.faults.ending(fault, "footer");
  }

  private warnOfPadding(row: number): void {
    if (!this.hasWarnedOfPadding) this.faults.warn("padded", this.schemas.originOf(row), PADDED);
    this.hasWarnedOfPadding = true;
  }

  private judge(row: number, source: Source): void {
    const verdict = source.judge(row);
    if (verdict.kind !== "bad") {
      if (verdict.kind === "ignored") this.faults.ignored(row);
      return;
    }
    if (this.isForNoPort(row)) this.faults.ignored(row);
    else if (this.hadGoodRow && !verdict.torn && verdict.isTimeless()) {
      if (this.suspects.push(this.faultOf(row, verdict.explain())) > MOST_FOOTER_ROWS) this.condemnSuspects();
    } else if (verdict.torn) this.refuseTorn(this.faultOf(row, verdict.explain()));
    else {
      this.condemnSuspects();
      if (!this.faults.skipQuietly(row)) this.faults.bad(this.faultOf(row, verdict.explain()));
    }
  }

  private isForNoPort(row: number): boolean {
    return (this.schemas.arena.statusOf(row) & layout.KIND_MASK) < layout.COMMENT && this.isUnwanted(row);
  }

  private faultOf(row: number, { cause, fix }: Problem): Fault {
    const { file, line, text } = this.schemas.originOf(row);
    return { file, line, text, cause, fix };
  }

  private refuseTorn(fault: Fault): void {
    this.endFile();
    if (this.hadGoodRow) this.faults.ending(fault, "torn");
    else this.faults.bad(fault);
  }

  private condemnSuspects(): void {
    if (this.suspects.length === 0) return;
    for (const fault of this.suspects.splice(0)) this.faults.bad(fault);
  }
}
