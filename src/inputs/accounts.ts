import type { Diagnostics } from "../core/diagnostics.js";
import { BadRowError } from "../core/errors.js";
import type { Findings } from "../core/findings.js";
import type { Problem } from "../core/problem.js";
import type { Origin, Schemas } from "../core/rows/schemas.js";
import { printable } from "../core/words.js";
import type { Notice } from "../formats/source.js";
import type { InputPlan } from "../plan/plan.js";
import type { Rejects } from "./rejects.js";
import type { Fault, Faults } from "./validator.js";
import { InputWarnings } from "./warnings.js";

export interface InputCounts {
  /** All rows, the dropped among them. */
  rows: number;
  dropped: { invalid?: number; ignored?: number };
}

export interface Reporting {
  diagnostics: Diagnostics;
  schemas: Schemas;
  rejects: Rejects | undefined;
  skipsBadRows: boolean;
  findings?: Findings;
  /** Whether warnings wait until they are released. */
  holdsWarnings?: boolean;
}

const SKIP_FIX = "To count such rows as invalid and go on, add --on-error skip.";

/** What became of one input's rows before they reached a port. */
export class InputAccounts implements Faults {
  taken = 0;
  invalid = 0;
  private ignoredRows = 0;
  private takenEarlier = 0;
  readonly warnings: InputWarnings;

  constructor(
    readonly plan: InputPlan,
    private readonly reporting: Reporting,
  ) {
    const { diagnostics, findings, holdsWarnings = false } = reporting;
    this.warnings = new InputWarnings(diagnostics, findings?.about(`input ${plan.port}`) ?? new Set(), holdsWarnings);
  }

  /** In this run. Only those say which fields there are. */
  get hasNewRows(): boolean {
    return this.taken > this.takenEarlier;
  }

  bad(fault: Fault): void {
    const { cause, file, fix, line, text } = fault;
    if (!this.reporting.skipsBadRows)
      throw new BadRowError(`${file}:${line}: ${cause}`, text, fix ? `${fix}\n  ${SKIP_FIX}` : SKIP_FIX);
    this.countInvalid(fault, "invalid", { cause: `invalid row skipped: ${cause}`, fix });
  }

  /** Whether nothing would be said of a bad row. */
  get skipsQuietly(): boolean {
    return this.reporting.skipsBadRows && this.warnings.has("invalid");
  }

  get keepsRejects(): boolean {
    return this.reporting.rejects !== undefined;
  }

  skipQuietly(row: number): boolean {
    if (!this.skipsQuietly) return false;
    this.invalid++;
    this.reporting.rejects?.addRow(this.plan, this.reporting.schemas, row, "invalid");
    return true;
  }

  /** For a row that was counted as taken before it was found to be bad. */
  refuse(fault: Fault): void {
    this.taken--;
    this.bad(fault);
  }

  ending(fault: Fault, kind: "torn" | "footer"): void {
    const what = kind === "torn" ? "the last line is not a whole record" : "the file ends in a footer that has no time";
    this.countInvalid(fault, kind, { cause: `${what}, so it is counted as invalid` });
  }

  ignored(row: number): void {
    this.ignoredRows++;
    this.reporting.rejects?.addRow(this.plan, this.reporting.schemas, row, "ignored");
  }

  hasWarnedOf(topic: string): boolean {
    return this.warnings.has(topic);
  }

  /** Spares the caller the making of a warning that would not be given. */
  wouldWarnOf(topic: string, row: number): boolean {
    const { schemas } = this.reporting;
    return this.warnings.wouldTake(topic, { file: schemas.of(row).spec.file, line: schemas.arena.lineOf(row) });
  }

  warn(topic: string, { file, line, text }: Origin, { cause, fix }: Problem): void {
    if (this.warnings.wouldTake(topic, { file, line }))
      this.warnings.add({ topic, file, line, cause, details: [printable(text), fix] });
  }

  notify(file: string, { topic, isWarning, line, cause, fix }: Notice): void {
    this.warnings.add({ topic, file, line, cause, details: [fix], isNote: !isWarning });
  }

  save(): InputCounts {
    const { invalid, ignoredRows: ignored } = this;
    return {
      rows: this.taken + invalid + ignored,
      dropped: { ...(invalid > 0 && { invalid }), ...(ignored > 0 && { ignored }) },
    };
  }

  add({ rows, dropped: { invalid = 0, ignored = 0 } }: InputCounts): void {
    this.taken += rows - invalid - ignored;
    this.invalid += invalid;
    this.ignoredRows += ignored;
  }

  /** Goes on from an earlier run's. */
  load(counts: InputCounts): void {
    this.add(counts);
    this.takenEarlier = this.taken;
  }

  /** Gives its counts, and starts again from zero. */
  take(): InputCounts {
    const counts = this.save();
    this.taken = this.invalid = this.ignoredRows = 0;
    return counts;
  }

  private countInvalid(fault: Fault, topic: string, warning: Problem): void {
    this.invalid++;
    this.warn(topic, fault, warning);
    this.reporting.rejects?.add(this.plan, fault, "invalid");
  }
}
