import type { Zone } from "./zone.js";

/** A step back of up to a minute is taken for disorder, and not for the clock being set back. */
const JITTER_SECONDS = 60;

export interface SavedWallClock {
  last: number | null;
  step: number;
  repeats: number;
  repeatsBefore: number;
}

/** Gives zoneless times their offsets. In the hour that a zone repeats, the order of the rows decides. */
export class WallClock {
  /** Whether a time has been placed in the second pass of a repeated hour. */
  hasRepeated = false;
  private plainFrom = 0;
  private plainUntil = 0;
  private offset = 0;
  /** The last instant, the step that led to it, and how many rows had it and the one before it. */
  private last = NaN;
  private step = 0;
  private repeats = 0;
  private repeatsBefore = 0;

  constructor(
    readonly zone: Zone,
    private readonly newestFirst: boolean,
  ) {}

  /** In seconds, or NaN for a time that the zone skips. */
  offsetAt(wall: number): number {
    const offset = wall >= this.plainFrom && wall < this.plainUntil ? this.offset : this.lookUp(wall);
    const instant = wall - offset;
    if (instant === this.last) this.repeats++;
    else if (!Number.isNaN(instant)) {
      this.step = Math.abs(instant - this.last) || 0;
      this.repeatsBefore = this.repeats;
      this.repeats = 1;
      this.last = instant;
    }
    return offset;
  }

  save(): SavedWallClock {
    const { last, step, repeats, repeatsBefore } = this;
    return { last: Number.isNaN(last) ? null : last, step, repeats, repeatsBefore };
  }

  load({ last, step, repeats, repeatsBefore }: SavedWallClock): void {
    Object.assign(this, { last: last ?? NaN, step, repeats, repeatsBefore });
  }

  private lookUp(wall: number): number {
    const offsets = this.zone.offsetsAt(Math.floor(wall));
    if (offsets.length === 0) return NaN;
    if (offsets.length === 1) {
      [this.plainFrom, this.plainUntil] = this.zone.plainStretchAt(Math.floor(wall) - offsets[0]);
      return (this.offset = offsets[0]);
    }
    const [first, second] = this.newestFirst ? offsets.toReversed() : offsets;
    const stepBack = (this.last - (wall - first)) * (this.newestFirst ? -1 : 1);
    // An hourly log shows the repeated hour as one time that comes twice as often as the time before it.
    const comesAgain = stepBack === 0 && this.step >= Math.abs(first - second) && this.repeats >= this.repeatsBefore;
    const offset = stepBack > JITTER_SECONDS || comesAgain ? second : first;
    this.hasRepeated ||= offset === offsets[1];
    return offset;
  }
}
