import { StateError } from "../../core/errors.js";
import { type Declaration, flagOf, spellingsOfOption } from "../../plan/declare.js";
import { SHARED } from "../../plan/options.js";
import type { Plan } from "../../plan/plan.js";

const CHANGEABLE = Object.entries<Declaration>(SHARED).flatMap(([name, { mayChange }]) =>
  mayChange ? flagOf(name) : [],
);

/** What an option is called in the configuration. */
export function settingOf(flag: string, step: number): string {
  return step === 0 ? flag : `${flag} in step ${step + 1}`;
}

function fixedOptionsOf({ command }: Plan): [string, Declaration][] {
  return Object.entries(command.options).filter(([, { perRun }]) => !perRun);
}

/** Whether a state file refuses a run in which this option, spelt like `--shift`, has changed. */
export function isFixedByState(plans: readonly Plan[], flag: string): boolean {
  return plans
    .flatMap(fixedOptionsOf)
    .some(([name, option]) => !option.mayChange && spellingsOfOption(name, option).includes(flag));
}

/** What decides the results of a run, as it was typed. File names are left out, since logs are rotated. */
export function configurationOf(plans: readonly Plan[]): Record<string, string> {
  return Object.fromEntries(
    plans.flatMap((plan, step) => settingsOf(plan).map(([name, text]) => [settingOf(name, step), text])),
  );
}

function settingsOf(plan: Plan): [string, string][] {
  const { command, inputs, raw } = plan;
  const names = inputs.map(({ name, port }) => (command.namesInputs?.(plan) ? name : port));
  const options = fixedOptionsOf(plan).flatMap(([name, { kind }]): [string, string][] =>
    raw[name] ? [[flagOf(name), kind === "flag" ? "on" : raw[name].join(" ")]] : [],
  );
  const { intervalOption = "" } = command;
  if (raw[intervalOption]) options.push([flagOf(intervalOption), "on"]);
  return [["command", command.name], ["inputs", names.join(", ")], ...options];
}

type Configuration = Record<string, string | undefined>;

/** Returns the settings that have changed, and may. `isFixed` says of one that could whether it must not. */
export function checkConfiguration(
  saved: Configuration,
  now: Configuration,
  label: string,
  isFixed: (name: string) => boolean,
): string[] {
  const changed = Object.keys({ ...saved, ...now }).filter((key) => saved[key] !== now[key]);
  const name = changed.find((key) => !CHANGEABLE.includes(key.split(" ")[0]) || isFixed(key));
  if (name === undefined) return changed;
  throw new StateError(
    `${label} is from another configuration: it has ${name} ${saved[name] ?? "unset"}, and this run has ${now[name] ?? "it unset"}`,
    `${name.startsWith("inputs") ? "An input keeps its name with NAME=FILE. " : ""}Use the same options, or another state file.`,
  );
}
