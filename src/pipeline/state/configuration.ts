import { StateError } from "../../core/errors.js";
import { type Declaration, flagOf } from "../../plan/declare.js";
import { type OptionName, OPTIONS } from "../../plan/options.js";
import type { Plan } from "../../plan/plan.js";

const FIXED = (Object.entries(OPTIONS) as [OptionName, Declaration][]).filter(([, { perRun }]) => !perRun);

/** Whether a state file refuses a run in which this option, spelt like `--shift`, has changed. */
export function isFixedByState(flag: string): boolean {
  return FIXED.some(([name, { alias }]) => flagOf(name) === flag || alias === flag);
}

/** What decides the results of a run, as it was typed. File names are left out, since logs are rotated. */
export function configurationOf({ command, inputs, raw }: Plan): Record<string, string> {
  const options = FIXED.filter(([name]) => raw[name]).map(
    ([name, { kind }]) => [flagOf(name), kind === "flag" ? "on" : (raw[name] ?? []).join(" ")] as const,
  );
  // The names of a join's inputs are in its output.
  const names = inputs.map(({ name, port }) => (command === "join" && inputs.length > 1 ? name : port));
  return { command, inputs: names.join(", "), ...Object.fromEntries(options) };
}

export function checkConfiguration(
  saved: Record<string, string | undefined>,
  now: Record<string, string | undefined>,
  label: string,
): void {
  const name = Object.keys({ ...saved, ...now }).find((key) => saved[key] !== now[key]);
  if (name === undefined) return;
  throw new StateError(
    `${label} is from another configuration: it has ${name} ${saved[name] ?? "unset"}, and this run has ${now[name] ?? "it unset"}`,
    `${name === "inputs" ? "An input keeps its name with NAME=FILE. " : ""}Use the same options, or another state file.`,
  );
}
