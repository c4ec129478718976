// The parts of a time on the wall clock: that of `--zone`, or else the one that the time is written in.
import { UsageError } from "../../errors.js";
import { convertDuration, placesIn, type TimeUnit } from "../../time/duration.js";
import { epochUnitOf, surelyEpochUnitOf } from "../../time/source.js";
import { absolute, parseTicks, TICK_PLACES, TICKS_PER_UNIT, wholeOf } from "../../time/ticks.js";
import { quoted } from "../../words.js";
import type { Compiler } from "../compile.js";
import type { Expression } from "../parse.js";
import { DATES } from "../scope.js";
import type { DateValue } from "../value.js";
import type { Vector } from "../vector.js";
import { byRow, type FunctionDefinition, type FunctionTable } from "./definition.js";

/** `needs` are what a time must not lack. */
function calendarPart(help: string, needs: DateValue["lacks"][], read: (wall: Date) => number): FunctionDefinition {
  const compile = ([x]: Expression[], compiler: Compiler, name: string) => {
    const { clock, unit } = compiler.scope.scale;
    const { first, zone } = clock.lead;
    const isTime = compiler.isTime(x);
    if (isTime && first?.lacks && needs.includes(first.lacks))
      throw new UsageError(
        `${name}() needs the ${first.lacks}, which the times lack`,
        "Give the first row's with --date.",
      );
    if (isTime) clock.knownUnit(`${name}()`);
    const wallSecondsAt = (found: Vector, index: number) => {
      const date = found.dateAt(index, !zone);
      if (date?.lacks && needs.includes(date.lacks)) return NaN;
      if (date && !date.isZoned) return date.seconds;
      const seconds = date?.seconds ?? epochSecondsAt(found, index, isTime ? unit : undefined);
      return zone && !Number.isNaN(seconds) ? zone.wallAt(seconds) : seconds + (date?.offset ?? 0);
    };
    // No part is finer than a minute, and most rows are in that of the row before.
    const last = { minute: NaN, part: NaN };
    const wall = new Date(0);
    return byRow(compiler, [compiler.value(x, DATES)], ([found], index, out) => {
      const minute = Math.floor(wallSecondsAt(found, index) / 60);
      if (!Number.isNaN(minute)) {
        if (minute !== last.minute) {
          wall.setTime((last.minute = minute) * 60_000);
          last.part = read(wall);
        }
        out.setNumber(index, last.part);
      } else if (!found.isSkippedAt(index)) {
        compiler.warn(x, index, (subject) => ({
          cause: `${subject} is ${quoted(found.textAt(index))}, whose ${name} cannot be told, so it counts as empty`,
        }));
      }
    });
  };
  return { parameters: ["time"], help, compile };
}

/** The furthest from 1970 that a Date goes. */
const MOST_SECONDS = 8e12;

/** NaN for what is no time since 1970, in the known unit or else in a likely one. */
function epochSecondsAt(found: Vector, index: number, known: TimeUnit | undefined): number {
  if (!found.isNumericAt(index)) return NaN;
  const unit = known ?? surelyEpochUnitOf(found.numbers[index]);
  const seconds = unit ? found.memory.kernel.wholeAt(found.address, index, TICK_PLACES - placesIn(unit)) : NaN;
  return seconds < MOST_SECONDS ? seconds : epochSecondsOf(found.textAt(index), known);
}

function epochSecondsOf(digits: string, known: TimeUnit | undefined): number {
  const own = parseTicks(digits);
  const unit = own === undefined ? undefined : (known ?? epochUnitOf(own));
  const ticks = unit && convertDuration(own as bigint, unit, "s");
  if (ticks === undefined || absolute(ticks) > BigInt(MOST_SECONDS) * TICKS_PER_UNIT) return NaN;
  return wholeOf(ticks);
}

export const TIME_FUNCTIONS: FunctionTable = {
  hour: calendarPart("from 0 to 23", [], (wall) => wall.getUTCHours()),
  minute: calendarPart("from 0 to 59", [], (wall) => wall.getUTCMinutes()),
  weekday: calendarPart("from 1 for Monday to 7", ["date", "year"], (wall) => wall.getUTCDay() || 7),
  day: calendarPart("the day of the month", ["date"], (wall) => wall.getUTCDate()),
  month: calendarPart("from 1 to 12", ["date"], (wall) => wall.getUTCMonth() + 1),
  year: calendarPart("the year", ["date", "year"], (wall) => wall.getUTCFullYear()),
};
