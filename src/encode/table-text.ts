// The general lane for writing tables: cells that are strings, and not bytes of a row.
import { lazy } from "../lazy.js";
import { numberIn } from "../rows/values.js";
import type { Syntax } from "./program.js";

export function spellCell(text: string, { delimiter = ",", guardsFormulas }: Syntax): string {
  const cell = guardsFormulas && /^([=@\t\r]|[+-].)/.test(text) && numberIn(text) === undefined ? `'${text}` : text;
  if (!cell.includes(delimiter) && !/["\r\n]|^[ \t]|[ \t]$/.test(cell)) return cell;
  return lazy("csv-stringify/sync").stringify([[cell]], { delimiter, quoted: true, eof: false });
}

export function spellHeader(names: readonly string[], syntax: Syntax): string {
  const byteOrderMark = syntax.guardsFormulas ? "\ufeff" : "";
  return `${byteOrderMark}${names.map((name) => spellCell(name, syntax)).join(syntax.delimiter)}\n`;
}
