import { type DropListener, Ledger } from "../../core/messages/ledger.js";
import { type Messages, NO_MESSAGE } from "../../core/messages/messages.js";
import { Range } from "../../core/messages/range.js";
import { Results } from "../../core/messages/results.js";
import { Instant } from "../../core/time/instant.js";
import { Cursor, type PortRules } from "./cursor.js";
import { IntervalCursor } from "./interval-cursor.js";
import { Choice } from "./rules/rule.js";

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

/** The cursors side by side, and the current output time, which an `OutputTimes` moves along them. */
export class Matcher {
  readonly cursors: Cursor[];
  readonly time = new Instant();
  readonly range: Range;
  /** Each is an output time, with a message of every port that has one. */
  readonly sets: Results;
  /** Laid out like the sets' messages: the second of two to interpolate between, or NO_MESSAGE. */
  readonly later: Int32Array;
  /** The port that the next result waits for, or that had no match. */
  awaited = 0;
  /** How many sets had a message from every port. In an outer join, only those at the lead's times count. */
  wholeSets = 0;
  anyIdle = false;
  /** The sets so far make results enough for a batch, however few they are. Only the lead's times heed it. */
  isSaturated = false;
  /** Whether every port had a message when they were last gathered. */
  isWhole = true;
  private readonly needsAll: boolean;

  constructor(
    readonly messages: Messages,
    readonly alignment: Alignment,
    listener: DropListener,
  ) {
    this.range = new Range(alignment.since, alignment.until);
    this.cursors = alignment.ports.map(
      (rules, port) =>
        new (rules.ends ? IntervalCursor : Cursor)(
          messages,
          rules,
          new Ledger(port, listener),
          this.range,
          this.time,
          !alignment.oneToOne,
        ),
    );
    this.sets = new Results(this.cursors.length, messages.memory);
    this.later = this.sets.newList(this.sets.messages.length);
    this.needsAll = alignment.how === "inner";
  }

  /** Has the ports from `firstPort` on choose for the output time. One sure miss settles an inner join. */
  gather(firstPort: number, key: number, own = NO_MESSAGE): Outcome {
    const { cursors } = this;
    let outcome: Outcome = Outcome.SET;
    this.isWhole = true;
    for (let port = firstPort; port < cursors.length; port++) {
      if (own !== NO_MESSAGE && cursors[port].findOwn(own)) continue;
      const choice = cursors[port].find(key);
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
    const { cursors, sets } = this;
    const base = sets.begin(this.time, origin);
    for (let port = firstPort; port < cursors.length; port++) {
      const cursor = cursors[port];
      sets.messages[base + port] = cursor.use();
      if (cursor.rule.looksAhead) this.later[base + port] = cursor.choice === Choice.BOTH ? cursor.after : NO_MESSAGE;
    }
    if (this.isWhole && (firstPort > 0 || origin === NO_MESSAGE || cursors[0].isHit())) this.wholeSets++;
    return base;
  }

  advance(firstPort: number, time: Instant): void {
    for (let port = firstPort; port < this.cursors.length; port++) this.cursors[port].advance(time);
  }

  /** To be called once the output time is dealt with. */
  leaveTime(): void {
    if (this.anyIdle) for (const cursor of this.cursors) if (cursor.idle) cursor.refuseThrough(this.time);
  }

  /** The earliest queued message of all, once no port can still bring an earlier one. Otherwise NO_MESSAGE. */
  earliest(): number {
    const { times } = this.messages;
    let earliest = NO_MESSAGE;
    for (const cursor of this.cursors) {
      if (cursor.queue.size > 0 && (earliest === NO_MESSAGE || this.time.compareAt(times, cursor.first) > 0)) {
        earliest = cursor.first;
        this.time.load(times, earliest);
      }
    }
    if (earliest !== NO_MESSAGE && this.cursors.every(this.isPastTime)) return earliest;
    this.awaitSlowest();
    return NO_MESSAGE;
  }

  /** Awaits the open port that has been heard from least far. */
  awaitSlowest(): void {
    const slowest = new Instant().set(Infinity, 0);
    this.cursors.forEach((cursor, port) => {
      if (cursor.watermark().compare(slowest) >= 0) return;
      slowest.copy(cursor.watermark());
      this.awaited = port;
    });
  }

  private readonly isPastTime = (cursor: Cursor): boolean =>
    cursor.queue.size > 0 || cursor.watermark().compare(this.time) > 0;
}
