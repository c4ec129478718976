// Tells bytes that are no text from text with a little noise in it.
import { FileError } from "../../core/errors.js";
import type { Head, ReadOptions } from "../dialect.js";

/** Control codes that text has no use for. NULs before a row are what a crash leaves, so only those within a line count. */
const NOISE = /[\x01-\x08\x0e-\x19]|[^\0\r\n]\0/g;
/** A serial line that is starting up gives some noise before its first row. */
const MOST_NOISE = 64;

export function refuseBinaryStart({ file, text }: Head): void {
  if (/^[^\r\n]*\0[^\r\n]*[\x01-\x08]/.test(text.slice(0, 512))) throw notText(file);
}

export function refuseBinary({ file, text }: Head, { delimiter, format }: ReadOptions, most = MOST_NOISE): void {
  if (format) return;
  let noise = 0;
  for (const [code] of text.matchAll(NOISE)) {
    if (code !== delimiter && ++noise > most) throw notText(file);
  }
}

function notText(file: string): FileError {
  return new FileError(`${file} is not text`, "Export it as CSV or NDJSON, or state its --encoding.");
}
