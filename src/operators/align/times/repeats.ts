// The fast path of the lead's times beside intervals. Until one begins or ends, each lead message fares as the one before did.
// Its twin is `Matcher.gather`.
import type { DropReason } from "../../../core/messages/ledger.js";
import { Instant } from "../../../core/time/instant.js";
import { IntervalCursor } from "../interval-cursor.js";
import type { Matcher } from "../matcher.js";

export class Repeats {
  private readonly limit = new Instant();

  private constructor(
    private readonly matcher: Matcher,
    private readonly missReason: DropReason,
    private readonly others: readonly IntervalCursor[],
  ) {}

  /** Nothing if it does not suit the ports. */
  static of(matcher: Matcher, missReason: DropReason): Repeats | undefined {
    const rest = matcher.cursors.slice(1);
    const others = rest.filter((cursor): cursor is IntervalCursor => cursor instanceof IntervalCursor);
    const suits =
      others.length === rest.length &&
      !matcher.cursors.some(({ rules }) => rules.keyed) &&
      !matcher.alignment.matchesOwn;
    return suits && others.length > 0 ? new Repeats(matcher, missReason, others) : undefined;
  }

  /** After a lead message that has made the last set. */
  addSets(): void {
    const { matcher } = this;
    const { messages, origins, width } = matcher.sets;
    const { queue } = matcher.cursors[0];
    const first = matcher.sets.count;
    const count = this.count(matcher.sets.capacity - first);
    for (let set = first; set < first + count; set++) {
      messages[set * width] = origins[set] = queue.take();
      for (let at = set * width + 1; at < (set + 1) * width; at++) messages[at] = messages[at - width];
    }
    matcher.sets.count += count;
    if (matcher.isWhole) matcher.wholeSets += count;
  }

  /** After one that had no match. */
  dropMisses(): void {
    const [{ ledger, queue }] = this.matcher.cursors;
    for (let left = this.count(Infinity); left > 0; left--) ledger.drop(queue.take(), this.missReason);
  }

  /** How many of the next lead messages fare alike. */
  private count(most: number): number {
    const { limit, matcher } = this;
    if (matcher.anyIdle || this.others.some(hearsOfEach)) return 0;
    limit.copy(matcher.range.until);
    for (const cursor of this.others) cursor.lowerToNextChange(limit);
    const { queue } = matcher.cursors[0];
    const { times } = matcher.messages;
    const end = Math.min(queue.size, most);
    let count = 0;
    while (count < end && limit.compareAt(times, queue.at(queue.head + count)) > 0) count++;
    return count;
  }
}

const hearsOfEach = ({ onUse }: IntervalCursor) => onUse !== undefined;
