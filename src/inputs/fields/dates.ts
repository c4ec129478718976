import type { DateReader } from "../../core/expressions/value.js";
import { TICKS_PER_UNIT } from "../../core/time/ticks.js";
import type { DateOrder } from "../../formats/dialect.js";
import { readTimeText } from "../../formats/time/text.js";
import type { InputPlan } from "../../plan/plan.js";

/** As in `3.10.12`, which may as well be a version, or have its year first. */
const SHORT_YEAR = /^\d\d?[./-]\d\d?[./-]\d\d$/;

/** Reads the texts of an expression as an input's times are read, if they are dates that can mean only one thing. */
export function dateReaderFor({ read, zone }: InputPlan, foundOrder: DateOrder | undefined): DateReader {
  const { dateOrder = foundOrder, timePattern } = read;
  return (text) => {
    const stated = timePattern ? readTimeText(text, { timePattern }) : undefined;
    const reading = stated ?? (dateOrder || !SHORT_YEAR.test(text) ? readTimeText(text, { dateOrder }) : undefined);
    if (!reading || (reading.kind === "number" && !reading.lacks)) return undefined;
    const { abbreviation, kind, lacks, ticks } = reading;
    if (lacks) return { ticks, isZoned: false, lacks };
    if (kind === "zoned") return { ticks, isZoned: true, offset: reading.offset };
    if (!zone) return abbreviation ? undefined : { ticks, isZoned: false };
    const wall = Number(ticks / TICKS_PER_UNIT);
    const offset = abbreviation ? zone.offsetCalled(abbreviation, wall) : wall - zone.instantAt(wall);
    return offset === undefined ? undefined : { ticks: ticks - BigInt(offset) * TICKS_PER_UNIT, isZoned: true };
  };
}
