import { existsSync } from "node:fs";
import { UsageError } from "../core/errors.js";
import { didYouMean, list } from "../core/words.js";
import { OPERATORS } from "../operators/index.js";
import { spellingsOfOption } from "../plan/declare.js";
import type { RawOptions } from "../plan/read-options.js";
import { commandNamed } from "./commands.js";
import { type Invocation, parseFully } from "./full-parser.js";

export function parseArguments(args: readonly string[]): Invocation {
  const invocations = splitSteps(args).map((step) => parsePlainly(step) ?? parseFully(step));
  const steps = invocations.flatMap((one) => (one.kind === "run" ? one.steps : []));
  for (const { files } of steps) checkThen(files);
  const stray = steps.find(({ command }) => !OPERATORS.some((operator) => operator === command));
  if (stray && invocations.length > 1)
    throw new UsageError(`${stray.command.name} cannot be a step of a chain`, "Give it a command line of its own.");
  return invocations.find(({ kind }) => kind !== "run") ?? { kind: "run", steps };
}

/** Without a command after it, the word is a file's name, and mostly a mistake. */
function checkThen(files: readonly string[]): void {
  if (!files.includes("then") || existsSync("then")) return;
  const names = OPERATORS.map(({ name }) => name);
  const guess = didYouMean(files.at(files.indexOf("then") + 1) ?? "", names);
  throw new UsageError("no command follows then", `${guess}A step is one of: ${list(names)}.`);
}

/** At each `then` that is no option's value, and that a command's name follows. */
function splitSteps(args: readonly string[]): string[][] {
  const options = Object.entries(commandNamed(args[0])?.options ?? {});
  const withValue = options.flatMap(([name, option]) => (option.placeholder ? spellingsOfOption(name, option) : []));
  for (let at = 1; at < args.length && args[at] !== "--"; at++) {
    // Flags of one letter may be run together, as in -qo.
    if (withValue.includes(args[at].replace(/^-q+(?=\w$)/, "-"))) at++;
    else if (args[at] === "then" && commandNamed(args[at + 1]))
      return [args.slice(0, at), ...splitSteps(args.slice(at + 1))];
  }
  return [[...args]];
}

/** Nothing unless they are just a command with its options and files. Loading the full parser takes a third of the start-up. */
export function parsePlainly([name, ...args]: readonly string[]): Invocation | undefined {
  const command = commandNamed(name);
  if (!command || args.some((arg) => /^(-V|--version|--$)/.test(arg))) return undefined;
  const options = Object.entries(command.options);
  const [files, raw] = [[] as string[], {} as RawOptions];
  for (let arg; (arg = args.shift()) !== undefined;) {
    if (!/^-./s.test(arg)) {
      files.push(arg);
      continue;
    }
    const [, flag = arg, joined] = (/^(--[^=]+)=(.*)$/s.exec(arg) ?? []) as (string | undefined)[];
    const [option, { placeholder } = {}] = options.find((one) => spellingsOfOption(...one).includes(flag)) ?? [];
    const value = placeholder ? (joined ?? args.shift()) : "";
    if (option === undefined || value === undefined || (!placeholder && joined !== undefined)) return undefined;
    (raw[option] ??= []).push(value);
  }
  return { kind: "run", steps: [{ command, files, raw }] };
}
