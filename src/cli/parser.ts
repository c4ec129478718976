import { readFileSync } from "node:fs";
import { Argument, Command as Parser, CommanderError, Option } from "commander";
import { UsageError } from "../core/errors.js";
import { appliesTo, type Command, type Declaration, flagOf } from "../plan/declare.js";
import { OPTIONS } from "../plan/options.js";
import type { RawOptions } from "../plan/read-options.js";
import { COMMAND_NAMES, COMMANDS, declarationsOf, helpOf, SUMMARY, VALUE_NOTES } from "./commands.js";

export const SHELLS = ["bash", "zsh", "fish"] as const;
export type Shell = (typeof SHELLS)[number];

export type Invocation =
  | { kind: "run"; command: Command; files: string[]; raw: RawOptions }
  | { kind: "completion"; shell: Shell }
  | { kind: "text"; text: string };

export function parseArguments(args: readonly string[]): Invocation {
  let request: Invocation | undefined;
  let text = "";
  const program = new Parser("streamop")
    .description(`streamop: ${SUMMARY}.`)
    .exitOverride()
    .configureOutput({
      writeOut: (part) => (text += part),
      writeErr: (part) => (text += part),
      outputError: () => undefined,
    })
    .configureHelp({
      subcommandTerm: (command) => command.name(),
      commandDescription: (command) => command.description(),
    })
    .option("-V, --version", "print the version")
    .on("option:version", () => {
      throw new CommanderError(0, "version", (text = `${version()}\n`));
    })
    .addHelpText("before", examplesOf(COMMAND_NAMES.map((name) => COMMANDS[name].examples[0])));
  for (const command of COMMAND_NAMES) {
    const raw: RawOptions = {};
    // Declaring options costs start-up time, so only the command in hand gets its own.
    addCommand(program, command, args.includes(command) ? raw : undefined).action((files: string[]) => {
      request = { kind: "run", command, files, raw };
    });
  }
  program
    .command("completion")
    .description("print the completion script for bash, zsh or fish")
    .addArgument(new Argument("<shell>").choices(SHELLS))
    .action((shell: Shell) => {
      request = { kind: "completion", shell };
    });
  try {
    program.parse(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) throw usageErrorOf(error, args, text);
  }
  return request ?? { kind: "text", text };
}

function addCommand(program: Parser, command: Command, raw: RawOptions | undefined): Parser {
  const { description, examples, summary, usage } = COMMANDS[command];
  const parser = program
    .command(command)
    .summary(summary)
    .description(`${description}\n\n${VALUE_NOTES}`)
    .usage(`[options] ${usage}`)
    .argument("[files...]")
    .addHelpText("before", examplesOf(examples));
  if (!raw) return parser;
  for (const [name, declaration] of declarationsOf(command)) {
    const { alias, group, placeholder, short } = declaration;
    const value = placeholder ? ` <${placeholder}>` : "";
    const spellings = [
      new Option([short, flagOf(name)].filter(Boolean).join(", ") + value, helpOf(declaration)).helpGroup(`${group}:`),
    ];
    if (alias) spellings.push(new Option(alias + value).hideHelp());
    for (const option of spellings) {
      parser
        .addOption(option)
        .on(`option:${option.name()}`, (given: string | undefined) => (raw[name] ??= []).push(given ?? ""));
    }
  }
  return parser
    .configureHelp({ optionTerm: ({ flags }) => flags.replace(/[<>]/g, "") })
    .addHelpOption(new Option("-h, --help", "print this help").helpGroup("Help:"));
}

function examplesOf(examples: readonly [string, string][]): string {
  return `Examples:\n${examples.map(([purpose, line]) => `  # ${purpose}\n  ${line}\n`).join("")}`;
}

function usageErrorOf(error: CommanderError, args: readonly string[], help: string): UsageError {
  if (error.code === "commander.help") return new UsageError("a command is needed", `\n${help.trimEnd()}`);
  const command = COMMAND_NAMES.find((name) => args.includes(name));
  const [problem, suggestion = ""] = error.message.replace(/^error: /, "").split("\n");
  const flag = /^unknown option '([^'=]+)/.exec(problem)?.[1];
  const [, known] =
    Object.entries<Declaration>(OPTIONS).find(([name, { alias, short }]) =>
      [flagOf(name), alias, short].includes(flag ?? ""),
    ) ?? [];
  const seeHelp = `See streamop ${command ? `${command} ` : ""}--help.`;
  if (!known) return new UsageError(problem, suggestion.replace(/^\((.*)\)$/, "$1 ") + seeHelp);
  const users = COMMAND_NAMES.filter((name) => appliesTo(known, name)).join(" and ");
  return new UsageError(
    command && !appliesTo(known, command) ? `${flag} applies only to ${users}` : `${flag} must come after the command`,
    seeHelp,
  );
}

export function version(): string {
  return (JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8")) as { version: string })
    .version;
}
