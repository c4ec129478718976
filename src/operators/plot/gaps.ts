// Which waits between the values of a series are gaps. That is known only at the end, so their lengths are tallied.

const BINS_IN_DOUBLING = 4;
/** A wait is a gap if it is this many times the usual one, or fewer times if a row in it had no value. */
const [TIMES_USUAL, TIMES_USUAL_PAST_EMPTY] = [5, 1.5];

export class Waits {
  private readonly bins = new Map<number, { count: number }>();
  private total = 0;
  /** The last bin and its bounds, as most waits are like the one before. */
  private bin = { count: 0 };
  private above = 0;
  private upTo = 0;

  add(wait: number): void {
    if (wait === 0) return;
    if (wait <= this.above || wait > this.upTo) {
      const number = Math.ceil(Math.log2(wait) * BINS_IN_DOUBLING);
      this.bins.set(number, (this.bin = this.bins.get(number) ?? { count: 0 }));
      this.above = boundOf(number - 1);
      this.upTo = boundOf(number);
    }
    this.bin.count++;
    this.total++;
  }

  gapTest(): (wait: number, isPastEmpty: boolean) => boolean {
    const usual = this.upperQuartile();
    return (wait, isPastEmpty) => wait > usual * (isPastEmpty ? TIMES_USUAL_PAST_EMPTY : TIMES_USUAL);
  }

  private upperQuartile(): number {
    let rest = Math.floor((this.total - 1) * 0.75);
    for (const [number, { count }] of [...this.bins].sort(([one], [other]) => one - other))
      if ((rest -= count) < 0) return boundOf(number);
    return Infinity;
  }
}

function boundOf(bin: number): number {
  return 2 ** (bin / BINS_IN_DOUBLING);
}
