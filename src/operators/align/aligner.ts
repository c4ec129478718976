import type { DropListener, DropReason, Ledger, PortAccounts } from "../../core/messages/ledger.js";
import { type Messages, NO_MESSAGE, type Rename } from "../../core/messages/messages.js";
import type { Operator, PortProgress } from "../../core/messages/operator.js";
import { behindOthers } from "../../core/messages/max-wait.js";
import type { Results } from "../../core/messages/results.js";
import { Instant, ticksAt } from "../../core/time/instant.js";
import type { Cursor, SavedCursor } from "./cursor.js";
import { type Alignment, Matcher } from "./matcher.js";
import { prune } from "./prune.js";
import { GridTimes } from "./times/grid.js";
import { LeadTimes } from "./times/lead.js";
import type { OutputTimes, SavedOutputTimes } from "./times/output-times.js";
import { PairedTimes } from "./times/pairs.js";
import { UnionTimes } from "./times/union.js";

export interface SavedAligner {
  cursors: SavedCursor[];
  outputTimes: SavedOutputTimes;
}

const FEWEST_TO_PRUNE = 16;

/** Finds for each output time the message of every port under that port's rule. A subclass makes results of those sets. */
export abstract class Aligner implements Operator<SavedAligner> {
  readonly matcher: Matcher;
  readonly ledgers: Ledger[];
  abstract readonly results: Results;
  protected readonly sets: Results;
  private readonly outputTimes: OutputTimes;
  /** How many messages had been read at the last tidying. */
  private readAtTidy = 0;
  private hadBacklog = false;

  constructor(
    messages: Messages,
    alignment: Alignment,
    listener: DropListener,
    private readonly missReason: DropReason = "unmatched",
  ) {
    const matcher = (this.matcher = new Matcher(messages, alignment, listener));
    this.ledgers = matcher.cursors.map(({ ledger }) => ledger);
    this.sets = matcher.sets;
    if (alignment.every) this.outputTimes = new GridTimes(matcher, alignment.every);
    else if (alignment.oneToOne) this.outputTimes = new PairedTimes(matcher);
    else this.outputTimes = alignment.how === "outer" ? new UnionTimes(matcher) : new LeadTimes(matcher, missReason);
  }

  get awaited(): number {
    return this.matcher.awaited;
  }

  offer(port: number, message: number): void {
    const cursor = this.matcher.cursors[port];
    cursor.ledger.read++;
    cursor.idle = false;
    cursor.order.offer(message);
  }

  offerAll(port: number, messages: Int32Array, areRising: boolean): void {
    const cursor = this.matcher.cursors[port];
    cursor.ledger.read += messages.length;
    cursor.idle = false;
    cursor.order.offerAll(messages, areRising);
  }

  close(port: number): void {
    this.matcher.cursors[port].order.close();
  }

  giveUp(port: number): boolean {
    const silent = this.matcher.cursors[port];
    if (silent.idle || !this.isWaitedFor(port)) return false;
    silent.order.releaseAll();
    return (silent.idle = this.matcher.anyIdle = true);
  }

  limitWait(most: Instant): boolean {
    const { awaited, cursors } = this.matcher;
    const [lead, silent] = [cursors[0], cursors[awaited]];
    const through = behindOthers(
      cursors.map(({ order }) => order),
      awaited,
      most,
    );
    // Where the lead has had no row, there is no result to wait.
    if (this.outputTimes instanceof LeadTimes && through.compare(lead.order.newestTime()) > 0)
      through.copy(lead.order.newestTime());
    if (!through.finite || !this.holdsUpResults(awaited) || through.compare(silent.waitedThrough) <= 0) return false;
    silent.order.passThrough(silent.waitedThrough.copy(through));
    return true;
  }

  pass(port: number, time: Instant): void {
    this.matcher.cursors[port].order.passThrough(time);
  }

  horizon(): Instant {
    return new Instant().copy(this.outputTimes.horizon());
  }

  progress(): PortProgress[] {
    return this.matcher.cursors.map(({ order }, port) => ({
      newest: order.newestTime(),
      previous: order.previous,
      isAwaited: port === this.awaited && this.holdsUpResults(port),
    }));
  }

  queuedAt(port: number): number {
    return this.matcher.cursors[port].queue.size;
  }

  abstract step(): boolean;

  /** Adds to the sets. Returns whether there may be more. */
  protected align(): boolean {
    this.outputTimes.run();
    return this.sets.full || (this.outputTimes.isBusy ?? false);
  }

  tidy(isRoutine = false): void {
    const horizon = this.outputTimes.horizon();
    for (const cursor of this.matcher.cursors) cursor.expire(horizon);
    const read = this.ledgers.reduce((sum, ledger) => sum + ledger.read, 0);
    const queued = this.matcher.cursors.reduce((sum, { queue }) => sum + queue.size, 0);
    // While results flow, the queues hold only the last few of the messages that were read.
    const hasBacklog = queued > FEWEST_TO_PRUNE && queued * 2 > read - this.readAtTidy;
    // One batch that waits for the next of another input looks the same, but only once.
    if (hasBacklog && (this.hadBacklog || !isRoutine)) prune(this.matcher, this.missReason);
    this.hadBacklog = hasBacklog;
    this.readAtTidy = read;
  }

  accounts(): PortAccounts[] {
    return this.matcher.cursors.map((cursor, port) =>
      cursor.ledger.accounts(cursor.pending() + (this.outputTimes.holding?.(port) ?? 0)),
    );
  }

  /** The first and the newest time of a port, since the operator was made. */
  extent(port: number): [bigint, bigint] | undefined {
    const { first, newest } = this.matcher.cursors[port].order;
    return first.finite && newest !== NO_MESSAGE
      ? [first.ticks, ticksAt(this.matcher.messages.times, newest)]
      : undefined;
  }

  save(rename: Rename): SavedAligner {
    return {
      cursors: this.matcher.cursors.map((cursor) => cursor.save(rename)),
      outputTimes: this.outputTimes.save?.(rename) ?? {},
    };
  }

  load(saved: SavedAligner, rename: Rename): void {
    this.matcher.cursors.forEach((cursor, port) => {
      cursor.load(saved.cursors[port], rename);
    });
    this.outputTimes.load?.(saved.outputTimes, rename);
  }

  /** Whether another port has messages that cannot go on without it. */
  private isWaitedFor(port: number): boolean {
    const { cursors } = this.matcher;
    const hasWaiting = (cursor: Cursor, other: number) =>
      other !== port && cursor.queue.size + (this.outputTimes.holding?.(other) ?? 0) > 0;
    return !cursors[port].order.closed && (cursors.some(hasWaiting) || this.outputTimes.isUnderWay?.() === true);
  }

  private holdsUpResults(port: number): boolean {
    return (
      this.isWaitedFor(port) && !(this.outputTimes instanceof LeadTimes && this.matcher.cursors[0].queue.size === 0)
    );
  }
}
