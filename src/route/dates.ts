import type { DateOrder } from "../decode/dialect.js";
import { readTimeText } from "../decode/time-text.js";
import type { DateReader } from "../expressions/value.js";
import type { InputPlan } from "../plan/plan.js";
import { TICKS_PER_UNIT } from "../time/ticks.js";

/** Reads the texts of an expression as an input's times are read, if they are whole dates that can mean only one thing. */
export function dateReaderFor({ read, zone }: InputPlan, foundOrder: DateOrder | undefined): DateReader {
  const { dateOrder = foundOrder, timePattern } = read;
  return (text) => {
    const reading =
      (timePattern ? readTimeText(text, { timePattern }) : undefined) ?? readTimeText(text, { dateOrder });
    if (!reading || reading.kind === "number" || reading.lacks) return undefined;
    const { kind, ticks } = reading;
    if (kind === "zoned" || !zone) return { ticks, isZoned: kind === "zoned" };
    const wall = Number(ticks / TICKS_PER_UNIT);
    return { ticks: ticks + BigInt(zone.instantAt(wall) - wall) * TICKS_PER_UNIT, isZoned: true };
  };
}
