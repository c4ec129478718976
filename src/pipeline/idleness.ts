import type { Operator } from "../core/messages/operator.js";
import { uptime } from "../core/uptime.js";

interface Heard {
  read: number;
  at: number;
  isGivenUp: boolean;
}

interface Wait {
  port: number;
  since: number;
  /** Whether another port has spoken during it. Silence that all ports share holds nothing up, and does not count. */
  isPressing: boolean;
}

/** Gives up a port that has kept the others waiting for too long by the wall clock. */
export class Idleness {
  private readonly heard: Heard[];
  private wait: Wait | undefined;

  constructor(
    private readonly operator: Pick<Operator, "awaited" | "giveUp" | "ledgers">,
    private readonly timeout: number,
    /** Whether a port has been given up already, before the run could start. */
    wasIdle: (port: number) => boolean,
    private readonly now = uptime,
  ) {
    this.heard = operator.ledgers.map(({ read }, port) => ({ read, at: now(), isGivenUp: wasIdle(port) }));
  }

  get isPressing(): boolean {
    return this.wait?.isPressing ?? false;
  }

  /** Time in which the run did not listen is nobody's silence. */
  excuse(milliseconds: number): void {
    if (this.wait) this.wait.since += milliseconds;
  }

  /** Returns 0 if the awaited port was given up, and otherwise the milliseconds until that is worth trying. */
  giveUpIfIdle(): number {
    const wait = this.observe();
    const heard = this.heard[wait.port];
    const remaining = wait.since + this.timeout - this.now();
    if (remaining > 0 && !heard.isGivenUp) return remaining;
    wait.isPressing = this.operator.giveUp(wait.port);
    heard.isGivenUp ||= wait.isPressing;
    return wait.isPressing ? 0 : Infinity;
  }

  private observe(): Wait {
    const { awaited: port, ledgers } = this.operator;
    const now = this.now();
    const speakers = this.heard.filter((heard, index) => {
      const { read } = ledgers[index];
      return read !== heard.read && Object.assign(heard, { read, at: now, isGivenUp: false });
    });
    const last = this.wait;
    if (!last || speakers.includes(this.heard[port])) return (this.wait = { port, since: now, isPressing: false });
    if (last.port !== port) {
      // Ports that fell silent together are given up together, and not one timeout after another.
      const isPressing = last.isPressing && this.heard[last.port].isGivenUp;
      return (this.wait = { port, since: isPressing ? Math.max(last.since, this.heard[port].at) : now, isPressing });
    }
    return speakers.length > 0 && !last.isPressing ? (this.wait = { port, since: now, isPressing: true }) : last;
  }
}
