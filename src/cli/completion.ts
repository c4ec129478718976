// Completion scripts, built from the declaration of the options.
import { type Declaration, spellingsOfOption } from "../plan/declare.js";
import { COMMANDS, declarationsOf } from "./commands.js";
import { type Shell, SHELLS } from "./full-parser.js";

const SUBCOMMANDS = [
  ...COMMANDS.map(({ name, summary }) => [name, summary]),
  ["completion", "print a completion script"],
];

export function completionScript(shell: Shell): string {
  return `${{ bash, zsh, fish }[shell]().join("\n")}\n`;
}

function takesPath({ placeholder = "" }: Declaration): boolean {
  return /FILE|DIR/.test(placeholder);
}

function inQuotes(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

function bash(): string[] {
  const withChoices = new Map(COMMANDS.flatMap(declarationsOf).filter(([, { read }]) => read?.choices));
  return [
    "_streamop() {",
    '  local word="${COMP_WORDS[COMP_CWORD]}" words= at=$((COMP_CWORD - 1))',
    "  # Bash splits words at =, so go back over INPUT= and --flag= to the flag.",
    "  [[ $word == = ]] && word= at=$COMP_CWORD",
    "  while [[ ${COMP_WORDS[at]} == = ]]; do",
    "    [[ ${COMP_WORDS[at-1]} == -* ]] && at=$((at - 1)) || at=$((at - 2))",
    "  done",
    '  case "${COMP_WORDS[1]}" in',
    ...COMMANDS.map((command) => {
      const flags = declarationsOf(command).flatMap(([name, declaration]) => spellingsOfOption(name, declaration));
      return `    ${command.name}) [[ $word == -* ]] && words='${flags.join(" ")} --help' ;;`;
    }),
    `    completion) words='${SHELLS.join(" ")}' ;;`,
    "  esac",
    '  case "${COMP_WORDS[at]}" in',
    ...[...withChoices].map(
      ([name, option]) =>
        `    ${spellingsOfOption(name, option).join("|")}) words='${option.read?.choices?.join(" ")}' ;;`,
    ),
    "  esac",
    `  (( COMP_CWORD == 1 )) && words='${SUBCOMMANDS.map(([name]) => name).join(" ")} --help --version'`,
    '  COMPREPLY=($(compgen -W "$words" -- "$word"))',
    "}",
    "complete -o default -F _streamop streamop",
  ];
}

function zsh(): string[] {
  const afterName = (action: string) => `{compset -P 1 "*="; ${action}}`;
  const specification = (flag: string, option: Declaration) => {
    const { help, placeholder, read } = option;
    const description = `[${help.replace(/[[\]:]/g, "\\$&")}]`;
    if (!placeholder) return inQuotes(`*${flag}${description}`);
    const values = read?.choices ? `compadd ${read.choices.join(" ")}` : takesPath(option) ? "_files" : undefined;
    const joint = flag.startsWith("--") ? "=" : "+";
    return inQuotes(`*${flag}${joint}${description}:${placeholder}:${values ? afterName(values) : " "}`);
  };
  return [
    "#compdef streamop",
    "_streamop() {",
    `  local -a subcommands=(${SUBCOMMANDS.map((entry) => inQuotes(entry.join(":"))).join(" ")})`,
    "  if (( CURRENT == 2 )); then _describe command subcommands; return; fi",
    "  shift words; (( CURRENT-- ))",
    "  case $words[1] in",
    ...COMMANDS.flatMap((command) => [
      `    ${command.name}) _arguments \\`,
      ...declarationsOf(command).flatMap(([name, option]) =>
        spellingsOfOption(name, option).map((flag) => `      ${specification(flag, option)} \\`),
      ),
      `      '*:file:${afterName("_files")}' ;;`,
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
    "function __streamop_after_name",
    "  set -l name (commandline -ct | string replace -r '^--[^=]*=' '' | string replace -r '[^=]*$' '')",
    `  printf '%s\\n' "$name"$argv`,
    "end",
    ...SUBCOMMANDS.map(([name, summary]) => line("use_subcommand", `-f -a ${name} -d ${inQuotes(summary)}`)),
    line("seen_subcommand_from completion", `-f -a '${SHELLS.join(" ")}'`),
    ...COMMANDS.flatMap((command) =>
      declarationsOf(command).map(([name, option]) => {
        const flags = spellingsOfOption(name, option).map((flag) =>
          flag.replace(/^--?/, (dashes) => (dashes === "-" ? "-s " : "-l ")),
        );
        const value = option.read?.choices
          ? `-x -a '(__streamop_after_name ${option.read.choices.join(" ")})'`
          : takesPath(option)
            ? "-r"
            : option.placeholder && "-x";
        return line(
          `seen_subcommand_from ${command.name}`,
          [...flags, value, "-d", inQuotes(option.help)].filter(Boolean).join(" "),
        );
      }),
    ),
  ];
}
