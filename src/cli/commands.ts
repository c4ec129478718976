import { OPERATORS } from "../operators/index.js";
import type { Command } from "../plan/command.js";
import { type Declaration, flagOf, spellingsOfOption } from "../plan/declare.js";
import { INSPECT } from "./inspect/command.js";

export const SUMMARY = "line up and route timestamped CSV, NDJSON and recordings";

export const COMMANDS: readonly Command[] = [...OPERATORS, INSPECT];

export const SHELLS = ["bash", "zsh", "fish"] as const;
export type Shell = (typeof SHELLS)[number];

/** Those that read no input. */
export const OTHER_COMMANDS = [
  { name: "completion", summary: "print the completion script for bash, zsh or fish" },
  { name: "help", summary: "explain a command, the message formats or expressions" },
];

export const CHAIN_NOTE =
  "The word then, followed by another command, starts a step that reads what the one before it writes. " +
  "Only the last step writes files, and the options for accounts, state and resources hold for all.";

export const VALUE_NOTES =
  "An [INPUT=] option holds for all inputs, or for the one named by its name or port (i2), and can be repeated. " +
  "A DURATION is like 20ms (ns, us, ms, s, m, h, d, w), or a bare number in the lead's own unit.";

export function commandNamed(name: string | undefined): Command | undefined {
  return COMMANDS.find((command) => command.name === name);
}

/** A command's options, with those of one heading together. */
export function declarationsOf({ options }: Command): [string, Declaration][] {
  const all = Object.entries(options);
  return [...new Set(all.map(([, { group }]) => group))].flatMap((heading) =>
    all.filter(([, { group }]) => group === heading),
  );
}

/** The commands that take an option which is spelt so. */
export function commandsWith(flag: string): Command[] {
  return COMMANDS.filter(({ options }) =>
    Object.entries(options).some((option) => spellingsOfOption(...option).includes(flag)),
  );
}

/** An option as the manuals list it. */
export function termOf(name: string, { placeholder, short }: Declaration): string {
  return [short && `${short},`, flagOf(name), placeholder].filter(Boolean).join(" ");
}

/** The help of an option, with its values and its other name. */
export function helpOf({ alias, help, read }: Declaration): string {
  return [read?.choices ? `${read.choices.join(" | ")}: ${help}` : help, alias && `(also ${alias})`]
    .filter(Boolean)
    .join(" ");
}
