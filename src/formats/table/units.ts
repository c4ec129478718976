// The lines that stand between a header and its data: units, column formats and rules.
import type { ReadOptions } from "../dialect.js";
import { unitNamed } from "../time/field.js";
import { isShapedLikeTime } from "../time/text.js";
import { isValue, type Split, timeIn } from "./split.js";

const SYMBOL = "[kMGhcdmuµμn]?(?:[msgAVWJNKTlL]|Hz|Pa|Wh|Ah|bar|mol|[Oo]hms?|Ω)";
const WORD = "(?:°|[Dd]eg ?)[CF]?|[CF%]|%RH|rad|rpm|pp[mb]|psi|dBm?|lux|min|h|[Vv]olts?|[Aa]mps?|[Cc]ounts?";
const FACTOR = `(?:${SYMBOL}|${WORD})(?:\\^?-?\\d|[²³])?`;
const UNIT = new RegExp(`^(?:[([].*[)\\]]|-|${FACTOR}(?:[/*·]${FACTOR})*)$`);
/** A width and a type, as in the `5s 15s 20d` of an RDB file. */
const COLUMN_FORMAT = /^\d+[sdn]$/i;

export function isFormatLine({ cells }: Split): boolean {
  return cells.length > 1 && cells.every((cell) => COLUMN_FORMAT.test(cell));
}

/** Whether a line shows by itself that it holds units or formats, and so is no line of names. */
export function isPlainlyUnits(line: Split): boolean {
  const cells = line.cells.filter(Boolean);
  const units = cells.filter((cell) => UNIT.test(cell) || unitNamed(cell));
  // `Stamp,V,A` are names, so a word that is no known unit needs a unit of time beside it.
  const isMostly = units.length * 2 > cells.length && cells.some((cell) => cell === "TS" || unitNamed(cell));
  return line.values === 0 && cells.length > 0 && (units.length === cells.length || isMostly || isFormatLine(line));
}

/** The column that a line of units makes the time: the first, or else the only one with a unit of time. */
export function timeByUnit({ cells }: Split): number[] | undefined {
  const timed = cells.flatMap((cell, index) => (unitNamed(cell) ? [index] : []));
  return timed.length === 1 || timed[0] === 0 ? [timed[0]] : undefined;
}

/** Words alone, and either a unit for the time or a word where the data has a number. A ruled line is passed too. */
export function isUnitRow(
  line: Split,
  { time, row }: { time: number[]; row?: Split },
  options: ReadOptions,
  followsUnits: boolean,
): boolean {
  if (line.broken || line.values > 0) return false;
  // With no good row below them, lines like `5s,10s` that go on are rows.
  if (isFormatLine(line)) return row !== undefined || !followsUnits;
  const timeText = timeIn(line, time, options).trim();
  if (isShapedLikeTime(timeText, options)) return false;
  if (line.cells.some((cell) => /^(nan|nat|null)$/i.test(cell)) && !followsUnits) return false;
  if (/^[-=_+:|,;\s]+$/.test(line.text) || /^[([]|yy|hh:mm/i.test(timeText) || unitNamed(timeText)) return true;
  const below = line.cells.flatMap((cell, index) =>
    cell === "" || time.includes(index) ? [] : (row?.cells[index] ?? ""),
  );
  // Words over words, without a time, are a row whose time is missing.
  const isMissing = /^(|-+|\?|n\/?a)$/i.test(timeText);
  const isOverWords = below.length > 0 && below.every((cell) => /\p{L}/u.test(cell) && !/^nan$/i.test(cell));
  return below.some(isValue) || (timeText.length <= 3 && (followsUnits || !isMissing || !isOverWords));
}
