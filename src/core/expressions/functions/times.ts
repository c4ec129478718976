// The parts of a time on the wall clock: that of `--zone`, or else the one that the time is written in.
import { UsageError } from "../../errors.js";
import { convertDuration, type TimeUnit } from "../../time/duration.js";
import { epochUnitOf } from "../../time/source.js";
import { absolute, floorDivide, parseTicks, TICKS_PER_UNIT } from "../../time/ticks.js";
import { quoted } from "../../words.js";
import type { Compiler } from "../compile.js";
import type { Expression } from "../parse.js";
import type { DateValue } from "../value.js";
import type { Evaluate, Vector } from "../vector.js";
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
    const wallClock = x.kind === "field" ? compiler.scope.wallClockOf?.(x.name) : undefined;
    if (wallClock) return byMinute(wallClock, compiler.vector(), read);
    const wall = new Date(0);
    return byRow(compiler, [compiler.value(x)], ([found], index, out) => {
      const date =
        found.valueAt(index).date?.(!zone) ??
        (found.isNumericAt(index) ? epochDateOf(found.textAt(index), isTime ? unit : undefined) : undefined);
      if (date && !needs.includes(date.lacks)) {
        const seconds = Number(floorDivide(date.ticks, TICKS_PER_UNIT));
        wall.setTime((!date.isZoned ? seconds : (zone?.wallAt(seconds) ?? seconds + (date.offset ?? 0))) * 1000);
        out.setNumber(index, read(wall));
      } else if (!found.isSkippedAt(index)) {
        compiler.warn(x, index, (subject) => ({
          cause: `${subject} is ${quoted(found.textAt(index))}, whose ${name} cannot be told, so it counts as empty`,
        }));
      }
    });
  };
  return { parameters: ["time"], help, compile };
}

/** For the row's own time. No part is finer than a minute, and most rows are in that of the row before. */
function byMinute(wallClock: (index: number) => number, out: Vector, read: (wall: Date) => number): Evaluate {
  const wall = new Date(0);
  const last = { minute: NaN, part: NaN };
  return (rows) => {
    for (let at = 0; at < rows.length; at++) {
      const minute = Math.floor(wallClock(rows[at]) / 60);
      if (minute !== last.minute) {
        wall.setTime((last.minute = minute) * 60_000);
        last.part = read(wall);
      }
      out.setNumber(rows[at], last.part);
    }
    return out;
  };
}

/** The furthest from 1970 that a Date goes, in ticks of a second. */
const MOST_TICKS = 8_000_000_000_000n * TICKS_PER_UNIT;

function epochDateOf(digits: string, known: TimeUnit | undefined): DateValue | undefined {
  const own = parseTicks(digits);
  const unit = own === undefined ? undefined : (known ?? epochUnitOf(own));
  const ticks = unit && convertDuration(own as bigint, unit, "s");
  return ticks === undefined || absolute(ticks) > MOST_TICKS ? undefined : { ticks, isZoned: true };
}

export const TIME_FUNCTIONS: FunctionTable = {
  hour: calendarPart("from 0 to 23", [], (wall) => wall.getUTCHours()),
  minute: calendarPart("from 0 to 59", [], (wall) => wall.getUTCMinutes()),
  weekday: calendarPart("from 1 for Monday to 7", ["date", "year"], (wall) => wall.getUTCDay() || 7),
  day: calendarPart("the day of the month", ["date"], (wall) => wall.getUTCDate()),
  month: calendarPart("from 1 to 12", ["date"], (wall) => wall.getUTCMonth() + 1),
  year: calendarPart("the year", ["date", "year"], (wall) => wall.getUTCFullYear()),
};
