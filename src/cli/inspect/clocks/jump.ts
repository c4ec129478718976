// Where a clock jumped. A line can take up most of a short jump as a drift, but what it leaves has the shape of a step.
import type { Fit, Windows } from "./fit.js";
import { dot, sumOf } from "./series.js";

/** A stretch of the other signal, and the lag that the line leaves in it. */
interface Piece {
  time: number;
  lag: number;
  weight: number;
}

const PIECES = { least: 12, most: 48 };
const LEAST_PIECE_STEPS = 8;
/** In standard errors. High, as the best of all places is taken. */
const LEAST_SCORE = 8;
/** In sampling intervals. */
const LEAST_JUMP = 0.3;

/** The time of the other signal at which the lag takes a step, if it clearly does. */
export function jumpOf({ first, other, slopes }: Fit, windows: Windows, interval: number): number | undefined {
  const misfits = first.map((value, at) => other[at] - value);
  const size = Math.max(LEAST_PIECE_STEPS, Math.ceil(first.length / PIECES.most));
  const pieces: Piece[] = [];
  for (let from = 0; from + size <= first.length; from += size) {
    const own = slopes.subarray(from, from + size);
    const weight = dot(own, own);
    const lag = (windows.step * dot(own, misfits.subarray(from, from + size))) / weight;
    if (weight > 0) pieces.push({ time: timeAt(windows, from + size / 2), lag, weight });
  }
  // Pieces in which nothing happens would pass for agreement.
  const weights = Float64Array.from(pieces, ({ weight }) => weight);
  if (!(sumOf(weights.length, (at) => weights[at]) ** 2 / dot(weights, weights) >= PIECES.least)) return undefined;
  // The piece that holds the jump belongs to neither side.
  return pieces
    .map(({ time }, at) => ({ time, ...stepBetween(pieces.slice(0, at), pieces.slice(at + 1)) }))
    .filter(({ height, score }) => score > LEAST_SCORE && height > interval * LEAST_JUMP)
    .sort((one, next) => next.score - one.score)
    .at(0)?.time;
}

/** The time that best parts a stretch of small misfits from one of large ones, as a long jump leaves them. */
export function edgeOf({ first, other }: Fit, windows: Windows): number {
  const places = [...first.keys()].filter((at) => !Number.isNaN(first[at]));
  const misfits = places.map((at) => (other[at] - first[at]) ** 2);
  const energies = places.map((at) => other[at] ** 2 + first[at] ** 2);
  const [misfit, energy] = [misfits, energies].map((terms) => sumOf(terms.length, (at) => terms[at]));
  let [sum, most, edge] = [0, 0, places[0]];
  places.forEach((place, at) => {
    sum += misfits[at] - (energies[at] * misfit) / energy;
    if (Math.abs(sum) > most) [most, edge] = [Math.abs(sum), place];
  });
  return timeAt(windows, edge);
}

function timeAt({ count, starts, step }: Windows, place: number): number {
  return starts[Math.floor(place / count)] + (place % count) * step;
}

/** Fits two parallel lines. The error comes from how the pieces scatter about them. */
function stepBetween(...sides: Piece[][]): { height: number; score: number } {
  if (sides.some((side) => side.length < 2)) return { height: 0, score: 0 };
  const [before, after] = sides.map(meanOf);
  const centred = [before, after].flatMap((mean, side) =>
    sides[side].map(({ lag, time, weight }) => ({ time: time - mean.time, lag: lag - mean.lag, weight })),
  );
  const spread = totalOf(centred, ({ time }) => time ** 2);
  const drift = totalOf(centred, ({ lag, time }) => lag * time) / spread;
  const rests = Float64Array.from(centred, ({ lag, time, weight }) => (lag - drift * time) * Math.sqrt(weight));
  // A lag that wanders leaves neighbours alike, and so fewer of them count.
  const likeness = Math.max(0, dot(rests.subarray(1), rests) / dot(rests, rests));
  const variance = ((dot(rests, rests) / (rests.length - 3)) * (1 + likeness)) / (1 - likeness);
  const distance = after.time - before.time;
  const height = Math.abs(after.lag - before.lag - drift * distance);
  return {
    height,
    score: height / Math.sqrt(variance * (1 / before.weight + 1 / after.weight + distance ** 2 / spread)),
  };
}

function meanOf(pieces: Piece[]): Piece {
  const weight = totalOf(pieces, () => 1);
  return {
    time: totalOf(pieces, ({ time }) => time) / weight,
    lag: totalOf(pieces, ({ lag }) => lag) / weight,
    weight,
  };
}

function totalOf(pieces: Piece[], termOf: (piece: Piece) => number): number {
  return pieces.reduce((sum, piece) => sum + piece.weight * termOf(piece), 0);
}
