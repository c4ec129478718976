// The man page and the reference page, built from the declaration of the options.
import type { Sample } from "../plan/command.js";
import { COMMON } from "../plan/options.js";
import { CHAIN_NOTE, COMMANDS, declarationsOf, helpOf, SHELLS, SUMMARY, termOf, VALUE_NOTES } from "./commands.js";
import { version } from "./full-parser.js";
import { markCode, type Section, syntaxTable, TOPICS, transcriptOf } from "./topics.js";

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
  ...COMMANDS.map(({ name, usage }) => `streamop ${name} [options] ${usage}`),
  "streamop COMMAND ... then COMMAND ...",
  `streamop help [COMMAND|${TOPICS.map(({ name }) => name).join("|")}]`,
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
        term: termOf(name, option),
        help: helpOf(option),
        commands: COMMANDS.flatMap((command) => (command.options[name] === option ? command.name : [])).join(", "),
      })),
  ]);
}

function roff(text: string): string {
  return text
    .replaceAll("\\", "\\e")
    .replaceAll("-", "\\-")
    .replaceAll("'", "\\(aq")
    .replaceAll("`", "\\(ga")
    .replaceAll("~", "\\(ti")
    .replace(/[^\0-\x7f]/g, (sign) => `\\[u${sign.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}]`);
}

function roffSample(sample: Sample | undefined): string[] {
  return sample ? [".IP\n.nf", ...transcriptOf(sample).map((line) => `\\&${roff(line)}`), ".fi"] : [];
}

function roffSection({ heading, sample, table, text }: Section): string[] {
  const withCode = (marked: string) =>
    roff(markCode(marked, (code) => `\x0e${code}\x0f`))
      .replaceAll("\x0e", "\\fB\\%")
      .replaceAll("\x0f", "\\fR");
  return [
    heading ? `.SS ${heading}` : ".PP",
    ...(text ? [withCode(text)] : []),
    ...(table?.rows.map((row) => `.TP\n${row.map(withCode).join("\n")}`) ?? []),
    ...roffSample(sample),
  ];
}

export function manPage(): string {
  const entry = ([term, text]: string[]) => `.TP\n.B ${roff(term)}\n${roff(text)}`;
  const examples = COMMANDS.flatMap((command) => command.examples);
  return `${[
    `.TH STREAMOP 1 "" "streamop ${version()}" "User Commands"`,
    `.SH NAME\nstreamop \\- ${SUMMARY}`,
    `.SH SYNOPSIS\n.nf\n${roff(SYNOPSIS.join("\n"))}\n.fi`,
    ".SH COMMANDS",
    ...COMMANDS.flatMap(({ name, description, sample }) => [entry([name, description]), ...roffSample(sample)]),
    `.PP\n${roff(CHAIN_NOTE)}`,
    ".SH EXAMPLES",
    ...examples.map(([purpose, line]) => `.TP\n${roff(purpose)}\n.B ${roff(line)}`),
    `.SH OPTIONS\n${roff(VALUE_NOTES)}`,
    ...optionGroups().flatMap(([heading, options]) => [
      `.SS ${heading}`,
      ...options.map(({ term, help, commands }) => entry([term, `${help} [${commands}]`])),
    ]),
    ...TOPICS.flatMap((topic) => [`.SH ${topic.title.toUpperCase()}`, ...topic.sections().flatMap(roffSection)]),
    ".SH EXIT STATUS",
    ...EXIT_CODES.map(entry),
    ".SH ENVIRONMENT",
    ...ENVIRONMENT.map(entry),
    `.SH SEE ALSO\nThe manual comes with the package, in\n.nf\n.B ${roff("$(npm root -g)/streamop/docs")}\n.fi`,
  ].join("\n")}\n`;
}

function table(header: string[], rows: string[][]): string {
  return [header, header.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");
}

function markdownSection({ heading, sample, table: entries, text }: Section): string[] {
  return [
    heading && `### ${heading}`,
    text,
    entries && table(entries.header, entries.rows),
    sample && ["```text", ...transcriptOf(sample), "```"].join("\n"),
  ].filter((block) => block !== undefined);
}

/** The manual's page on expressions, with the present table of their parts. */
export function withSyntaxTable(page: string): string {
  const { header, rows } = syntaxTable();
  return page.replace(/^\| Part .*(\n\|.*)*/m, () => table(header, rows));
}

export function referencePage(): string {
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
    ...TOPICS.flatMap((topic) => [`## ${topic.title}`, ...topic.sections().flatMap(markdownSection)]),
    "## Exit codes",
    table(["Code", "Meaning"], EXIT_CODES),
    "## Environment",
    table(["Variable", "Effect"], ENVIRONMENT.map(inCode)),
  ].join("\n\n")}\n`;
}
