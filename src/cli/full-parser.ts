// The arguments of one step, with the help and the usage errors.
import { readFileSync } from "node:fs";
import type { CommanderError, Command as Parser } from "commander";
import { DIST } from "../core/dist.js";
import { UsageError } from "../core/errors.js";
import { lazy } from "../core/lazy.js";
import type { Command } from "../plan/command.js";
import { flagOf } from "../plan/declare.js";
import type { StepRequest } from "../plan/plan.js";
import type { RawOptions } from "../plan/read-options.js";
import {
  commandNamed,
  COMMANDS,
  commandsWith,
  declarationsOf,
  OTHER_COMMANDS,
  type Shell,
  SHELLS,
} from "./commands.js";
import { commandHelp, helpOn, overview } from "./help.js";

export type Invocation =
  { kind: "run"; steps: StepRequest[] } | { kind: "completion"; shell: Shell } | { kind: "text"; text: string };

export function parseFully(args: readonly string[]): Invocation {
  const { Argument, Command: Parser, CommanderError } = lazy("commander");
  let request: Invocation | undefined;
  let text = "";
  const program = new Parser("streamop")
    .exitOverride()
    .configureOutput({
      writeOut: (part) => (text += part),
      writeErr: (part) => (text += part),
      outputError: () => undefined,
    })
    .configureHelp({ formatHelp: overview })
    .helpCommand(false)
    .option("-V, --version", "print the version")
    .on("option:version", () => {
      throw new CommanderError(0, "version", (text = `${version()}\n`));
    });
  for (const command of COMMANDS) {
    const raw: RawOptions = {};
    // Declaring options costs start-up time, so only the command in hand gets its own.
    addCommand(program, command, args.includes(command.name) ? raw : undefined)
      .configureHelp({ formatHelp: () => commandHelp(command, args.includes("-h")) })
      .action((files: string[]) => {
        request = { kind: "run", steps: [{ command, files, raw }] };
      });
  }
  const [completion, help] = OTHER_COMMANDS.map(({ name, summary }) =>
    program.command(name).description(summary).configureHelp({}),
  );
  completion.addArgument(new Argument("<shell>").choices(SHELLS)).action((shell: Shell) => {
    request = { kind: "completion", shell };
  });
  help
    .argument("[subject]")
    .allowExcessArguments()
    .allowUnknownOption()
    .action((subject: string | undefined) => {
      const other = [completion, help].find((parser) => parser.name() === subject);
      text = other?.helpInformation() ?? (subject === undefined ? overview() : helpOn(subject));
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
  const { Option } = lazy("commander");
  const parser = program.command(command.name).argument("[files...]");
  if (!raw) return parser;
  for (const [name, { alias, placeholder, short }] of declarationsOf(command)) {
    const value = placeholder ? ` <${placeholder}>` : "";
    const spellings = [new Option([short, flagOf(name)].filter(Boolean).join(", ") + value)];
    // Hidden from the suggestions for a misspelt option.
    if (alias) spellings.push(new Option(alias + value).hideHelp());
    for (const option of spellings) {
      parser
        .addOption(option)
        .on(`option:${option.name()}`, (given: string | undefined) => (raw[name] ??= []).push(given ?? ""));
    }
  }
  return parser;
}

function usageErrorOf(error: CommanderError, args: readonly string[], help: string): UsageError {
  if (error.code === "commander.help") return new UsageError("a command is needed", `\n${help.trimEnd()}`);
  const command = args.map(commandNamed).find(Boolean);
  const [problem, suggestion = ""] = error.message.replace(/^error: /, "").split("\n");
  const flag = /^unknown option '([^'=]+)/.exec(problem)?.[1];
  const users = commandsWith(flag ?? "");
  const seeHelp = `See streamop ${command ? `${command.name} ` : ""}--help.`;
  if (users.length === 0) return new UsageError(problem, suggestion.replace(/^\((.*)\)$/, "$1 ") + seeHelp);
  const names = users
    .map(({ name }) => name)
    .join(", ")
    .replace(/, (?=\w+$)/, " and ");
  return new UsageError(
    command && !users.includes(command) ? `${flag} applies only to ${names}` : `${flag} must come after the command`,
    seeHelp,
  );
}

export function version(): string {
  return (JSON.parse(readFileSync(new URL("../package.json", DIST), "utf8")) as { version: string }).version;
}
