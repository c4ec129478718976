import type { Dialect, Finding, Head, JsonDialect, ReadOptions } from "../dialect.js";
import { findTime, noTimeField, unitOfTime } from "../time/field.js";
import { recordLength } from "./extent.js";

const MOST_RECORDS_WITHOUT_TIME = 100_000;
const MOST_PATH_DEPTH = 16;
/** Python writes NaN and Infinity bare, which JSON.parse refuses. */
const STRING_OR_NON_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"|NaN|-?Infinity/g;

/** The first object decides the time field. What comes before it is left for the scanner to report. */
export function sniffJson(head: Head, options: ReadOptions, earlier?: Dialect): Finding | undefined {
  const bytes = Buffer.from(head.text, "latin1");
  const multiline = spansLines(head);
  if (multiline === undefined) return undefined;
  const found = (time: string[], unit = unitOfTime(time, [], options)): Finding => {
    const dialect: JsonDialect = {
      format: "json",
      multiline,
      time,
      unit,
    };
    return { dialect, offset: 0, line: 1 };
  };
  let firstNames: string[] | undefined;
  let firstEnd = 0;
  for (let at = head.text.indexOf("{"), tries = 0; at >= 0 && tries < MOST_RECORDS_WITHOUT_TIME; tries++) {
    const length = recordLength(bytes.subarray(at), multiline, head.ended);
    if (length === undefined) return undefined;
    if (earlier?.format === "json") return found(earlier.time, earlier.unit);
    const leaves = leavesIn(bytes.toString("utf8", at, at + length));
    const time = leaves && timeAmong(leaves, options);
    if (time) {
      const [paths, values] = [time.map(([path]) => path), time.map(([, value]) => value)];
      return found(paths, unitOfTime(paths, values, options));
    }
    firstEnd ||= at + length;
    firstNames ??= leaves?.map(([path]) => path);
    if (!options.skipsBadRows) break;
    at = head.text.indexOf("{", at + length);
    if (at < 0 && !head.ended) return undefined;
  }
  if (firstNames) {
    const isWrapped = /^\s*\{[^[]*\[\s*\{/.test(head.text.slice(0, firstEnd));
    const hint = isWrapped ? "If the records lie in an array within it, take them out first, as jq does." : "";
    throw noTimeField(head.file, firstNames, options.time, hint);
  }
  return head.ended || head.text.includes("{") ? found([options.time ?? "time"]) : undefined;
}

/**
 * Whether records may go on over several lines, or nothing if it is too soon to tell. A first line that is left open
 * was cut off if the next begins another record.
 */
function spansLines({ text, ended }: Head): boolean | undefined {
  const [top, line] = /^[\s\0\x1e]*([^\r\n]*)[\r\n\0\x1e]*/.exec(text) as string[];
  if (line.startsWith("[")) return true;
  if (line !== "" && !line.startsWith("{")) return false;
  if (recordLength(Buffer.from(line, "latin1"), true, false) !== undefined) return false;
  if (top.length === text.length) return ended ? false : undefined;
  return text[top.length] !== "{" || /\[\s*$/.test(line);
}

function timeAmong(leaves: [string, string][], options: ReadOptions): [string, string][] | undefined {
  const names = leaves.map(([path]) => path);
  const values = leaves.map(([, value]) => value);
  return findTime(names, values, options)?.map((index) => leaves[index]);
}

/** Each value by its dotted path, or nothing if the record is malformed. */
function leavesIn(record: string): [string, string][] | undefined {
  const flatten = (object: object, prefix: string, depth: number): [string, string][] =>
    Object.entries(object).flatMap(([key, value]: [string, unknown]): [string, string][] => {
      const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
      if (isObject && depth < MOST_PATH_DEPTH) return flatten(value, `${prefix}${key}.`, depth + 1);
      return [[prefix + key, typeof value === "string" || typeof value === "number" ? String(value) : ""]];
    });
  try {
    return flatten(
      JSON.parse(record.replace(STRING_OR_NON_FINITE, (token) => (token.startsWith('"') ? token : "null"))) as object,
      "",
      0,
    );
  } catch {
    return undefined;
  }
}
