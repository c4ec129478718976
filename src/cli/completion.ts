// Completion scripts, built from the declaration of the options.
import { splitPart } from "../io/location.js";
import { partsIn } from "../pipeline/all-parts.js";
import { type Declaration, spellingsOfOption } from "../plan/declare.js";
import { splitArgument } from "../plan/inputs.js";
import { COMMANDS, declarationsOf, type Shell, SHELLS } from "./commands.js";

const SUBCOMMANDS = [
  ...COMMANDS.map(({ name, summary }) => [name, summary]),
  ["completion", "print a completion script"],
];

export function completionScript(shell: Shell): string {
  return `${{ bash, zsh, fish }[shell]().join("\n")}\n`;
}

/** The scripts call the command with this and a word like `FILE:PA`. */
export const PARTS_REQUEST = "__parts";

export async function completeParts(word = ""): Promise<string> {
  const [path, typed] = splitPart(splitArgument(word)[1]);
  const parts = typed === undefined ? [] : await partsIn(path).catch(() => []);
  const start = word.slice(0, word.length - (typed ?? "").length);
  // A name comes from the file, and must not reach a shell with anything in it that could be run.
  return parts
    .flatMap((part) =>
      part.startsWith(typed ?? "") && /^[\p{L}\p{N}_./@+ -]+$/u.test(part) ? `${start}${part}\n` : [],
    )
    .join("");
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
    "  local typed=${COMP_LINE:0:COMP_POINT} part",
    "  typed=${typed##*[ =]}",
    "  if [[ $typed == ?*:* && -f ${typed%%:*} ]]; then",
    "    COMPREPLY=()",
    "    while IFS= read -r part; do",
    '      [[ $COMP_WORDBREAKS == *:* ]] && part=${part#"${typed%:*}:"}',
    '      COMPREPLY+=("${part// /\\\\ }")',
    `    done < <(streamop ${PARTS_REQUEST} "$typed" 2>/dev/null)`,
    "    return",
    "  fi",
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
    "_streamop_input() {",
    `  [[ $PREFIX == ?*:* ]] && compadd -- \${(f)"$(streamop ${PARTS_REQUEST} \${(Q)PREFIX} 2>/dev/null)"} || _files`,
    "}",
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
      `      '*:file:${afterName("_streamop_input")}' ;;`,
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
    `complete -c streamop -n 'string match -q "*:*" -- (commandline -ct)' -a '(streamop ${PARTS_REQUEST} (commandline -ct) 2>/dev/null)'`,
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
