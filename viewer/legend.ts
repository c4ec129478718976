// The lines above a panel: each series' name, its extremes, and its value at the cursor.
import type { Panel, Series } from "../src/outputs/figure/figure.js";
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
  private readonly readouts: { series: Series; isBand: boolean; shown: HTMLElement }[];

  constructor({ bands, lines }: Panel) {
    this.readouts = [...lines, ...bands].map((series, place) => {
      const [isBand, shown] = [place >= lines.length, element("span", "value")];
      const row = element("div", isBand ? "band" : "", element("span", "name", series.name), extremesOf(series), shown);
      row.style.setProperty("--series", seriesColour(place));
      this.root.append(row);
      return { series, isBand, shown };
    });
  }

  show(cursor: Cursor | undefined): void {
    for (const { isBand, series, shown } of this.readouts) {
      const place = cursor && placeAt(series, cursor, isBand);
      const spell = (at: number) => (series.extremes ? digitsAt(series, at) : series.values[at] ? "yes" : "no");
      shown.textContent = place === undefined ? "" : spell(place);
    }
  }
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
