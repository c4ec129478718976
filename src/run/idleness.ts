import type { Operator } from "../operators/operator.js";

/** Tells by the wall clock how long each port has been silent. */
export class Idleness {
  private readonly heard: { read: number; at: number }[];

  constructor(
    private readonly operator: Operator,
    private readonly timeout: number,
    /** Whether a port has been given up already, before the run could start. */
    wasIdle: (port: number) => boolean,
  ) {
    this.heard = operator.ledgers.map(({ read }, port) => ({
      read,
      at: wasIdle(port) ? -Infinity : performance.now(),
    }));
  }

  /** Time in which the run did not listen is nobody's silence. */
  excuse(milliseconds: number): void {
    for (const heard of this.heard) heard.at += milliseconds;
  }

  /** Milliseconds until a port has been silent for too long. */
  remaining(port: number): number {
    const now = performance.now();
    this.heard.forEach((heard, index) => {
      const { read } = this.operator.ledgers[index];
      if (read !== heard.read) Object.assign(heard, { read, at: now });
    });
    return this.heard[port].at + this.timeout - now;
  }
}
