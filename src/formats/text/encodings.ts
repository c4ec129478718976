// The encodings other than UTF-8 and UTF-16, with the gaps and quirks of Node's decoders made good.
import type { Problem } from "../../core/problem.js";
import { INVALID_BYTE } from "../../core/rows/layout.js";
import { fromCp949 } from "./cp949.js";
import type { ReadOptions } from "../dialect.js";

/** Node would take this name to mean Windows-1252. */
export const ASCII = "us-ascii";
/** It is all ASCII bytes, and escapes change their meaning until the line ends. */
export const ISO_2022_JP = "iso-2022-jp";
/** Node's Shift-JIS, like IBM's, rotates three control characters. */
const UNROTATED: Record<string, string> = { "\x1c": "\x1a", "\x7f": "\x1c", "\x1a": "\x7f" };

/** Whole characters, as UTF-8. A byte that the encoding lacks becomes INVALID_BYTE. */
export function toUtf8(bytes: Buffer, encoding: string): Buffer {
  return markLacking(decodeText(bytes, encoding), lackingIn(encoding));
}

export function decodeText(bytes: Buffer, encoding: string): string {
  if (encoding === ASCII) return bytes.toString("latin1");
  if (encoding === "euc-kr") return fromCp949(bytes);
  if (encoding === "windows-1252") {
    // It differs from Latin-1, which is far quicker to read, only in these bytes.
    const text = bytes.toString("latin1");
    if (!/[\x80-\x9f]/.test(text)) return text;
  }
  const decoder = new TextDecoder(encoding);
  // Without `stream`, Node 20 reads Windows-1252 as Latin-1.
  const decode = (part: Buffer) => decoder.decode(part, { stream: true }) + decoder.decode();
  if (encoding === ISO_2022_JP) {
    return bytes.toString("latin1").replace(/[^\r\n]+/g, (line) => decode(Buffer.from(line, "latin1")));
  }
  const isRotated = encoding === "shift_jis" && decode(Buffer.of(0x1a)) !== "\x1a";
  return isRotated ? decode(bytes).replace(/[\x1a\x1c\x7f]/g, (control) => UNROTATED[control]) : decode(bytes);
}

/** The text as UTF-8, with INVALID_BYTE for each match. */
export function markLacking(text: string, lacking: RegExp): Buffer {
  const parts = text.split(lacking);
  if (parts.length === 1) return Buffer.from(text);
  const invalid = Buffer.of(INVALID_BYTE);
  return Buffer.concat(parts.flatMap((part) => [invalid, Buffer.from(part)]).slice(1));
}

export function encodingProblem({ encoding: stated, hasOnlyRows }: ReadOptions): Problem {
  if (hasOnlyRows)
    return { cause: "a string is not valid UTF-8", fix: "To leave its field out, name the others with --fields." };
  return stated === undefined || stated === "utf-8"
    ? {
        cause: "the record is not valid UTF-8",
        fix: "If the file has another encoding, state it, as in --encoding windows-1252.",
      }
    : { cause: `the record is not valid ${stated}`, fix: "Check --encoding." };
}

/** What a decoder gives for a byte that it lacks: U+FFFD, or in some a control or private character. */
function lackingIn(encoding: string): RegExp {
  if (encoding === ASCII) return /[\x80-\xff]/;
  if (encoding.startsWith("iso-8859") || encoding === "gb18030") return /\ufffd/;
  return /[\x80-\x9f\uf8c1-\uf8f8\ufffd]/;
}
