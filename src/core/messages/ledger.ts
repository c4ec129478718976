export const DROP_REASONS = [
  "unmatched",
  "unrouted",
  "no-control",
  "late",
  "duplicate",
  "jump",
  "out-of-range",
  "filtered",
] as const;
export type DropReason = (typeof DROP_REASONS)[number];

/**
 * Hears of each dropped message. `rival` is the newer message that made a late one late, if there is one. It returns
 * true to take the message back, as one that is counted elsewhere.
 */
export interface DropListener {
  (port: number, message: number, reason: DropReason, rival: number): boolean;
  /** Whether it would do nothing about any message that is dropped for this reason. */
  ignores?: (reason: DropReason) => boolean;
}

export interface SavedLedger {
  read: number;
  used: number;
  dropped: Partial<Record<DropReason, number>>;
}

export interface PortAccounts extends SavedLedger {
  pending: number;
}

/** The counts of one port. */
export class Ledger {
  read = 0;
  used = 0;
  private readonly dropped = new Float64Array(DROP_REASONS.length);

  constructor(
    private readonly port: number,
    private readonly listener: DropListener,
  ) {}

  countOf(reason: DropReason): number {
    return this.dropped[DROP_REASONS.indexOf(reason)];
  }

  /** Takes back a message that has turned out to be a bad row, which its input counts. */
  refuse(): void {
    this.read--;
  }

  drop(message: number, reason: DropReason, rival = 0): void {
    if (this.listener(this.port, message, reason, rival)) this.refuse();
    else this.dropped[reason === "unmatched" ? 0 : reason === "unrouted" ? 1 : DROP_REASONS.indexOf(reason)]++;
  }

  /** The first so many of a list. */
  dropAll(messages: Int32Array, count: number, reason: DropReason): void {
    if (this.listener.ignores?.(reason)) this.dropped[DROP_REASONS.indexOf(reason)] += count;
    else for (let index = 0; index < count; index++) this.drop(messages[index], reason);
  }

  /** The listener must ignore them. */
  dropUnrouted(count: number): void {
    this.dropped[1] += count;
  }

  save(): SavedLedger {
    const dropped: SavedLedger["dropped"] = {};
    DROP_REASONS.forEach((reason, index) => {
      if (this.dropped[index] > 0) dropped[reason] = this.dropped[index];
    });
    return { read: this.read, used: this.used, dropped };
  }

  load(saved: SavedLedger): void {
    this.read = this.used = 0;
    this.dropped.fill(0);
    this.add(saved);
  }

  add({ read, used, dropped }: SavedLedger): void {
    this.read += read;
    this.used += used;
    DROP_REASONS.forEach((reason, index) => (this.dropped[index] += dropped[reason] ?? 0));
  }

  /** Gives its counts, and starts again from zero. */
  take(): SavedLedger {
    const saved = this.save();
    this.load({ read: 0, used: 0, dropped: {} });
    return saved;
  }

  accounts(pending: number): PortAccounts {
    const { read, used, dropped } = this.save();
    return { read, used, pending, dropped };
  }
}
