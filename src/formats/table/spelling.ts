// The general path for writing tables: cells that are strings, and not bytes of a row.
import { lazy } from "../../core/lazy.js";
import { numberIn } from "../../core/rows/values.js";

export interface Syntax {
  delimiter: string;
  guardsFormulas: boolean;
}

const LIKE_DECIMAL_COMMA = /^[+-]?(\d+,\d*|,\d+)(e[+-]?\d+)?$/i;
/** The first line of a file can also pass for JSON, a code fence or a hint, or lose a byte order mark. */
const MISREAD_FIRST_NAME = /^(\{|\[\s*([{\]]|$)|```|sep=|\ufeff|\x1e)/i;

export function spellCell(text: string, { delimiter, guardsFormulas }: Syntax): string {
  const cell = guardsFormulas ? guardFormulas(text, delimiter) : text;
  const needsQuotes = cell.includes(delimiter) || /["\r\n]|^[ \t]|[ \t]$/.test(cell) || LIKE_DECIMAL_COMMA.test(cell);
  return needsQuotes ? enquote(cell) : cell;
}

/** A cell that has been spelt, made safe to begin a line: it must not pass for a comment, or lose a zero byte. */
export function asFirstCell(spelling: string): string {
  return /^[#%\0]/.test(spelling) ? enquote(spelling) : spelling;
}

export function spellHeader(names: readonly string[], syntax: Syntax): string {
  const byteOrderMark = syntax.guardsFormulas ? "\ufeff" : "";
  const [first = "", ...rest] = names.map((name) => spellCell(name, syntax));
  const cells = [MISREAD_FIRST_NAME.test(first) ? enquote(first) : asFirstCell(first), ...rest];
  // A header that has quotes is read by csv-parse, which trims every kind of space from a bare name.
  const hasQuotes = cells.some((cell) => cell.startsWith('"'));
  const kept = cells.map((cell) => (hasQuotes && cell !== cell.trim() ? enquote(cell) : cell));
  return `${byteOrderMark}${kept.join(syntax.delimiter)}\n`;
}

function enquote(text: string): string {
  return lazy("csv-stringify/sync").stringify([[text]], { quoted: true, eof: false });
}

/** The twin of the kernel's. */
function guardFormulas(text: string, delimiter: string): string {
  const guarded = text
    .replace(/(?<=[;\t])"*([^;\t]*)/g, (part, start: string) => (isFormula(start) ? `'${part}` : part))
    .replace(delimiter === "," ? /[\r\n](?="*=)/g : /[,\r\n](?="*=)/g, "$&'");
  return /^[\t\r\n]/.test(text) || isFormula(text) ? `'${guarded}` : guarded;
}

function isFormula(text: string): boolean {
  return /^([=@＝＋－＠]|[+-].)/s.test(text) && numberIn(text) === undefined;
}
