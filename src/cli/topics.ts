// What the help, the man page and the reference all say of the messages and of expressions. Code in the texts is in
// backticks, as in Markdown.
import { spellCall } from "../core/expressions/check.js";
import type { Sample } from "../plan/command.js";
import { commandNamed, COMMANDS } from "./commands.js";

export interface Table {
  header: [string, string];
  rows: [string, string][];
}

export interface Section {
  heading?: string;
  text?: string;
  table?: Table;
  sample?: Sample | undefined;
}

export interface Topic {
  /** As in `streamop help NAME`. */
  name: string;
  title: string;
  summary: string;
  /** A function, so that a run does not pay for it. */
  sections(): Section[];
}

export const TOPICS: readonly Topic[] = [
  { name: "formats", title: "Message formats", summary: "what goes in and what comes out", sections: formatSections },
  { name: "expressions", title: "Expressions", summary: "the language, and its functions", sections: languageSections },
];

function formatSections(): Section[] {
  return [
    {
      text:
        "A message is a time and the other fields of its record. The content decides how an input is read, not its " +
        "extension, and text may be compressed with gzip or zstd. Output has the first input's format, unless `--to` or " +
        "the extension of `-o` names another. Values keep their digits.",
      table: {
        header: ["Format", "A record is"],
        rows: [
          ["Table", "a line of CSV or TSV; the delimiter, the header and the decimal mark are found"],
          ["JSON", "an object: one a line (NDJSON), pretty-printed or in one array"],
          ["Parquet", "a row"],
          ["Recording", "a row of `FILE:PART`: a topic of a ULog, MCAP or ROS 1 bag, a sheet, or a member of a zip"],
        ],
      },
    },
    {
      heading: "The time",
      text:
        "It is the field with a name like `time` or `timestamp`, or the one that `--time` names. It holds a number, " +
        "which is compared as an exact decimal, or a date like `2024-05-01T10:00:00Z`. The messages of each port must " +
        "be in order of time, unless you give `--sort` or `--lateness`.",
    },
    {
      heading: "Ports as files",
      text:
        "`join` has the data ports `i1` to `iN`. `demux` has the data port `i1`, and sends its messages to `o1` to `oN` " +
        "where the boolean controls `c1` to `cN` are true. With several inputs, each is a port.",
      sample: {
        files: { "speed.csv": ["time,speed", "1,4.0", "2,4.5"], "gate.csv": ["time,open", "1,false", "2,true"] },
        commandLine: "streamop demux speed.csv --control gate.csv",
        output: ["port,time,speed", "o1,2,4.5"],
      },
    },
    {
      heading: "Ports as tags",
      text:
        "In a single input, the field `port` says where each record goes, and `--ports` how many there are. Results are " +
        "tagged in the same way, and `o2` is read as `i2`, so one command can feed the next.",
      sample: commandNamed("demux")?.sample,
    },
    {
      heading: "Ports as columns",
      text:
        "In a single input with no `port` field, the fields called `i1`, `i2` or `c1`, `c2` and so on feed those ports. " +
        "An empty cell is no message. For `demux`, the other fields are the data.",
      sample: {
        files: { "log.csv": ["time,speed,c1,c2", "1,4.0,yes,no", "2,4.5,yes,yes"] },
        commandLine: "streamop demux log.csv",
        output: ["port,time,speed", "o1,1,4.0", "o1,2,4.5", "o2,2,4.5"],
      },
    },
  ];
}

export function syntaxTable(): Table {
  return {
    header: ["Part", "Spelling"],
    rows: [
      [
        "Fields",
        "`az`, `pose.x`, `value[0]`, `d[0].s`, `status.mode` for an input's field, `` `Temp (°C)` `` for any other name",
      ],
      ["Constants", "`9.81`, `\"hover\"`, `'hover'`, `true`, `false`, `null`, and lengths of time like `30s`"],
      ["Arithmetic", "`+`, `-`, `*`, `/`, `%`"],
      ["Comparison", "`==`, `!=`, `<`, `<=`, `>`, `>=`"],
      ["Matching", '`mode in ["climb", "land"]`, `message =~ /time ?out/i`'],
      ["Logic", "`and`, `or`, `not`, or `&&`, `||`, `!`"],
      ["Functions", "`hypot(x, y)`, `lower(mode)`, `hour(time)`, `coalesce(a, b)`, `prev(x)`"],
    ],
  };
}

function languageSections(): Section[] {
  const groups = new Map(COMMANDS.flatMap(({ functions = {} }) => Object.entries(functions)));
  return [
    {
      text: "One language serves `--route`, `--add`, `--where`, `--while` and `--agg`. Put an expression in single quotes for the shell.",
      table: syntaxTable(),
    },
    {
      text:
        "From the tightest, the operators are: `!` and `-`; `*`, `/` and `%`; `+` and `-`; `<`, `<=`, `>` and `>=`; " +
        "`==`, `!=`, `=~` and `in`; `not`; `and`; `or`. An empty cell is missing. A comparison with it is false, other " +
        "than `== null`, and a calculation with it is missing. Below, an argument with ? may be left out.",
      sample: {
        files: { "log.csv": ["time,mode,temp", "1,idle,20", "2,run,85", "3,run,91"] },
        commandLine: `streamop select log.csv --add 'rise=temp - prev(temp)' --where 'mode == "run"'`,
        output: ["time,mode,temp,rise", "2,run,85,65", "3,run,91,6"],
      },
    },
    ...Array.from(groups, ([heading, functions]): Section => {
      const rows = Object.entries(functions).map(([name, signature]): [string, string] => [
        `\`${spellCall(name, signature)}\``,
        signature.help,
      ]);
      return { heading, table: { header: ["Call", "Value"], rows } };
    }),
  ];
}

/** Each piece of code as `mark` spells it, in place of its backticks. */
export function markCode(text: string, mark: (code: string) => string): string {
  return text.replace(/`` (.+?) ``|`(.+?)`/g, (_, padded: string | undefined, plain: string) => mark(padded ?? plain));
}

/** As it would look in a terminal. */
export function transcriptOf({ commandLine, files, output }: Sample): string[] {
  const listings = Object.entries(files).flatMap(([name, lines]) => [`$ cat ${name}`, ...lines]);
  return [...listings, `$ ${commandLine}`, ...output];
}
