// The fast path of the lead's times, for rules that take the latest message at or before the output time. It decides a
// whole batch of lead messages in a few tight passes, a port at a time, and stops where any port has no later message.
import type { DropReason } from "../../../core/messages/ledger.js";
import { NO_MESSAGE } from "../../../core/messages/messages.js";
import { asUsed, isUsed, messageOf, type Queue } from "../../../core/messages/queue.js";
import { signOf } from "../../../core/time/instant.js";
import type { Cursor } from "../cursor.js";
import type { Matcher } from "../matcher.js";

const NO_SET = -1;

export class Sweep {
  private readonly others: Cursor[];
  /** For each port and lead message: twice the number of queued messages up to its time, and one more if the last matches. */
  private readonly findings: Int32Array[];
  /** For each lead message, how many ports match it, and later the place of its set. */
  private readonly places: Int32Array;

  constructor(
    private readonly matcher: Matcher,
    private readonly missReason: DropReason,
  ) {
    this.others = matcher.cursors.slice(1);
    this.findings = this.others.map(() => new Int32Array(matcher.sets.capacity));
    this.places = new Int32Array(matcher.sets.capacity);
  }

  static suits({ cursors }: Matcher): boolean {
    return cursors.slice(1).every(({ rule, rules }) => rule.takesLatest && !rules.keyed);
  }

  run(): void {
    const { findings, others, matcher } = this;
    const { cursors, messages, range, sets } = matcher;
    const leads = cursors[0].queue;
    let count = Math.min(leads.size, sets.capacity - sets.count);
    if (count < 2 || matcher.anyIdle || others.some(({ queue }) => queue.size === 0)) return;
    if (!range.includes(messages.times, messageOf(leads.first))) return;
    while (count > 0 && !range.includes(messages.times, messageOf(leads.at(leads.head + count - 1)))) count >>= 1;
    if (this.runInStep(count) || matcher.alignment.matchesOwn) return;
    this.places.fill(0, 0, count);
    others.forEach((cursor, index) => (count = this.find(cursor, findings[index], count)));
    if (count === 0) return;
    others.forEach((cursor, index) => {
      this.sampleGaps(cursor, findings[index], count);
    });
    this.addSets(count);
    others.forEach((cursor, index) => {
      this.use(cursor, index + 1, findings[index], count);
    });
  }

  /** Where one row feeds all ports, the queues hold the very same messages, and no time need be read. */
  private runInStep(count: number): boolean {
    const { cursors, sets } = this.matcher;
    const leads = cursors[0].queue;
    if (!this.matcher.alignment.matchesOwn && cursors.some(({ rules }) => rules.duplicates === "keep")) return false;
    for (const { queue } of this.others) count = sharedLength(leads, queue, count);
    if (count === 0) return false;
    const { entries, head, mask } = leads;
    const { messages, origins, width } = sets;
    for (let index = 0, set = sets.count; index < count; index++, set++) {
      const message = (origins[set] = entries[(head + index) & mask]);
      for (let port = 0; port < width; port++) messages[set * width + port] = message;
    }
    for (const cursor of this.others) {
      if (!isUsed(cursor.heldEntry) && cursor.heldEntry !== NO_MESSAGE) cursor.dropUnused(cursor.heldEntry);
      cursor.heldEntry = asUsed(entries[(head + count - 1) & mask]);
    }
    for (const { queue } of cursors) queue.head += count;
    for (const { ledger } of this.others) ledger.used += count;
    sets.count += count;
    this.matcher.wholeSets += count;
    return true;
  }

  /** Changes nothing in the cursor. Returns for how many lead messages the answer is sure. */
  private find(cursor: Cursor, findings: Int32Array, count: number): number {
    const { places } = this;
    const { times } = this.matcher.messages;
    const { entries: leads, head: firstLead, mask: leadMask } = this.matcher.cursors[0].queue;
    const { entries, head, mask, size } = cursor.queue;
    const reachHigh = cursor.rule.looksBack ? cursor.tolerance.high : 0;
    const reachLow = cursor.rule.looksBack ? cursor.tolerance.low : 0;
    const held = messageOf(cursor.heldEntry);
    let beforeHigh = held === NO_MESSAGE ? NaN : times[held];
    let beforeLow = times[held + 1];
    let afterHigh = times[messageOf(entries[head & mask])];
    let afterLow = times[messageOf(entries[head & mask]) + 1];
    let passed = 0;
    for (let index = 0; index < count; index++) {
      const lead = messageOf(leads[(firstLead + index) & leadMask]);
      const high = times[lead];
      const low = times[lead + 1];
      while (signOf(afterHigh - high, afterLow - low) <= 0) {
        if (++passed === size) return index;
        const after = messageOf(entries[(head + passed) & mask]);
        beforeHigh = afterHigh;
        beforeLow = afterLow;
        afterHigh = times[after];
        afterLow = times[after + 1];
      }
      const matches = signOf(high - beforeHigh - reachHigh, low - beforeLow - reachLow) <= 0 ? 1 : 0;
      findings[index] = passed * 2 + matches;
      places[index] += matches;
    }
    return count;
  }

  private sampleGaps(cursor: Cursor, findings: Int32Array, count: number): void {
    const { cursors, messages, time } = this.matcher;
    const { queue } = cursor;
    let index = cursor.untilSample - 1;
    while (index < count) {
      const after = queue.head + (findings[index] >> 1);
      const before = after === queue.head ? cursor.heldEntry : queue.at(after - 1);
      time.load(messages.times, messageOf(cursors[0].queue.at(cursors[0].queue.head + index)));
      index += cursor.sampler.observe(time, messages.times, messageOf(before), messageOf(queue.at(after)));
    }
    cursor.untilSample = index - count + 1;
  }

  private addSets(count: number): void {
    const { places, matcher } = this;
    const { sets } = matcher;
    const { messages, origins, width } = sets;
    const { ledger, queue } = matcher.cursors[0];
    const { entries, head, mask } = queue;
    const needed = matcher.alignment.how === "inner" ? width - 1 : 0;
    let set = sets.count;
    let whole = 0;
    for (let index = 0; index < count; index++) {
      const lead = messageOf(entries[(head + index) & mask]);
      const matches = places[index];
      if (matches < needed) {
        places[index] = NO_SET;
        ledger.drop(lead, this.missReason);
        continue;
      }
      if (matches === width - 1) whole++;
      messages[(places[index] = set * width)] = origins[set++] = lead;
    }
    queue.head += count;
    matcher.wholeSets += whole;
    sets.count = set;
  }

  private use(cursor: Cursor, port: number, findings: Int32Array, count: number): void {
    const { places } = this;
    const { messages } = this.matcher.sets;
    const { entries, head, mask } = cursor.queue;
    let held = cursor.heldEntry;
    let passed = 0;
    let used = 0;
    for (let index = 0; index < count; index++) {
      const finding = findings[index];
      for (; passed < finding >> 1; held = entries[(head + passed++) & mask]) {
        if (!isUsed(held) && held !== NO_MESSAGE) cursor.dropUnused(messageOf(held));
      }
      const place = places[index];
      if (place === NO_SET) continue;
      messages[place + port] = finding & 1 ? messageOf(held) : NO_MESSAGE;
      if ((finding & 1) === 0 || isUsed(held)) continue;
      held = asUsed(held);
      used++;
    }
    cursor.heldEntry = held;
    cursor.queue.head += passed;
    cursor.ledger.used += used;
  }
}

function sharedLength(leads: Queue, other: Queue, most: number): number {
  const { entries, head, mask } = leads;
  const { entries: otherEntries, head: otherHead, mask: otherMask } = other;
  const limit = Math.min(most, other.size);
  let length = 0;
  while (length < limit && entries[(head + length) & mask] === otherEntries[(otherHead + length) & otherMask]) length++;
  return length;
}
