// Which waits between the values of a series are gaps. That is known only at the end, so their lengths are tallied.

const BINS_IN_DOUBLING = 4;
/** The bins reach so many doublings to either side of 1, which is beyond any wait. */
const MOST_DOUBLINGS = 96;
const BINS = 2 * MOST_DOUBLINGS * BINS_IN_DOUBLING + 1;
/** The longest wait of each bin. The first tally fills it in, so that no other command has to. */
const BOUNDS = new Float64Array(BINS);
/** A wait is a gap if it is this many times the usual one, or fewer times if a row in it had no value. */
const [TIMES_USUAL, TIMES_USUAL_PAST_EMPTY] = [5, 1.5];

const double = new Float64Array(1);
const highWord = new Uint32Array(double.buffer, 4, 1);
const EXPONENT_BIAS = 1023;

export class Waits {
  private readonly counts = new Float64Array(BINS);

  constructor() {
    if (BOUNDS[0] === 0) BOUNDS.set(BOUNDS.map((_, bin) => 2 ** (bin / BINS_IN_DOUBLING - MOST_DOUBLINGS)));
  }

  add(wait: number): void {
    if (wait !== 0) this.counts[binOf(wait)]++;
  }

  gapTest(): (wait: number, isPastEmpty: boolean) => boolean {
    const usual = this.upperQuartile();
    return (wait, isPastEmpty) => wait > usual * (isPastEmpty ? TIMES_USUAL_PAST_EMPTY : TIMES_USUAL);
  }

  private upperQuartile(): number {
    const total = this.counts.reduce((sum, count) => sum + count);
    let rest = Math.floor((total - 1) * 0.75);
    return total === 0 ? Infinity : BOUNDS[this.counts.findIndex((count) => (rest -= count) < 0)];
  }
}

/** By the double's own exponent, since a logarithm costs as much as all else that is done with a value. */
function binOf(wait: number): number {
  double[0] = wait;
  const doublings = (highWord[0] >>> 20) - EXPONENT_BIAS + MOST_DOUBLINGS;
  const first = Math.max(0, Math.min(doublings, 2 * MOST_DOUBLINGS - 1)) * BINS_IN_DOUBLING;
  let bin = first;
  for (let step = 0; step < BINS_IN_DOUBLING; step++) bin += Number(wait > BOUNDS[first + step]);
  return bin;
}
