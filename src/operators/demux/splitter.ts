import {
  type DropListener,
  type DropReason,
  Ledger,
  type PortAccounts,
  type SavedLedger,
} from "../../core/messages/ledger.js";
import { type Messages, NO_MESSAGE, type Rename } from "../../core/messages/messages.js";
import type { Operator } from "../../core/messages/operator.js";
import { Order, type SavedOrder } from "../../core/messages/order.js";
import { messageOf } from "../../core/messages/queue.js";
import { Range } from "../../core/messages/range.js";
import { Results } from "../../core/messages/results.js";
import type { Alignment } from "../align/matcher.js";
import { REFUSED, type Router } from "./routing.js";

/** A message that some of its outputs have yet to judge. */
interface PendingMessage {
  undecided: number;
  used: boolean;
}

export interface SavedSplitter {
  ledger: SavedLedger;
  outputs: (SavedOrder | null)[];
  pending: [number, PendingMessage][];
}

/** The demultiplexer without controls. There is nothing to align, so each output judges order by its own messages. */
export class Splitter implements Operator<SavedSplitter> {
  readonly awaited = 0;
  readonly ledgers: Ledger[];
  readonly results = new Results(1);
  private readonly ledger: Ledger;
  private readonly range: Range;
  private readonly orders: (Order | undefined)[] = [];
  private pending = new Map<number, PendingMessage>();
  /** Most messages are decided while they are offered, and never need a place in `pending`. */
  private readonly offered = new Int32Array(1);
  private readonly offeredStatus: PendingMessage = { undecided: 0, used: false };

  constructor(
    private readonly messages: Messages,
    private readonly alignment: Alignment,
    listener: DropListener,
    private readonly router: Router,
  ) {
    this.ledger = new Ledger(0, listener);
    this.ledgers = [this.ledger];
    this.range = new Range(alignment.since, alignment.until);
  }

  offer(_port: number, message: number): void {
    const { ledger, offered, offeredStatus, router } = this;
    offered[0] = message;
    const isWanted = this.range.includes(this.messages.times, message);
    const count = isWanted ? router.route(offered, 0) : 0;
    if (count !== REFUSED) ledger.read++;
    if (count === 0) ledger.drop(message, isWanted ? "unrouted" : "out-of-range");
    offeredStatus.undecided = count;
    offeredStatus.used = false;
    for (let index = 0; index < count; index++) {
      const output = router.chosen[index];
      const order = this.orderOf(output);
      order.offer(message);
      this.deliver(output, order);
    }
    if (offeredStatus.undecided > 0) this.pending.set(message, { ...offeredStatus });
    offered[0] = NO_MESSAGE;
  }

  offerAll(port: number, messages: Int32Array): void {
    for (let index = 0; index < messages.length; index++) this.offer(port, messages[index]);
  }

  close(): void {
    this.orders.forEach((order, output) => {
      order?.close();
      if (order) this.deliver(output, order);
    });
  }

  giveUp(): boolean {
    return false;
  }

  step(): boolean {
    return false;
  }

  tidy(): void {
    // Nothing waits for a match.
  }

  accounts(): PortAccounts[] {
    return [this.ledger.accounts([...this.pending.values()].filter(({ used }) => !used).length)];
  }

  save(rename: Rename): SavedSplitter {
    return {
      ledger: this.ledger.save(),
      outputs: Array.from(this.orders, (order) => order?.save(rename) ?? null),
      pending: [...this.pending].map(([message, status]) => [rename(message), status]),
    };
  }

  load(saved: SavedSplitter, rename: Rename): void {
    this.ledger.load(saved.ledger);
    saved.outputs.forEach((order, output) => {
      if (order) this.orderOf(output).load(order, rename);
    });
    this.pending = new Map(saved.pending.map(([message, status]) => [rename(message), status]));
  }

  /** Hears from an output's order that it will not take a message. */
  drop(message: number, reason: DropReason, rival?: number): void {
    const status = this.decide(message);
    if (status.undecided === 0 && !status.used) this.ledger.drop(message, reason, rival);
  }

  private deliver(output: number, { queue }: Order): void {
    while (queue.size > 0) {
      const message = messageOf(queue.take());
      const status = this.decide(message);
      if (!status.used) this.ledger.used++;
      status.used = true;
      this.results.add(output, message);
    }
  }

  private decide(message: number): PendingMessage {
    const status = message === this.offered[0] ? this.offeredStatus : (this.pending.get(message) as PendingMessage);
    if (--status.undecided === 0 && status !== this.offeredStatus) this.pending.delete(message);
    return status;
  }

  private orderOf(output: number): Order {
    return (this.orders[output] ??= new Order(this.messages, this.alignment.ports[0], this));
  }
}
