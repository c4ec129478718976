import { ticksAt } from "../time/instant.js";
import type { SavedLane } from "./lane.js";
import type { DropListener, DropReason, Ledger, PortAccounts } from "./ledger.js";
import { type Messages, NO_MESSAGE, type Rename } from "./messages.js";
import type { Operator } from "./operator.js";
import { GridPace } from "./paces/grid.js";
import { LeadPace } from "./paces/lead.js";
import type { Pace, SavedPace } from "./paces/pace.js";
import { PairsPace } from "./paces/pairs.js";
import { UnionPace } from "./paces/union.js";
import { prune } from "./prune.js";
import type { Sets } from "./sets.js";
import { type Alignment, Track } from "./track.js";

export interface SavedAligner {
  lanes: SavedLane[];
  pace: SavedPace;
}

const FEWEST_TO_PRUNE = 16;

/** The join: for each output time, the message of every port under that port's rule. */
export class Aligner implements Operator<SavedAligner> {
  readonly track: Track;
  readonly ledgers: Ledger[];
  readonly sets: Sets;
  private readonly pace: Pace;
  /** How many messages had been read at the last tidying. */
  private readAtTidy = 0;

  constructor(
    messages: Messages,
    alignment: Alignment,
    listener: DropListener,
    private readonly missReason: DropReason = "unmatched",
  ) {
    const track = (this.track = new Track(messages, alignment, listener));
    this.ledgers = track.lanes.map(({ ledger }) => ledger);
    this.sets = track.sets;
    if (alignment.every) this.pace = new GridPace(track, alignment.every);
    else if (alignment.oneToOne) this.pace = new PairsPace(track);
    else this.pace = alignment.how === "outer" ? new UnionPace(track) : new LeadPace(track, missReason);
  }

  get awaited(): number {
    return this.track.awaited;
  }

  offer(port: number, message: number): void {
    const lane = this.track.lanes[port];
    lane.ledger.read++;
    lane.idle = false;
    lane.order.offer(message);
  }

  offerAll(port: number, messages: Int32Array, areRising: boolean): void {
    const lane = this.track.lanes[port];
    lane.ledger.read += messages.length;
    lane.idle = false;
    lane.order.offerAll(messages, areRising);
  }

  close(port: number): void {
    this.track.lanes[port].order.close();
  }

  giveUp(port: number): boolean {
    const { lanes } = this.track;
    const silent = lanes[port];
    const isWaitedFor = lanes.some(
      (lane, other) => other !== port && lane.queue.size + (this.pace.holding?.(other) ?? 0) > 0,
    );
    if (silent.idle || silent.order.closed || !(isWaitedFor || this.pace.isUnderWay?.())) return false;
    silent.order.releaseAll();
    return (silent.idle = this.track.anyIdle = true);
  }

  step(): boolean {
    this.pace.run();
    return this.sets.full || (this.pace.isBusy ?? false);
  }

  tidy(): void {
    const horizon = this.pace.horizon();
    for (const lane of this.track.lanes) lane.expire(horizon);
    const read = this.ledgers.reduce((sum, ledger) => sum + ledger.read, 0);
    const queued = this.track.lanes.reduce((sum, { queue }) => sum + queue.size, 0);
    // While results flow, the queues hold only the last few of the messages that were read.
    if (queued > FEWEST_TO_PRUNE && queued * 2 > read - this.readAtTidy) prune(this.track, this.missReason);
    this.readAtTidy = read;
  }

  accounts(): PortAccounts[] {
    return this.track.lanes.map((lane, port) =>
      lane.ledger.accounts(lane.pending() + (this.pace.holding?.(port) ?? 0)),
    );
  }

  /** The first and the newest time of a port, since the operator was made. */
  extent(port: number): [bigint, bigint] | undefined {
    const { first, newest } = this.track.lanes[port].order;
    return first.finite && newest !== NO_MESSAGE
      ? [first.ticks, ticksAt(this.track.messages.times, newest)]
      : undefined;
  }

  save(rename: Rename): SavedAligner {
    return { lanes: this.track.lanes.map((lane) => lane.save(rename)), pace: this.pace.save?.(rename) ?? {} };
  }

  load(saved: SavedAligner, rename: Rename): void {
    this.track.lanes.forEach((lane, port) => {
      lane.load(saved.lanes[port], rename);
    });
    this.pace.load?.(saved.pace, rename);
  }
}
