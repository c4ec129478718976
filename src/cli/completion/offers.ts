// What can stand in place of the word that is being typed, whatever the shell.
import { spellName } from "../../core/expressions/tokens.js";
import { splitPart } from "../../io/location.js";
import { OPERATORS } from "../../operators/index.js";
import type { Command } from "../../plan/command.js";
import { type Declaration, spellingsOfOption } from "../../plan/declare.js";
import { controlFilesOf, splitArgument } from "../../plan/inputs.js";
import type { RawOptions } from "../../plan/read-options.js";
import { commandNamed, COMMANDS, declarationsOf, OTHER_COMMANDS, SHELLS } from "../commands.js";
import { TOPICS } from "../topics.js";
import { type Fields, fieldsOfInputs, partsOf } from "./names.js";
import { withHome } from "./words.js";

export interface Offer {
  name: string;
  summary?: string;
}

/** Each offer follows the `stem`, which is the start of the word. None at all means the names of files. */
export type Offers = { stem: string; offers: readonly Offer[] } | undefined;

/** A line, less the word in hand. */
interface Line {
  /** That of the step which has the word. */
  command: Command;
  /** The option whose value the word is. */
  option: Declaration | undefined;
  /** Those of all steps, since fields are handed on. */
  files: string[];
  raw: RawOptions;
}

/** `before` begins with the command's name. */
export async function offersFor(before: readonly string[], word: string, after: readonly string[]): Promise<Offers> {
  const among = (offers: readonly Offer[]) => matching("", word, offers);
  if (before.length === 0)
    return among(word.startsWith("-") ? named(["--help", "--version"]) : [...COMMANDS, ...OTHER_COMMANDS]);
  if (before[0] === "completion") return among(before.length === 1 ? named(SHELLS) : []);
  if (before[0] === "help") return among(before.length === 1 ? [...COMMANDS, ...TOPICS] : []);
  const line = readLine(before, after);
  if (!line) return undefined;
  if (line.option) return valuesOf(line, line.option, "", word);
  if (before.at(-1) === "then") return among(OPERATORS);
  if (!word.startsWith("-")) return offerParts("", word, line.command);
  const [, flag = "", value = ""] = /^(--[^=]+)=(.*)$/s.exec(word) ?? [];
  const option = optionSpelt(line.command, flag)?.[1];
  return option ? valuesOf(line, option, `${flag}=`, value) : among(flagsOf(line.command));
}

function readLine(before: readonly string[], after: readonly string[]): Line | undefined {
  let command = commandNamed(before[0]);
  if (!command) return undefined;
  const line: Line = { command, option: undefined, files: [], raw: {} };
  const words = [...before, undefined, ...after];
  for (let at = 1; at < words.length; at++) {
    const [word, next] = [words[at], words.at(at + 1)];
    if (word === undefined) continue;
    const [, flag = word, joined] = (/^(--[^=]+)=(.*)$/s.exec(word) ?? []) as (string | undefined)[];
    const [name, option] = optionSpelt(command, flag) ?? [];
    if (name && option?.placeholder) {
      if (joined === undefined && ++at === before.length) line.option = option;
      const value = joined ?? next;
      if (value === undefined) continue;
      if (controlFilesOf(command, { [name]: [value] }).length > 0) line.files.push(withHome(value));
      else (line.raw[name] ??= []).push(value);
    } else if (word === "then" && commandNamed(next)) {
      command = commandNamed(words[++at]) ?? command;
      if (at < before.length) line.command = command;
    } else if (/^\d?>+$/.test(word)) at++;
    else if (!/^(-.|<$)/s.test(word)) line.files.push(withHome(word));
  }
  return line;
}

function optionSpelt({ options }: Command, flag: string): [string, Declaration] | undefined {
  return Object.entries(options).find((option) => spellingsOfOption(...option).includes(flag));
}

function flagsOf(command: Command): Offer[] {
  const flags = declarationsOf(command).flatMap(([name, option]) =>
    spellingsOfOption(name, option).map((flag) => ({ name: flag, summary: option.help })),
  );
  return [...flags, { name: "--help", summary: "print the help" }];
}

/** An option's placeholder says what its values are made of. */
async function valuesOf(line: Line, option: Declaration, stem: string, value: string): Promise<Offers> {
  const { kind, placeholder = "", read } = option;
  if (placeholder.includes("[NAME=]FILE")) return offerParts(stem, value, line.command);
  if (/FILE|DIR/.test(placeholder)) return undefined;
  const label = kind === "perInput" ? /^[^=]+(?==)/.exec(value)?.[0] : undefined;
  const start = label === undefined ? 0 : label.length + 1;
  const from = (at: number, names: readonly string[]) =>
    matching(stem + value.slice(0, at), value.slice(at), named(names));
  const fields = () => fieldsCalled(fieldsOfInputs(line.files, line.raw), label);
  if (/EXPRESSION|LIST/.test(placeholder)) return from(startOfName(value), (await fields()).map(spellName));
  if (/FIELD|OLD=/.test(placeholder)) return from(Math.max(start, value.lastIndexOf(",") + 1), await fields());
  return from(start, read?.choices ?? []);
}

/** Of the input that has this label, or else of all. */
async function fieldsCalled(inputs: readonly Fields[], label: string | undefined): Promise<string[]> {
  const called = inputs.filter((input) => label !== undefined && input.isCalled(label));
  const names = await Promise.all((called.length > 0 ? called : inputs).map((input) => input.read()));
  return [...new Set(names.flat())].filter(Boolean);
}

/** Where the name begins that an expression ends in. */
function startOfName(expression: string): number {
  const isInBackticks = expression.split("`").length % 2 === 0;
  return isInBackticks ? expression.lastIndexOf("`") : expression.search(/[\p{L}\p{N}_.]*$/u);
}

/** After the colon of `FILE:PART`, and before it too where the command must be given one of several. */
export async function offerParts(stem: string, word: string, command?: Command): Promise<Offers> {
  const [path, typed] = splitPart(splitArgument(withHome(word))[1]);
  const parts = await partsOf(path);
  if (typed !== undefined) return matching(stem + word.slice(0, word.length - typed.length), typed, named(parts));
  const needsPart = parts.length > 1 && !command?.takesAllParts;
  return needsPart ? { stem: `${stem}${word}:`, offers: named(parts) } : undefined;
}

function named(names: readonly string[]): Offer[] {
  return names.map((name) => ({ name }));
}

function matching(stem: string, typed: string, offers: readonly Offer[]): Offers {
  return { stem, offers: offers.filter(({ name }) => name.startsWith(typed)) };
}
