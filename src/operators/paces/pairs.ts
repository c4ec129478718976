import { compareAt, Instant } from "../../time/instant.js";
import { NO_MESSAGE, type Rename } from "../messages.js";
import type { Track } from "../track.js";
import type { Pace, SavedPace } from "./pace.js";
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
export class PairsPace implements Pace {
  private lines = [new Line(), new Line()];
  /** By key. */
  private pairings: (Pairing | undefined)[] = [];
  /** No message that has yet to be taken is earlier than this. */
  private readonly now = new Instant();
  private readonly otherNext = new Instant();
  private lastOther = NO_MESSAGE;

  constructor(private readonly track: Track) {}

  run(): void {
    const { track } = this;
    for (let taken = 0; ;) {
      const port = this.earlierPort();
      const lane = track.lanes[port];
      if ((lane.queue.size === 0 || taken++ % TAKEN_BETWEEN_WRITES === 0) && !this.writeDecided()) return;
      if (lane.queue.size === 0) break;
      const candidate = { message: lane.first, partner: NO_MESSAGE };
      if (port === LEAD) this.survey(candidate.message);
      else this.lastOther = candidate.message;
      lane.queue.take();
      this.lines[port].push(candidate);
      this.pairingOf(candidate).add(candidate, port === LEAD);
      track.time.load(track.messages.times, candidate.message);
      track.leaveTime();
    }
    track.awaitSlowest();
  }

  horizon(): Instant {
    return this.now;
  }

  holding(port: number): number {
    const leads = this.lines[LEAD].all;
    if (port === LEAD) return leads.length;
    return leads.filter(isPaired).length + this.unpairedOthers().length;
  }

  save(rename: Rename): SavedPace {
    return {
      leads: this.lines[LEAD].all.map(({ message, partner }) => [rename(message), rename(partner)]),
      others: this.unpairedOthers().map(({ message }) => rename(message)),
    };
  }

  /** Pairs that were made cannot change the rest, so the unpaired are simply added again. */
  load(saved: SavedPace, rename: Rename): void {
    const leads = (saved.leads ?? []).map(([message, partner]) => ({
      message: rename(message),
      partner: rename(partner),
    }));
    const others = (saved.others ?? []).map((message) => ({ message: rename(message), partner: NO_MESSAGE }));
    this.lines = [new Line(leads), new Line(others)];
    this.pairings = [];
    this.lastOther = NO_MESSAGE;
    const unpaired = [...leads, ...others]
      .map((candidate, index) => ({ candidate, isLead: index < leads.length }))
      .filter(({ candidate }) => !isPaired(candidate))
      .sort((left, right) => compareAt(this.track.messages.times, left.candidate.message, right.candidate.message));
    for (const { candidate, isLead } of unpaired) this.pairingOf(candidate).add(candidate, isLead);
  }

  private survey(lead: number): void {
    const { lanes, messages, time } = this.track;
    time.load(messages.times, lead);
    lanes[OTHER].sample(this.lastOther, lanes[OTHER].queue.size > 0 ? lanes[OTHER].first : NO_MESSAGE);
  }

  private unpairedOthers(): Candidate[] {
    return this.lines[OTHER].all.filter((candidate) => !isPaired(candidate));
  }

  /** The port whose next message comes first. Sets `now` to its time. */
  private earlierPort(): number {
    const lead = this.loadNext(LEAD, this.now);
    const order = this.loadNext(OTHER, this.otherNext).compare(lead);
    if (order > 0 || (order === 0 && this.track.lanes[LEAD].queue.size > 0)) return LEAD;
    this.now.copy(this.otherNext);
    return OTHER;
  }

  private loadNext(port: number, time: Instant): Instant {
    const lane = this.track.lanes[port];
    return lane.queue.size > 0 ? time.load(this.track.messages.times, lane.first) : time.copy(lane.next());
  }

  /** Returns false if the batch filled up. */
  private writeDecided(): boolean {
    const { lanes, sets } = this.track;
    for (let other; (other = this.takeDecided(OTHER));) if (!isPaired(other)) lanes[OTHER].dropUnused(other.message);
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
    return candidate;
  }

  private write({ message, partner }: Candidate): void {
    const { track } = this;
    const { lanes, messages, sets } = track;
    const isWanted = track.range.includes(messages.times, message);
    if (!isWanted || (partner === NO_MESSAGE && track.alignment.how === "inner")) {
      lanes[LEAD].dropUnused(message);
      if (partner !== NO_MESSAGE) lanes[OTHER].ledger.drop(partner, "out-of-range");
      return;
    }
    const base = sets.add(track.time.load(messages.times, message), message);
    sets.messages[base + LEAD] = message;
    sets.messages[base + OTHER] = partner;
    lanes[LEAD].ledger.used++;
    if (partner === NO_MESSAGE) return;
    lanes[OTHER].ledger.used++;
    track.wholeSets++;
  }

  private pairingOf({ message }: Candidate): Pairing {
    const { lanes, messages } = this.track;
    const key = messages.keyOf(message);
    return (this.pairings[key] ??= new Pairing(messages, lanes[OTHER]));
  }
}
