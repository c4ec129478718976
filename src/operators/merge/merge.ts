import { Heap } from "../../core/heap.js";
import { type DropListener, Ledger, type PortAccounts } from "../../core/messages/ledger.js";
import type { Messages, Rename } from "../../core/messages/messages.js";
import type { Operator, PortProgress } from "../../core/messages/operator.js";
import { behindOthers } from "../../core/messages/max-wait.js";
import { Order, type OrderRules } from "../../core/messages/order.js";
import { loadPorts, type OrderedPort, type SavedPorts, savePorts } from "../../core/messages/ordered-port.js";
import type { Range } from "../../core/messages/range.js";
import { Results } from "../../core/messages/results.js";
import { Instant } from "../../core/time/instant.js";
import { BulkMerge, MOST_BULK_PORTS } from "./bulk.js";

interface MergePort extends OrderedPort {
  number: number;
  /** Given up for its silence: until it speaks again, nothing waits for it. */
  idle: boolean;
  /** The time of its first queued message, or else the earliest that may still come. */
  next: Instant;
}

/** Emits the messages of all ports by time, and at equal times by port. */
export class MergeOperator implements Operator<SavedPorts> {
  readonly results: Results;
  readonly ledgers: Ledger[];
  awaited = 0;
  private readonly ports: MergePort[];
  private readonly heap = new Heap<MergePort>(
    (left, right) => left.next.compare(right.next) || left.number - right.number,
  );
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
      idle: false,
      next: new Instant(),
    }));
    const { memory } = messages;
    this.results = new Results(1, memory);
    if (memory && !range.isBounded && rules.length <= MOST_BULK_PORTS)
      this.bulk = new BulkMerge(memory, this.ports, this.results);
  }

  offer(port: number, message: number): void {
    this.hear(port, 1).offer(message);
  }

  offerAll(port: number, messages: Int32Array, areRising: boolean): void {
    this.hear(port, messages.length).offerAll(messages, areRising);
  }

  close(port: number): void {
    this.ports[port].order.close();
  }

  giveUp(port: number): boolean {
    const silent = this.ports[port];
    if (silent.idle || !this.isWaitedFor(port)) return false;
    silent.order.releaseAll();
    return (silent.idle = true);
  }

  limitWait(most: Instant): boolean {
    const { order } = this.ports[this.awaited];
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
    this.ports[port].order.passThrough(time);
  }

  horizon(): Instant {
    return new Instant().copy(this.look(this.ports[this.awaited]).next);
  }

  progress(): PortProgress[] {
    return this.ports.map(({ order }, port) => ({
      newest: order.newestTime(),
      previous: order.previous,
      isAwaited: port === this.awaited && this.isWaitedFor(port),
    }));
  }

  step(): boolean {
    const { heap, results } = this;
    while (this.bulk?.run()) this.emitted.load(this.messages.times, results.messages[results.count - 1]);
    heap.clear();
    for (const port of this.ports) heap.push(this.look(port));
    while (!results.full && heap.first.order.queue.size > 0) {
      const port = heap.first;
      const message = port.order.queue.take();
      this.emitted.copy(port.next);
      if (this.range.admits(this.messages.times, message, port.ledger)) {
        port.ledger.used++;
        results.add(port.number, message);
      }
      heap.replaceFirst(this.look(port));
    }
    for (const { idle, order } of this.ports) if (idle) order.raiseFloor(this.emitted);
    if (heap.first.next.high < Infinity) this.awaited = heap.first.number;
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
  }

  private isWaitedFor(port: number): boolean {
    return !this.ports[port].order.closed && this.ports.some(({ order }) => order.queue.size > 0);
  }

  private hear(number: number, count: number): Order {
    const port = this.ports[number];
    port.ledger.read += count;
    port.idle = false;
    return port.order;
  }

  private look(port: MergePort): MergePort {
    const { idle, next, order } = port;
    if (order.queue.size > 0) next.load(this.messages.times, order.queue.first);
    else if (idle) next.set(Infinity, 0);
    else next.copy(order.watermark());
    return port;
  }
}
