import type { DropReason, Ledger, SavedLedger } from "../../core/messages/ledger.js";
import { type Messages, NO_MESSAGE, type Rename } from "../../core/messages/messages.js";
import { Order, type OrderRules, type SavedOrder } from "../../core/messages/order.js";
import {
  asUsed,
  isUsed,
  loadEntry,
  messageOf,
  type Queue,
  type SavedQueue,
  saveEntry,
} from "../../core/messages/queue.js";
import type { Range } from "../../core/messages/range.js";
import { Instant, ONE_TICK, signOf } from "../../core/time/instant.js";
import { GapSampler } from "./gap-sampler.js";
import { KeyIndex, NOWHERE } from "./key-index.js";
import { type MatchRule, RULES } from "./rules/index.js";
import { Choice, type Neighbours, type Rule } from "./rules/rule.js";

export interface PortRules extends OrderRules {
  match: MatchRule;
  tolerance?: bigint;
  /** Of a port whose messages are intervals. */
  ends?: Ends;
}

export interface Ends {
  /** It is infinite if it never comes. */
  endOf(message: number): Instant;
}

export interface SavedCursor {
  ledger: SavedLedger;
  order: SavedOrder;
  queued: SavedQueue;
  held: number[];
  overdue?: number[];
}

const NEVER = new Instant().set(Infinity, 0);

/**
 * One port of the aligner. As the output time moves on, messages pass from the queue to be held, one for each key. So
 * the held message is the neighbour before the time, and the first queued one is the neighbour after it.
 */
export class Cursor implements Neighbours {
  readonly order: Order;
  readonly queue: Queue;
  readonly rule: Rule;
  readonly tolerance = new Instant().set(Infinity, 0);
  readonly sampler = new GapSampler();
  /** Given up for its silence: until it speaks again, nothing waits for it. */
  idle = false;
  /** The output times up to this one wait for it no longer. */
  readonly waitedThrough = new Instant();
  untilSample = 1;
  choice: Choice = Choice.NONE;
  private held = [NO_MESSAGE];
  /** Held messages that came after their time had been passed. They are late, unless a later time uses them. */
  protected overdue = new Set<number>();
  protected key = 0;
  protected before = NO_MESSAGE;
  private afterPosition = NOWHERE;
  private keyIndex: KeyIndex | undefined;
  protected readonly keyed: boolean;

  constructor(
    protected readonly messages: Messages,
    readonly rules: PortRules,
    readonly ledger: Ledger,
    private readonly range: Range,
    /** The output time, which the aligner moves. */
    protected readonly time: Instant,
    /** Whether the choice of output times matches output times to its held messages. */
    isMatched: boolean,
  ) {
    this.rule = RULES[rules.match];
    const overdue = (message: number) => {
      this.overdue.add(message);
      // An output time before it may still be held up by another port.
      if (time.compareAt(messages.times, message) >= 0) this.advance(new Instant().load(messages.times, message));
    };
    this.order = new Order(
      messages,
      rules,
      isMatched && this.rule.looksBack ? { drop: ledger.drop.bind(ledger), overdue } : ledger,
    );
    this.queue = this.order.queue;
    this.keyed = rules.keyed;
    if (rules.tolerance !== undefined) this.tolerance.setTicks(rules.tolerance);
    this.resetKeyIndex();
  }

  get first(): number {
    return messageOf(this.queue.first);
  }

  /** Of a cursor without keys. */
  get heldEntry(): number {
    return this.held[0];
  }

  set heldEntry(entry: number) {
    this.held[0] = entry;
  }

  get after(): number {
    return messageOf(this.queue.at(this.afterPosition));
  }

  /** The earliest time that a message yet to be queued can have. */
  watermark(): Instant {
    return this.idle ? NEVER : this.order.watermark();
  }

  /** Chooses this port's message for the output time. */
  find(key: number): Choice {
    this.advance(this.time);
    const { queue } = this;
    if (queue.size === 0 && this.watermark().compare(this.time) <= 0) return Choice.WAIT;
    this.key = key;
    this.before = key < this.held.length ? messageOf(this.held[key]) : NO_MESSAGE;
    this.afterPosition = this.keyIndex ? this.keyIndex.positionOf(key) : queue.size > 0 ? queue.head : NOWHERE;
    const choice = this.rule.choose(this);
    if (choice !== Choice.WAIT) this.sample(this.before, this.afterPosition === NOWHERE ? NO_MESSAGE : this.after);
    return (this.choice = choice);
  }

  /** Chooses this very message, which has the output time, if it is queued or held. */
  findOwn(message: number): boolean {
    const { queue, time } = this;
    const key = this.messages.keyOf(message);
    if (messageOf(this.held[key] ?? NO_MESSAGE) !== message) {
      let position = queue.head;
      for (; position < queue.tail && messageOf(queue.at(position)) !== message; position++)
        if (time.compareAt(this.messages.times, messageOf(queue.at(position))) < 0) return false;
      if (position === queue.tail) return false;
      while (queue.head <= position) this.holdFirst();
    }
    this.key = key;
    this.before = message;
    this.choice = Choice.BEFORE;
    return true;
  }

  /** Counts what was chosen as used, and returns the chosen message, or the earlier of two. */
  use(): number {
    const { choice, held, key, queue } = this;
    if ((choice & Choice.BEFORE) !== 0 && !isUsed(held[key])) {
      held[key] = asUsed(held[key]);
      this.ledger.used++;
    }
    if ((choice & Choice.AFTER) === 0) return choice === Choice.NONE ? NO_MESSAGE : this.before;
    const entry = queue.at(this.afterPosition);
    if (!isUsed(entry)) this.ledger.used++;
    queue.replace(this.afterPosition, asUsed(entry));
    return choice === Choice.AFTER ? messageOf(entry) : this.before;
  }

  /** Moves past the messages up to and including this time. */
  advance(time: Instant): void {
    const { queue } = this;
    const { times } = this.messages;
    while (queue.size > 0 && time.compareAt(times, messageOf(queue.first)) >= 0) this.holdFirst();
  }

  heldMessages(): number[] {
    return this.heldEntries().map(messageOf);
  }

  /** Takes out the queued messages at the positions where `isHopeless` holds. It is asked in order, before any change. */
  removeQueued(reason: DropReason, isHopeless: (position: number) => boolean): void {
    const { queue } = this;
    const { head, size } = queue;
    const verdicts = new Uint8Array(size).map((_, index) => Number(isHopeless(head + index)));
    queue.tail = head;
    verdicts.forEach((isRemoved, index) => {
      const entry = queue.at(head + index);
      if (!isRemoved) queue.push(entry);
      else if (!isUsed(entry)) this.dropUnused(entry, reason);
    });
    this.resetKeyIndex();
  }

  /** Lets go of the held messages that no output time from `horizon` on can match. */
  expire(horizon: Instant): void {
    const { times } = this.messages;
    this.held.forEach((entry, key) => {
      const message = messageOf(entry);
      if (message === NO_MESSAGE) return;
      const inReach = this.rule.looksBack ? this.reachesBack(horizon, message) : horizon.compareAt(times, message) <= 0;
      if (inReach && horizon.high < Infinity) return;
      this.held[key] = NO_MESSAGE;
      if (!isUsed(entry)) this.dropUnused(message);
    });
  }

  /** Shows the sampler this port's messages around the output time, when it is due. */
  sample(before: number, after: number): void {
    if (--this.untilSample === 0)
      this.untilSample = this.sampler.observe(this.time, this.messages.times, before, after);
  }

  dropUnused(message: number, reason: DropReason = "unmatched"): void {
    if (this.overdue.size > 0 && this.overdue.delete(message)) this.ledger.drop(message, "late");
    else this.ledger.drop(message, this.range.includes(this.messages.times, message) ? reason : "out-of-range");
  }

  /** The first so many of a list. */
  dropAllUnused(messages: Int32Array, count: number): void {
    if (this.overdue.size === 0 && !this.range.isBounded) this.ledger.dropAll(messages, count, "unmatched");
    else for (let index = 0; index < count; index++) this.dropUnused(messages[index]);
  }

  /** What an idle port later sends for this time, or an earlier one, is late. */
  refuseThrough(time: Instant): void {
    this.order.raiseFloor(new Instant().copy(time).add(ONE_TICK));
  }

  /** For about how many ticks more the choice holds, if no other message comes. */
  lastingOfChoice(): number {
    const { before, rule, time, tolerance } = this;
    if (this.choice !== Choice.BEFORE) return Infinity;
    if (!rule.looksBack || rule.needsBoth) return 0;
    return signOf(tolerance.high, tolerance.low) - time.compareAt(this.messages.times, before);
  }

  isHit(): boolean {
    return this.before !== NO_MESSAGE && this.time.compareAt(this.messages.times, this.before) === 0;
  }

  hasBefore(): boolean {
    return this.before !== NO_MESSAGE && this.reachesBack(this.time, this.before);
  }

  hasAfter(): boolean {
    if (this.afterPosition === NOWHERE) return false;
    const { times } = this.messages;
    return this.reachesAhead(times[this.after], times[this.after + 1]);
  }

  awaitsAfter(): boolean {
    if (this.afterPosition !== NOWHERE || this.isPastWaiting()) return false;
    const { high, low } = this.watermark();
    return high < Infinity && this.reachesAhead(high, low);
  }

  isBeforeClosest(): boolean {
    const { times } = this.messages;
    const { before, time } = this;
    const isKnown = this.afterPosition !== NOWHERE;
    if (!isKnown && this.isPastWaiting()) return true;
    const high = isKnown ? times[this.after] : this.watermark().high;
    const low = isKnown ? times[this.after + 1] : this.watermark().low;
    return signOf(high - time.high - (time.high - times[before]), low - time.low - (time.low - times[before + 1])) >= 0;
  }

  pending(): number {
    const isPending = (entry: number) => !isUsed(entry);
    return this.order.heldBack + this.heldEntries().filter(isPending).length + this.queue.count(isPending);
  }

  save(rename: Rename): SavedCursor {
    const save = (entry: number) => saveEntry(entry, rename);
    const { compareKeys } = rename;
    const held = this.heldEntries();
    if (compareKeys) held.sort((one, other) => compareKeys(messageOf(one), messageOf(other)));
    return {
      ledger: this.ledger.save(),
      order: this.order.save(rename),
      queued: this.queue.save(rename),
      held: held.map(save),
      ...(this.overdue.size > 0 && { overdue: held.filter((entry) => this.overdue.has(entry)).map(save) }),
    };
  }

  load(saved: SavedCursor, rename: Rename): void {
    const load = (entry: number) => loadEntry(entry, rename);
    this.ledger.load(saved.ledger);
    this.order.load(saved.order, rename);
    this.queue.load(saved.queued, rename);
    this.overdue = new Set(saved.overdue?.map(load));
    this.loadHeld(saved.held.map(load));
    this.resetKeyIndex();
  }

  protected heldEntries(): number[] {
    return this.held.filter((entry) => entry !== NO_MESSAGE);
  }

  protected loadHeld(entries: readonly number[]): void {
    this.held = [NO_MESSAGE];
    for (const entry of entries) this.held[this.makeRoomFor(entry)] = entry;
  }

  private isPastWaiting(): boolean {
    return this.time.compare(this.waitedThrough) <= 0;
  }

  private holdFirst(): void {
    const entry = this.queue.take();
    const key = this.keyed ? this.leaveKey(entry) : 0;
    const replaced = this.held[key];
    this.held[key] = entry;
    if (!isUsed(replaced) && replaced !== NO_MESSAGE) this.dropUnused(replaced);
  }

  private reachesBack(time: Instant, message: number): boolean {
    const { times } = this.messages;
    const { tolerance } = this;
    return signOf(time.high - times[message] - tolerance.high, time.low - times[message + 1] - tolerance.low) <= 0;
  }

  private reachesAhead(high: number, low: number): boolean {
    return signOf(high - this.time.high - this.tolerance.high, low - this.time.low - this.tolerance.low) <= 0;
  }

  private leaveKey(entry: number): number {
    const key = this.makeRoomFor(entry);
    this.keyIndex?.noteTaken(key);
    return key;
  }

  private makeRoomFor(entry: number): number {
    const key = this.messages.keyOf(messageOf(entry));
    while (this.held.length <= key) this.held.push(NO_MESSAGE);
    return key;
  }

  private resetKeyIndex(): void {
    this.keyIndex = this.keyed && this.rule.looksAhead ? new KeyIndex(this.messages, this.queue) : undefined;
  }
}
