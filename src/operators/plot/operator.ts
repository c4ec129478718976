import { type DropListener, Ledger, type PortAccounts } from "../../core/messages/ledger.js";
import type { Messages, Rename } from "../../core/messages/messages.js";
import type { Operator, PortProgress } from "../../core/messages/operator.js";
import { Order, type OrderRules } from "../../core/messages/order.js";
import { loadPorts, type OrderedPort, type SavedPorts, savePorts } from "../../core/messages/ordered-port.js";
import type { Range } from "../../core/messages/range.js";
import { Results } from "../../core/messages/results.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import { Instant } from "../../core/time/instant.js";
import type { Sampler } from "./sampler.js";

/** Hands each port's messages to the sampler, in the order of their times. It emits nothing, so no port waits for another. */
export class PlotOperator implements Operator<SavedPorts> {
  readonly results: Results;
  readonly ledgers: Ledger[];
  awaited = 0;
  private readonly ports: OrderedPort[];

  constructor(
    private readonly messages: Messages,
    rules: readonly OrderRules[],
    private readonly range: Range,
    listener: DropListener,
    private readonly sampler: Sampler,
  ) {
    this.results = new Results(1, messages.memory);
    this.ledgers = rules.map((_, port) => new Ledger(port, listener));
    this.ports = this.ledgers.map((ledger, port) => ({ ledger, order: new Order(messages, rules[port], ledger) }));
  }

  offer(port: number, message: number): void {
    this.ledgers[port].read++;
    this.ports[port].order.offer(message);
  }

  offerAll(port: number, messages: Int32Array, areRising: boolean): void {
    this.ledgers[port].read += messages.length;
    this.ports[port].order.offerAll(messages, areRising);
  }

  close(port: number): void {
    this.ports[port].order.close();
  }

  giveUp(): boolean {
    return false;
  }

  pass(port: number, time: Instant): void {
    this.ports[port].order.passThrough(time);
  }

  horizon(): Instant {
    return new Instant().copy(this.ports[this.awaited].order.watermark());
  }

  progress(): PortProgress[] {
    return this.ports.map(({ order }) => ({ newest: order.newestTime(), previous: order.previous, isAwaited: false }));
  }

  /** It reads on in the port that is furthest behind, as pipes that one program feeds keep pace with one another. */
  step(): boolean {
    this.ports.forEach(({ order }, port) => {
      while (order.queue.size > 0) this.take(port, order.queue.takeSome(THRESHOLDS.vectorRows));
      if (this.horizon().compare(order.watermark()) > 0) this.awaited = port;
    });
    return false;
  }

  tidy(): void {
    // Nothing waits for a match.
  }

  accounts(): PortAccounts[] {
    return this.ports.map(({ ledger, order }) => ledger.accounts(order.heldBack + order.queue.size));
  }

  save(rename: Rename): SavedPorts {
    return savePorts(this.ports, rename);
  }

  load(saved: SavedPorts, rename: Rename): void {
    loadPorts(this.ports, saved, rename);
  }

  private take(port: number, messages: Int32Array): void {
    const ledger = this.ledgers[port];
    const isWanted = (message: number) => this.range.admits(this.messages.times, message, ledger);
    const wanted = this.range.isBounded ? messages.filter(isWanted) : messages;
    ledger.used += wanted.length;
    if (wanted.length > 0) this.sampler.add(wanted);
  }
}
