// Shared options that cannot go together, whatever the inputs hold.
import { refuseFirst, UsageError } from "../core/errors.js";
import { isGiven } from "./declare.js";
import type { Options } from "./options.js";
import type { Plan } from "./plan.js";

/** Whether `--sort` could be added, once any `--lateness` is taken out. */
export function acceptsSort({ follow, idleTimeout, state }: Options): boolean {
  return state === undefined && !follow && !idleTimeout;
}

export function awaitsPorts(plan: Plan): boolean {
  return plan.command.awaitsPorts?.(plan) ?? false;
}

/** Whether `--idle-timeout` could be given for live input. */
export function acceptsIdleTimeout(plan: Plan): boolean {
  return awaitsPorts(plan) && !plan.options.sort;
}

export function checkConflicts(plan: Plan): void {
  const { finish, follow, idleTimeout, lateness, outputTime, outputZone, sort, state } = plan.options;
  refuseFirst([
    [
      outputZone && outputTime !== "iso",
      "--output-zone applies only to --output-time iso",
      "Give that as well, or leave it out.",
    ],
    [
      sort && isGiven(lateness),
      "--lateness has nothing to do once --sort has put all rows in order",
      "Give one of them.",
    ],
    [finish && !state, "--finish needs --state", "Without a state file, the end of input is always the real end."],
    [
      finish && follow,
      "--finish cannot go with --follow, whose input never ends",
      "Stop it, then run once with --finish.",
    ],
    [
      sort && (state !== undefined || follow),
      "--sort needs the whole input, so it cannot go with --state or --follow",
      "In its place, use --lateness for rows that come a little out of order.",
    ],
    [
      idleTimeout && !acceptsIdleTimeout(plan),
      "--idle-timeout applies only where one port waits for another, and not with --sort",
      "Leave it out.",
    ],
  ]);
}

export function dataInputsOf({ inputs }: Plan): number {
  return inputs.filter(({ isControl }) => !isControl).length;
}

export function checkOneInput({ command, inputs }: Plan): void {
  if (inputs.length === 1) return;
  throw new UsageError(
    `${command.name} takes one input`,
    `Give files that follow one another the same NAME=, or begin with: streamop merge FILES then ${command.name}`,
  );
}
