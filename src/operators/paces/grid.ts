import { LimitError } from "../../errors.js";
import { compareAt, Instant, signOf, ticksAt } from "../../time/instant.js";
import { floorDivide } from "../../time/ticks.js";
import type { Lane } from "../lane.js";
import { NO_MESSAGE } from "../messages.js";
import { type Grid, Outcome, type Track } from "../track.js";
import type { Pace, SavedPace } from "./pace.js";

const MOST_ROWS_IN_GAP = 10_000_000;
/** Times that give no set do not fill the batch, so something else must end a run. */
const MOST_TIMES_IN_RUN = 1 << 16;

/** Output times at regular steps, from the earliest time of any port to the latest. */
export class GridPace implements Pace {
  isBusy = false;
  /** Minus infinity until the earliest time is known, and infinity once no more sets can come. */
  private readonly time = new Instant();
  private readonly step: Instant;
  private readonly longestGap: number;
  private readonly checksGaps: boolean;

  constructor(
    private readonly track: Track,
    private readonly grid: Grid,
  ) {
    this.step = Instant.of(grid.step);
    this.longestGap = Number(grid.step) * MOST_ROWS_IN_GAP;
    const { how, ports } = track.alignment;
    // In an inner join, one port with a short reach keeps any gap from being filled.
    const reaches = ports.map(({ match, tolerance }) => (match === "exact" ? 0 : Number(tolerance ?? Infinity)));
    this.checksGaps = how !== "inner" || Math.min(...reaches) > this.longestGap;
  }

  run(): void {
    const { track, time } = this;
    if (time.high === -Infinity && !this.start()) return;
    this.isBusy = false;
    for (let times = 0; !track.sets.full && this.isWithinData(); times++) {
      if ((this.isBusy = times === MOST_TIMES_IN_RUN)) return;
      track.time.copy(time);
      const outcome = track.gather(0, 0);
      if (outcome === Outcome.WAIT) return;
      if (outcome === Outcome.SET) {
        if (this.checksGaps) this.checkGap();
        track.commit(0, NO_MESSAGE);
      }
      track.leaveTime();
      if (this.grid.calendar) this.moveUpTo(time.ticks + 1n);
      else time.add(this.step);
      if (outcome === Outcome.MISS) this.skipToReach(track.lanes[track.awaited]);
    }
    if (track.sets.full) return;
    track.advance(0, time);
    track.awaitSlowest();
  }

  horizon(): Instant {
    return this.time;
  }

  isUnderWay(): boolean {
    return this.time.finite && this.isWithinData();
  }

  save(): SavedPace {
    return { time: this.time.save() };
  }

  load(saved: SavedPace): void {
    this.time.restore(saved.time ?? "-Infinity");
  }

  private start(): boolean {
    const { track } = this;
    if (track.earliest() === NO_MESSAGE) return false;
    this.moveUpTo(track.time.ticks);
    if (track.range.since.finite) this.moveUpTo(track.range.since.ticks);
    return true;
  }

  private isWithinData(): boolean {
    const { lanes, messages, range } = this.track;
    const { time } = this;
    if (time.compare(range.until) < 0) {
      for (const { order } of lanes) {
        if (order.newest !== NO_MESSAGE && time.compareAt(messages.times, order.newest) <= 0) return true;
      }
      if (!lanes.every(({ order }) => order.closed)) return false;
    }
    time.set(Infinity, 0);
    return false;
  }

  /** A port that had no match can have none until its next message is in reach, so the times between are skipped. */
  private skipToReach(lane: Lane): void {
    const reachesAhead = lane.rule.looksAhead && (!lane.rule.needsBoth || lane.hasBefore());
    const reach = reachesAhead ? (lane.rules.tolerance ?? 0n) : 0n;
    const next = lane.queue.size > 0 ? this.track.time.load(this.track.messages.times, lane.first) : lane.order.next();
    if (next.high === Infinity) this.time.copy(next);
    else if (next.compare(this.time) > 0) this.moveUpTo(next.ticks - reach);
  }

  private moveUpTo(ticks: bigint): void {
    const { calendar, step, origin } = this.grid;
    const onGrid = Instant.of(calendar?.around(ticks - 1n)[1] ?? origin - floorDivide(origin - ticks, step) * step);
    if (onGrid.compare(this.time) > 0) this.time.copy(onGrid);
  }

  private checkGap(): void {
    const { lanes, messages, range } = this.track;
    const { time } = this;
    let end = NO_MESSAGE;
    for (const lane of lanes) {
      if (this.track.alignment.how === "inner" && lane.lastingOfChoice() <= this.longestGap) return;
      if (lane.queue.size > 0) {
        if (-time.compareAt(messages.times, lane.first) <= this.longestGap) return;
        if (end === NO_MESSAGE || compareAt(messages.times, lane.first, end) < 0) end = lane.first;
      } else if (lane.next().high < Infinity) return;
    }
    if (end === NO_MESSAGE || signOf(range.until.high - time.high, range.until.low - time.low) <= this.longestGap)
      return;
    const rows = (ticksAt(messages.times, end) - time.ticks) / this.grid.step;
    throw new LimitError(
      `--every would fill one gap with ${rows.toLocaleString("en")} rows, and the limit is 10 million`,
      "Look for a stray time in the inputs, or use a longer --every, a --tolerance, or --since and --until.",
    );
  }
}
