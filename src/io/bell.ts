const LONGEST_TIMER = 2 ** 31 - 1;

/** Lets one waiter sleep until anything that it cares about has happened. */
export class Bell {
  private hasRung = false;
  private wake: (() => void) | undefined;

  readonly ring = (): void => {
    this.hasRung = true;
    this.wake?.();
  };

  /** Returns at once if the bell has rung since the last wait. */
  async wait(milliseconds = Infinity): Promise<void> {
    if (!this.hasRung) {
      const timer =
        milliseconds < Infinity ? setTimeout(this.ring, Math.min(Math.max(milliseconds, 1), LONGEST_TIMER)) : undefined;
      await new Promise<void>((resolve) => (this.wake = resolve));
      clearTimeout(timer);
    }
    this.hasRung = false;
    this.wake = undefined;
  }
}

/** Gives signals, timers and finished I/O their turn. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}
