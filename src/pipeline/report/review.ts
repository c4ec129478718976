// What the user is told of a step before its first row and after its last.
import type { PortAccounts } from "../../core/messages/ledger.js";
import type { Problem } from "../../core/problem.js";
import { count, grouped, quoted } from "../../core/words.js";
import { portLabel } from "../../inputs/ports/labels.js";
import type { Plan } from "../../plan/plan.js";
import type { Engine } from "../engine.js";
import type { StepContext } from "../step-context.js";
import { impatienceFix } from "./lateness.js";
import { since, type Stats } from "./stats.js";

const WARNED_REASONS = ["late", "duplicate", "jump", "no-control"] as const;

export function noteGuesses(context: StepContext, { clock, mapping }: Engine): void {
  const { diagnostics, inputs, plan } = context;
  const note = clock.note();
  if (note) diagnostics.note(note);
  if (mapping.warning) diagnostics.warn(mapping.warning);
  for (const input of inputs.filter(({ channel }) => !channel)) {
    const { locations, profile } = input;
    if (context.reverses(input) && !plan.options.sort)
      diagnostics.note(`${locations[0].label} is newest-first, so it is sorted`);
    if (profile?.commaCell)
      diagnostics.note(`${locations[0].label}: ${profile.commaCell} is kept as text; --decimal , reads it as a number`);
  }
}

/** Says what was lost in this run and why. Returns what makes that a failure. */
export function reviewStep(context: StepContext, engine: Engine, now: Stats, before: Stats | undefined): Problem[] {
  const { diagnostics, plan } = context;
  const run = Object.entries(now.ports).map(([id, port]) => since(port, before?.ports[id]));
  const losses = lossesOf(plan, engine, now, before);
  if (losses.length > 0) diagnostics.warn("rows dropped in all:", ...losses);
  engine.mapper.unseenFields.forEach((names = [], input) => {
    for (const name of names)
      diagnostics.warn(`no record of ${plan.inputs[input].name} had the field ${quoted(name)} that --fields names`);
  });
  warnOfRepeatedHour(context, engine);
  const own = engine.stage.review?.({
    total: Object.values(now.ports),
    run,
    isOver: !context.pauses && !context.isInterrupted,
    hasFaultyClock: engine.drops.lateness.some((port) => port && port.cause !== "disorder"),
  });
  const isTooStrict = plan.options.strict && losses.length > 0;
  return [
    ...lateFailures(context, engine, run),
    ...(isTooStrict ? [{ cause: `--strict allows no dropped rows, but there were some: ${losses.join("; ")}` }] : []),
    ...(own ?? []),
  ];
}

function warnOfRepeatedHour({ diagnostics, plan }: StepContext, { copiedInputs, readers }: Engine): void {
  const input = copiedInputs.find((index) => readers[index].ingester.timing.wallClock?.hasRepeated);
  if (input === undefined) return;
  diagnostics.warn(
    `the clocks go back within ${plan.inputs[input].name}, so the step after ${plan.command.name} must guess again which hour a time is in`,
    `Add --output-time iso to ${plan.command.name}, and it is handed on.`,
  );
}

/** One line for each input or port that has lost rows between two accounts. */
export function lossesOf(plan: Plan, { accounts, mapping }: Engine, now: Stats, before: Stats | undefined): string[] {
  const ports = Object.entries(now.ports).map(([id, port]) => since(port, before?.ports[id]));
  const line = (label: string, counts: (readonly [string, number])[]) => {
    const lost = counts.filter(([, amount]) => amount > 0).map(([reason, amount]) => `${grouped(amount)} ${reason}`);
    return lost.length > 0 ? `${label}: ${lost.join(", ")}` : [];
  };
  return [
    ...accounts.flatMap(({ invalid, plan: { name } }) =>
      line(name, [["invalid", invalid - (before?.inputs[name].dropped.invalid ?? 0)]]),
    ),
    ...ports.flatMap(({ dropped }, port) =>
      line(
        portLabel({ plan, ports: mapping.ports }, port),
        WARNED_REASONS.map((reason) => [reason, dropped[reason] ?? 0] as const),
      ),
    ),
  ];
}

/** A port that lost most of its messages as late. */
function lateFailures(
  { isLive, plan }: StepContext,
  { drops, mapping }: Engine,
  ports: readonly PortAccounts[],
): Problem[] {
  return ports.flatMap(({ dropped: { late = 0 }, read }, port) => {
    if (late * 2 <= read) return [];
    const label = portLabel({ plan, ports: mapping.ports }, port);
    return {
      cause: `${grouped(late)} of ${count(read, "message")} on ${label} were late`,
      fix: drops.lateness[port]?.remedy(isLive) ?? impatienceFix(plan),
    };
  });
}
