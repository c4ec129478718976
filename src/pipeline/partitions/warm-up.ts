// How much of each input a thread reads before its partition, to guess the state there. Too little wastes the whole partition.
import { THRESHOLDS } from "../../core/thresholds.js";

const GROWTH = 4;
/** A boundary falls anywhere in a window, so the next may have more of it behind it. */
const MARGIN = 3;

export class WarmUp {
  bytes = THRESHOLDS.warmUpBytes;
  private readonly most = THRESHOLDS.partitionBytes / 2;

  /** A true state has rows from so many bytes in its open windows. One that is out of reach may be a quiet key's, which needs none. */
  noteState(bytes: number): void {
    if (bytes <= this.most) this.raise(bytes * MARGIN);
  }

  noteMiss(): void {
    this.raise(this.bytes * GROWTH);
  }

  private raise(bytes: number): void {
    this.bytes = Math.max(this.bytes, Math.min(Math.ceil(bytes), this.most));
  }
}
