import type { Dialect, Finding, Head, ReadOptions } from "../dialect.js";
import { JsonScanner } from "../json/scanner.js";
import { sniffJson } from "../json/sniff.js";
import { TableScanner } from "../table/scanner.js";
import { sniffTable } from "../table/sniff.js";
import { refuseBinaryStart } from "./binary.js";
import type { ScanContext, Scanner } from "./scanner.js";

interface Format<Own extends Dialect> {
  sniff(head: Head, options: ReadOptions, earlier?: Dialect): Finding | undefined;
  Scanner: new (context: ScanContext, dialect: Own) => Scanner;
}

const FORMATS: { [Name in Dialect["format"]]: Format<Extract<Dialect, { format: Name }>> } = {
  table: { sniff: sniffTable, Scanner: TableScanner },
  json: { sniff: sniffJson, Scanner: JsonScanner },
};

const JSON_START = /^[\s\0\x1e]*(\{|\[\s*[{\]])/;
const JSON_LINE = /^[ \t\0\x1e]*\{[ \t]*"[^"\r\n,\t]/m;

/** The dialect of a file, or nothing if more of it is needed. */
export function sniff(head: Head, options: ReadOptions, earlier?: Dialect): Finding | undefined {
  if (options.format) return FORMATS[options.format].sniff(head, options, earlier);
  if (JSON_START.test(head.text)) return FORMATS.json.sniff(head, options, earlier);
  if (!head.ended && /^[\s\0\x1e]*(\[\s*)?$/.test(head.text)) return undefined;
  refuseBinaryStart(head);
  // A line of JSON that comes before any table has shown itself makes the file JSON with a bad start.
  const jsonAt = head.text.search(JSON_LINE);
  if (jsonAt < 0) return FORMATS.table.sniff(head, options, earlier);
  const above = { ...head, text: head.text.slice(0, jsonAt), ended: false };
  return FORMATS.table.sniff(above, options, earlier) ?? FORMATS.json.sniff(head, options, earlier);
}

export function scannerFor(context: ScanContext, dialect: Dialect): Scanner {
  return new (FORMATS[dialect.format] as Format<Dialect>).Scanner(context, dialect);
}
