import { THRESHOLDS } from "../thresholds.js";
import { Instant } from "../time/instant.js";
import { type DropListener, Ledger, type PortAccounts, type SavedLedger } from "./ledger.js";
import type { Messages, Rename } from "./messages.js";
import type { Operator, PortProgress } from "./operator.js";
import { Order, type OrderRules, type SavedOrder } from "./order.js";
import { Queue, type SavedQueue } from "./queue.js";
import type { Range } from "./range.js";
import { Results } from "./results.js";

export interface SinglePortParts {
  messages: Messages;
  /** Without these, messages are taken as they come. */
  order: OrderRules | undefined;
  range: Range;
  /** Whether it is also given the messages that are out of range, and drops them itself. */
  seesAll: boolean;
  listener: DropListener;
}

export interface SavedSinglePort {
  ledger: SavedLedger;
  order?: SavedOrder;
  queued?: SavedQueue;
}

/** The base of an operator that works through the messages of one port, a batch at a time. */
export abstract class SinglePortOperator implements Operator<SavedSinglePort> {
  readonly awaited = 0;
  readonly results: Results;
  readonly ledgers: Ledger[];
  protected readonly ledger: Ledger;
  protected readonly order: Order | undefined;
  protected readonly queue: Queue;
  protected isClosed = false;
  /** Without an order, the time of the last message stands for the newest. */
  private readonly last = new Instant();
  private readonly passed = new Instant();

  constructor(protected readonly port: SinglePortParts) {
    this.results = new Results(1, port.messages.memory);
    this.ledger = new Ledger(0, port.listener);
    this.ledgers = [this.ledger];
    this.order = port.order && new Order(port.messages, port.order, this.ledger);
    this.queue = this.order?.queue ?? new Queue();
  }

  /** Each message must come to be used, dropped, refused or held. */
  protected abstract process(messages: Int32Array): void;

  /** How many of the messages that it has processed are yet to be decided. */
  protected held(): number {
    return 0;
  }

  offer(_port: number, message: number): void {
    this.ledger.read++;
    if (this.order) this.order.offer(message);
    else this.queue.push(message);
  }

  offerAll(_port: number, messages: Int32Array, areRising: boolean): void {
    this.ledger.read += messages.length;
    if (this.order) this.order.offerAll(messages, areRising);
    else this.queue.pushAll(messages);
  }

  close(): void {
    this.isClosed = true;
    this.order?.close();
  }

  step(): boolean {
    while (this.queue.size > 0 && !this.results.full) this.processNext(THRESHOLDS.vectorRows);
    return this.queue.size > 0;
  }

  giveUp(): boolean {
    return false;
  }

  pass(_port: number, time: Instant): void {
    this.order?.passThrough(time);
    this.passed.copy(time);
  }

  horizon(): Instant {
    if (this.queue.size > 0) return new Instant();
    return new Instant().copy(this.order?.watermark() ?? this.passed);
  }

  progress(): PortProgress[] {
    return [{ newest: this.order?.newestTime() ?? this.last, previous: this.order?.previous, isAwaited: false }];
  }

  tidy(): void {
    // Nothing waits for a match.
  }

  accounts(): PortAccounts[] {
    return [this.ledger.accounts((this.order?.heldBack ?? 0) + this.queue.size + this.held())];
  }

  save(rename: Rename): SavedSinglePort {
    return { ledger: this.ledger.save(), order: this.order?.save(rename), queued: this.queue.save(rename) };
  }

  load({ ledger, order, queued = [] }: SavedSinglePort, rename: Rename): void {
    this.ledger.load(ledger);
    if (order) this.order?.load(order, rename);
    this.queue.load(queued, rename);
  }

  protected processNext(most: number): void {
    const { range, seesAll } = this.port;
    const messages = this.queue.takeSome(most);
    this.last.load(this.port.messages.times, messages[messages.length - 1]);
    this.process(seesAll || !range.isBounded ? messages : messages.filter((message) => this.isWanted(message)));
  }

  /** Drops it if it is not. */
  protected isWanted(message: number): boolean {
    return this.port.range.admits(this.port.messages.times, message, this.ledger);
  }
}
