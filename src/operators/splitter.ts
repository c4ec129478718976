import { type DropListener, type DropReason, Ledger, type PortAccounts, type SavedLedger } from "./ledger.js";
import { type Messages, NO_MESSAGE, type Rename } from "./messages.js";
import type { Operator } from "./operator.js";
import { Order, type SavedOrder } from "./order.js";
import { messageOf } from "./queue.js";
import { Range } from "./range.js";
import { Deliveries, REFUSED, type Router } from "./routing.js";
import type { Alignment } from "./track.js";

/** A message that some of its outputs have yet to judge. */
interface Fate {
  undecided: number;
  used: boolean;
}

export interface SavedSplitter {
  ledger: SavedLedger;
  outputs: (SavedOrder | null)[];
  fates: [number, Fate][];
}

/** The demultiplexer without controls. There is nothing to align, so each output judges order by its own messages. */
export class Splitter implements Operator<SavedSplitter> {
  readonly awaited = 0;
  readonly ledgers: Ledger[];
  readonly deliveries = new Deliveries();
  private readonly ledger: Ledger;
  private readonly range: Range;
  private readonly orders: (Order | undefined)[] = [];
  private fates = new Map<number, Fate>();
  /** Most messages are decided while they are offered, and never need a place in `fates`. */
  private readonly offered = new Int32Array(1);
  private readonly offeredFate: Fate = { undecided: 0, used: false };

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
    const { ledger, offered, offeredFate, router } = this;
    offered[0] = message;
    const isWanted = this.range.includes(this.messages.times, message);
    const count = isWanted ? router.route(offered, 0) : 0;
    if (count !== REFUSED) ledger.read++;
    if (count === 0) ledger.drop(message, isWanted ? "unrouted" : "out-of-range");
    offeredFate.undecided = count;
    offeredFate.used = false;
    for (let index = 0; index < count; index++) {
      const output = router.chosen[index];
      const order = this.orderOf(output);
      order.offer(message);
      this.deliver(output, order);
    }
    if (offeredFate.undecided > 0) this.fates.set(message, { ...offeredFate });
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
    return [this.ledger.accounts([...this.fates.values()].filter(({ used }) => !used).length)];
  }

  save(rename: Rename): SavedSplitter {
    return {
      ledger: this.ledger.save(),
      outputs: Array.from(this.orders, (order) => order?.save(rename) ?? null),
      fates: [...this.fates].map(([message, fate]) => [rename(message), fate]),
    };
  }

  load(saved: SavedSplitter, rename: Rename): void {
    this.ledger.load(saved.ledger);
    saved.outputs.forEach((order, output) => {
      if (order) this.orderOf(output).load(order, rename);
    });
    this.fates = new Map(saved.fates.map(([message, fate]) => [rename(message), fate]));
  }

  /** Hears from an output's order that it will not take a message. */
  drop(message: number, reason: DropReason, rival?: number): void {
    const fate = this.decide(message);
    if (fate.undecided === 0 && !fate.used) this.ledger.drop(message, reason, rival);
  }

  private deliver(output: number, { queue }: Order): void {
    while (queue.size > 0) {
      const message = messageOf(queue.take());
      const fate = this.decide(message);
      if (!fate.used) this.ledger.used++;
      fate.used = true;
      this.deliveries.add(output, message);
    }
  }

  private decide(message: number): Fate {
    const fate = message === this.offered[0] ? this.offeredFate : (this.fates.get(message) as Fate);
    if (--fate.undecided === 0 && fate !== this.offeredFate) this.fates.delete(message);
    return fate;
  }

  private orderOf(output: number): Order {
    return (this.orders[output] ??= new Order(this.messages, this.alignment.ports[0], this));
  }
}
