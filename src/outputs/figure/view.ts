// The part of a series that lies in a stretch of time, with its times as shares of that stretch.
import type { Band, Interval, Series } from "./figure.js";

/** What a state of no length counts for, as a share of a column. */
const LEAST_WIDTH = 1e-6;

export interface Point {
  /** From 0 to 1. */
  x: number;
  value: number;
}

/** Where a number lies between two others, from 0 to 1. It is halved first, so that no difference overflows. */
export function shareOf(number: number, { from, to }: Interval): number {
  const span = to / 2 - from / 2;
  return span === 0 ? 0.5 : (number / 2 - from / 2) / span;
}

export function numberAt(share: number, { from, to }: Interval): number {
  return from === to ? from : from * (1 - share) + to * share;
}

/** Which of so many equal parts a share lies in. */
export function slotAt(share: number, slots: number): number {
  return Math.max(0, Math.min(Math.floor(share * slots), slots - 1));
}

/** The place of the first time that is not before this one. */
export function placeOf(times: readonly number[], time: number): number {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The points between gaps. They include the neighbours outside the view, to which its lines lead. */
function unbrokenParts({ gaps, times, values }: Series, view: Interval): Point[][] {
  const breaks = new Set(gaps);
  const parts: Point[][] = [];
  for (let place = Math.max(0, placeOf(times, view.from) - 1); place < times.length; place++) {
    if (parts.length === 0 || breaks.has(place)) parts.push([]);
    parts[parts.length - 1].push({ x: shareOf(times[place], view), value: values[place] });
    if (times[place] > view.to) break;
  }
  return parts.filter((part) => part[0].x <= 1 && part[part.length - 1].x >= 0);
}

/** Each is a list of points to be joined, cut off at the edges of the view. */
export function strokesOf(series: Series, view: Interval): Point[][] {
  const cut = (outer: Point, inner: Point, x: number) => ({
    x,
    value: numberAt(shareOf(x, { from: outer.x, to: inner.x }), { from: outer.value, to: inner.value }),
  });
  return unbrokenParts(series, view).map((part) =>
    part.map((point, place) =>
      point.x < 0 ? cut(point, part[place + 1], 0) : point.x > 1 ? cut(point, part[place - 1], 1) : point,
    ),
  );
}

/**
 * For each of so many columns, the share of its time that a band is on, or NaN if nothing is known there. A state holds
 * until the next value, but not across a gap. However short, it keeps its column from being wholly the other.
 */
export function coverOf(band: Band, view: Interval, columns: number): number[] {
  const [on, off] = [new Float64Array(columns), new Float64Array(columns)];
  for (const part of unbrokenParts({ ...band, values: band.shares }, view)) {
    part.forEach(({ value, x }, place) => {
      const [from, to] = [x, part.at(place + 1)?.x ?? x].map((share) => share * columns);
      const first = slotAt(x, columns);
      for (let column = first; x <= 1 && column < columns && (column === first || column < to); column++) {
        const width = Math.max(LEAST_WIDTH, Math.min(to, column + 1) - Math.max(from, column));
        on[column] += width * value;
        off[column] += width * (1 - value);
      }
    });
  }
  return Array.from(on, (width, column) => width / (width + off[column]));
}

/** Of the values. Nothing if there are none. */
export function rangeOf(strokes: readonly Point[][]): Interval | undefined {
  const range = { from: Infinity, to: -Infinity };
  for (const stroke of strokes) {
    for (const { value } of stroke) {
      range.from = Math.min(range.from, value);
      range.to = Math.max(range.to, value);
    }
  }
  return range.from <= range.to ? range : undefined;
}

export function digitsAt({ digits, values }: Series, place: number): string {
  return digits[place] || String(values[place]);
}
