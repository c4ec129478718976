import type { Problem } from "../decode/scanner.js";
import type { DropListener, DropReason } from "../operators/ledger.js";
import { NO_MESSAGE } from "../operators/messages.js";
import type { Alignment } from "../operators/track.js";
import type { Port } from "../ports/wiring.js";
import { memory } from "../rows/kernel.js";
import { REJECTED } from "../rows/layout.js";
import { addToStatus, statusOf } from "../rows/row.js";
import type { Clock } from "../time/clock.js";
import { ticksAt } from "../time/instant.js";
import { roundUp } from "./advice.js";
import type { InputAccounts, Reporting } from "./input-accounts.js";
import type { Plan } from "../plan/plan.js";

export interface DropContext extends Reporting {
  plan: Plan;
  alignment: Alignment;
  clock: Clock;
  inputs: InputAccounts[];
  ports: Port[];
}

/** Warns once for each input and reason, and fills the rejects file. */
export function dropListener(context: DropContext): DropListener {
  const { alignment, inputs, ports, rejects, shapes } = context;
  return (port, row, reason, rival) => {
    const isRoutine = reason === "unmatched" || reason === "unrouted" || reason === "out-of-range";
    if (isRoutine && !rejects) return false;
    const input = inputs[ports[port].input];
    if (reason === "duplicate" && alignment.ports[port].duplicates === "error") {
      input.refuse({
        ...shapes.originOf(row),
        cause: "the time is a duplicate of an earlier row's",
        fix: "--duplicates first, last or keep lets it pass.",
      });
      return true;
    }
    if (!isRoutine && !input.hasWarnedOf(reason))
      input.warn(reason, shapes.originOf(row), warningFor(context, port, row, reason, rival));
    if (rejects && !(statusOf(row) & REJECTED)) {
      addToStatus(row, REJECTED);
      rejects.add(input.plan, shapes.originOf(row), reason);
    }
    return false;
  };
}

function warningFor(
  { alignment, clock, shapes }: DropContext,
  port: number,
  row: number,
  reason: DropReason,
  rival: number,
): Problem {
  if (reason === "duplicate") {
    const stays = alignment.ports[port].duplicates;
    return {
      cause: `duplicate time, so the row is dropped and the ${stays} with that time stays`,
      fix: "--duplicates keep keeps them all.",
    };
  }
  if (reason === "no-control") {
    const isExact = alignment.ports.slice(1).some(({ match }) => match === "exact");
    const remedy = alignment.ports[port].keyed
      ? "No control with its key is in reach of it; --match nearest with a wide --tolerance also looks ahead."
      : "No control is in reach of it; --match nearest without a --tolerance always finds one.";
    return {
      cause: "a control has no message for this time, so the row is dropped as no-control",
      fix: isExact ? "With --hold, a control keeps its value until its next message." : remedy,
    };
  }
  if (rival === NO_MESSAGE) {
    return {
      cause: "the row is late, as its time was passed while its port was idle",
      fix: "A longer --idle-timeout waits for it.",
    };
  }
  const newest = shapes.originOf(rival);
  const where = newest.file === shapes.originOf(row).file ? `line ${newest.line}` : `${newest.file}:${newest.line}`;
  const gap = ticksAt(memory.times, rival) - ticksAt(memory.times, row);
  return {
    cause: `the row is late, as its time is ${clock.spellDuration(gap)} before that of ${where}, so it is dropped`,
    fix: `--lateness ${clock.spellDuration(roundUp(gap))} or more puts it back in order, and --sort puts all rows in order.`,
  };
}
