// Shared options that cannot go together, whatever the inputs hold.
import { refuseFirst, UsageError } from "../core/errors.js";
import { flagOf, isGiven } from "./declare.js";
import { isStandardStream } from "./inputs.js";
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
  const { finish, follow, idleTimeout, lateness, maxWait, outputTime, outputZone, sort, state } = plan.options;
  const timeOption = ["time", "timeFormat"].find((name) => name in plan.raw);
  const tabled = plan.inputs.find(({ read }) => read.line && read.format === "table");
  refuseFirst([
    [
      plan.options.stamp && timeOption,
      `${flagOf(timeOption ?? "")} has nothing to do, as --stamp gives the time`,
      "Give one of them.",
    ],
    [
      plan.options.outName && plan.options.outDir === undefined,
      "--out-name needs --out-dir",
      "For the current folder, give --out-dir .",
    ],
    [
      plan.options.append && plan.options.outDir === undefined && plan.options.output.every(isStandardStream),
      "--append applies only to the files of -o and --out-dir",
      "Give it with one of those, in the last step. For standard output, use the shell's >>.",
    ],
    [tabled, `--line makes JSON records, so ${tabled?.name} cannot be read as a table`, "Leave --input-format out."],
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
    [
      maxWait && (!awaitsPorts(plan) || sort),
      "--max-wait applies only where one port waits for another, and not with --sort",
      "Leave it out.",
    ],
    [maxWait && maxWait.amount < 0n, "--max-wait cannot be negative", "Give a length of time like 5m."],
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
