import type { StreamopError } from "../../core/errors.js";
import type { Clock } from "../../core/time/clock.js";
import { epochUnitOf, type TimeSource } from "../../core/time/source.js";
import { formatOf } from "../../formats/dialect.js";
import type { RecordingFormat } from "../../formats/recordings/recording.js";
import type { Reader } from "../../inputs/reader.js";
import { nameOf } from "../../plan/inputs.js";
import { describeTypes, type Summary } from "./summary.js";

/** What `inspect --json` gives for one input. Durations are spelt as options take them. */
export interface InputFindings {
  name: string;
  files: string[];
  /** `csv`, `tsv` or `ndjson`, or that of a recording. */
  format: string | null;
  encoding: string | null;
  delimiter: string | null;
  decimal: string | null;
  headerLine: number | null;
  timeField: string | null;
  timeKind: "number" | "date" | null;
  unit: string | null;
  zone: string | null;
  dateOrder: string | null;
  fields: { name: string; type: string }[];
  rows: number;
  first: string | null;
  last: string | null;
  interval: string | null;
  longestGap: string | null;
  duplicates: number;
  late: number;
  invalid: number;
  ignored: number;
  newestFirst: boolean;
  /** Only of a part of an archive or a workbook that cannot be read as a log. */
  problem?: string;
  fix?: string | null;
}

export function findingsOfUnreadable(file: string, { fix, message }: StreamopError): InputFindings {
  const spelling = { format: null, encoding: null, delimiter: null, decimal: null, headerLine: null };
  const time = { timeField: null, timeKind: null, unit: null, zone: null, dateOrder: null };
  const span = { rows: 0, first: null, last: null, interval: null, longestGap: null };
  const troubles = { duplicates: 0, late: 0, invalid: 0, ignored: 0, newestFirst: false };
  return {
    name: nameOf(file),
    files: [file],
    ...spelling,
    ...time,
    fields: [],
    ...span,
    ...troubles,
    problem: message,
    fix: fix ?? null,
  };
}

export function findingsOf(reader: Reader, summary: Summary, source: TimeSource, clock: Clock): InputFindings {
  const { plan, profile, readings, readOptions, recorded } = reader.input;
  // Of a part that is decoded, the text is not the file's.
  const isText = !readings[0];
  const dialect = profile?.sample && profile.dialect;
  const table = dialect?.format === "table" ? dialect : undefined;
  const { first } = source;
  const interval = summary.sampling.usualInterval();
  const gap = summary.sampling.gaps().at(-1);
  const { invalid = 0, ignored = 0 } = reader.ingester.accounts.save().dropped;
  return {
    name: plan.name,
    files: plan.files,
    format: isText ? (dialect ? formatOf(dialect) : null) : (recorded as RecordingFormat).id,
    encoding: (isText && reader.lastFile?.encoding?.replace(/^ascii$/, "utf-8")) || null,
    delimiter: isText && table && table.names.length > 1 ? table.delimiter : null,
    decimal: isText && table ? reader.lastFile?.decimal || "." : null,
    headerLine: readings[0]?.headerRow ? null : (table?.headerLine ?? null),
    timeField: (table ? table.time.map((column) => table.names[column]) : dialect?.time)?.join(",") ?? null,
    timeKind: first ? (first.kind === "number" ? "number" : "date") : null,
    unit: first?.kind === "number" ? (source.unit ?? epochUnitOf(first.ticks) ?? null) : null,
    zone: first?.kind === "zoned" ? "as written" : first?.kind === "local" ? (plan.zone?.name ?? null) : null,
    dateOrder: readOptions.dateOrder ?? null,
    fields: [...summary.fields].map(([name, types]) => ({ name, type: describeTypes(types) })),
    rows: summary.rows,
    first: summary.firstText ?? null,
    last: summary.lastText ?? null,
    interval: interval === undefined ? null : clock.spellDuration(interval),
    longestGap: gap ? clock.spellDuration(gap.until - gap.from) : null,
    duplicates: summary.duplicates,
    late: summary.late,
    invalid,
    ignored,
    newestFirst: profile?.newestFirst ?? false,
  };
}
