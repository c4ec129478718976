const LONGEST_TIMER = 2 ** 31 - 1;

/** Lets one waiter sleep until anything that it cares about has happened. */
export class Notifier {
  private isNotified = false;
  private wake: (() => void) | undefined;

  readonly notify = (): void => {
    this.isNotified = true;
    this.wake?.();
  };

  /** Returns at once if it has been notified since the last wait. */
  async wait(milliseconds = Infinity): Promise<void> {
    if (!this.isNotified) {
      const timer =
        milliseconds < Infinity
          ? setTimeout(this.notify, Math.min(Math.max(milliseconds, 1), LONGEST_TIMER))
          : undefined;
      await new Promise<void>((resolve) => (this.wake = resolve));
      clearTimeout(timer);
    }
    this.isNotified = false;
    this.wake = undefined;
  }
}

/** Gives signals, timers and finished I/O their turn. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}
