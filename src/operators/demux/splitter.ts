import type { PortProgress } from "../../core/messages/operator.js";
import { Instant } from "../../core/time/instant.js";
import type { DropReason } from "../../core/messages/ledger.js";
import { NO_MESSAGE, type Rename } from "../../core/messages/messages.js";
import { Order, type OrderRules, type SavedOrder } from "../../core/messages/order.js";
import { messageOf } from "../../core/messages/queue.js";
import { type SavedSinglePort, SinglePortOperator, type SinglePortParts } from "../../core/messages/single-port.js";
import { type PendingMessage, PendingMessages, type SavedPending } from "./pending.js";
import { REFUSED, type Router } from "./routing.js";

export interface SavedSplitter extends SavedSinglePort {
  outputs: (SavedOrder | null)[];
  pending: SavedPending;
}

/** The demultiplexer without controls. There is nothing to align, so each output judges order by its own messages. */
export class Splitter extends SinglePortOperator {
  private readonly orders: (Order | undefined)[] = [];
  private readonly pending = new PendingMessages();
  /** How many decisions the outputs have yet to make. */
  private undecided = 0;
  /** Most messages are decided as they are routed, and never need a place in `pending`. */
  private inHand = NO_MESSAGE;
  private readonly statusInHand: PendingMessage = { undecided: 0, used: false };

  constructor(
    port: SinglePortParts,
    private readonly outputRules: OrderRules,
    private readonly router: Router,
  ) {
    super(port);
  }

  override step(): boolean {
    if (super.step()) return true;
    if (!this.isClosed) return false;
    this.orders.forEach((order, output) => {
      order?.close();
      if (order) this.deliver(output, order);
    });
    return false;
  }

  override pass(port: number, time: Instant): void {
    super.pass(port, time);
    if (this.undecided === 0 || this.queue.size > 0) return;
    this.orders.forEach((order, output) => {
      order?.passThrough(time);
      if (order) this.deliver(output, order);
    });
  }

  override horizon(): Instant {
    return this.undecided > 0 ? new Instant() : super.horizon();
  }

  /** That of the output which has come furthest. */
  override progress(): PortProgress[] {
    const furthest: PortProgress = { newest: new Instant(), isAwaited: false };
    for (const order of this.orders) {
      const newest = order?.newestTime();
      if (newest?.finite && newest.compare(furthest.newest) > 0)
        Object.assign(furthest, { newest, previous: order?.previous });
    }
    return [furthest];
  }

  override save(rename: Rename): SavedSplitter {
    return {
      ...super.save(rename),
      outputs: Array.from(this.orders, (order) => order?.save(rename) ?? null),
      pending: this.pending.save(rename),
    };
  }

  override load(saved: SavedSplitter, rename: Rename): void {
    super.load(saved, rename);
    saved.outputs.forEach((order, output) => {
      if (order) this.orderOf(output).load(order, rename);
    });
    this.pending.load(saved.pending, rename);
    this.undecided = this.orders.reduce((sum, order) => sum + (order?.heldBack ?? 0), 0);
  }

  /** Hears from an output's order that it will not take a message. */
  drop(message: number, reason: DropReason, rival?: number): void {
    const status = this.decide(message, false);
    if (status.undecided === 0 && !status.used) this.ledger.drop(message, reason, rival);
  }

  protected override held(): number {
    return this.undecided - this.pending.furtherDecisions;
  }

  protected process(messages: Int32Array): void {
    const { ledger, port, router } = this;
    router.prepare?.(messages, 1);
    const maySkip = port.listener.ignores?.("unrouted") === true && !(port.seesAll && port.range.isBounded);
    const taken = maySkip ? router.soleRoute?.() : undefined;
    if (taken) {
      ledger.dropUnrouted(messages.length - taken.length);
      this.sendAll(taken);
      return;
    }
    const candidates = maySkip ? router.candidates?.() : undefined;
    const count = (candidates ?? messages).length;
    let next = 0;
    for (let at = 0; at < count; at++) {
      const index = candidates ? candidates[at] : at;
      ledger.dropUnrouted(index - next);
      next = index + 1;
      if (!port.seesAll || this.isWanted(messages[index])) this.send(messages[index], router.route(messages, index));
    }
    ledger.dropUnrouted(messages.length - next);
  }

  /** To the only output there is, so none is pending in another. */
  private sendAll(messages: Int32Array): void {
    const order = this.orderOf(0);
    this.undecided += messages.length;
    const areRising = Boolean(this.port.messages.memory?.kernel.areRising(messages.byteOffset, messages.length));
    try {
      order.offerAll(messages, areRising);
    } finally {
      // Those before a duplicate that stops the run are still written.
      this.undecided -= order.queue.size;
      this.ledger.used += order.queue.size;
      this.results.addQueued(order.queue);
    }
  }

  /** To the outputs that the router has just chosen. */
  private send(message: number, count: number): void {
    const output = this.router.chosen[0];
    if (count === 1 && this.orderOf(output).letsPass(message)) {
      this.ledger.used++;
      this.results.add(output, message);
    } else if (count === REFUSED) this.ledger.refuse();
    else if (count === 0) this.ledger.drop(message, "unrouted");
    else this.offerToChosen(message, count);
  }

  private offerToChosen(message: number, count: number): void {
    const { router, statusInHand } = this;
    this.inHand = message;
    this.undecided += count;
    statusInHand.undecided = count;
    statusInHand.used = false;
    for (let index = 0; index < count; index++) {
      const output = router.chosen[index];
      const order = this.orderOf(output);
      order.offer(message);
      this.deliver(output, order);
    }
    if (statusInHand.undecided > 0) this.pending.set(message, statusInHand);
    this.inHand = NO_MESSAGE;
  }

  private deliver(output: number, { queue }: Order): void {
    while (queue.size > 0) {
      const message = messageOf(queue.take());
      this.decide(message, true);
      this.results.add(output, message);
    }
  }

  private decide(message: number, isUsed: boolean): PendingMessage {
    const status = message === this.inHand ? this.statusInHand : this.pending.get(message);
    this.undecided--;
    status.undecided--;
    if (isUsed && !status.used) this.ledger.used++;
    status.used ||= isUsed;
    if (status !== this.statusInHand) this.pending.set(message, status);
    return status;
  }

  private orderOf(output: number): Order {
    return (this.orders[output] ??= new Order(this.port.messages, this.outputRules, this));
  }
}
