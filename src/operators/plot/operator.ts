import { type DropListener, Ledger, type PortAccounts, type SavedLedger } from "../../core/messages/ledger.js";
import type { Messages, Rename } from "../../core/messages/messages.js";
import type { Operator, PortProgress } from "../../core/messages/operator.js";
import { Order, type OrderRules, type SavedOrder } from "../../core/messages/order.js";
import type { SavedQueue } from "../../core/messages/queue.js";
import type { Range } from "../../core/messages/range.js";
import { Results } from "../../core/messages/results.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import { Instant } from "../../core/time/instant.js";
import type { Sampler } from "./sampler.js";

type SavedPlot = { ledger: SavedLedger; order: SavedOrder; queued: SavedQueue }[];

/** Hands each port's messages to the sampler, in the order of their times. It emits nothing, so no port waits for another. */
export class PlotOperator implements Operator<SavedPlot> {
  readonly results: Results;
  readonly ledgers: Ledger[];
  awaited = 0;
  private readonly orders: Order[];

  constructor(
    private readonly messages: Messages,
    rules: readonly OrderRules[],
    private readonly range: Range,
    listener: DropListener,
    private readonly sampler: Sampler,
  ) {
    this.results = new Results(1, messages.memory);
    this.ledgers = rules.map((_, port) => new Ledger(port, listener));
    this.orders = this.ledgers.map((ledger, port) => new Order(messages, rules[port], ledger));
  }

  offer(port: number, message: number): void {
    this.ledgers[port].read++;
    this.orders[port].offer(message);
  }

  offerAll(port: number, messages: Int32Array, areRising: boolean): void {
    this.ledgers[port].read += messages.length;
    this.orders[port].offerAll(messages, areRising);
  }

  close(port: number): void {
    this.orders[port].close();
  }

  giveUp(): boolean {
    return false;
  }

  pass(port: number, time: Instant): void {
    this.orders[port].passThrough(time);
  }

  horizon(): Instant {
    return new Instant().copy(this.orders[this.awaited].watermark());
  }

  progress(): PortProgress[] {
    return this.orders.map((order) => ({ newest: order.newestTime(), previous: order.previous, isAwaited: false }));
  }

  /** It reads on in the port that is furthest behind, as pipes that one program feeds keep pace with one another. */
  step(): boolean {
    this.orders.forEach((order, port) => {
      while (order.queue.size > 0) this.take(port, order.queue.takeSome(THRESHOLDS.vectorRows));
      if (this.horizon().compare(order.watermark()) > 0) this.awaited = port;
    });
    return false;
  }

  tidy(): void {
    // Nothing waits for a match.
  }

  accounts(): PortAccounts[] {
    return this.orders.map((order, port) => this.ledgers[port].accounts(order.heldBack + order.queue.size));
  }

  save(rename: Rename): SavedPlot {
    return this.orders.map((order, port) => ({
      ledger: this.ledgers[port].save(),
      order: order.save(rename),
      queued: order.queue.save(rename),
    }));
  }

  load(saved: SavedPlot, rename: Rename): void {
    this.orders.forEach((order, port) => {
      this.ledgers[port].load(saved[port].ledger);
      order.load(saved[port].order, rename);
      order.queue.load(saved[port].queued, rename);
    });
  }

  private take(port: number, messages: Int32Array): void {
    const ledger = this.ledgers[port];
    const isWanted = (message: number) => {
      if (this.range.includes(this.messages.times, message)) return true;
      ledger.drop(message, "out-of-range");
      return false;
    };
    const wanted = this.range.isBounded ? messages.filter(isWanted) : messages;
    ledger.used += wanted.length;
    if (wanted.length > 0) this.sampler.add(wanted);
  }
}
