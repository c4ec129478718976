import * as layout from "../../core/rows/layout.js";
import { anySpace, TEXT_ADDRESS } from "../../core/rows/spaces.js";
import { ticksAt } from "../../core/time/instant.js";
import { spellsTimeOfDay } from "../../core/time/pattern.js";
import type { Reading } from "../../core/time/source.js";
import { abbreviationIn } from "../../core/time/zone.js";
import type { DateOrder, ReadOptions } from "../dialect.js";

export type TimeSettings = Pick<ReadOptions, "timePattern" | "dateOrder">;

const ORDER_CODES: Record<DateOrder, number> = { dmy: layout.DAY_FIRST, mdy: layout.MONTH_FIRST };
const COMPACT_DATE = /^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$/;
const MOST_BYTES = 1000;
/** After the time come its text and then the pattern. */
const TEXT_OFFSET = layout.ROW_BOUNDS;
const PATTERN_OFFSET = TEXT_OFFSET + MOST_BYTES * 3 + layout.SLACK;

/** As the kernel takes it. */
export function orderCodeOf(dateOrder: DateOrder | undefined): number {
  return dateOrder ? ORDER_CODES[dateOrder] : 0;
}

/** The kind of time, or of fault, that a row with this time would have. */
export function timeKindOf(text: string, { timePattern, dateOrder }: TimeSettings = {}): number {
  if (text.length > MOST_BYTES) return layout.NO_TIME;
  const { kernel, text: scratch } = anySpace();
  if (timePattern !== undefined) scratch.write(`${timePattern}\0`, PATTERN_OFFSET);
  const pattern = timePattern === undefined ? 0 : TEXT_ADDRESS + PATTERN_OFFSET;
  kernel.useTimeSettings(pattern, orderCodeOf(dateOrder));
  const start = TEXT_ADDRESS + TEXT_OFFSET;
  return kernel.readTime(TEXT_ADDRESS, start, start + scratch.write(`${text}\0`, TEXT_OFFSET) - 1) & layout.KIND_MASK;
}

export function readTimeText(text: string, settings?: TimeSettings): Reading | undefined {
  const kind = timeKindOf(text, settings);
  if (kind >= layout.NO_TIME) return undefined;
  const space = anySpace();
  const isDay =
    kind === layout.TIME_OF_DAY || (settings?.timePattern !== undefined && spellsTimeOfDay(settings.timePattern));
  return {
    kind: kind === layout.ZONED_DATE ? "zoned" : isDateKind(kind) ? "local" : "number",
    ticks: ticksAt(new Float64Array(space.text.buffer, TEXT_ADDRESS, 2), 0),
    offset: kind === layout.ZONED_DATE ? space.kernel.lastOffset() : 0,
    lacks: isDay ? "date" : kind === layout.YEARLESS_DATE ? "year" : undefined,
    abbreviation: kind === layout.ZONED_DATE ? undefined : abbreviationIn(text),
  };
}

function isDateKind(kind: number): boolean {
  return [layout.LOCAL_DATE, layout.ZONED_DATE, layout.YEARLESS_DATE, layout.AMBIGUOUS_DATE].includes(kind);
}

export function isDate(text: string, settings?: TimeSettings): boolean {
  return isDateKind(timeKindOf(text, settings));
}

/** Whether the text is a time, or was meant to be one. */
export function isShapedLikeTime(text: string, settings?: TimeSettings): boolean {
  return /^[+-]?\.?\d(\S*$|\d*[-/:.]\d)/.test(text) || timeKindOf(text, settings) !== layout.NO_TIME;
}

/**
 * The time that several fields spell, as one cell would: seconds and nanoseconds, or a year, a month, a day and so on, or
 * else the fields with spaces between. The kernel does the same for each row.
 */
export function joinTimeFields(fields: readonly string[], { timePattern }: TimeSettings = {}): string {
  const text = fields.join(" ");
  if (timePattern !== undefined || fields.some((field) => field.includes(" "))) return text;
  if (fields.length === 2 && /^\d{1,9}$/.test(fields[1])) {
    const [first, second] = fields;
    if (/^\d+$/.test(first) && !COMPACT_DATE.test(first)) return `${first}.${second.padStart(9, "0")}`;
    return second.length > 2 ? `${first} ${second.padStart(4, "0")}` : `${text}:00`;
  }
  if (!/^\d{4}( \d\d?){2}(( \d\d?){1,2}|( \d\d?){3}(\.\d+)?)?$/.test(text)) return text;
  const [year, month, day, hour = "00", minute = "00", second = "00"] = fields.map((field) =>
    field.replace(/^\d(?!\d)/, "0$&"),
  );
  return `${year}-${month}-${day}${fields.length > 3 ? `T${hour}:${minute}:${second}` : ""}`;
}
