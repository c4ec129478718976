import type { Problem } from "../../core/problem.js";
import { AMBIGUOUS_DATE, HUGE_NUMBER, IMPOSSIBLE_DATE, KIND_MASK } from "../../core/rows/layout.js";
import type { Schema } from "../../core/rows/schema.js";
import { quoted } from "../../core/words.js";
import type { ReadOptions } from "../dialect.js";
import { joinTimeFields, type TimeSettings } from "./text.js";

export const DATE_ORDER_FIX = "Give --date-order dmy if the day comes first, or --date-order mdy if the month does.";

export function timeTextOf(row: number, schema: Schema, settings?: TimeSettings): string {
  const fields = schema.timeCells.map((cell) => schema.codec.textOf(row, cell));
  return fields.length === 1 ? fields[0] : joinTimeFields(fields, settings);
}

/** Why a row that has its cells has no time. */
export function timeProblemOf(row: number, schema: Schema, options: ReadOptions): Problem {
  const text = timeTextOf(row, schema, options);
  if (schema.timeCells.length === 0) {
    return {
      cause: `the record has no time field ${quoted(schema.spec.time.join())}`,
      fix: "Name another with --time.",
    };
  }
  if (text.trim() === "") return { cause: "the time is empty" };
  switch (schema.arena.statusOf(row) & KIND_MASK) {
    case IMPOSSIBLE_DATE:
      if (/\d:59:60(?!\d)/.test(text))
        return { cause: `${quoted(text)} is a leap second, and those are not supported` };
      return {
        cause: `the date ${quoted(text)} does not exist`,
        fix: /^\d\d?[/-]/.test(text)
          ? "If day and month are the other way round, give --date-order."
          : "If its parts are in another order, state them with --time-format.",
      };
    case HUGE_NUMBER:
      return { cause: `the time ${quoted(text)} is too large: times must be below 10^19` };
    case AMBIGUOUS_DATE:
      return { cause: `cannot tell day from month in ${quoted(text)}`, fix: DATE_ORDER_FIX };
    default:
      if (!schema.codec.isTyped && !options.timePattern && /^-?\d+,\d+$/.test(text)) {
        return { cause: `${quoted(text)} is not a time`, fix: "Give --decimal , if the comma is its decimal mark." };
      }
      return options.timePattern
        ? { cause: `the time ${quoted(text)} does not fit --time-format` }
        : {
            cause: `${quoted(text)} is not a time`,
            fix: "Name the time field with --time, or its spelling with --time-format.",
          };
  }
}
