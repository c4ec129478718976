// From what the probes found to the clock of the run, and each input's way on to it.
import { UsageError } from "../../core/errors.js";
import { NUMBER } from "../../core/rows/layout.js";
import type { Clock } from "../../core/time/clock.js";
import type { Drift } from "../../core/time/drift.js";
import { formatIso } from "../../core/time/iso.js";
import { placed, type Reading, type TimeSource } from "../../core/time/source.js";
import { WallClock } from "../../core/time/wall-clock.js";
import { readTimeText, timeKindOf } from "../../formats/time/text.js";
import type { InputPlan } from "../../plan/plan.js";
import type { Profile } from "../probe.js";
import { Cycle, type CycleRules } from "./cycle.js";
import { Timing } from "./timing.js";

/** What the run does with an input's times, on the common clock. */
export interface TimeUse extends Pick<CycleRules, "streamsOf"> {
  lateness?: bigint;
  isSorted?: boolean;
  drift?: Drift;
}

const NOT_NANOSECONDS =
  /(?<![a-z])([muµ]s(ecs?)?|(micro|milli)(s|secs?|seconds?)?|hours?|min(ute)?s?|doy|day)(?![a-z])/i;

function settingsOf({ read }: InputPlan, profile: Profile) {
  return { timePattern: read.timePattern, dateOrder: read.dateOrder ?? profile.dateOrder };
}

function statusOfFirst(plan: InputPlan, profile: Profile): number {
  return profile.firstTime === undefined ? NUMBER : timeKindOf(profile.firstTime, settingsOf(plan, profile));
}

function firstAsWritten(plan: InputPlan, profile: Profile): Reading | undefined {
  if (profile.firstTime === undefined) return undefined;
  const first = readTimeText(profile.firstTime, settingsOf(plan, profile));
  if (first) return first;
  throw new UsageError(
    `the first time of ${plan.name}, "${profile.firstTime}", does not fit the order of its later dates`,
    "State --date-order.",
  );
}

/** Two whole numbers are read as seconds and nanoseconds, which would falsify a pair that is named as something else. */
function checkPair({ name, read }: InputPlan, first: Reading | undefined): void {
  const fields = read.time?.split(",") ?? [];
  if (fields.length !== 2 || first?.kind !== "number" || first.lacks || !NOT_NANOSECONDS.test(fields[1])) return;
  throw new UsageError(
    `two numbers in --time are seconds and nanoseconds, but ${fields[1]} in ${name} is named like another unit`,
    "Name one field that holds the whole time.",
  );
}

export function timeSourceOf(plan: InputPlan, profile: Profile): TimeSource {
  const { name, zone } = plan;
  const written = firstAsWritten(plan, profile);
  checkPair(plan, written);
  const date = written?.lacks && plan.date;
  const first = written && placed(written, date);
  if (
    first &&
    date &&
    written.lacks === "year" &&
    !formatIso(first.ticks, undefined).startsWith(date.toJSON().slice(0, 10))
  ) {
    throw new UsageError(
      `--date is not the day of the first row of ${name}, "${profile.firstTime}"`,
      "Give that row's date.",
    );
  }
  const unit = written?.lacks ? "s" : (plan.unit ?? profile.dialect?.unit);
  return { name, first, unit, zone, date, spellsHours: profile.spellsHours && !unit };
}

export function timingOf(plan: InputPlan, profile: Profile, clock: Clock, shift: bigint, use: TimeUse = {}): Timing {
  const { drift, isSorted, lateness = 0n, streamsOf } = use;
  const source = { ...timeSourceOf(plan, profile), isShifted: shift !== 0n };
  clock.check(source);
  const factor = clock.factorOf(source);
  const { newestFirst = false } = profile;
  const { date, first } = source;
  const period = firstAsWritten(plan, profile)?.lacks ?? (first?.kind === "number" ? plan.wrap : undefined);
  // Rows that need sorting do not show by their order when a day ends, unless the user says that they do.
  const isBlind = (isSorted === true || newestFirst) && !date && typeof period !== "bigint";
  const direction = isBlind ? 0 : newestFirst && !isSorted ? -1 : 1;
  return new Timing({
    kind: statusOfFirst(plan, profile),
    factor,
    shift,
    drift,
    wallClock: plan.zone && first?.kind !== "number" ? new WallClock(plan.zone, newestFirst) : undefined,
    cycle: period ? new Cycle({ period, date, direction, lateness: lateness / factor, streamsOf }) : undefined,
  });
}
