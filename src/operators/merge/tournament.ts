import type { Instant } from "../../core/time/instant.js";

/** A tree of winners: it knows which of several entrants has the earliest time, and on a tie the first of those. */
export class Tournament {
  private readonly leaves: number;
  private readonly times: Float64Array;
  /** The children of node `n` are `2n` and `2n + 1`. */
  private readonly winners: Int32Array;

  /** All begin at infinity. */
  constructor(entrants: number) {
    const leaves = (this.leaves = 2 ** Math.ceil(Math.log2(entrants)));
    this.times = Float64Array.from({ length: leaves * 2 }, (_, place) => (place % 2 ? 0 : Infinity));
    const winners = (this.winners = Int32Array.from({ length: leaves * 2 }, (_, node) => node - leaves));
    for (let node = leaves - 1; node > 0; node--) winners[node] = winners[node * 2];
  }

  get winner(): number {
    return this.winners[1];
  }

  set(entrant: number, time: Instant): void {
    const { times, winners } = this;
    time.store(times, entrant * 2);
    let { high, low } = time;
    for (let node = this.leaves + entrant, winner = entrant; node > 1; winners[(node >>= 1)] = winner) {
      const rival = winners[node ^ 1];
      const rivalHigh = times[rival * 2];
      const rivalLow = times[rival * 2 + 1];
      if (rivalHigh === high ? rivalLow < low || (rivalLow === low && rival < winner) : rivalHigh < high) {
        winner = rival;
        high = rivalHigh;
        low = rivalLow;
      }
    }
  }
}
