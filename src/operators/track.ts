import { Instant } from "../time/instant.js";
import { Lane, type PortRules } from "./lane.js";
import { type DropListener, Ledger } from "./ledger.js";
import { type Messages, NO_MESSAGE } from "./messages.js";
import { Range } from "./range.js";
import { Choice } from "./rules/rule.js";
import { Sets } from "./sets.js";

export const JOIN_KINDS = ["inner", "left", "outer"] as const;
export type JoinKind = (typeof JOIN_KINDS)[number];

/** Output times are `origin` plus the multiples of `step`, unless a calendar gives them. */
export interface Grid {
  step: bigint;
  origin: bigint;
  calendar?: { around(ticks: bigint): [start: bigint, end: bigint] };
}

export interface Alignment {
  ports: PortRules[];
  how: JoinKind;
  every?: Grid;
  /** Whether a lead message that is also another port's is matched with itself, whatever else has its time. */
  matchesOwn?: boolean;
  oneToOne?: boolean;
  since?: bigint;
  until?: bigint;
}

export const Outcome = { WAIT: 0, MISS: 1, SET: 2 } as const;
export type Outcome = (typeof Outcome)[keyof typeof Outcome];

/** The lanes side by side, and the output time that a pace moves along them. */
export class Track {
  readonly lanes: Lane[];
  readonly time = new Instant();
  readonly range: Range;
  readonly sets: Sets;
  /** The port that the next result waits for, or that had no match. */
  awaited = 0;
  /** How many sets had a message from every port. In an outer join, only those at the lead's times count. */
  wholeSets = 0;
  anyIdle = false;
  private isWhole = true;
  private readonly needsAll: boolean;

  constructor(
    readonly messages: Messages,
    readonly alignment: Alignment,
    listener: DropListener,
  ) {
    this.range = new Range(alignment.since, alignment.until);
    this.lanes = alignment.ports.map(
      (rules, port) =>
        new Lane(messages, rules, new Ledger(port, listener), this.range, this.time, !alignment.oneToOne),
    );
    this.sets = new Sets(this.lanes.length);
    this.needsAll = alignment.how === "inner";
  }

  /** Has the ports from `firstPort` on choose for the output time. One sure miss settles an inner join. */
  gather(firstPort: number, key: number, own = NO_MESSAGE): Outcome {
    const { lanes } = this;
    let outcome: Outcome = Outcome.SET;
    this.isWhole = true;
    for (let port = firstPort; port < lanes.length; port++) {
      if (own !== NO_MESSAGE && lanes[port].findOwn(own)) continue;
      const choice = lanes[port].find(key);
      if (choice > Choice.NONE) continue;
      if (choice === Choice.WAIT) {
        if (outcome === Outcome.SET) this.awaited = port;
        outcome = Outcome.WAIT;
      } else if (this.needsAll) {
        this.awaited = port;
        if (own === NO_MESSAGE) this.advance(port + 1, this.time);
        return Outcome.MISS;
      } else this.isWhole = false;
    }
    return outcome;
  }

  /** Adds what was gathered as a set, and returns the place of its first port. */
  commit(firstPort: number, origin: number): number {
    const { lanes, sets } = this;
    const base = sets.add(this.time, origin);
    for (let port = firstPort; port < lanes.length; port++) {
      const lane = lanes[port];
      sets.messages[base + port] = lane.use();
      if (lane.rule.looksAhead) sets.later[base + port] = lane.choice === Choice.BOTH ? lane.after : NO_MESSAGE;
    }
    if (this.isWhole && (firstPort > 0 || origin === NO_MESSAGE || lanes[0].isHit())) this.wholeSets++;
    return base;
  }

  loadTimeOf(set: number, time: Instant): Instant {
    const origin = this.sets.origins[set];
    return origin === NO_MESSAGE ? time.load(this.sets.gridTimes, set * 2) : time.load(this.messages.times, origin);
  }

  advance(firstPort: number, time: Instant): void {
    for (let port = firstPort; port < this.lanes.length; port++) this.lanes[port].advance(time);
  }

  /** To be called once the output time is dealt with. */
  leaveTime(): void {
    if (this.anyIdle) for (const lane of this.lanes) if (lane.idle) lane.refuseThrough(this.time);
  }

  /** The earliest queued message of all, once no port can still bring an earlier one. Otherwise NO_MESSAGE. */
  earliest(): number {
    const { times } = this.messages;
    let earliest = NO_MESSAGE;
    for (const lane of this.lanes) {
      if (lane.queue.size > 0 && (earliest === NO_MESSAGE || this.time.compareAt(times, lane.first) > 0)) {
        earliest = lane.first;
        this.time.load(times, earliest);
      }
    }
    if (earliest !== NO_MESSAGE && this.lanes.every(this.isPastTime)) return earliest;
    this.awaitSlowest();
    return NO_MESSAGE;
  }

  /** Awaits the open port that has been heard from least far. */
  awaitSlowest(): void {
    const slowest = new Instant().set(Infinity, 0);
    this.lanes.forEach((lane, port) => {
      if (lane.next().compare(slowest) >= 0) return;
      slowest.copy(lane.next());
      this.awaited = port;
    });
  }

  private readonly isPastTime = (lane: Lane): boolean => lane.queue.size > 0 || lane.next().compare(this.time) > 0;
}
