// The lines above a panel: each series' name, its extremes, and its value at the cursor.
import type { Band, Panel, Series } from "../src/outputs/figure/figure.js";
import { digitsAt, placeOf } from "../src/outputs/figure/view.js";
import { element } from "./dom.js";
import { seriesColour } from "./theme.js";

export interface Cursor {
  time: number;
  /** The time that a few pixels stand for. */
  reach: number;
}

export class Legend {
  readonly root = element("div", "legend");
  private readonly readouts: { series: Series | Band; shown: HTMLElement }[];

  constructor({ bands, lines }: Panel) {
    this.readouts = [...lines, ...bands].map((series, place) => {
      const [isBand, shown] = [place >= lines.length, element("span", "value")];
      const row = element("div", isBand ? "band" : "", element("span", "name", series.name), extremesOf(series), shown);
      row.style.setProperty("--series", seriesColour(place));
      this.root.append(row);
      return { series, shown };
    });
  }

  show(cursor: Cursor | undefined): void {
    for (const { series, shown } of this.readouts) shown.textContent = cursor ? readoutOf(series, cursor) : "";
  }
}

/** A value that is from another time is marked, unless it is a state that is known to have held since. */
function readoutOf(series: Series | Band, cursor: Cursor): string {
  const place = placeAt(series, cursor, "shares" in series);
  if (place === undefined) return "";
  const [time, value] = [series.times[place], series.values[place]];
  const isSure = time === cursor.time || ("shares" in series && time < cursor.time && series.shares[place] === value);
  return (isSure ? "" : "≈ ") + (series.extremes ? digitsAt(series, place) : value ? "yes" : "no");
}

function extremesOf({ extremes }: Series): Node | string {
  if (!extremes) return "";
  const { max, min } = extremes;
  if (min.digits === max.digits) return element("span", "extremes", `always ${min.digits}`);
  const shown = element("span", "extremes", `min ${min.digits}, max ${max.digits}`);
  shown.title = `min at ${min.time}\nmax at ${max.time}`;
  return shown;
}

/** The nearest point, or of a band the one in force. Nothing in a gap, unless a point is within reach. */
export function placeAt({ gaps, times }: Series, { reach, time }: Cursor, isBand: boolean): number | undefined {
  const next = placeOf(times, time);
  const isBefore = next === times.length || (next > 0 && time - times[next - 1] < times[next] - time);
  const nearest = isBefore ? next - 1 : next;
  if (next === 0 || next === times.length || gaps.includes(next))
    return Math.abs(times[nearest] - time) <= reach ? nearest : undefined;
  return isBand && times[next] > time ? next - 1 : nearest;
}
