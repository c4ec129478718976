// Completion scripts, built from the declaration of the options.
import { type Declaration, flagOf } from "../plan/declare.js";
import { COMMAND_NAMES, COMMANDS, optionsOf } from "./commands.js";
import { type Shell, SHELLS } from "./parser.js";

const SUBCOMMANDS = [
  ...COMMAND_NAMES.map((name) => [name, COMMANDS[name].summary]),
  ["completion", "print a completion script"],
];

export function completionScript(shell: Shell): string {
  return `${{ bash, zsh, fish }[shell]().join("\n")}\n`;
}

function flagsOf(name: string, { alias, short }: Declaration): string[] {
  return [flagOf(name), alias, short].filter((flag) => flag !== undefined);
}

function takesPath({ placeholder = "" }: Declaration): boolean {
  return /FILE|DIR/.test(placeholder);
}

function inQuotes(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

function bash(): string[] {
  const withChoices = new Map(COMMAND_NAMES.flatMap(optionsOf).filter(([, { read }]) => read?.choices));
  return [
    "_streamop() {",
    '  local word="${COMP_WORDS[COMP_CWORD]}" words=',
    '  case "${COMP_WORDS[1]}" in',
    ...COMMAND_NAMES.map((command) => {
      const flags = optionsOf(command).flatMap(([name, declaration]) => flagsOf(name, declaration));
      return `    ${command}) [[ $word == -* ]] && words='${flags.join(" ")} --help' ;;`;
    }),
    `    completion) words='${SHELLS.join(" ")}' ;;`,
    "  esac",
    '  case "${COMP_WORDS[COMP_CWORD-1]}" in',
    ...[...withChoices].map(
      ([name, option]) => `    ${flagsOf(name, option).join("|")}) words='${option.read?.choices?.join(" ")}' ;;`,
    ),
    "  esac",
    `  (( COMP_CWORD == 1 )) && words='${SUBCOMMANDS.map(([name]) => name).join(" ")} --help --version'`,
    '  COMPREPLY=($(compgen -W "$words" -- "$word"))',
    "}",
    "complete -o default -F _streamop streamop",
  ];
}

function zsh(): string[] {
  const specification = (flag: string, option: Declaration) => {
    const action = option.read?.choices ? `(${option.read.choices.join(" ")})` : takesPath(option) ? "_files" : " ";
    return inQuotes(
      `*${flag}[${option.help.replace(/[[\]:]/g, "\\$&")}]${option.placeholder ? `:${option.placeholder}:${action}` : ""}`,
    );
  };
  return [
    "#compdef streamop",
    "_streamop() {",
    `  local -a subcommands=(${SUBCOMMANDS.map((entry) => inQuotes(entry.join(":"))).join(" ")})`,
    "  if (( CURRENT == 2 )); then _describe command subcommands; return; fi",
    "  shift words; (( CURRENT-- ))",
    "  case $words[1] in",
    ...COMMAND_NAMES.flatMap((command) => [
      `    ${command}) _arguments \\`,
      ...optionsOf(command).flatMap(([name, option]) =>
        flagsOf(name, option).map((flag) => `      ${specification(flag, option)} \\`),
      ),
      "      '*:file:_files' ;;",
    ]),
    `    completion) _values shell ${SHELLS.join(" ")} ;;`,
    "  esac",
    "}",
    'if [[ $funcstack[1] == _streamop ]]; then _streamop "$@"; else compdef _streamop streamop; fi',
  ];
}

function fish(): string[] {
  const line = (condition: string, rest: string) => `complete -c streamop -n '__fish_${condition}' ${rest}`;
  return [
    ...SUBCOMMANDS.map(([name, summary]) => line("use_subcommand", `-f -a ${name} -d ${inQuotes(summary)}`)),
    line("seen_subcommand_from completion", `-f -a '${SHELLS.join(" ")}'`),
    ...COMMAND_NAMES.flatMap((command) =>
      optionsOf(command).map(([name, option]) => {
        const flags = flagsOf(name, option).map((flag) =>
          flag.replace(/^--?/, (dashes) => (dashes === "-" ? "-s " : "-l ")),
        );
        const value = option.read?.choices
          ? `-x -a '${option.read.choices.join(" ")}'`
          : takesPath(option)
            ? "-r"
            : option.placeholder && "-x";
        return line(
          `seen_subcommand_from ${command}`,
          [...flags, value, "-d", inQuotes(option.help)].filter(Boolean).join(" "),
        );
      }),
    ),
  ];
}
