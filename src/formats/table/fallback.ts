// What to make of a table in which no row has a time.
import { refuseBinary } from "../text/binary.js";
import { noTimeField } from "../time/field.js";
import type { Position } from "./candidates.js";
import { statedNames } from "./finding.js";
import { bestOf, columnNames, hasFirmerDelimiter, namesTime, type TableReading, timeAmong } from "./header.js";
import { isCommentLike } from "./lines.js";
import type { Splits } from "./top.js";
import { isPlainlyUnits } from "./units.js";

/** With no table to speak for it, a little noise is enough to show that a file is no text. */
const MOST_NOISE = 4;

/** The header is the line that best names a time, and the rows will say what is wrong with them. Nothing, if all are comments. */
export function fallbackLayout(grids: readonly Splits[], { floor, index }: Position): TableReading | undefined {
  const { options, top } = grids[0];
  const { head } = top;
  const best = bestOf(grids.flatMap((grid) => guessesUnder(grid, { floor, index }))) as TableReading;
  if (best.time.length > 0 && best.header && namesTime(best.header, options)) return best;
  refuseBinary({ ...head, text: head.text.slice(0, top.extent) }, options, MOST_NOISE);
  if (top.lines.slice(0, index).every(options.names ? isCommentLike : ({ text }) => /^\s*#/.test(text))) {
    return best.time.length > 0 && !options.names ? best : undefined;
  }
  if (best.time.length > 0) return best;
  const names = statedNames(best);
  throw noTimeField(head.file, names, options.time, doubtAbout(names));
}

function guessesUnder(grid: Splits, { floor, index }: Position): TableReading[] {
  const { delimiter, options } = grid;
  const lines = grid.slice(floor, index);
  const data = lines.findLast(({ values, marked }) => values > 0 && !marked);
  const lastSetting = lines.findLastIndex(
    (line, at) => line.values === 0 && lines[at - 1]?.values > 0 && line.width === data?.width,
  );
  return lines.slice(0, options.headerRow ? 1 : undefined).flatMap((header, at) => {
    if (header.broken && at > 0) return [];
    const next = lines.at(at + 1) ?? header;
    const isNamed =
      namesTime(header, options) &&
      !hasFirmerDelimiter(grid, header, next) &&
      !(header.marked && header.width !== next.width);
    // `Time,10:00` above another line of names is a setting.
    const isSetting = at < lastSetting && (at > 0 || header.values > 0) && options.time === undefined;
    const fits = header.values === 0 && header.cells.length > 1 && next.width >= header.cells.length;
    const isOverData = data?.width === header.width && !(at > 0 && isPlainlyUnits(header));
    const rank =
      Number(isNamed && !isSetting) * 16 +
      Number(fits) * 8 +
      Number(delimiter !== " ") * 4 +
      Number(isOverData) * 2 +
      Number(!isSetting);
    const time = timeAmong(header.cells, [], options) ?? [];
    return { grid, header, names: columnNames(header.cells, 0), time, rank };
  });
}

function doubtAbout(names: readonly string[]): string {
  if (names.length === 1) return "If it has more columns than that, state --delimiter or --header-row.";
  const isLikeData = names.some((name) => /^[+-]?[\d.]+$|\d[-:/]\d/.test(name));
  return isLikeData ? "If those are data, give --header-row 0 and a column number, as in --time 2." : "";
}
