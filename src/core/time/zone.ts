import { UsageError } from "../errors.js";
import { lazy } from "../lazy.js";
import { didYouMean } from "../words.js";
import { ZONE_ABBREVIATIONS } from "./abbreviations.js";
import type { LocalTime } from "./calendar.js";

/** A stretch of instants with one offset from UTC. All are in seconds. */
interface Period {
  start: number;
  end: number;
  offset: number;
}

const DAY = 86_400;

/** The name of a zone, such as CET, that follows the clock in a date. */
export function abbreviationIn(date: string): string | undefined {
  const name = /([A-Z]{3,})[\s\d)\]]*$/.exec(date)?.[1];
  return name && new RegExp(`\\b${name}[+-]`).test(ZONE_ABBREVIATIONS) ? name : undefined;
}

/** A fixed offset, or a named zone whose offsets are looked up once for each period. */
export class Zone implements LocalTime {
  private latest: Period | undefined = undefined;
  /** The wall times in which the last abbreviation surely has its offset. */
  private called: { abbreviation: string; from: number; until: number; offset: number } | undefined = undefined;
  private readonly periods: Period[] = [];

  constructor(readonly name: string) {
    const fixed = /^(?:Z|UTC|GMT|(?:UTC|GMT)?([+-])([01]?\d|2[0-3])(?::?([0-5]\d))?)$/i.exec(name);
    if (fixed) {
      const [, sign, hours = "0", minutes = "0"] = fixed;
      const offset = (Number(hours) * 60 + Number(minutes)) * 60;
      this.periods.push({ start: -Infinity, end: Infinity, offset: sign === "-" ? -offset : offset });
      return;
    }
    try {
      this.periodAt(0);
    } catch {
      const suggestion = didYouMean(name, Intl.supportedValuesOf("timeZone"));
      throw new UsageError(
        `there is no time zone "${name}"`,
        `${suggestion}Zones look like UTC, +01:00 or Europe/Berlin.`,
      );
    }
  }

  periodAt(instant: number): Period {
    const { latest } = this;
    if (latest && latest.start <= instant && instant < latest.end) return latest;
    const known = this.periods.findLast(({ start, end }) => start <= instant && instant < end);
    if (known) return (this.latest = known);
    const { Temporal } = lazy("temporal-polyfill");
    const at = (seconds: number) =>
      Temporal.Instant.fromEpochMilliseconds(seconds * 1000).toZonedDateTimeISO(this.name);
    const previous = at(instant + 1).getTimeZoneTransition("previous");
    const next = at(instant).getTimeZoneTransition("next");
    const period = {
      start: previous ? previous.epochMilliseconds / 1000 : -Infinity,
      end: next ? next.epochMilliseconds / 1000 : Infinity,
      offset: at(instant).offsetNanoseconds / 1e9,
    };
    this.periods.push(period);
    return period;
  }

  wallAt(instant: number): number {
    return instant + this.periodAt(instant).offset;
  }

  instantAt(wall: number): number {
    return wall - (this.offsetsAt(wall).at(0) ?? this.periodAt(wall - DAY).offset);
  }

  /** The offset that an abbreviation such as CET stands for, if the zone has it at this time on the wall. */
  offsetCalled(abbreviation: string, wall: number): number | undefined {
    const { called } = this;
    if (called?.abbreviation === abbreviation && wall >= called.from && wall < called.until) return called.offset;
    const meanings = [...ZONE_ABBREVIATIONS.matchAll(new RegExp(`\\b${abbreviation}([+-]\\d\\d)(\\d\\d)`, "g"))].map(
      ([, hours, minutes]) => Number(hours) * 3600 + Number(hours[0] + minutes) * 60,
    );
    const offset = this.offsetsAt(wall).find((offset) => meanings.includes(offset));
    if (offset === undefined) return undefined;
    const [from, until] = this.plainStretchAt(wall - offset);
    this.called = { abbreviation, from, until, offset };
    return offset;
  }

  /** The offsets that a time on the wall can have, the earlier instant first: none in a skipped hour, two in a repeated one. */
  offsetsAt(wall: number): number[] {
    return [...new Set([this.periodAt(wall - DAY), this.periodAt(wall), this.periodAt(wall + DAY)])]
      .filter(({ start, end, offset }) => start <= wall - offset && wall - offset < end)
      .map(({ offset }) => offset);
  }

  /** The wall times around this instant that surely have its offset and no other. */
  plainStretchAt(instant: number): [number, number] {
    const { start, end, offset } = this.periodAt(instant);
    return [
      start === -Infinity ? start : start + Math.max(offset, this.periodAt(start - 1).offset),
      end === Infinity ? end : end + Math.min(offset, this.periodAt(end).offset),
    ];
  }
}
