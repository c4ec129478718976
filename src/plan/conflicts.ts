// Options that cannot go together, whatever the inputs hold. Those about matching are in `operators/matching.ts`.
import { UsageError } from "../core/errors.js";
import type { Command, PerInput } from "./declare.js";
import type { Options } from "./options.js";

export function isGiven({ common, own }: PerInput<unknown>): boolean {
  return common !== undefined || own.size > 0;
}

/** Whether a demux goes by its data alone, with nothing to align. */
export function isUnaligned(options: Options): boolean {
  return options.control.length === 0 && (options.route.length > 0 || options.splitBy !== undefined);
}

export function isByFiles(command: Command, options: Options, dataInputs: number): boolean {
  return command === "join" ? dataInputs > 1 : options.control.length > 0 || isUnaligned(options);
}

/** Whether `--sort` could be added, once any `--lateness` is taken out. */
export function acceptsSort({ follow, idleTimeout, state }: Options): boolean {
  return state === undefined && !follow && !idleTimeout;
}

/** Whether `--idle-timeout` could be given for live input. */
export function acceptsIdleTimeout(options: Options): boolean {
  return !isUnaligned(options) && !options.sort;
}

export function checkConflicts(command: Command, options: Options, dataInputs: number): void {
  const { control, hold, match, minMatch, route, splitBy, state } = options;
  const conflicts: [unknown, string, string][] = [
    [
      command === "demux" && dataInputs > 1,
      "demux takes one input",
      `Give ${splitBy === undefined ? "controls with --control, or give " : ""}rotated files the same NAME=.`,
    ],
    [
      command === "demux" && options.layout === "wide",
      "--layout wide applies only to join",
      "In its place, use --out-dir for a file for each output.",
    ],
    [
      splitBy && (route.length > 0 || control.length > 0 || options.ports !== undefined),
      "--split-by makes its own outputs, so it cannot go with --route, --control or --ports",
      control.length > 0
        ? "To split by a field of another file, join first: streamop join DATA OTHER --match backward | streamop demux --split-by FIELD"
        : "Pipe one demux into another to do both.",
    ],
    [
      isUnaligned(options) && (hold || isGiven(match) || isGiven(options.tolerance) || minMatch !== undefined),
      "--hold, --match, --tolerance and --min-match need controls to match",
      splitBy === undefined ? "Add --control FILE, or leave them out." : "Leave them out.",
    ],
    [
      hold && match.common && match.common !== "backward",
      `--hold means --match backward, not ${match.common}`,
      "Give one of them.",
    ],
    [
      options.portField && isByFiles(command, options, dataInputs),
      "--port-field applies only to a single tagged input",
      "With several inputs, --control, --route or --split-by, each input is one port.",
    ],
    [
      options.every && minMatch !== undefined,
      "--min-match cannot go with --every, which does not write the lead's rows",
      "Leave one of them out.",
    ],
    [
      options.sort && isGiven(options.lateness),
      "--lateness has nothing to do once --sort has put all rows in order",
      "Give one of them.",
    ],
    [
      options.finish && !state,
      "--finish needs --state",
      "Without a state file, the end of input is always the real end.",
    ],
    [
      options.finish && options.follow,
      "--finish cannot go with --follow, whose input never ends",
      "Stop it, then run once with --finish.",
    ],
    [
      options.sort && (state !== undefined || options.follow),
      "--sort needs the whole input, so it cannot go with --state or --follow",
      "In its place, use --lateness for rows that come a little out of order.",
    ],
    [
      options.idleTimeout && !acceptsIdleTimeout(options),
      "--idle-timeout applies only where one port waits for another, and not with --sort",
      "Leave it out.",
    ],
  ];
  const [, problem, fix] = conflicts.find(([holds]) => holds) ?? [];
  if (problem) throw new UsageError(problem, fix);
}
