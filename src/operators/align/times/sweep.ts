// The fast path of the lead's times. It has the kernel decide a whole batch of lead messages in a few tight passes, a port
// at a time, and stops where any port has no later message. Its twin is `Matcher.gather`.
import * as layout from "../../../core/messages/layout.js";
import type { DropReason } from "../../../core/messages/ledger.js";
import { NO_MESSAGE } from "../../../core/messages/messages.js";
import { asUsed, isUsed, messageOf } from "../../../core/messages/queue.js";
import type { Memory } from "../../../core/rows/memory.js";
import { compareAt } from "../../../core/time/instant.js";
import type { Cursor } from "../cursor.js";
import { FEW_SAMPLES, MOST_SAMPLES } from "../gap-sampler.js";
import type { Matcher } from "../matcher.js";

/** A port other than the lead, as the kernel sees it. */
interface SweptPort {
  cursor: Cursor;
  address: number;
  /** The held message, and then the first of the queue. */
  entries: Int32Array;
  findings: Int32Array;
}

const FEWEST_LEADS = 2;
/** So many lead messages show whether the ports match well. */
const LONG_SWEEP = 512;

export class Sweep {
  private readonly others: SweptPort[];
  private readonly leads: Int32Array;
  /** For each lead message, how many ports match it, and later for each set, the place of its lead message. */
  private readonly places: Int32Array;
  /** At least half of the lead messages have had a whole set, in every long sweep so far. */
  private matchesWell = true;

  private constructor(
    private readonly matcher: Matcher,
    private readonly missReason: DropReason,
    private readonly memory: Memory,
  ) {
    const { capacity } = matcher.sets;
    this.leads = memory.newList(capacity);
    this.places = memory.newList(capacity);
    this.others = matcher.cursors.slice(1).map((cursor) => describe(memory, cursor, capacity));
  }

  /** Nothing if it does not suit the ports. */
  static of(matcher: Matcher, missReason: DropReason): Sweep | undefined {
    const { memory } = matcher.messages;
    const suits = matcher.cursors.slice(1).every(({ rule, rules }) => rule.isSwept && !rules.keyed);
    return suits && memory ? new Sweep(matcher, missReason, memory) : undefined;
  }

  run(): void {
    const { leads, matcher, memory, others, places } = this;
    let count = this.countLeads();
    if (count < FEWEST_LEADS) return;
    matcher.cursors[0].queue.copyTo(memory, leads.byteOffset, count);
    for (const port of others) this.copyEntries(port);
    if (this.runInStep(count) || matcher.alignment.matchesOwn) return;
    memory.kernel.clearList(places.byteOffset, count);
    for (const { address } of others)
      count = memory.kernel.sweepFind(address, leads.byteOffset, count, places.byteOffset);
    if (count === 0) return;
    const whole = memory.kernel.countAtLeast(places.byteOffset, count, others.length);
    const isLong = count >= LONG_SWEEP;
    if (isLong && whole * 2 < count) this.matchesWell = false;
    for (const port of others) this.sampleGaps(port, count, isLong && this.matchesWell ? FEW_SAMPLES : MOST_SAMPLES);
    const first = matcher.sets.count;
    matcher.wholeSets += whole;
    this.addSets(count);
    for (let index = 0; index < others.length; index++) this.use(index, first, count);
  }

  /** How many may be swept. */
  private countLeads(): number {
    const { anyIdle, cursors, messages, range, sets } = this.matcher;
    const [{ queue }] = cursors;
    let count = Math.min(queue.size, sets.capacity - sets.count);
    if (count < FEWEST_LEADS || anyIdle || cursors.some(isEmpty) || !range.includes(messages.times, queue.first))
      return 0;
    // Nothing is sure yet if a port has no message past the first lead.
    if (
      cursors.some(
        (cursor) => compareAt(messages.times, messageOf(cursor.queue.at(cursor.queue.tail - 1)), queue.first) < 0,
      )
    )
      return 0;
    while (count > 0 && !range.includes(messages.times, queue.at(queue.head + count - 1))) count >>= 1;
    return count;
  }

  private copyEntries({ address, cursor, entries }: SweptPort): void {
    const queued = Math.min(cursor.queue.size, entries.length - 1);
    entries[0] = cursor.heldEntry;
    cursor.queue.copyTo(this.memory, entries.byteOffset + 4, queued);
    this.memory.words[(address + layout.SWEEP_QUEUED) / 4] = queued;
  }

  /** Where one row feeds all ports, the queues hold the very same messages, and no time need be read. */
  private runInStep(count: number): boolean {
    const {
      leads,
      matcher,
      memory: { kernel },
      others,
    } = this;
    const { alignment, cursors, later, sets } = matcher;
    if (!alignment.matchesOwn && cursors.some(keepsDuplicates)) return false;
    for (const { cursor, entries } of others)
      count = kernel.sharedLength(leads.byteOffset, entries.byteOffset + 4, Math.min(count, cursor.queue.size));
    if (count === 0) return false;
    const { messages, origins, width } = sets;
    kernel.sweepInStep(
      leads.byteOffset,
      count,
      messages.byteOffset + sets.count * width * 4,
      origins.byteOffset + sets.count * 4,
      width,
    );
    if (cursors.some(looksAhead)) kernel.clearList(later.byteOffset + sets.count * width * 4, count * width);
    for (const { cursor } of others) {
      if (!isUsed(cursor.heldEntry) && cursor.heldEntry !== NO_MESSAGE) cursor.dropUnused(cursor.heldEntry);
      cursor.heldEntry = asUsed(leads[count - 1]);
      cursor.ledger.used += count;
    }
    for (const { queue } of cursors) queue.head += count;
    sets.count += count;
    matcher.wholeSets += count;
    return true;
  }

  private sampleGaps({ cursor, entries, findings }: SweptPort, count: number, most: number): void {
    const { messages, time } = this.matcher;
    let index = cursor.untilSample - 1;
    while (index < count) {
      const passed = findings[index] >> 2;
      time.load(messages.times, this.leads[index]);
      const before = messageOf(entries[passed]);
      index += cursor.sampler.observe(time, messages.times, before, messageOf(entries[passed + 1]), most);
    }
    cursor.untilSample = index - count + 1;
  }

  private addSets(count: number): void {
    const {
      leads,
      matcher,
      memory: { kernel },
      places,
    } = this;
    const { sets } = matcher;
    const { messages, origins, width } = sets;
    const [{ ledger, queue }] = matcher.cursors;
    const added = kernel.sweepSets(
      leads.byteOffset,
      count,
      places.byteOffset,
      matcher.alignment.how === "inner" ? width - 1 : 0,
      messages.byteOffset + sets.count * width * 4,
      origins.byteOffset + sets.count * 4,
      width,
    );
    sets.count += added;
    queue.head += count;
    ledger.dropAll(leads, count - added, this.missReason);
  }

  /** For the sets from `first` on, which are those of so many lead messages. */
  private use(index: number, first: number, leads: number): void {
    const { memory, places } = this;
    const { later, sets } = this.matcher;
    const { address, cursor, entries, findings } = this.others[index];
    const offset = (first * sets.width + index + 1) * 4;
    const passed = findings[leads - 1] >> 2;
    memory.kernel.sweepUse(
      address,
      places.byteOffset,
      sets.count - first,
      sets.messages.byteOffset + offset,
      later.byteOffset + offset,
      sets.width,
    );
    cursor.ledger.used += memory.words[(address + layout.SWEEP_USED) / 4];
    cursor.heldEntry = entries[passed];
    cursor.queue.replace((cursor.queue.head += passed), entries[passed + 1]);
    cursor.dropAllUnused(entries, memory.kernel.keepUnused(entries.byteOffset, passed));
  }
}

function describe(memory: Memory, cursor: Cursor, capacity: number): SweptPort {
  const { rule, tolerance } = cursor;
  const [entries, findings] = [memory.newList(capacity * 2), memory.newList(capacity)];
  const { start: address } = memory.allocate(layout.SWEEP_BYTES);
  const { times, words } = memory;
  tolerance.store(times, (address + layout.SWEEP_REACH_HIGH) / 8);
  words[(address + layout.SWEEP_RULE) / 4] =
    (rule.looksBack ? layout.LOOKS_BACK : 0) |
    (rule.looksAhead ? layout.LOOKS_AHEAD : 0) |
    (rule.needsBoth ? layout.NEEDS_BOTH : 0);
  words[(address + layout.SWEEP_ENTRIES) / 4] = entries.byteOffset;
  words[(address + layout.SWEEP_FINDINGS) / 4] = findings.byteOffset;
  return { cursor, address, entries, findings };
}

const isEmpty = ({ queue }: Cursor) => queue.size === 0;
const keepsDuplicates = ({ rules }: Cursor) => rules.duplicates === "keep";
const looksAhead = ({ rule }: Cursor) => rule.looksAhead;
