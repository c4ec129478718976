// Pairs two streams closest first, in one pass. The closest pair is always two neighbours in time, and a pair is final
// once time has moved further past it than its own width. The undecided pairs thus narrow towards the present, and form
// a stack. Every message enters and leaves the stack's list once, so the work does not depend on the tolerance.
import { type Messages, NO_MESSAGE } from "../../../core/messages/messages.js";
import { compareAt, Instant, signOf } from "../../../core/time/instant.js";
import type { Cursor } from "../cursor.js";

export interface Candidate {
  message: number;
  partner: number;
}

/** The unpaired messages of one side that have one time. They pair off in the order they came. */
interface Group {
  isLead: boolean;
  /** Any message with the group's time. */
  message: number;
  members: Candidate[];
  taken: number;
  previous: Group | undefined;
  next: Group | undefined;
}

/** The pairing of the messages that share a key. */
export class Pairing {
  private oldest: Group | undefined;
  private newest: Group | undefined;
  /** Each undecided pair, as its later group. */
  private readonly open: Group[] = [];
  private readonly arrival = new Instant();
  private readonly scratch = new Instant();

  constructor(
    private readonly messages: Messages,
    private readonly other: Pick<Cursor, "rule" | "tolerance">,
  ) {}

  get isEmpty(): boolean {
    return this.oldest === undefined;
  }

  /** Candidates must be added in order of time. */
  add(candidate: Candidate, isLead: boolean): void {
    const { times } = this.messages;
    const { message } = candidate;
    this.settle(this.arrival.load(times, message));
    const previous = this.newest;
    if (previous?.isLead === isLead && compareAt(times, previous.message, message) === 0) {
      previous.members.push(candidate);
      return;
    }
    const group: Group = { isLead, message, members: [candidate], taken: 0, previous, next: undefined };
    if (previous) previous.next = group;
    else this.oldest = group;
    this.newest = group;
    this.openPair(group);
  }

  /** Makes every pair that no message from `now` on can better. */
  settle(now: Instant): void {
    const { open } = this;
    if (open.length === 0 || !this.isFinal(open[open.length - 1], now)) return;
    // When a pair leaves, the group after it meets a new neighbour, as if it had just arrived.
    const arriving: Group[] = [];
    for (;;) {
      const group = arriving.at(-1);
      const later = this.open.at(-1);
      if (later && this.isFinal(later, group ? this.scratch.load(this.messages.times, group.message) : now)) {
        const following = this.pairOff(later);
        if (following && following !== group) arriving.push(following);
      } else if (group) this.openPair(arriving.pop() as Group);
      else return;
    }
  }

  /** Removes the oldest unpaired candidate of its side, if it can no longer find a partner. */
  abandon({ message }: Candidate, isLead: boolean, now: Instant): boolean {
    const { times } = this.messages;
    const reach = this.scratch.load(times, message).add(this.other.tolerance);
    const rival = this.open.length > 0 ? this.open[0].previous : undefined;
    if (now.compare(reach) <= 0 || (rival && reach.compareAt(times, rival.message) >= 0)) return false;
    let group = this.oldest as Group;
    while (group.isLead !== isLead) group = group.next as Group;
    if (++group.taken === group.members.length) this.unlink(group);
    return true;
  }

  private openPair(later: Group): void {
    const earlier = later.previous;
    if (!earlier || earlier.isLead === later.isLead) return;
    const { times } = this.messages;
    const { rule, tolerance } = this.other;
    const allowed = later.isLead ? rule.looksBack : rule.looksAhead;
    const reach = this.scratch.load(times, earlier.message);
    if ((allowed ? reach.add(tolerance) : reach).compareAt(times, later.message) >= 0) this.open.push(later);
  }

  private isFinal(later: Group, now: Instant): boolean {
    const { times } = this.messages;
    const from = (later.previous as Group).message;
    const to = later.message;
    const high = now.high - times[to] - (times[to] - times[from]);
    return signOf(high, now.low - times[to + 1] - (times[to + 1] - times[from + 1])) >= 0;
  }

  /** Returns the group that now follows the gap. */
  private pairOff(later: Group): Group | undefined {
    const earlier = later.previous as Group;
    this.open.pop();
    while (earlier.taken < earlier.members.length && later.taken < later.members.length) {
      const first = earlier.members[earlier.taken++];
      const second = later.members[later.taken++];
      first.partner = second.message;
      second.partner = first.message;
    }
    if (earlier.taken === earlier.members.length) {
      if (this.open.at(-1) === earlier) this.open.pop();
      this.unlink(earlier);
    }
    if (later.taken < later.members.length) return later;
    this.unlink(later);
    return later.next;
  }

  private unlink({ previous, next }: Group): void {
    if (previous) previous.next = next;
    else this.oldest = next;
    if (next) next.previous = previous;
    else this.newest = previous;
  }
}

export function isPaired({ partner }: Candidate): boolean {
  return partner !== NO_MESSAGE;
}
