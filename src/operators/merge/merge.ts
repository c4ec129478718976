import { type DropListener, Ledger, type PortAccounts } from "../../core/messages/ledger.js";
import type { Messages, Rename } from "../../core/messages/messages.js";
import type { Operator, PortProgress } from "../../core/messages/operator.js";
import { behindOthers } from "../../core/messages/max-wait.js";
import { Order, type OrderRules } from "../../core/messages/order.js";
import { loadPorts, type OrderedPort, type SavedPorts, savePorts } from "../../core/messages/ordered-port.js";
import type { Range } from "../../core/messages/range.js";
import { Results } from "../../core/messages/results.js";
import { Instant } from "../../core/time/instant.js";
import { BulkMerge } from "./bulk.js";
import { Tournament } from "./tournament.js";

interface MergePort extends OrderedPort {
  number: number;
  /** The time of its first queued message, or else the earliest that may still come. */
  next: Instant;
}

/** Emits the messages of all ports by time, and at equal times by port. */
export class MergeOperator implements Operator<SavedPorts> {
  readonly results: Results;
  readonly ledgers: Ledger[];
  awaited = 0;
  private readonly ports: MergePort[];
  private readonly tournament: Tournament;
  /** The ports whose `next` may be out of date. A step must not cost something for each of hundreds of ports. */
  private readonly stale = new Set<MergePort>();
  /** Those given up for their silence: until one speaks again, nothing waits for it. */
  private readonly idle = new Set<MergePort>();
  private readonly emitted = new Instant();
  private readonly bulk: BulkMerge | undefined;

  constructor(
    private readonly messages: Messages,
    rules: readonly OrderRules[],
    private readonly range: Range,
    listener: DropListener,
  ) {
    this.ledgers = rules.map((_, port) => new Ledger(port, listener));
    this.ports = this.ledgers.map((ledger, number) => ({
      number,
      ledger,
      order: new Order(messages, rules[number], ledger),
      next: new Instant(),
    }));
    this.tournament = new Tournament(rules.length);
    this.markAllStale();
    const { memory } = messages;
    this.results = new Results(1, memory);
    if (memory && !range.isBounded) this.bulk = new BulkMerge(memory, this.ports, this.results);
  }

  offer(port: number, message: number): void {
    this.hear(port, 1).offer(message);
  }

  offerAll(port: number, messages: Int32Array, areRising: boolean): void {
    this.hear(port, messages.length).offerAll(messages, areRising);
  }

  close(port: number): void {
    this.markStale(port).order.close();
  }

  giveUp(port: number): boolean {
    const silent = this.markStale(port);
    if (this.idle.has(silent) || !this.isWaitedFor(port)) return false;
    silent.order.releaseAll();
    this.idle.add(silent);
    return true;
  }

  limitWait(most: Instant): boolean {
    const { order } = this.markStale(this.awaited);
    const through = behindOthers(
      this.ports.map((port) => port.order),
      this.awaited,
      most,
    );
    if (!through.finite || !this.isWaitedFor(this.awaited) || through.compare(order.watermark()) < 0) return false;
    order.passThrough(through);
    return true;
  }

  pass(port: number, time: Instant): void {
    this.markStale(port).order.passThrough(time);
  }

  horizon(): Instant {
    return new Instant().copy(this.nextOf(this.ports[this.awaited]));
  }

  progress(): PortProgress[] {
    return this.ports.map(({ order }, port) => ({
      newest: order.newestTime(),
      previous: order.previous,
      isAwaited: port === this.awaited && this.isWaitedFor(port),
    }));
  }

  queuedAt(port: number): number {
    return this.ports[port].order.queue.size;
  }

  step(): boolean {
    const { ports, results, stale, tournament } = this;
    while (this.bulk?.run()) {
      this.emitted.load(this.messages.times, results.messages[results.count - 1]);
      this.markAllStale();
    }
    for (const port of stale) tournament.set(port.number, this.nextOf(port));
    stale.clear();
    let port;
    while ((port = ports[tournament.winner]).order.queue.size > 0 && !results.full) {
      const message = port.order.queue.take();
      this.emitted.copy(port.next);
      if (this.range.admits(this.messages.times, message, port.ledger)) {
        port.ledger.used++;
        results.add(port.number, message);
      }
      tournament.set(port.number, this.nextOf(port));
    }
    for (const { order } of this.idle) order.raiseFloor(this.emitted);
    if (port.next.high < Infinity) this.awaited = port.number;
    return results.full;
  }

  tidy(): void {
    // Every message that waits will be written.
  }

  accounts(): PortAccounts[] {
    return this.ports.map(({ ledger, order }) => ledger.accounts(order.heldBack + order.queue.size));
  }

  save(rename: Rename): SavedPorts {
    return savePorts(this.ports, rename);
  }

  load(saved: SavedPorts, rename: Rename): void {
    loadPorts(this.ports, saved, rename);
    this.markAllStale();
  }

  private isWaitedFor(port: number): boolean {
    return !this.ports[port].order.closed && this.ports.some(({ order }) => order.queue.size > 0);
  }

  private hear(number: number, count: number): Order {
    const port = this.markStale(number);
    port.ledger.read += count;
    this.bulk?.noteOffered(count);
    this.idle.delete(port);
    return port.order;
  }

  private markStale(number: number): MergePort {
    this.stale.add(this.ports[number]);
    return this.ports[number];
  }

  private markAllStale(): void {
    for (const port of this.ports) this.stale.add(port);
  }

  private nextOf(port: MergePort): Instant {
    const { next, order } = port;
    if (order.queue.size > 0) return next.load(this.messages.times, order.queue.first);
    return this.idle.has(port) ? next.set(Infinity, 0) : next.copy(order.watermark());
  }
}
