// How messages name a port, and spell an option for it so that it holds beside those already given.
import type { OrderRules } from "../../core/messages/order.js";
import type { Problem } from "../../core/problem.js";
import { shellWord } from "../../core/words.js";
import { flagOf } from "../../plan/declare.js";
import type { Plan } from "../../plan/plan.js";
import type { Port } from "./mapping.js";

export interface Labelling {
  plan: Plan;
  ports: readonly Port[];
}

/** The name of its input, unless that feeds other ports too. */
export function portLabel({ plan, ports }: Labelling, port: number): string {
  const { id, input } = ports[port];
  return ports.filter((other) => other.input === input).length === 1 ? plan.inputs[input].name : id;
}

/** A value for all ports would lose to one that was given by name, so then the port is named. */
export function optionFor(
  labelling: Labelling,
  port: number,
  name: "duplicates" | "lateness" | "maxJump",
  value: string,
): string {
  const isNamed = labelling.plan.options[name].own.size > 0;
  return `${flagOf(name)} ${shellWord(isNamed ? `${portLabel(labelling, port)}=${value}` : value)}`;
}

/** `writesAll` says whether the operator would write every one of the rows that share a time. */
export function duplicateWarning(
  labelling: Labelling,
  { duplicates }: OrderRules,
  port: number,
  writesAll = true,
): Problem {
  const keep = optionFor(labelling, port, "duplicates", "keep");
  return {
    cause: `duplicate time, so the row is dropped and the ${duplicates} with that time stays`,
    fix: writesAll ? `${keep} keeps them all.` : `${keep} lets them in, but only one can be matched.`,
  };
}
