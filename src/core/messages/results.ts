import type { Instant } from "../time/instant.js";
import { NO_MESSAGE } from "./messages.js";

const MESSAGES_IN_BATCH = 4096;
/** A batch costs something for each port, which many ports must not pay for a few sets. */
const FEWEST_SETS = 256;

/** A batch of the aligner's results. Each set is an output time and a message, or NO_MESSAGE, for every port. */
export class Sets {
  count = 0;
  readonly capacity: number;
  /** Port `port` of set `set` is at `set * width + port`. */
  readonly messages: Int32Array;
  /** Laid out like `messages`: the second of two messages to interpolate between, or NO_MESSAGE. */
  readonly later: Int32Array;
  /** The message whose time is the output time, or NO_MESSAGE for a time on a grid. */
  readonly origins: Int32Array;
  /** The output times of the sets that have no origin. */
  readonly gridTimes: Float64Array;

  constructor(readonly width: number) {
    this.capacity = Math.max(FEWEST_SETS, Math.ceil(MESSAGES_IN_BATCH / width));
    this.messages = new Int32Array(this.capacity * width);
    this.later = new Int32Array(this.capacity * width);
    this.origins = new Int32Array(this.capacity);
    this.gridTimes = new Float64Array(this.capacity * 2);
  }

  get full(): boolean {
    return this.count === this.capacity;
  }

  /** Begins a set, and returns the place of its first port. */
  add(time: Instant, origin: number): number {
    if (origin === NO_MESSAGE) time.store(this.gridTimes, this.count * 2);
    this.origins[this.count] = origin;
    return this.count++ * this.width;
  }
}
