// How much of each input a thread reads before its partition, to guess the state there. Too little wastes the whole partition.
import { THRESHOLDS } from "../../core/thresholds.js";

const GROWTH = 4;
/** A boundary falls anywhere in a window, so the next may have more of it behind it. */
const MARGIN = 3;
const FADING = 0.8;

export class WarmUp {
  bytes = THRESHOLDS.warmUpBytes;
  private readonly most = THRESHOLDS.partitionBytes / 2;
  /** The most that open windows have had, fading with each state. */
  private lately = 0;

  /** Whether guesses stand a chance. */
  get isEnough(): boolean {
    return this.lately <= this.most;
  }

  /** Of a true state, whose open windows have rows from so many bytes. */
  noteWindows(bytes: number): void {
    this.raise(bytes * MARGIN);
    this.lately = Math.max(bytes, this.lately * FADING);
  }

  noteMiss(): void {
    this.raise(this.bytes * GROWTH);
  }

  private raise(bytes: number): void {
    this.bytes = Math.max(this.bytes, Math.min(Math.ceil(bytes), this.most));
  }
}
