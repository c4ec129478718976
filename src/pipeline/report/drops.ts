// The warning for the first row that is dropped for each reason, and the rejects file.
import type { DropListener, DropReason } from "../../core/messages/ledger.js";
import { NO_MESSAGE } from "../../core/messages/messages.js";
import { memory } from "../../core/rows/arena.js";
import { REJECTED } from "../../core/rows/layout.js";
import { addToStatus, statusOf } from "../../core/rows/row.js";
import type { Clock } from "../../core/time/clock.js";
import { ticksAt } from "../../core/time/instant.js";
import type { Problem } from "../../formats/text/scanner.js";
import type { InputAccounts, Reporting } from "../../inputs/accounts.js";
import { type Labelling, optionFor } from "../../inputs/ports/labels.js";
import type { Alignment } from "../../operators/align/matcher.js";
import { noControlWarning } from "../../operators/demux/drops.js";
import { isUnion, REPEAT_IN_UNION } from "../../operators/join/drops.js";
import { mayBeEndless } from "./endless.js";
import { IDLE_FIX, Lateness } from "./lateness.js";

export interface DropContext extends Reporting, Labelling {
  alignment: Alignment;
  clock: Clock;
  inputs: InputAccounts[];
}

const JUMP: Problem = {
  cause: "the time lies too far past the newest, and no next row bears it out, so the row is dropped as a jump",
  fix: "If the time is right, a longer --max-jump keeps it.",
};

/** Warns once for each input and reason, and fills the rejects file. */
export function dropListener(context: DropContext): DropListener {
  const { alignment, inputs, ports, rejects, schemas } = context;
  const expectsUnmatched = !isUnion(alignment);
  return (port, row, reason, rival) => {
    const isRoutine = reason === "unmatched" ? expectsUnmatched : reason === "unrouted" || reason === "out-of-range";
    if (isRoutine && !rejects) return false;
    const input = inputs[ports[port].input];
    if (reason === "duplicate" && alignment.ports[port].duplicates === "error") {
      input.refuse({
        ...schemas.originOf(row),
        cause: "the time is a duplicate of an earlier row's",
        fix: `${optionFor(context, port, "duplicates", "first")}, last or keep lets it pass.`,
      });
      return true;
    }
    if (reason === "late" && rival !== NO_MESSAGE) warnOfLateRow(context, port, row, rival);
    else if (!isRoutine && !input.hasWarnedOf(reason))
      input.warn(reason, schemas.originOf(row), warningFor(context, port, reason));
    if (rejects && !(statusOf(row) & REJECTED)) {
      addToStatus(row, REJECTED);
      rejects.add(input.plan, schemas.originOf(row), reason);
    }
    return false;
  };
}

function warningFor(context: DropContext, port: number, reason: DropReason): Problem {
  if (reason === "duplicate") return duplicateWarning(context, port);
  if (reason === "no-control") return noControlWarning(context);
  if (reason === "unmatched") return REPEAT_IN_UNION;
  if (reason === "jump") return JUMP;
  return { cause: "the row is late, as its time was passed while its port was idle", fix: IDLE_FIX };
}

function duplicateWarning(context: DropContext, port: number): Problem {
  const { alignment } = context;
  const cause = `duplicate time, so the row is dropped and the ${alignment.ports[port].duplicates} with that time stays`;
  if (isUnion(alignment)) return { cause, fix: REPEAT_IN_UNION.fix };
  const keep = optionFor(context, port, "duplicates", "keep");
  const writesAll = (port === 0 && !alignment.every) || alignment.oneToOne;
  return { cause, fix: writesAll ? `${keep} keeps them all.` : `${keep} lets them in, but only one can be matched.` };
}

/** Warns again if later rows show that the cause is another, since the remedy is then another too. */
function warnOfLateRow(context: DropContext, port: number, row: number, rival: number): void {
  const { clock, inputs, ports, schemas } = context;
  const input = inputs[ports[port].input];
  const lateness = (input.lateness[port] ??= new Lateness(context, port));
  lateness.observe(row, rival);
  const topic = lateness.cause === "disorder" ? "late" : lateness.cause;
  if (input.hasWarnedOf(topic)) return;
  const [origin, newest] = [schemas.originOf(row), schemas.originOf(rival)];
  const where = newest.file === origin.file ? `line ${newest.line}` : `${newest.file}:${newest.line}`;
  const gap = ticksAt(memory.times, rival) - ticksAt(memory.times, row);
  input.warn(topic, origin, {
    cause: `the row is late, as its time is ${clock.spellDuration(gap)} before that of ${where}, so it is dropped`,
    fix: lateness.remedy(mayBeEndless(context.plan)),
  });
}
