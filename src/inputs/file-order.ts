// Puts the files that a pattern has matched in the order of their first times.
import { statSync } from "node:fs";
import { StreamopError } from "../core/errors.js";
import { compareTicks, TICKS_PER_UNIT } from "../core/time/ticks.js";
import { readTimeText } from "../formats/time/text.js";
import type { Location } from "../io/location.js";
import type { InputPlan } from "../plan/plan.js";
import type { Profile } from "./probe.js";

export interface FileOrder {
  /** Places among the files. */
  places: number[];
  /** A file whose first time should have told its place, but did not. */
  untold?: string;
}

/** Files without a row come last. If any first time tells nothing, all go by when they were last written. */
export async function orderOfFiles(
  locations: readonly Location[],
  { read, wrap }: InputPlan,
  profileOf: (place: number) => Promise<Profile>,
): Promise<FileOrder> {
  const written = locations.map(({ path }) => statSync(path, { bigint: true, throwIfNoEntry: false })?.mtimeNs ?? 0n);
  const byAge = [...locations.keys()].sort((one, other) => compareTicks(written[one], written[other]));
  if (locations.length === 1 || read.stamps || wrap) return { places: byAge };
  const profiles: (Profile | undefined)[] = [];
  for (const place of locations.keys()) profiles.push(await profileOf(place).catch(ignoreIfOurs));
  const dateOrder = read.dateOrder ?? profiles.find((profile) => profile?.dateOrder)?.dateOrder;
  const times = profiles.map((profile) => {
    if (profile && profile.firstTime === undefined) return AFTER_ALL;
    const reading = readTimeText(profile?.firstTime ?? "", { ...read, dateOrder });
    return reading?.lacks ? undefined : reading?.ticks;
  });
  const untold = times.indexOf(undefined);
  if (untold >= 0) return { places: byAge, untold: locations[untold].label };
  return { places: byAge.sort((one, other) => compareTicks(times[one] as bigint, times[other] as bigint)) };
}

const AFTER_ALL = 10n ** 30n * TICKS_PER_UNIT;

/** The run itself will report it, or read the file with the header of the one before. */
function ignoreIfOurs(error: unknown): undefined {
  if (!(error instanceof StreamopError)) throw error;
  return undefined;
}
