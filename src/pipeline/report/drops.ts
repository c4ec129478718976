// The warning for the first row that is dropped for each reason, and the rejects file.
import type { DropListener, DropReason } from "../../core/messages/ledger.js";
import { NO_MESSAGE } from "../../core/messages/messages.js";
import type { Problem } from "../../core/problem.js";
import { REJECTED } from "../../core/rows/layout.js";
import { ticksAt } from "../../core/time/instant.js";
import type { InputAccounts, Reporting } from "../../inputs/accounts.js";
import { duplicateWarning, optionFor } from "../../inputs/ports/labels.js";
import type { Stage } from "../../operators/definition.js";
import { impatienceFix, Lateness, type LatenessContext } from "./lateness.js";

export interface DropContext extends Reporting, LatenessContext {
  accounts: InputAccounts[];
  isLive: boolean;
}

/** Rows are dropped for these by design. */
const QUIET_REASONS: DropReason[] = ["unrouted", "out-of-range", "filtered"];

const JUMP: Problem = {
  cause: "the time lies too far past the newest, and no next row bears it out, so the row is dropped as a jump",
  fix: "If the time is right, a longer --max-jump keeps it.",
};
const PASSED = "the row is late, as its time was passed while its port was idle";

export class DropReporter {
  /** By port, for those that have had late rows in this run. */
  readonly lateness: (Lateness | undefined)[] = [];
  private stage: Pick<Stage, "order" | "explainDrop"> = { order: [] };
  /** Most dropped rows are unmatched, and mostly nothing is to be done about them. */
  private ignoresUnmatched = false;

  constructor(private readonly context: DropContext) {
    this.listener.ignores = this.ignores;
  }

  follow(stage: Stage): void {
    this.stage = stage;
    this.ignoresUnmatched = !this.context.rejects && !stage.explainDrop?.(0, "unmatched");
  }

  private readonly ignores = (reason: DropReason): boolean =>
    reason === "unmatched" ? this.ignoresUnmatched : !this.context.rejects && QUIET_REASONS.includes(reason);

  readonly listener: DropListener = (port, row, reason, rival) => {
    const { accounts, ports, rejects, schemas } = this.context;
    if (this.ignores(reason)) return false;
    const input = accounts[ports[port].input];
    if (reason === "duplicate" && this.stage.order[port].duplicates === "error") {
      const fix = `${optionFor(this.context, port, "duplicates", "first")}, last or keep lets it pass.`;
      input.refuse({ ...schemas.originOf(row), cause: "the time is a duplicate of an earlier row's", fix });
      return true;
    }
    if (reason === "late" && rival !== NO_MESSAGE) this.warnOfLateRow(port, row, rival);
    else if (input.wouldWarnOf(reason, row)) this.warn(port, row, reason);
    if (rejects && !(schemas.arena.statusOf(row) & REJECTED)) {
      schemas.arena.addToStatus(row, REJECTED);
      rejects.addRow(input.plan, schemas, row, reason);
    }
    return false;
  };

  private warn(port: number, row: number, reason: DropReason): void {
    const { context, stage } = this;
    const warning = stage.explainDrop?.(port, reason) ?? this.usualWarning(port, reason);
    if (warning) context.accounts[context.ports[port].input].warn(reason, context.schemas.originOf(row), warning);
  }

  private usualWarning(port: number, reason: DropReason): Problem | undefined {
    if (reason === "duplicate") return duplicateWarning(this.context, this.stage.order[port], port);
    if (reason === "late") return { cause: PASSED, fix: impatienceFix(this.context.plan) };
    return reason === "jump" ? JUMP : undefined;
  }

  /** Warns again if later rows show that the cause is another, since the remedy is then another too. */
  private warnOfLateRow(port: number, row: number, rival: number): void {
    const { accounts, clock, isLive, ports, schemas } = this.context;
    const input = accounts[ports[port].input];
    const lateness = (this.lateness[port] ??= new Lateness(this.context, port));
    lateness.observe(row, rival);
    const topic = lateness.cause === "disorder" ? "late" : lateness.cause;
    if (!input.wouldWarnOf(topic, row)) return;
    const [origin, newest] = [schemas.originOf(row), schemas.originOf(rival)];
    const where = newest.file === origin.file ? `line ${newest.line}` : `${newest.file}:${newest.line}`;
    const gap = ticksAt(schemas.arena.times, rival) - ticksAt(schemas.arena.times, row);
    input.warn(topic, origin, {
      cause: `the row is late, as its time is ${clock.spellDuration(gap)} before that of ${where}, so it is dropped`,
      fix: lateness.remedy(isLive),
    });
  }
}
