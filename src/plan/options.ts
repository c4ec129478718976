// The one declaration of the options. Parsing, help, the reference, the man page and completion all come from it.
import { DUPLICATE_POLICIES } from "../core/messages/order.js";
import { parsePortType } from "../core/messages/port-type.js";
import { parseDuration, parseStep, TIME_UNITS } from "../core/time/duration.js";
import { parseTimeFormat } from "../core/time/pattern.js";
import { Zone } from "../core/time/zone.js";
import { DATE_ORDERS } from "../formats/dialect.js";
import { FORMAT_NAMES } from "../formats/sinks.js";
import { JOIN_KINDS } from "../operators/align/matcher.js";
import { MATCH_RULES } from "../operators/align/rules/index.js";
import { flag, group, perInput, repeated, single, type Values } from "./declare.js";
import { asEncoding } from "./encodings.js";
import * as values from "./values.js";

const { asList, asText, oneOf } = values;
const JOIN = { commands: ["join"] } as const;
const DEMUX = { commands: ["demux"] } as const;
const ANY_COMMAND = { commands: ["join", "demux", "inspect"] } as const;
/** An option that may differ between the runs that share a state file. */
const PER_RUN = { perRun: true } as const;

export const OPTIONS = {
  ...group("Routing", DEMUX, {
    control: repeated("[NAME=]FILE", asText, "an input whose fields are controls, or that --route can read", PER_RUN),
    route: repeated("[NAME=]EXPRESSION", asText, "one output, for the rows where the expression is true"),
    splitBy: single("FIELD", asText, "one output for each different text in this field"),
    otherwise: single("NAME", asText, "one more output, for the rows that no other takes"),
    hold: flag("a control keeps its value until its next message"),
  }),
  ...group(
    "Matching",
    {},
    {
      match: perInput("RULE", oneOf(MATCH_RULES), "how an input is matched to an output time; exact by default"),
      tolerance: perInput(
        "DURATION",
        parseDuration,
        "the largest distance of a match; alone, it means --match nearest",
      ),
      how: single(
        "KIND",
        oneOf(JOIN_KINDS),
        "write the lead's times that match, all the lead's, or all of any input",
        JOIN,
      ),
      every: single(
        "DURATION",
        parseStep,
        "write times at regular steps instead; d, w and mo go by the calendar",
        JOIN,
      ),
      oneToOne: flag("use each message at most once, closest pairs first", JOIN),
      by: single("FIELD", asText, "match only rows that have the same text in this field"),
      shift: perInput("DURATION", parseDuration, "add this to an input's times first; it may be negative"),
      sourceTimes: flag("also write each matched row's own time, as NAME.time", JOIN),
    },
  ),
  ...group(
    "Ports",
    {},
    {
      ports: single("N|NAMES", values.asPorts, "how many ports there are, or their names, with commas between"),
      portField: single("FIELD", asText, "the field that says which port a record is for; port by default"),
      types: single(
        "TYPES",
        (text, name) => asList(text, name).map(parsePortType),
        "check each port's values: number, boolean, vector_number, vector_boolean or any",
        { alias: "--type" },
      ),
      fields: perInput("NAMES", asList, "keep only these fields, after the time and in this order", { adds: true }),
    },
  ),
  ...group(
    "Order",
    {},
    {
      duplicates: perInput(
        "POLICY",
        oneOf(DUPLICATE_POLICIES),
        "which of equal times stays; first by default, but keep in a left or inexact join",
      ),
      lateness: perInput("DURATION", parseDuration, "put back in order the rows that are at most this late"),
      maxJump: perInput("DURATION", parseDuration, "drop a lone row that lies further than this past the newest"),
      sort: flag("sort each input by time, through temporary files if it is large"),
    },
  ),
  ...group("Times", ANY_COMMAND, {
    time: perInput("FIELD", asText, "the time's name, dotted path or column number; several are joined by commas"),
    timeFormat: perInput(
      "FORMAT",
      parseTimeFormat,
      "how dates are spelt, in strftime's terms, with %f for the fraction",
    ),
    timeUnit: perInput("UNIT", oneOf(TIME_UNITS), "the unit of times that are numbers"),
    dateOrder: perInput("ORDER", oneOf(DATE_ORDERS), "whether the day or the month comes first in 01/02/2024"),
    date: perInput("DATE", values.asDay, "the first row's date, for times of day and dates that have no year"),
    wrap: perInput("N", values.asWrap, "the count at which the times start again, like 65536"),
    zone: perInput("ZONE", (text) => new Zone(text), "the zone of dates that have none: UTC, +01:00, Europe/Berlin"),
  }),
  ...group("Reading", ANY_COMMAND, {
    inputFormat: perInput("FORMAT", oneOf(FORMAT_NAMES), "the format, if it is not to be found from the content"),
    delimiter: perInput("CHARACTER", values.asDelimiter, "what stands between cells: a character, tab, or space"),
    decimal: perInput("MARK", values.asDecimalMark, "the decimal mark of a table: a point or a comma"),
    encoding: perInput("NAME", asEncoding, "the text encoding, like utf-8, utf-16le or windows-1252"),
    headerRow: perInput("N", values.wholeFrom(0), "the line that holds the names; 0 for none"),
    names: perInput("NAMES", asList, "the names of a table's columns, in place of its header's"),
    quote: perInput("STYLE", oneOf(["double", "none"]), "whether double quotes enclose cells, as they do by default"),
    null: perInput("TEXTS", asList, "cells to read as empty, with commas between", { adds: true }),
  }),
  ...group(
    "Writing",
    {},
    {
      output: repeated("[PORT=]FILE", asText, "write all ports, or one, to this file; - is standard output", {
        ...PER_RUN,
        short: "-o",
      }),
      outDir: single("DIR", asText, "write one file for each output port", PER_RUN),
      outputFormat: single(
        "FORMAT",
        oneOf(FORMAT_NAMES),
        "by default the output file's extension, or else the first input's",
        { alias: "--to" },
      ),
      layout: single(
        "LAYOUT",
        oneOf(["wide", "tagged"]),
        "one record for each time, or one for each message with its port first",
      ),
      outputTime: single(
        "STYLE",
        oneOf(["iso", ...TIME_UNITS]),
        "rewrite all times as ISO 8601 in UTC, or in an epoch unit",
      ),
      since: single("TIME", asText, "keep only the results from this time on"),
      until: single("TIME", asText, "keep only the results before this time"),
      spreadsheet: flag("add a byte order mark, and keep text from being run as a formula"),
      json: flag("write the findings as JSON", { commands: ["inspect"] }),
    },
  ),
  ...group("Accounts and errors", PER_RUN, {
    onError: single(
      "ACTION",
      oneOf(["stop", "skip"]),
      "stop at a bad row, which is the default, or count it and go on",
      ANY_COMMAND,
    ),
    rejects: single("FILE", asText, "write each dropped row here, with its line and the reason"),
    stats: flag("print the accounts as a table"),
    statsFile: single("FILE", asText, "write the accounts here as JSON"),
    strict: flag("exit with 3 if any row was late, duplicate, invalid or without a control"),
    minMatch: single("PERCENT", values.asPercent, "exit with 3 if fewer of the lead's rows are matched"),
    quiet: flag("print only errors", { ...ANY_COMMAND, short: "-q" }),
  }),
  ...group("Live input and state", PER_RUN, {
    follow: flag("keep reading files as they grow and are rotated"),
    idleTimeout: single("DURATION", values.asMilliseconds, "stop waiting for a port that has been silent this long"),
    state: single("FILE", asText, "go on from this file if it exists, and save to it; the end of input is a pause"),
    finish: flag("with --state, make the end of input the real end, and remove the file"),
  }),
  ...group("Resources", PER_RUN, {
    jobs: single("N", values.wholeFrom(1), "use at most this many threads for reading, working and writing"),
    maxRecord: single("SIZE", values.asSize, "the longest record; 16MiB by default", ANY_COMMAND),
    maxBuffer: single("SIZE", values.asSize, "the most memory for waiting messages; 256MiB by default"),
  }),
};

export type Options = Values<typeof OPTIONS>;
export type OptionName = keyof Options;
