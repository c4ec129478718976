import { LimitError } from "../../../core/errors.js";
import { NO_MESSAGE } from "../../../core/messages/messages.js";
import { compareAt, Instant, signOf, ticksAt } from "../../../core/time/instant.js";
import { floorDivide } from "../../../core/time/ticks.js";
import type { Cursor } from "../cursor.js";
import { type Grid, type Matcher, Outcome } from "../matcher.js";
import type { OutputTimes, SavedOutputTimes } from "./output-times.js";

const MOST_ROWS_IN_GAP = 10_000_000;
/** Times that give no set do not fill the batch, so something else must end a run. */
const MOST_TIMES_IN_RUN = 1 << 16;

/** Output times at regular steps, from the earliest time of any port to the latest. */
export class GridTimes implements OutputTimes {
  isBusy = false;
  /** Minus infinity until the earliest time is known, and infinity once no more sets can come. */
  private readonly time = new Instant();
  private readonly step: Instant;
  private readonly longestGap: number;
  private readonly checksGaps: boolean;

  constructor(
    private readonly matcher: Matcher,
    private readonly grid: Grid,
  ) {
    this.step = Instant.of(grid.step);
    this.longestGap = Number(grid.step) * MOST_ROWS_IN_GAP;
    const { how, ports } = matcher.alignment;
    // In an inner join, one port with a short reach keeps any gap from being filled.
    const reaches = ports.map(({ match, tolerance }) => (match === "exact" ? 0 : Number(tolerance ?? Infinity)));
    this.checksGaps = how !== "inner" || Math.min(...reaches) > this.longestGap;
  }

  run(): void {
    const { matcher, time } = this;
    if (time.high === -Infinity && !this.start()) return;
    this.isBusy = false;
    for (let times = 0; !matcher.sets.full && this.isWithinData(); times++) {
      if ((this.isBusy = times === MOST_TIMES_IN_RUN)) return;
      matcher.time.copy(time);
      const outcome = matcher.gather(0, 0);
      if (outcome === Outcome.WAIT) return;
      if (outcome === Outcome.SET) {
        if (this.checksGaps) this.checkGap();
        matcher.commit(0, NO_MESSAGE);
      }
      matcher.leaveTime();
      if (this.grid.calendar) this.moveUpTo(time.ticks + 1n);
      else time.add(this.step);
      if (outcome === Outcome.MISS) this.skipToReach(matcher.cursors[matcher.awaited]);
    }
    if (matcher.sets.full) return;
    matcher.advance(0, time);
    matcher.awaitSlowest();
  }

  horizon(): Instant {
    return this.time;
  }

  isUnderWay(): boolean {
    return this.time.finite && this.isWithinData();
  }

  save(): SavedOutputTimes {
    return { time: this.time.save() };
  }

  load(saved: SavedOutputTimes): void {
    this.time.restore(saved.time ?? "-Infinity");
  }

  private start(): boolean {
    const { matcher } = this;
    if (matcher.earliest() === NO_MESSAGE) return false;
    this.moveUpTo(matcher.time.ticks);
    if (matcher.range.since.finite) this.moveUpTo(matcher.range.since.ticks);
    return true;
  }

  private isWithinData(): boolean {
    const { cursors, messages, range } = this.matcher;
    const { time } = this;
    if (time.compare(range.until) < 0) {
      for (const { order } of cursors) {
        if (order.newest !== NO_MESSAGE && time.compareAt(messages.times, order.newest) <= 0) return true;
      }
      if (!cursors.every(({ order }) => order.closed)) return false;
    }
    time.set(Infinity, 0);
    return false;
  }

  /** A port that had no match can have none until its next message is in reach, so the times between are skipped. */
  private skipToReach(cursor: Cursor): void {
    const reachesAhead = cursor.rule.looksAhead && (!cursor.rule.needsBoth || cursor.hasBefore());
    const reach = reachesAhead ? (cursor.rules.tolerance ?? 0n) : 0n;
    const next =
      cursor.queue.size > 0
        ? this.matcher.time.load(this.matcher.messages.times, cursor.first)
        : cursor.order.watermark();
    if (next.high === Infinity) this.time.copy(next);
    else if (next.compare(this.time) > 0) this.moveUpTo(next.ticks - reach);
  }

  private moveUpTo(ticks: bigint): void {
    const { calendar, step, origin } = this.grid;
    const onGrid = Instant.of(calendar?.around(ticks - 1n)[1] ?? origin - floorDivide(origin - ticks, step) * step);
    if (onGrid.compare(this.time) > 0) this.time.copy(onGrid);
  }

  private checkGap(): void {
    const { cursors, messages, range } = this.matcher;
    const { time } = this;
    let end = NO_MESSAGE;
    for (const cursor of cursors) {
      if (this.matcher.alignment.how === "inner" && cursor.lastingOfChoice() <= this.longestGap) return;
      if (cursor.queue.size > 0) {
        if (-time.compareAt(messages.times, cursor.first) <= this.longestGap) return;
        if (end === NO_MESSAGE || compareAt(messages.times, cursor.first, end) < 0) end = cursor.first;
      } else if (cursor.watermark().high < Infinity) return;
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
