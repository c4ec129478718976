// The man page and the reference page, built from the declaration of the options.
import { appliesTo, type Declaration, flagOf } from "../plan/declare.js";
import { OPTIONS } from "../plan/options.js";
import { COMMAND_NAMES, COMMANDS, helpOf, SUMMARY, VALUE_NOTES } from "./commands.js";
import { SHELLS, version } from "./parser.js";

const EXIT_CODES = [
  ["0", "Done. Also when the reader of standard output left early."],
  ["1", "Bad data, a limit, a file that cannot be read or written, or a state file that does not fit."],
  ["2", "Wrong usage, found before any output was touched."],
  ["3", "Finished, but over half of a port's messages were late, or --strict or --min-match was not met."],
  ["130, 143", "Interrupted by SIGINT or SIGTERM. The output ends on a whole record."],
];

const ENVIRONMENT = [
  ["NO_COLOR", "If set and not empty, nothing is coloured."],
  ["TMPDIR", "Where sorting keeps its temporary file."],
  ["STREAMOP_CHECKPOINT_MS", "Milliseconds between saves of the --state file; 2000 by default."],
  ["STREAMOP_DEBUG", "If set, an unexpected error comes with its stack, for a bug report."],
];

const SYNOPSIS = [
  ...COMMAND_NAMES.map((name) => `streamop ${name} [options] ${COMMANDS[name].usage}`),
  `streamop completion ${SHELLS.join("|")}`,
];

function optionGroups(): [heading: string, options: { term: string; help: string; commands: string }[]][] {
  const all = Object.entries<Declaration>(OPTIONS);
  return [...new Set(all.map(([, { group }]) => group))].map((heading) => [
    heading,
    all
      .filter(([, { group }]) => group === heading)
      .map(([name, option]) => ({
        term: [option.short && `${option.short},`, flagOf(name), option.placeholder].filter(Boolean).join(" "),
        help: helpOf(option),
        commands: COMMAND_NAMES.filter((command) => appliesTo(option, command)).join(", "),
      })),
  ]);
}

export function manPage(): string {
  const roff = (text: string) => text.replaceAll("\\", "\\e").replaceAll("-", "\\-").replaceAll("'", "\\(aq");
  const entry = ([term, text]: string[]) => `.TP\n.B ${roff(term)}\n${roff(text)}`;
  const examples = COMMAND_NAMES.flatMap((name) => COMMANDS[name].examples);
  return `${[
    `.TH STREAMOP 1 "" "streamop ${version()}" "User Commands"`,
    `.SH NAME\nstreamop \\- ${SUMMARY}`,
    `.SH SYNOPSIS\n.nf\n${roff(SYNOPSIS.join("\n"))}\n.fi`,
    ".SH COMMANDS",
    ...COMMAND_NAMES.map((name) => entry([name, COMMANDS[name].description])),
    ".SH EXAMPLES",
    ...examples.map(([purpose, line]) => `.TP\n${roff(purpose)}\n.B ${roff(line)}`),
    `.SH OPTIONS\n${roff(VALUE_NOTES)}`,
    ...optionGroups().flatMap(([heading, options]) => [
      `.SS ${heading}`,
      ...options.map(({ term, help, commands }) => entry([term, `${help} [${commands}]`])),
    ]),
    ".SH EXIT STATUS",
    ...EXIT_CODES.map(entry),
    ".SH ENVIRONMENT",
    ...ENVIRONMENT.map(entry),
  ].join("\n")}\n`;
}

export function referencePage(): string {
  const table = (header: string[], rows: string[][]) =>
    [header, header.map(() => "---"), ...rows]
      .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
      .join("\n");
  const inCode = ([term, ...rest]: string[]) => [`\`${term}\``, ...rest];
  return `${[
    "# Reference",
    "<!-- Written by `npm run docs` from src/plan/options.ts and src/cli/commands.ts. -->",
    `\`\`\`text\n${SYNOPSIS.join("\n")}\n\`\`\``,
    table(
      ["Command", "What it does"],
      COMMAND_NAMES.map((name) => inCode([name, COMMANDS[name].description])),
    ),
    VALUE_NOTES,
    ...optionGroups().flatMap(([heading, options]) => [
      `## ${heading}`,
      table(
        ["Option", "Effect", "Commands"],
        options.map(({ term, help, commands }) => inCode([term, help, commands])),
      ),
    ]),
    "## Exit codes",
    table(["Code", "Meaning"], EXIT_CODES),
    "## Environment",
    table(["Variable", "Effect"], ENVIRONMENT.map(inCode)),
  ].join("\n\n")}\n`;
}
