// The outputs that hold bytes which are not written yet, so that many outputs can share one allowance of memory.
import { THRESHOLDS } from "../core/thresholds.js";

interface Sender {
  send(): void;
  sendSoon(): void;
}

export class Backlog {
  private readonly senders = new Set<Sender>();
  private bytes = 0;

  /** `beforeSending` does what must come before any of those bytes reaches a file. */
  constructor(private readonly beforeSending: () => void) {}

  /** An output's buffer has grown or, with a negative number, has been passed on. */
  count(sender: Sender, bytes: number): void {
    this.bytes += bytes;
    if (bytes > 0) this.senders.add(sender);
    else this.senders.delete(sender);
  }

  sendIfFull(): void {
    if (this.bytes > THRESHOLDS.backlogBytes) this.send();
  }

  sendSoon(): void {
    this.beforeSending();
    for (const sender of this.senders) sender.sendSoon();
  }

  send(): void {
    this.beforeSending();
    for (const sender of this.senders) sender.send();
  }
}
