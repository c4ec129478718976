// From what the probes found to the clock of the run, and each input's way on to it.
import { readTimeText, timeKindOf } from "../decode/time-text.js";
import { Timing } from "../decode/timing.js";
import { UsageError } from "../errors.js";
import type { InputPlan } from "../plan/plan.js";
import { NUMBER, TIME_OF_DAY } from "../rows/layout.js";
import type { Clock, TimeSource } from "../time/clock.js";
import { WallClock } from "../time/wall-clock.js";
import type { Profile } from "./probe.js";

function settingsOf({ read }: InputPlan, profile: Profile) {
  return { timePattern: read.timePattern, dateOrder: read.dateOrder ?? profile.dateOrder };
}

function statusOfFirst(plan: InputPlan, profile: Profile): number {
  return profile.firstTime === undefined ? NUMBER : timeKindOf(profile.firstTime, settingsOf(plan, profile));
}

export function timeSourceOf(plan: InputPlan, profile: Profile): TimeSource {
  const first =
    profile.firstTime === undefined ? undefined : readTimeText(profile.firstTime, settingsOf(plan, profile));
  if (profile.firstTime !== undefined && !first) {
    throw new UsageError(
      `the first time of ${plan.name}, "${profile.firstTime}", does not fit the order of its later dates`,
      "State --date-order.",
    );
  }
  const unit = statusOfFirst(plan, profile) === TIME_OF_DAY ? "s" : (plan.unit ?? profile.dialect?.unit);
  return { name: plan.name, first, unit, zone: plan.zone };
}

export function timingOf(plan: InputPlan, profile: Profile, clock: Clock, shift: bigint): Timing {
  const source = timeSourceOf(plan, profile);
  clock.check(source);
  const wallClock = plan.zone && new WallClock(plan.zone, profile.newestFirst ?? false);
  return new Timing({ kind: statusOfFirst(plan, profile), factor: clock.factorOf(source), shift, wallClock });
}
