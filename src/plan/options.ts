// The options that commands share. Each is declared once, and parsing, help, the reference, the man page and completion
// all come from that.
import { DUPLICATE_POLICIES } from "../core/messages/order.js";
import { parsePortType } from "../core/messages/port-type.js";
import { parseDrift } from "../core/time/drift.js";
import { parseDuration, TIME_UNITS } from "../core/time/duration.js";
import { parseTimeFormat } from "../core/time/pattern.js";
import { Zone } from "../core/time/zone.js";
import { DATE_ORDERS } from "../formats/dialect.js";
import { FORMAT_NAMES, TEXT_FORMAT_NAMES } from "../formats/sinks.js";
import { parseLinePattern } from "../formats/line-pattern.js";
import { flag, group, perInput, repeated, single, type Values } from "./declare.js";
import { asEncoding } from "./encodings.js";
import { parseNameTemplate } from "./name-template.js";
import {
  asDay,
  asDecimalMark,
  asDelimiter,
  asFields,
  asList,
  asMilliseconds,
  asOutputDelimiter,
  asPorts,
  asSize,
  asText,
  asWrap,
  oneOf,
  wholeFrom,
} from "./values.js";

const PER_RUN = { perRun: true } as const;
const MAY_CHANGE = { mayChange: true } as const;
const WHOLE_CHAIN = { perRun: true, wholeChain: true } as const;
const FREE_TEXT = { freeText: true } as const;

/** Those that the engine carries out, but that suit only some operators. */
export const OPTIONAL = {
  ...group(
    "Matching",
    {},
    {
      by: perInput(
        "FIELDS",
        asFields,
        "the key: rows are matched, remembered or put in windows only with those that have the same texts in these fields",
        FREE_TEXT,
      ),
    },
  ),
  ...group(
    "Ports",
    {},
    {
      ports: single("N|NAMES", asPorts, "how many ports there are, or their names, with commas between"),
      portField: single("FIELD", asText, "the field that says which port a record is for; port by default"),
    },
  ),
  ...group(
    "Writing",
    {},
    {
      layout: single(
        "LAYOUT",
        oneOf(["wide", "tagged"]),
        "one record for each time, or one for each message with its port first",
      ),
    },
  ),
  ...group("Live input and state", PER_RUN, {
    idleTimeout: single("DURATION", asMilliseconds, "stop waiting for a port that has been silent this long"),
    maxWait: single(
      "DURATION",
      parseDuration,
      "stop waiting for a port with the results that another is this far past",
    ),
  }),
};

export const READING = {
  ...group(
    "Times",
    {},
    {
      time: perInput(
        "FIELD",
        asText,
        "the time's name, dotted path or column number; several are joined by commas",
        FREE_TEXT,
      ),
      timeFormat: perInput(
        "FORMAT",
        parseTimeFormat,
        "how dates are spelt, in strftime's terms, with %f for the fraction",
        FREE_TEXT,
      ),
      stamp: flag("give each row the moment at which it is read as its time, for feeds that have none"),
      timeUnit: perInput("UNIT", oneOf(TIME_UNITS), "the unit of times that are numbers"),
      dateOrder: perInput("ORDER", oneOf(DATE_ORDERS), "whether the day or the month comes first in 01/02/2024"),
      date: perInput("DATE", asDay, "the first row's date, for times of day and dates that have no year"),
      wrap: perInput("N", asWrap, "the count at which the times start again, like 65536"),
      zone: perInput("ZONE", (text) => new Zone(text), "the zone of dates that have none: UTC, +01:00, Europe/Berlin"),
    },
  ),
  ...group(
    "Reading",
    {},
    {
      inputFormat: perInput(
        "FORMAT",
        oneOf(TEXT_FORMAT_NAMES),
        "the format, if it is not to be found from the content",
      ),
      line: perInput(
        "PATTERN",
        parseLinePattern,
        "take each line apart, like '{topic} {}': {name} is a field, and {} is JSON or text",
        FREE_TEXT,
      ),
      delimiter: perInput("CHARACTER", asDelimiter, "what stands between cells: a character, tab, or space", FREE_TEXT),
      decimal: perInput("MARK", asDecimalMark, "the decimal mark of a table: a point or a comma"),
      encoding: perInput("NAME", asEncoding, "the text encoding, like utf-8, utf-16le or windows-1252"),
      headerRow: perInput("N", wholeFrom(0), "the line that holds the names; 0 for none"),
      names: perInput("NAMES", asList, "the names of a table's columns, in place of its header's", FREE_TEXT),
      quote: perInput("STYLE", oneOf(["double", "none"]), "whether double quotes enclose cells, as they do by default"),
      null: perInput("TEXTS", asList, "cells to read as empty, with commas between", { adds: true }),
    },
  ),
};

/** Those of every operator. */
export const COMMON = {
  ...group(
    "Ports",
    {},
    {
      types: single(
        "TYPES",
        (text, name) => asList(text, name).map(parsePortType),
        "check each port's values: number, boolean, vector_number, vector_boolean or any",
        { alias: "--type" },
      ),
      fields: perInput("FIELDS", asList, "keep only these fields, after the time and in this order", {
        adds: true,
        missingIsEmpty: true,
        ...MAY_CHANGE,
        ...FREE_TEXT,
      }),
    },
  ),
  ...group(
    "Order",
    {},
    {
      duplicates: perInput(
        "POLICY",
        oneOf(DUPLICATE_POLICIES),
        "which of equal times stays; keep by default, but first in a demux and in an exact inner or outer join",
      ),
      lateness: perInput(
        "DURATION",
        parseDuration,
        "put back in order the rows that are at most this late",
        MAY_CHANGE,
      ),
      maxJump: perInput(
        "DURATION",
        parseDuration,
        "drop a lone row that lies further than this past the newest",
        MAY_CHANGE,
      ),
      sort: flag("sort each input by time, through temporary files if it is large"),
      shift: perInput("DURATION", parseDuration, "add this to an input's times first; it may be negative"),
      drift: perInput(
        "RATE",
        parseDrift,
        "before --shift, stretch an input's times from its first by a share like 40ppm",
      ),
    },
  ),
  ...READING,
  ...group(
    "Writing",
    {},
    {
      output: repeated("[PORT=]FILE", asText, "write all ports, or one, to this file; - is standard output", {
        ...PER_RUN,
        short: "-o",
      }),
      outDir: single("DIR", asText, "write one file for each output port", PER_RUN),
      outName: single(
        "TEMPLATE",
        parseNameTemplate,
        "name the files under --out-dir by port and time, like '{port}/%Y-%m-%d.csv.gz'",
        PER_RUN,
      ),
      append: flag("add to output files that exist; a table must have the same header", PER_RUN),
      outputFormat: single(
        "FORMAT",
        oneOf(FORMAT_NAMES),
        "by default the output file's extension, or else the first input's",
        { alias: "--to" },
      ),
      outputTime: single(
        "STYLE",
        oneOf(["iso", ...TIME_UNITS]),
        "rewrite all times as ISO 8601 in UTC, or in an epoch unit",
      ),
      outputZone: single("ZONE", (text) => new Zone(text), "with --output-time iso, the zone to write in place of UTC"),
      outputDelimiter: single(
        "CHARACTER",
        asOutputDelimiter,
        "what stands between the cells of a table that is written",
      ),
      outputDecimal: single("MARK", asDecimalMark, "the decimal mark of a table that is written: a point or a comma"),
      since: single("TIME", asText, "keep only the results from this time on"),
      until: single("TIME", asText, "keep only the results before this time"),
      spreadsheet: flag("add a byte order mark, and keep text from being run as a formula"),
    },
  ),
  ...group("Accounts and errors", WHOLE_CHAIN, {
    onError: single(
      "ACTION",
      oneOf(["stop", "skip"]),
      "stop at a bad row, which is the default, or count it and go on",
    ),
    rejects: single("FILE", asText, "write each dropped row here, with its line and the reason"),
    stats: flag("print the accounts as a table"),
    statsFile: single("FILE", asText, "write the accounts here as JSON"),
    strict: flag("exit with 3 if any row was late, duplicate, invalid, a jump or without a control"),
    quiet: flag("print only errors", { short: "-q" }),
  }),
  ...group("Live input and state", WHOLE_CHAIN, {
    follow: flag("keep reading files as they grow and are rotated"),
    state: single("FILE", asText, "go on from this file if it exists, and save to it; the end of input is a pause"),
    finish: flag("with --state, make the end of input the real end, and remove the file"),
  }),
  ...group("Resources", WHOLE_CHAIN, {
    jobs: single("N", wholeFrom(1), "use at most this many threads for reading, working and writing"),
    maxRecord: single("SIZE", asSize, "the longest record; 16MiB by default"),
    maxBuffer: single("SIZE", asSize, "the most memory for waiting messages; 256MiB by default"),
  }),
};

export const SHARED = { ...OPTIONAL, ...COMMON };

/** Every plan has all of these. One that its command does not take is simply never given. */
export type Options = Values<typeof SHARED>;
export type OptionName = keyof Options;
