import { NO_MESSAGE } from "../../core/messages/messages.js";
import { Instant } from "../../core/time/instant.js";

/** How far one port's message is from the other port's messages on either side. An exact hit is 0 on both. */
export interface Gaps {
  before?: bigint;
  after?: bigint;
}

export interface Samples {
  /** From lead rows to the other port. */
  fromLead: Gaps[];
  /** From the other port's rows to the lead. */
  fromOther: Gaps[];
}

export const MOST_SAMPLES = 512;
/** While rows match well, since to sample costs a join several percent. A poor match then has a longer rest, at the same stride. */
export const FEW_SAMPLES = 64;
const HIT: Gaps = { before: 0n, after: 0n };

/** Keeps an evenly thinned sample of the gaps between the lead and one other port, to explain a poor match. */
export class GapSampler implements Samples {
  fromLead: Gaps[] = [];
  fromOther: Gaps[] = [];
  private stride = 1;
  /** A message of the other port whose neighbours in the lead are being looked for. */
  private readonly watched = new Instant();
  private readonly lastBeforeWatched = new Instant();
  private untilLeadSample = 1;

  /**
   * Takes a lead time and the other port's messages around it, and thins the sample if that has reached `most`. Returns how many
   * lead times to pass before the next.
   */
  observe(time: Instant, times: Float64Array, before: number, after: number, most = MOST_SAMPLES): number {
    if (this.watched.finite) {
      if (time.compare(this.watched) < 0) this.lastBeforeWatched.copy(time);
      else {
        this.fromOther.push(gapsAround(this.watched, this.lastBeforeWatched, time));
        this.watched.set(-Infinity, 0);
      }
    } else this.untilLeadSample = 1;
    if (--this.untilLeadSample === 0) this.sampleLead(time, times, before, after, most);
    return this.watched.finite ? 1 : this.untilLeadSample;
  }

  private sampleLead(time: Instant, times: Float64Array, before: number, after: number, most: number): void {
    const timeOf = (message: number) => (message === NO_MESSAGE ? undefined : new Instant().load(times, message));
    this.fromLead.push(gapsAround(time, timeOf(before), timeOf(after)));
    if (!this.watched.finite && after !== NO_MESSAGE) {
      this.watched.load(times, after);
      this.lastBeforeWatched.copy(time);
    }
    if (this.fromLead.length >= most) {
      this.fromLead = thin(this.fromLead);
      if (this.fromOther.length >= most / 2) this.fromOther = thin(this.fromOther);
      // An odd stride keeps the sample from falling in step with an even ratio of rates.
      this.stride = this.stride * 2 + 1;
    }
    this.untilLeadSample = this.stride;
  }
}

function gapsAround(time: Instant, before: Instant | undefined, after: Instant | undefined): Gaps {
  if (before?.compare(time) === 0 || after?.compare(time) === 0) return HIT;
  return { before: before && time.ticksSince(before), after: after?.ticksSince(time) };
}

/** Keeps half, alternating between the first and the second of each two. */
function thin(samples: Gaps[]): Gaps[] {
  return samples.filter((_, index) => index % 4 === 0 || index % 4 === 3);
}
