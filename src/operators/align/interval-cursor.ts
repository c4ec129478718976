// A port whose messages are intervals. It holds those that have begun and not ended, in place of one for each key.
import { NO_MESSAGE } from "../../core/messages/messages.js";
import { asUsed, isUsed, messageOf } from "../../core/messages/queue.js";
import { type Instant, signOf } from "../../core/time/instant.js";
import { Cursor, type Ends } from "./cursor.js";
import { Choice } from "./rules/rule.js";

interface OpenInterval {
  entry: number;
  end: Instant;
}

const NONE_OPEN: OpenInterval[] = [];

export class IntervalCursor extends Cursor {
  /** If it is set, all intervals that hold an output time are used, and it hears of each. Otherwise only the latest is. */
  onUse: ((message: number) => void) | undefined;
  /** By key, in the order in which they began. */
  private readonly open = new Map<number, OpenInterval[]>();
  private holding = NONE_OPEN;

  override find(key: number): Choice {
    const { time } = this;
    this.advance(time);
    if (this.queue.size === 0 && this.watermark().compare(time) <= 0) return Choice.WAIT;
    this.holding = this.closeEnded(key, time);
    this.before = messageOf(this.holding.at(-1)?.entry ?? NO_MESSAGE);
    return (this.choice = this.rule.choose(this));
  }

  override use(): number {
    const { holding, onUse } = this;
    for (let index = onUse ? 0 : Math.max(0, holding.length - 1); index < holding.length; index++) {
      const interval = holding[index];
      if (!isUsed(interval.entry)) this.ledger.used++;
      interval.entry = asUsed(interval.entry);
      onUse?.(messageOf(interval.entry));
    }
    return this.before;
  }

  override advance(time: Instant): void {
    const { queue } = this;
    while (queue.size > 0 && time.compareAt(this.messages.times, this.first) >= 0) {
      const interval = this.intervalOf(queue.take());
      if (hasEnded(interval, time)) this.release(interval);
      else this.hold(interval);
    }
  }

  override expire(horizon: Instant): void {
    for (const key of this.open.keys()) this.closeEnded(key, horizon);
  }

  override lastingOfChoice(): number {
    const end = this.holding.at(-1)?.end;
    return end ? signOf(end.high - this.time.high, end.low - this.time.low) : Infinity;
  }

  /** Lowers the limit to the first time at which another interval may be the latest. The cursor must have no keys. */
  lowerToNextChange(limit: Instant): void {
    const { messages, queue } = this;
    const end = this.open.get(0)?.at(-1)?.end;
    if (end && end.compare(limit) < 0) limit.copy(end);
    if (queue.size === 0 && this.watermark().compare(limit) < 0) limit.copy(this.watermark());
    if (queue.size > 0 && limit.compareAt(messages.times, this.first) > 0) limit.load(messages.times, this.first);
  }

  protected override heldEntries(): number[] {
    return [...this.open.values()].flat().map(({ entry }) => entry);
  }

  protected override loadHeld(entries: readonly number[]): void {
    this.open.clear();
    for (const entry of entries) this.hold(this.intervalOf(entry));
  }

  private intervalOf(entry: number): OpenInterval {
    return { entry, end: (this.rules.ends as Ends).endOf(messageOf(entry)) };
  }

  private hold(interval: OpenInterval): void {
    const key = this.keyed ? this.messages.keyOf(messageOf(interval.entry)) : 0;
    const open = this.open.get(key) ?? [];
    // An earlier one that it outlasts can never be the latest again.
    while (!this.onUse && open.length > 0 && hasEnded(open[open.length - 1], interval.end))
      this.release(open.pop() as OpenInterval);
    open.push(interval);
    this.open.set(key, open);
  }

  /** Returns those that are left. */
  private closeEnded(key: number, time: Instant): OpenInterval[] {
    const open = this.open.get(key);
    if (!open) return NONE_OPEN;
    // Where only the latest is used, each lies within the one before it, so the last is the first to end.
    if (!this.onUse && !hasEnded(open[open.length - 1], time)) return open;
    let kept = 0;
    for (const interval of open) {
      if (hasEnded(interval, time)) this.release(interval);
      else open[kept++] = interval;
    }
    if (kept < open.length) open.length = kept;
    if (kept === 0) this.open.delete(key);
    return open;
  }

  private release({ entry }: OpenInterval): void {
    if (!isUsed(entry)) this.dropUnused(entry);
  }
}

function hasEnded({ end }: OpenInterval, time: Instant): boolean {
  return end.compare(time) <= 0;
}
