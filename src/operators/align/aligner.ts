import type { DropListener, DropReason, Ledger, PortAccounts } from "../../core/messages/ledger.js";
import { type Messages, NO_MESSAGE, type Rename } from "../../core/messages/messages.js";
import type { Operator } from "../../core/messages/operator.js";
import type { Results } from "../../core/messages/results.js";
import { ticksAt } from "../../core/time/instant.js";
import type { SavedCursor } from "./cursor.js";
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
    const { cursors } = this.matcher;
    const silent = cursors[port];
    const isWaitedFor = cursors.some(
      (cursor, other) => other !== port && cursor.queue.size + (this.outputTimes.holding?.(other) ?? 0) > 0,
    );
    if (silent.idle || silent.order.closed || !(isWaitedFor || this.outputTimes.isUnderWay?.())) return false;
    silent.order.releaseAll();
    return (silent.idle = this.matcher.anyIdle = true);
  }

  abstract step(): boolean;

  /** Adds to the sets. Returns whether there may be more. */
  protected align(): boolean {
    this.outputTimes.run();
    return this.sets.full || (this.outputTimes.isBusy ?? false);
  }

  tidy(): void {
    const horizon = this.outputTimes.horizon();
    for (const cursor of this.matcher.cursors) cursor.expire(horizon);
    const read = this.ledgers.reduce((sum, ledger) => sum + ledger.read, 0);
    const queued = this.matcher.cursors.reduce((sum, { queue }) => sum + queue.size, 0);
    // While results flow, the queues hold only the last few of the messages that were read.
    if (queued > FEWEST_TO_PRUNE && queued * 2 > read - this.readAtTidy) prune(this.matcher, this.missReason);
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
}
