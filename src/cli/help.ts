// The texts of --help and of the command help.
import { UsageError } from "../core/errors.js";
import { didYouMean, list } from "../core/words.js";
import type { Command } from "../plan/command.js";
import { type Declaration, flagOf } from "../plan/declare.js";
import { OPTIONAL, SHARED } from "../plan/options.js";
import {
  CHAIN_NOTE,
  commandNamed,
  COMMANDS,
  declarationsOf,
  helpOf,
  OTHER_COMMANDS,
  SUMMARY,
  termOf,
  VALUE_NOTES,
} from "./commands.js";
import { markCode, type Section, TOPICS, transcriptOf } from "./topics.js";

type Option = [name: string, declaration: Declaration];

const USUAL_WIDTH = 80;
const LEAST_WIDTH = 60;
const MOST_WIDTH = 110;

export function overview(): string {
  const commands = COMMANDS.toSorted((one, other) => Number(other.name === "demux") - Number(one.name === "demux"));
  return page([
    paragraph(`streamop: ${SUMMARY}.`),
    ["Usage: streamop COMMAND [options] [FILE ...] [then COMMAND ...]"],
    ["Commands:", ...columns([...commands, ...OTHER_COMMANDS].map(({ name, summary }) => [name, summary]))],
    ["Examples:", ...commands.map(({ examples: [[, line]] }) => `  ${line}`)],
    [
      "More:",
      ...columns([
        ["streamop COMMAND -h", "a sample run, and the command's options"],
        ...TOPICS.map(({ name, summary }) => [`streamop help ${name}`, summary]),
        ["streamop --version", "the version (also -V)"],
      ]),
    ],
  ]);
}

/** With `isBrief`, the options that commands share are only named. */
export function commandHelp(command: Command, isBrief = false): string {
  const { description, examples, functions, name, sample, summary, usage } = command;
  const all = declarationsOf(command);
  const own = ownOptionsOf(command);
  const shared = all.filter(([option]) => !own.some(([other]) => other === option));
  return page([
    paragraph(`streamop ${name}: ${summary}.`),
    sample ? indented(transcriptOf(sample)) : [],
    [`Usage: streamop ${name} [options] ${usage}`],
    paragraph(description),
    own.length > 0 ? [`Options of ${name}:`, ...optionColumns(own)] : [],
    ["Examples:", ...indented(examples.flatMap(([purpose, line]) => [`# ${purpose}`, line]))],
    paragraph(VALUE_NOTES),
    functions ? ["For expressions and their functions, see streamop help expressions."] : [],
    ...(isBrief ? [namesOfShared(shared)] : sharedInFull(shared)),
  ]);
}

/** What `streamop help SUBJECT` prints, where that is a topic or a command that reads inputs. */
export function helpOn(subject: string): string {
  const command = commandNamed(subject);
  if (command) return commandHelp(command);
  const topic = TOPICS.find(({ name }) => name === subject);
  if (topic) return page(topic.sections().flatMap(blocksOf));
  const names = [...COMMANDS, ...TOPICS].map(({ name }) => name);
  throw new UsageError(`there is no help on ${list([subject])}`, `${didYouMean(subject, names)}Try: ${list(names)}.`);
}

/** Those that no other command need have. The ports come first, as the samples use them. */
function ownOptionsOf({ options }: Command): Option[] {
  const all = Object.entries(options);
  const among = (table: readonly Declaration[]) => all.filter(([, option]) => table.includes(option));
  const shared: Declaration[] = Object.values(SHARED);
  return [
    ...among([OPTIONAL.ports, OPTIONAL.portField]),
    ...all.filter(([, option]) => !shared.includes(option)),
    ...among([OPTIONAL.by]),
  ];
}

function byHeading(options: readonly Option[]): [heading: string, options: Option[]][] {
  const headings = new Set(options.map(([, { group }]) => group));
  return Array.from(headings, (heading) => [heading, options.filter(([, { group }]) => group === heading)]);
}

function namesOfShared(options: readonly Option[]): string[] {
  const rows = byHeading(options).map(([heading, some]) => [heading, some.map(([name]) => flagOf(name)).join(" ")]);
  return ["Options that commands share, which --help explains:", ...columns(rows)];
}

function sharedInFull(options: readonly Option[]): string[][] {
  return [
    ["Commands share the options below. For less, give -h in place of --help."],
    ...byHeading(options).map(([heading, some]) => [`${heading}:`, ...optionColumns(some)]),
    paragraph(CHAIN_NOTE),
  ];
}

function optionColumns(options: readonly Option[]): string[] {
  return columns(options.map(([name, option]) => [termOf(name, option), helpOf(option)]));
}

function blocksOf({ heading, sample, table, text }: Section): string[][] {
  const plain = (marked: string) => markCode(marked, (code) => code);
  const [first, ...rest] = [
    text ? paragraph(plain(text)) : [],
    table ? columns(table.rows.map((row) => row.map(plain))) : [],
    sample ? indented(transcriptOf(sample)) : [],
  ].filter((block) => block.length > 0);
  return [heading ? [`${heading}:`, ...first] : first, ...rest];
}

function page(blocks: readonly string[][]): string {
  return blocks.flatMap((lines) => (lines.length > 0 ? `${lines.join("\n")}\n` : [])).join("\n");
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`.trimEnd());
}

function columns(rows: readonly string[][]): string[] {
  const margin = Math.max(...rows.map(([term]) => term.length)) + 4;
  return rows.flatMap(([term, text]) =>
    paragraph(text, margin).map((line, index) => (index === 0 ? `  ${term}` : "").padEnd(margin) + line),
  );
}

/** The lines of a text that has `margin` columns to its left. */
function paragraph(text: string, margin = 0): string[] {
  const width = Math.min(Math.max(process.stdout.columns || USUAL_WIDTH, LEAST_WIDTH), MOST_WIDTH) - margin;
  return text.match(new RegExp(`\\S(.{0,${width - 1}}(?= |$)|\\S*)`, "g")) ?? [];
}
