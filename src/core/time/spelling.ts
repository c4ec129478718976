import { formatIso } from "./iso.js";
import { floorDivide, formatTicks, wholeOf } from "./ticks.js";

/** How computed times are written. */
export interface Spelling {
  /** How many digits of a count of ticks lie after the point: of the decimal, or of a date's seconds. */
  places: number;
  /** For a date, its offset from UTC in seconds at an instant, or nothing if it has no zone. */
  offsetAt?: (seconds: number) => number | undefined;
}

/** The plain twin of the kernel's spelling. */
export function spellTicks(ticks: bigint, { places, offsetAt }: Spelling): string {
  if (!offsetAt) return formatTicks(ticks, places);
  const nanoseconds = floorDivide(ticks, 10n ** BigInt(places - 9));
  return formatIso(nanoseconds, offsetAt(wholeOf(nanoseconds)));
}
