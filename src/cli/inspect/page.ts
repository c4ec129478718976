// The findings, set out for a person.
import type { Clock } from "../../core/time/clock.js";
import { compareTicks } from "../../core/time/ticks.js";
import { count, grouped, printable, shellWord } from "../../core/words.js";
import { splitPart } from "../../io/location.js";
import type { Style } from "../terminal.js";
import type { InputFindings } from "./findings.js";
import type { Suggestion } from "./suggest.js";
import type { Summary } from "./summary.js";
import { MARKS, trackOf } from "./timeline.js";

export interface Terminal {
  width: number;
  paint: (style: Style, text: string) => string;
}

/** A reason may also begin with the name of an input, which keeps its case. */
const OPENING_WORD = /^(?=(the|some|many|most) )./;
const LABEL_WIDTH = 10;
const MOST_FIELDS = 40;
const COLOURS: Style[] = ["cyan", "green", "magenta", "yellow", "blue"];
const DELIMITERS: Record<string, string | undefined> = {
  ",": "commas",
  ";": "semicolons",
  "\t": "tabs",
  "|": "bars",
  " ": "spaces",
};

const FORMAT_TITLES: Record<string, string | undefined> = { csv: "table", tsv: "table", ndjson: "JSON" };

/** A line for each of the many parts of a recording. */
export function listParts(parts: readonly InputFindings[], { paint }: Terminal): string {
  const [path] = splitPart(parts[0].files[0]);
  const rows = parts.map(({ files, first, interval, last, rows }) =>
    [splitPart(files[0])[1] ?? "", grouped(rows), first ?? "", last ?? "", interval ? brief(interval) : ""].map(
      (cell) => printable(cell, Infinity),
    ),
  );
  const table = [["part", "rows", "from", "to", "every"], ...rows];
  const widths = table[0].map((_, column) => Math.max(...table.map((row) => row[column].length)));
  const [head, ...lines] = table.map((row) =>
    `  ${row.map((cell, column) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]))).join("  ")}`.trimEnd(),
  );
  const shown = parts.map(({ files, problem }, index) =>
    problem === undefined
      ? lines[index]
      : `  ${rows[index][0].padEnd(widths[0])}  ${paint("dim", causeIn(problem, files[0]))}`,
  );
  const example = parts.find(({ problem }) => problem === undefined) ?? parts[0];
  const hint = `To see the fields of some, and how to join them: streamop inspect ${printable(shellWord(example.files[0]), Infinity)} ...`;
  return [
    `${paint("bold", printable(path, 500))}  ${paint("dim", count(parts.length, "part"))}`,
    paint("dim", head),
    ...shown,
    hint,
  ].join("\n");
}

/** A message without the name of the part that it begins with. */
function causeIn(problem: string, file: string): string {
  return printable(
    problem.startsWith(file)
      ? problem
          .slice(file.length)
          .replace(/^:? /, "")
          .replace(/^:(?=\d)/, "line ")
      : problem,
    500,
  );
}

export function describe(found: InputFindings, { width, paint }: Terminal): string {
  const { decimal, delimiter, duplicates, fields, headerLine, ignored, invalid, late, rows } = found;
  const troubles = [
    found.newestFirst && "newest first",
    duplicates > 0 && count(duplicates, "duplicate time"),
    late > 0 && `${grouped(late)} out of order`,
    invalid > 0 && `${grouped(invalid)} invalid`,
    ignored > 0 && `${grouped(ignored)} ignored`,
  ];
  const zone =
    found.zone === null ? "without a zone" : found.zone === "as written" ? "with a zone" : `in ${found.zone}`;
  const kind =
    found.timeKind === "date" ? `dates ${zone}` : found.unit ? `numbers in ${found.unit}` : "numbers of unknown unit";
  const lines: [string, (string | false | null)[]][] = [
    [
      "format",
      [
        found.format ? (FORMAT_TITLES[found.format] ?? found.format) : "empty",
        delimiter && `${DELIMITERS[delimiter] ?? delimiter} between cells`,
        decimal === "," && "decimal commas",
        found.encoding,
        headerLine !== null && (headerLine === 0 ? "no header" : `header on line ${headerLine}`),
      ],
    ],
    [
      "time",
      [
        found.timeField,
        found.timeKind && kind,
        found.dateOrder && `${found.dateOrder === "dmy" ? "day" : "month"} first`,
      ],
    ],
    [
      "fields",
      [
        ...fields.slice(0, MOST_FIELDS).map(({ name, type }) => `${name} (${type})`),
        fields.length > MOST_FIELDS && `and ${fields.length - MOST_FIELDS} more`,
      ],
    ],
    ["rows", [grouped(rows), ...(troubles.some(Boolean) ? troubles : [rows > 1 && "in order"])]],
    ["span", [found.first && `from ${found.first}`, found.last && `to ${found.last}`]],
    [
      "pace",
      [
        found.interval && `usually every ${brief(found.interval)}`,
        found.longestGap && `longest gap ${brief(found.longestGap)}`,
      ],
    ],
  ];
  const body = lines.flatMap(([label, parts]) => {
    const items = parts.filter((part) => typeof part === "string").map((part) => printable(part, 100));
    const wrapped = wrap(
      items.map((item, index) => (index < items.length - 1 && label !== "span" ? `${item},` : item)),
      width - LABEL_WIDTH,
    );
    return wrapped.map((line, index) => paint("dim", (index === 0 ? `  ${label}` : "").padEnd(LABEL_WIDTH)) + line);
  });
  return [
    `${paint("bold", printable(found.name))}  ${paint("dim", printable(found.files.join(" "), 500))}`,
    ...body,
  ].join("\n");
}

export function timeline(summaries: readonly Summary[], clock: Clock, { width, paint }: Terminal): string[] {
  const ends = summaries
    .flatMap(({ earliest, sampling, rows }) => (rows > 0 ? [earliest.ticks, sampling.latest.ticks] : []))
    .sort(compareTicks);
  if (ends.length === 0) return [];
  const [start, end] = [ends[0], ends[ends.length - 1]];
  const names = clock.sources.map(({ name }) => printable(name, Math.floor(width / 4)));
  const nameWidth = Math.max(...names.map((name) => name.length));
  const trackWidth = Math.max(10, width - nameWidth - 5);
  const tracks = summaries.map((summary) => trackOf(summary, start, end, trackWidth));
  const margin = " ".repeat(nameWidth + 3);
  const [from, to] = [start, end].map(clock.spell);
  const axis =
    from.length + to.length < trackWidth
      ? [from + to.padStart(trackWidth + 2 - from.length)]
      : [from, to.padStart(trackWidth + 2)];
  const key = [`${MARKS.rows} rows`, `${MARKS.broken} rows with a break`, `${MARKS.gap} no rows`].filter(([mark]) =>
    tracks.join("").includes(mark),
  );
  const lines = [
    paint("bold", "Timeline"),
    ...tracks.map(
      (track, input) => `  ${names[input].padEnd(nameWidth)} │${paint(COLOURS[input % COLOURS.length], track)}│`,
    ),
    ...[
      ...axis,
      ...(key.length > 1
        ? wrap(
            key.map((item) => `${item} `),
            trackWidth,
          )
        : []),
    ].map((line) => margin + paint("dim", line.trimEnd())),
  ];
  return [lines.join("\n")];
}

export function suggestionSection({ command, reasons }: Suggestion, { width, paint }: Terminal): string {
  const sentences = reasons.map(
    (reason) => `${printable(reason, 500).replace(OPENING_WORD, (letter) => letter.toUpperCase())}.`,
  );
  if (!command) sentences.push("Give two or more inputs to see how they would join.");
  const lines = sentences.flatMap((sentence) => wrap(sentence.split(" "), width - 2));
  // The command stays on one line, to be copied.
  return [paint("bold", "Suggestion"), ...lines, ...(command ? [paint("green", command)] : [])].join("\n  ");
}

/** A duration to about three digits, and in minutes, hours or days if it is long. */
function brief(duration: string): string {
  const [, amount, unit] = /^([\d.]+)(.*)$/.exec(duration) ?? [];
  if (/^[12][mhd]$/.test(duration)) return duration;
  const seconds = Number(amount) * ({ s: 1, m: 60, h: 3600 }[unit] ?? 0);
  const [size, name] =
    (
      [
        [86_400, "d"],
        [3600, "h"],
        [60, "m"],
      ] as const
    ).find(([length]) => seconds >= length * 2) ?? [];
  const shown = size ? seconds / size : Number(amount);
  return `${shown >= 1000 ? Math.round(shown) : Number(shown.toPrecision(3))}${name ?? unit}`;
}

function wrap(items: readonly string[], width: number): string[] {
  const lines: string[] = [];
  for (const item of items.flatMap((whole) => (whole.length > width ? whole.split(" ") : whole))) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + 1 + item.length <= width) lines[lines.length - 1] = `${last} ${item}`;
    else lines.push(item);
  }
  return lines;
}
