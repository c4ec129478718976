// The warning for rows that only a demux drops.
import type { Problem } from "../../core/problem.js";
import { shellWord } from "../../core/words.js";
import { type Labelling, portLabel } from "../../inputs/ports/labels.js";
import type { Plan } from "../../plan/plan.js";
import type { Alignment } from "../align/matcher.js";
import type { DemuxValues } from "./options.js";

type Context = Labelling & { plan: Plan<DemuxValues>; alignment: Alignment };

export function noControlWarning(context: Context): Problem {
  return { cause: "a control has no message for this time, so the row is dropped as no-control", fix: remedy(context) };
}

function remedy(context: Context): string {
  const controls = context.alignment.ports.slice(1);
  if (controls.some(({ match }) => match === "exact"))
    return `With ${holdOptions(context)}, a control keeps its value until its next message.`;
  const control = controls[0].keyed ? "control with its key" : "control";
  if (controls.some(({ tolerance }) => tolerance !== undefined))
    return `No ${control} is in reach of it; a wider --tolerance reaches further.`;
  if (controls.some(({ match }) => match === "backward"))
    return `It comes before the first message of a ${control}. To route it, give that control a value from the start.`;
  return controls.some(({ match }) => match === "forward")
    ? `It comes after the last message of a ${control}.`
    : "A control has no messages at all.";
}

/** `--hold` is refused beside another rule for all ports, and loses to one that is given by name. */
function holdOptions(context: Context): string {
  const { common, own } = context.plan.options.match;
  if (!common && own.size === 0) return "--hold";
  return context.alignment.ports
    .flatMap(({ match }, port) =>
      port > 0 && match === "exact" ? `--match ${shellWord(`${portLabel(context, port)}=backward`)}` : [],
    )
    .join(" ");
}
