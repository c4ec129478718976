// The man page and the reference page, built from the declaration of the options.
import { spellCall } from "../core/expressions/check.js";
import { flagOf } from "../plan/declare.js";
import { COMMON } from "../plan/options.js";
import { CHAIN_NOTE, COMMANDS, declarationsOf, helpOf, SUMMARY, VALUE_NOTES } from "./commands.js";
import { SHELLS, version } from "./full-parser.js";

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

const EXPRESSION_NOTES =
  "An expression is made of fields (temp, pose.x, d[0].s, or any name in backticks), numbers, 'texts', lengths of time " +
  "(30s), true, false and null, and of these, from the tightest: `!` and `-`; `*`, `/` and `%`; `+` and `-`; `<`, `<=`, " +
  "`>` and `>=`; `==`, `!=`, `x =~ /pattern/i` and `x in [a, b]`; `not`; `and`; `or`. An empty cell is missing. A comparison " +
  "with it is false, other than `== null`, and a calculation with it is missing. An argument with ? may be left out.";

const SYNOPSIS = [
  ...COMMANDS.map(({ name, usage }) => `streamop ${name} [options] ${usage}`),
  "streamop COMMAND ... then COMMAND ...",
  `streamop completion ${SHELLS.join("|")}`,
];

function optionGroups(): [heading: string, options: { term: string; help: string; commands: string }[]][] {
  // The options of one operator come first, and those of all after them.
  const all = [...new Map(COMMANDS.flatMap(declarationsOf).map(([name, option]) => [option, name]))];
  const isShared = (heading: string) => Object.values(COMMON).some(({ group }) => group === heading);
  const headings = [...new Set(all.map(([{ group }]) => group))].sort(
    (left, right) => Number(isShared(left)) - Number(isShared(right)),
  );
  return headings.map((heading) => [
    heading,
    all
      .filter(([{ group }]) => group === heading)
      .map(([option, name]) => ({
        term: [option.short && `${option.short},`, flagOf(name), option.placeholder].filter(Boolean).join(" "),
        help: helpOf(option),
        commands: COMMANDS.flatMap((command) => (command.options[name] === option ? command.name : [])).join(", "),
      })),
  ]);
}

/** Each function's call and help, by heading. */
function functionGroups(): [heading: string, functions: string[][]][] {
  const groups = new Map(COMMANDS.flatMap(({ functions = {} }) => Object.entries(functions)));
  return Array.from(groups, ([heading, table]) => [
    heading,
    Object.entries(table).map(([name, signature]) => [spellCall(name, signature), signature.help]),
  ]);
}

export function manPage(): string {
  const roff = (text: string) => text.replaceAll("\\", "\\e").replaceAll("-", "\\-").replaceAll("'", "\\(aq");
  const entry = ([term, text]: string[]) => `.TP\n.B ${roff(term)}\n${roff(text)}`;
  const examples = COMMANDS.flatMap((command) => command.examples);
  return `${[
    `.TH STREAMOP 1 "" "streamop ${version()}" "User Commands"`,
    `.SH NAME\nstreamop \\- ${SUMMARY}`,
    `.SH SYNOPSIS\n.nf\n${roff(SYNOPSIS.join("\n"))}\n.fi`,
    ".SH COMMANDS",
    ...COMMANDS.map(({ name, description }) => entry([name, description])),
    `.PP\n${roff(CHAIN_NOTE)}`,
    ".SH EXAMPLES",
    ...examples.map(([purpose, line]) => `.TP\n${roff(purpose)}\n.B ${roff(line)}`),
    `.SH OPTIONS\n${roff(VALUE_NOTES)}`,
    ...optionGroups().flatMap(([heading, options]) => [
      `.SS ${heading}`,
      ...options.map(({ term, help, commands }) => entry([term, `${help} [${commands}]`])),
    ]),
    `.SH EXPRESSIONS\n${roff(EXPRESSION_NOTES)}`,
    ...functionGroups().flatMap(([heading, functions]) => [`.SS ${heading}`, ...functions.map(entry)]),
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
    "<!-- Written by `npm run docs` from the declarations of the commands and their options. -->",
    `\`\`\`text\n${SYNOPSIS.join("\n")}\n\`\`\``,
    table(
      ["Command", "What it does"],
      COMMANDS.map(({ name, description }) => inCode([name, description])),
    ),
    CHAIN_NOTE,
    VALUE_NOTES,
    ...optionGroups().flatMap(([heading, options]) => [
      `## ${heading}`,
      table(
        ["Option", "Effect", "Commands"],
        options.map(({ term, help, commands }) => inCode([term, help, commands])),
      ),
    ]),
    "## Expressions",
    EXPRESSION_NOTES,
    ...functionGroups().flatMap(([heading, functions]) => [
      `### ${heading}`,
      table(["Call", "Value"], functions.map(inCode)),
    ]),
    "## Exit codes",
    table(["Code", "Meaning"], EXIT_CODES),
    "## Environment",
    table(["Variable", "Effect"], ENVIRONMENT.map(inCode)),
  ].join("\n\n")}\n`;
}
