// Which waits between the values of a series are gaps. That is known only at the end, so their lengths are tallied.
import { remembered } from "../../core/remembered.js";

const BINS_IN_DOUBLING = 4;
/** A wait is a gap if it is this many times the usual one, or fewer times if a row in it had no value. */
const [TIMES_USUAL, TIMES_USUAL_PAST_EMPTY] = [5, 1.5];

interface Bin {
  count: number;
  above: number;
  upTo: number;
}

export class Waits {
  private readonly bins = new Map<number, Bin>();
  private total = 0;
  /** The last one, as most waits are like the one before. */
  private bin: Bin = { count: 0, above: 0, upTo: 0 };

  add(wait: number): void {
    if (wait === 0) return;
    if (wait <= this.bin.above || wait > this.bin.upTo) {
      const number = Math.ceil(Math.log2(wait) * BINS_IN_DOUBLING);
      this.bin = remembered(this.bins, number, () => newBin(number));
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
    for (const { count, upTo } of [...this.bins.values()].sort((one, other) => one.upTo - other.upTo))
      if ((rest -= count) < 0) return upTo;
    return Infinity;
  }
}

function newBin(number: number): Bin {
  return { count: 0, above: 2 ** ((number - 1) / BINS_IN_DOUBLING), upTo: 2 ** (number / BINS_IN_DOUBLING) };
}
