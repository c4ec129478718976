import { compareAt, Instant, ONE_TICK, signOf } from "../time/instant.js";
import type { DropReason } from "./ledger.js";
import { type Messages, NO_MESSAGE, type Rename } from "./messages.js";
import { Queue, type SavedQueue } from "./queue.js";
import { ReorderBuffer } from "./reorder-buffer.js";

export const DUPLICATE_POLICIES = ["first", "last", "keep", "error"] as const;
export type DuplicatePolicy = (typeof DUPLICATE_POLICIES)[number];

export interface OrderRules {
  /** `error` drops as `first` does. Whoever hears of the drop raises the error. */
  duplicates: DuplicatePolicy;
  lateness: bigint;
  keyed: boolean;
  maxJump?: bigint;
}

export interface Drops {
  drop(message: number, reason: DropReason, rival?: number): void;
  /** Hears of a message that is queued although its time was passed while the port was given up. */
  overdue?: (message: number) => void;
}

export interface SavedOrder {
  newest: number;
  released: number[];
  waiting: SavedQueue;
  floor: string;
  leap?: number;
  /** Where messages are held back. */
  lateness?: string;
}

const FEWEST_IN_BULK = 8;

/** Judges the messages of one port by their times, and queues in rising order those that pass. */
export class Order {
  readonly queue = new Queue();
  readonly first = new Instant();
  newest = NO_MESSAGE;
  /** The time that was the newest before that one, or minus infinity if that came in an earlier run. */
  readonly previous = new Instant();
  closed = false;
  /** The last message to be queued, and when keyed, the others of its time. */
  private released = NO_MESSAGE;
  private peers: number[] = [];
  /** For each key, the number of the time at which it was last queued. */
  private keyTurns: number[] = [];
  private turn = 0;
  /** By key, its last message among those of one time that are in hand. */
  private readonly lastOfKey: number[] = [];
  private readonly waiting: ReorderBuffer;
  /** Earlier times are late whatever else holds. It rises only where the port is no longer waited for. */
  private readonly floor = new Instant();
  /** A message too far past the newest to be believed until the next bears it out. */
  private leap = NO_MESSAGE;
  private readonly maxJump: Instant | undefined;
  /** A saved order goes by its own lateness until the next message, if the rules now have another. */
  private lateness = 0n;
  private isOutdated = false;
  private readonly reachBack = Instant.of(0n);
  private holdsBack = false;
  private plain: boolean;
  private readonly bound = new Instant();

  constructor(
    private readonly messages: Messages,
    private readonly rules: OrderRules,
    private readonly drops: Drops,
  ) {
    this.waiting = new ReorderBuffer(messages);
    this.maxJump = rules.maxJump === undefined ? undefined : Instant.of(rules.maxJump);
    this.useLateness(rules.lateness);
    this.plain = this.isPlain();
  }

  get heldBack(): number {
    return this.waiting.size + Number(this.leap !== NO_MESSAGE);
  }

  offer(message: number): void {
    if (this.isOutdated) this.adoptLateness();
    if (this.letsPass(message)) this.queue.push(message);
    else if (this.maxJump || this.leap !== NO_MESSAGE) this.judgeJump(message);
    else this.judge(message);
  }

  /** Takes a message that needs no judging, as it is newer than all before it, but leaves it to the caller to queue. */
  letsPass(message: number): boolean {
    if (!this.plain || this.newest === NO_MESSAGE || compareAt(this.messages.times, message, this.newest) <= 0)
      return false;
    this.previous.load(this.messages.times, this.newest);
    this.newest = this.released = message;
    return true;
  }

  /** The same as offering each in turn, but quicker while times rise. `areRising` says that they all do. */
  offerAll(messages: Int32Array, areRising: boolean): void {
    for (let from = 0; from < messages.length;) {
      this.offer(messages[from++]);
      const goesOn = this.plain ? this.released === messages[from - 1] : this.holdsAnyNewer(messages[from - 1]);
      if (!goesOn || from === messages.length) continue;
      const to = areRising ? messages.length : endOfRise(this.messages.times, messages, from);
      if (to - from < FEWEST_IN_BULK) {
        if (this.holdsBack && this.lateness === 0n && this.waiting.size === 1) from = this.offerRepeats(messages, from);
        continue;
      }
      const rising = messages.subarray(from, to);
      this.previous.load(this.messages.times, messages[to - 2]);
      this.newest = messages[(from = to) - 1];
      if (this.plain) this.releaseDistinct(rising);
      else {
        this.waiting.pushRising(rising);
        this.releaseDue({ inRuns: true });
      }
    }
  }

  /** Whether a message that has not been offered would be a duplicate. It looks at all that is held back. */
  wouldRepeat(message: number): boolean {
    const { messages } = this;
    const isTwin = (other: number) =>
      other !== NO_MESSAGE &&
      compareAt(messages.times, other, message) === 0 &&
      messages.keyOf(other) === messages.keyOf(message);
    if (this.oldestAllowed().compareAt(messages.times, message) > 0) return false;
    return isTwin(this.released) || this.peers.some(isTwin) || this.waiting.some(isTwin);
  }

  /** The earliest time that a message yet to be queued can have. The result lasts until the next call. */
  watermark(): Instant {
    if (this.closed) return this.bound.set(Infinity, 0);
    const bound = this.oldestAllowed();
    const refusesRepeats = this.rules.duplicates !== "keep" && !this.rules.keyed && this.released !== NO_MESSAGE;
    return refusesRepeats && bound.compareAt(this.messages.times, this.released) === 0 ? bound.add(ONE_TICK) : bound;
  }

  close(): void {
    this.closed = true;
    if (this.leap !== NO_MESSAGE) this.drops.drop(this.leap, "jump", this.newest);
    this.leap = NO_MESSAGE;
    this.releaseAll();
  }

  /** Queues what is held back, without waiting for anything that might still come before it. */
  releaseAll(): void {
    if (this.waiting.size === 0) return;
    while (this.waiting.size > 0) this.releaseEarliest();
    this.raiseFloor(this.bound.load(this.messages.times, this.released));
  }

  /** Minus infinity before its first message. */
  newestTime(): Instant {
    return this.newest === NO_MESSAGE ? new Instant() : new Instant().load(this.messages.times, this.newest);
  }

  /** No more is awaited up to and including this time: what is held back until then is queued, and what comes for it is late. */
  passThrough(time: Instant): void {
    const { waiting } = this;
    while (waiting.size > 0 && time.compareAt(this.messages.times, waiting.first) >= 0) this.releaseEarliest();
    this.raiseFloor(new Instant().copy(time).add(ONE_TICK));
  }

  raiseFloor(time: Instant): void {
    if (time.compare(this.floor) > 0) this.floor.copy(time);
    this.plain = false;
  }

  save(rename: Rename): SavedOrder {
    return {
      newest: rename(this.newest),
      released: (this.rules.keyed ? this.peers : [this.released]).map(rename),
      waiting: this.waiting.save(rename),
      floor: this.floor.save(),
      ...(this.leap !== NO_MESSAGE && { leap: rename(this.leap) }),
      ...(this.holdsBack && { lateness: String(this.lateness) }),
    };
  }

  load(saved: SavedOrder, rename: Rename): void {
    this.newest = rename(saved.newest);
    this.released = NO_MESSAGE;
    this.peers = [];
    this.turn++;
    for (const message of saved.released) this.noteReleased(rename(message));
    this.waiting.load(saved.waiting, rename);
    this.floor.restore(saved.floor);
    this.leap = rename(saved.leap ?? NO_MESSAGE);
    // The first format did not save it, and did not let it change.
    const lateness = BigInt(saved.lateness ?? (this.waiting.size > 0 ? this.rules.lateness : 0));
    if (lateness !== this.lateness) this.useLateness(lateness);
    this.plain = this.isPlain();
  }

  private useLateness(lateness: bigint): void {
    this.lateness = lateness;
    this.isOutdated = lateness !== this.rules.lateness;
    this.reachBack.setTicks(-lateness);
    this.holdsBack = lateness > 0n || this.rules.duplicates === "last";
  }

  /** Results may rest on the times that were late before, so those stay late. */
  private adoptLateness(): void {
    this.raiseFloor(this.oldestAllowed());
    this.useLateness(this.rules.lateness);
    this.releaseDue();
  }

  /** Whether a message that is newer than all before it can simply be queued. */
  private isPlain(): boolean {
    const { duplicates, keyed } = this.rules;
    const isPastFloor =
      !this.floor.finite || (this.newest !== NO_MESSAGE && this.floor.compareAt(this.messages.times, this.newest) <= 0);
    const mayHold = this.holdsBack || this.isOutdated || this.maxJump !== undefined || this.leap !== NO_MESSAGE;
    return isPastFloor && !mayHold && (!keyed || duplicates === "keep");
  }

  /** Whether this message is the newest, and one that is newer still need only be held back. */
  private holdsAnyNewer(message: number): boolean {
    const mayRefuse = this.maxJump !== undefined || this.floor.compareAt(this.messages.times, message) > 0;
    return this.holdsBack && this.newest === message && !mayRefuse;
  }

  private oldestAllowed(): Instant {
    if (this.newest === NO_MESSAGE) return this.bound.copy(this.floor);
    const bound = this.bound.load(this.messages.times, this.newest).add(this.reachBack);
    return bound.compare(this.floor) < 0 ? bound.copy(this.floor) : bound;
  }

  private judgeJump(message: number): void {
    const { leap, maxJump } = this;
    const { times } = this.messages;
    const isFar = (one: number) =>
      maxJump !== undefined &&
      this.newest !== NO_MESSAGE &&
      this.bound.load(times, this.newest).add(maxJump).compareAt(times, one) < 0;
    this.leap = NO_MESSAGE;
    // The limit may have been raised since the last run.
    if (leap !== NO_MESSAGE && (isFar(message) || !isFar(leap))) this.judge(leap);
    else if (leap !== NO_MESSAGE) this.drops.drop(leap, "jump", this.newest);
    if (isFar(message)) this.leap = message;
    else this.judge(message);
  }

  private judge(message: number): void {
    const { times } = this.messages;
    const isNewest = this.newest === NO_MESSAGE || compareAt(times, message, this.newest) >= 0;
    if (this.oldestAllowed().compareAt(times, message) > 0) {
      if (!this.admitOverdue(message)) this.drops.drop(message, "late", isNewest ? NO_MESSAGE : this.newest);
      return;
    }
    if (this.newest === NO_MESSAGE) this.first.load(times, message);
    else if (isNewest) this.previous.load(times, this.newest);
    if (isNewest) this.newest = message;
    if (!this.holdsBack) {
      this.release(message);
      return;
    }
    this.waiting.push(message);
    this.releaseDue();
  }

  private releaseDue(options?: { inRuns: true }): void {
    const { times } = this.messages;
    // The last of equal times is known only once that time can no longer come.
    const margin = this.rules.duplicates === "last" ? 1 : 0;
    const bound = this.oldestAllowed();
    while (this.waiting.size > 0 && bound.compareAt(times, this.waiting.first) >= margin) {
      this.releaseEarliest();
      if (options?.inRuns) this.releaseDistinct(this.waiting.takeDistinct(this.released, bound));
    }
  }

  /**
   * With `last` and no lateness, while only the message before `from` is held back. It settles one time after another, as long as
   * the next is later. Returns the place of the first message that is still to be offered.
   */
  private offerRepeats(messages: Int32Array, from: number): number {
    const { times } = this.messages;
    let start = from - 1;
    for (let end = from; end < messages.length; end++) {
      const order = compareAt(times, messages[end], messages[start]);
      if (order < 0) break;
      if (order === 0) continue;
      this.previous.load(times, messages[start]);
      this.releaseLastOfEachKey(messages, start, end);
      start = end;
    }
    this.waiting.take();
    this.waiting.push((this.newest = messages[start]));
    return start + 1;
  }

  /** For messages of which none can be a duplicate. Keys are noted by the one that `takeDistinct` leaves. */
  private releaseDistinct(messages: Int32Array): void {
    if (messages.length === 0) return;
    this.queue.pushAll(messages);
    this.released = messages[messages.length - 1];
  }

  /** A message that is late only for the times that were written without it can still serve the later ones. */
  private admitOverdue(message: number): boolean {
    const { times } = this.messages;
    const { newest, queue, released } = this;
    if (!this.drops.overdue || (released !== NO_MESSAGE && compareAt(times, message, released) < 0)) return false;
    if (newest !== NO_MESSAGE && this.bound.load(times, newest).add(this.reachBack).compareAt(times, message) > 0)
      return false;
    if (newest === NO_MESSAGE) this.first.load(times, message);
    if (newest === NO_MESSAGE || compareAt(times, message, newest) > 0) this.newest = message;
    const { tail } = queue;
    this.release(message);
    if (queue.tail > tail) this.drops.overdue(message);
    return true;
  }

  private releaseEarliest(): void {
    const message = this.waiting.take();
    if (this.rules.duplicates !== "last" || !this.isRepeated(message)) {
      this.release(message);
      return;
    }
    const group = [message];
    while (this.isRepeated(message)) group.push(this.waiting.take());
    this.releaseLastOfEachKey(group, 0, group.length);
  }

  private isRepeated(message: number): boolean {
    return this.waiting.size > 0 && compareAt(this.messages.times, this.waiting.first, message) === 0;
  }

  /** Of messages that have one time. */
  private releaseLastOfEachKey(group: ArrayLike<number>, from: number, to: number): void {
    const { lastOfKey, messages } = this;
    const { keyed } = this.rules;
    for (let at = from; at < to; at++) lastOfKey[keyed ? messages.keyOf(group[at]) : 0] = group[at];
    for (let at = from; at < to; at++) {
      if (lastOfKey[keyed ? messages.keyOf(group[at]) : 0] === group[at]) this.release(group[at]);
      else this.drops.drop(group[at], "duplicate");
    }
  }

  private release(message: number): void {
    const { messages, rules } = this;
    if (rules.duplicates === "keep") this.released = message;
    else {
      if (this.released === NO_MESSAGE || compareAt(messages.times, message, this.released) > 0) {
        this.turn++;
        if (rules.keyed) this.peers = [];
      } else if (!rules.keyed || this.keyTurns[messages.keyOf(message)] === this.turn) {
        this.drops.drop(message, "duplicate");
        return;
      }
      this.noteReleased(message);
    }
    this.queue.push(message);
  }

  private noteReleased(message: number): void {
    this.released = message;
    if (!this.rules.keyed) return;
    this.peers.push(message);
    this.keyTurns[this.messages.keyOf(message)] = this.turn;
  }
}

function endOfRise(times: Float64Array, messages: Int32Array, index: number): number {
  let high = times[messages[index - 1]];
  let low = times[messages[index - 1] + 1];
  for (const { length } = messages; index < length; index++) {
    const message = messages[index];
    const nextHigh = times[message];
    const nextLow = times[message + 1];
    if (signOf(nextHigh - high, nextLow - low) <= 0) break;
    high = nextHigh;
    low = nextLow;
  }
  return index;
}
