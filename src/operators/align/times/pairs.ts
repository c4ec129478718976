import { NO_MESSAGE, type Rename } from "../../../core/messages/messages.js";
import { compareAt, Instant } from "../../../core/time/instant.js";
import type { Matcher } from "../matcher.js";
import type { OutputTimes, SavedOutputTimes } from "./output-times.js";
import { type Candidate, isPaired, Pairing } from "./pairing.js";

const LEAD = 0;
const OTHER = 1;
/** Looking for decided messages mostly finds none, so it is not done after each. */
const TAKEN_BETWEEN_WRITES = 64;

/** Undecided candidates in order of time. */
class Line {
  private head = 0;

  constructor(private candidates: Candidate[] = []) {}

  get first(): Candidate | undefined {
    return this.head < this.candidates.length ? this.candidates[this.head] : undefined;
  }

  get all(): Candidate[] {
    return this.candidates.slice(this.head);
  }

  push(candidate: Candidate): void {
    this.candidates.push(candidate);
  }

  take(): void {
    if (++this.head < 1024 || this.head * 2 < this.candidates.length) return;
    this.candidates = this.all;
    this.head = 0;
  }
}

/** The lead's times, with each message of the two ports used at most once. */
export class PairedTimes implements OutputTimes {
  private lines = [new Line(), new Line()];
  /** By key, while it has candidates that are not decided. */
  private readonly pairings: (Pairing | undefined)[] = [];
  /** Empty ones serve other keys, so that thousands of keys take no more of the processor's cache than a few. */
  private readonly spare: Pairing[] = [];
  /** No message that has yet to be taken is earlier than this. */
  private readonly now = new Instant();
  private readonly otherNext = new Instant();
  private lastOther = NO_MESSAGE;
  private readonly isKeyed: boolean;

  constructor(private readonly matcher: Matcher) {
    this.isKeyed = matcher.cursors[LEAD].rules.keyed;
  }

  run(): void {
    const { matcher } = this;
    for (let taken = 0; ;) {
      const port = this.earlierPort();
      const cursor = matcher.cursors[port];
      if ((cursor.queue.size === 0 || taken++ % TAKEN_BETWEEN_WRITES === 0) && !this.writeDecided()) return;
      if (cursor.queue.size === 0) break;
      const candidate = { message: cursor.first, partner: NO_MESSAGE };
      if (port === LEAD) this.sampleGaps(candidate.message);
      else this.lastOther = candidate.message;
      cursor.queue.take();
      this.lines[port].push(candidate);
      this.pairingOf(candidate).add(candidate, port === LEAD);
      matcher.time.load(matcher.messages.times, candidate.message);
      matcher.leaveTime();
    }
    matcher.awaitSlowest();
  }

  horizon(): Instant {
    return this.now;
  }

  holding(port: number): number {
    const leads = this.lines[LEAD].all;
    if (port === LEAD) return leads.length;
    return leads.filter(isPaired).length + this.unpairedOthers().length;
  }

  save(rename: Rename): SavedOutputTimes {
    return {
      leads: this.lines[LEAD].all.map(({ message, partner }) => [rename(message), rename(partner)]),
      others: this.unpairedOthers().map(({ message }) => rename(message)),
    };
  }

  /** Pairs that were made cannot change the rest, so the unpaired are simply added again. */
  load(saved: SavedOutputTimes, rename: Rename): void {
    const leads = (saved.leads ?? []).map(([message, partner]) => ({
      message: rename(message),
      partner: rename(partner),
    }));
    const others = (saved.others ?? []).map((message) => ({ message: rename(message), partner: NO_MESSAGE }));
    this.lines = [new Line(leads), new Line(others)];
    this.pairings.fill(undefined);
    this.lastOther = NO_MESSAGE;
    const unpaired = [...leads, ...others]
      .map((candidate, index) => ({ candidate, isLead: index < leads.length }))
      .filter(({ candidate }) => !isPaired(candidate))
      .sort((left, right) => compareAt(this.matcher.messages.times, left.candidate.message, right.candidate.message));
    for (const { candidate, isLead } of unpaired) this.pairingOf(candidate).add(candidate, isLead);
  }

  private sampleGaps(lead: number): void {
    const { cursors, messages, time } = this.matcher;
    time.load(messages.times, lead);
    cursors[OTHER].sample(this.lastOther, cursors[OTHER].queue.size > 0 ? cursors[OTHER].first : NO_MESSAGE);
  }

  private unpairedOthers(): Candidate[] {
    return this.lines[OTHER].all.filter((candidate) => !isPaired(candidate));
  }

  /** The port whose next message comes first. Sets `now` to its time. */
  private earlierPort(): number {
    const lead = this.loadNext(LEAD, this.now);
    const order = this.loadNext(OTHER, this.otherNext).compare(lead);
    if (order > 0 || (order === 0 && this.matcher.cursors[LEAD].queue.size > 0)) return LEAD;
    this.now.copy(this.otherNext);
    return OTHER;
  }

  private loadNext(port: number, time: Instant): Instant {
    const cursor = this.matcher.cursors[port];
    return cursor.queue.size > 0 ? time.load(this.matcher.messages.times, cursor.first) : time.copy(cursor.watermark());
  }

  /** Returns false if the batch filled up. */
  private writeDecided(): boolean {
    const { cursors, sets } = this.matcher;
    for (let other; (other = this.takeDecided(OTHER));) if (!isPaired(other)) cursors[OTHER].dropUnused(other.message);
    for (let lead; !sets.full && (lead = this.takeDecided(LEAD));) this.write(lead);
    return !sets.full;
  }

  private takeDecided(port: number): Candidate | undefined {
    const candidate = this.lines[port].first;
    if (!candidate) return undefined;
    if (!isPaired(candidate)) {
      const pairing = this.pairingOf(candidate);
      pairing.settle(this.now);
      if (!isPaired(candidate) && !pairing.abandon(candidate, port === LEAD, this.now)) return undefined;
    }
    this.lines[port].take();
    if (this.isKeyed) this.retireIfEmpty(candidate);
    return candidate;
  }

  private write({ message, partner }: Candidate): void {
    const { matcher } = this;
    const { cursors, messages, sets } = matcher;
    const isWanted = matcher.range.includes(messages.times, message);
    if (!isWanted || (partner === NO_MESSAGE && matcher.alignment.how === "inner")) {
      cursors[LEAD].dropUnused(message);
      if (partner !== NO_MESSAGE) cursors[OTHER].ledger.drop(partner, "out-of-range");
      return;
    }
    const base = sets.begin(matcher.time.load(messages.times, message), message);
    sets.messages[base + LEAD] = message;
    sets.messages[base + OTHER] = partner;
    if (partner === NO_MESSAGE) return;
    cursors[OTHER].ledger.used++;
    matcher.wholeSets++;
  }

  private pairingOf({ message }: Candidate): Pairing {
    const { cursors, messages } = this.matcher;
    const { pairings } = this;
    const key = messages.keyOf(message);
    while (pairings.length <= key) pairings.push(undefined);
    return (pairings[key] ??= this.spare.pop() ?? new Pairing(messages, cursors[OTHER]));
  }

  private retireIfEmpty({ message }: Candidate): void {
    const { pairings } = this;
    const key = this.matcher.messages.keyOf(message);
    const pairing = key < pairings.length ? pairings[key] : undefined;
    if (!pairing?.isEmpty) return;
    this.spare.push(pairing);
    pairings[key] = undefined;
  }
}
