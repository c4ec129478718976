import { LimitError } from "../../core/errors.js";
import { rowsWhere } from "../../core/expressions/conditions.js";
import { type Evaluate, Scalar } from "../../core/expressions/vector.js";
import type { Rename } from "../../core/messages/messages.js";
import type { Order } from "../../core/messages/order.js";
import { type SavedSinglePort, SinglePortOperator, type SinglePortParts } from "../../core/messages/single-port.js";
import type { Problem } from "../../core/problem.js";
import type { Arena } from "../../core/rows/arena.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import { compareAt, Instant } from "../../core/time/instant.js";
import type { RowScope } from "../../inputs/fields/row-scope.js";
import type { Aggregator } from "./aggregator.js";
import type { Steps, WindowKind } from "./kinds.js";
import type { Records } from "./records.js";
import type { KeyWindows } from "./window.js";
import type { Windows } from "./windows.js";

export interface WindowParts {
  arena: Arena;
  scope: RowScope;
  kind: WindowKind;
  windows: Windows;
  aggregator: Aggregator;
  records: Records;
  /** Read the fields of `--by`. */
  keyReaders: readonly Evaluate[];
  keepsEmpty: boolean;
  /** Throws, unless bad rows are skipped. */
  refuse(row: number, problem: Problem): void;
}

const MOST_EMPTY_IN_GAP = 10_000_000n;
const FOR_EVER = new Instant().set(Infinity, 0);

/** Puts each row in a window of its key, and emits a record for each window that the input has passed. */
export class WindowOperator extends SinglePortOperator {
  private readonly time = new Instant();
  private readonly members = new Int32Array(THRESHOLDS.vectorRows);
  private lastKey: string | undefined;
  private lastSeries: KeyWindows | undefined;

  constructor(
    port: SinglePortParts,
    private readonly parts: WindowParts,
  ) {
    super(port);
  }

  override step(): boolean {
    try {
      while (this.queue.size > 0) {
        if (this.results.full || !this.reach(this.time.load(this.parts.arena.times, this.queue.first))) return true;
        this.processNext(this.nextBatchSize());
      }
      if (!this.isClosed) return !this.reach(this.time.copy((this.order as Order).watermark()));
      this.parts.windows.scheduleEndless();
      return !this.writeDue(FOR_EVER, true);
    } finally {
      this.parts.aggregator.flush();
      this.parts.records.flush(this.results);
    }
  }

  override load(saved: SavedSinglePort, rename: Rename): void {
    super.load(saved, rename);
    this.lastKey = undefined;
  }

  protected override held(): number {
    return this.parts.windows.rows;
  }

  protected process(rows: Int32Array): void {
    const { aggregator, arena, kind, scope, windows } = this.parts;
    const { time } = this;
    scope.hold(rows);
    const truths = kind.prepare?.(scope.all);
    aggregator.prepare(rows, truths ? rowsWhere(truths, true, scope.all, this.members) : scope.all);
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      const isWanted = this.isWanted(row);
      if (!isWanted && this.isBeyondAll(time.load(arena.times, row))) continue;
      windows.reached.copy(time.load(arena.times, row));
      if (windows.hasDue(time)) this.writeDue(time, false);
      const problem = isWanted ? scope.problemAt(index) : undefined;
      if (problem) {
        this.ledger.refuse();
        this.parts.refuse(row, problem);
        continue;
      }
      const isMember = isWanted && truths?.numbers[index] !== 0;
      if (isWanted && !isMember) this.ledger.drop(row, "filtered");
      this.place(row, index, isMember);
    }
    aggregator.flush();
  }

  /** Ends, begins or adds to the window of the row's key. */
  private place(row: number, index: number, isMember: boolean): void {
    const { aggregator, arena, kind, records, windows } = this.parts;
    const { time } = this;
    const series = this.seriesAt(index);
    let window = series.open;
    if (window && !(isMember && kind.takes(window, index, time))) {
      if (kind.endsAt === "row") {
        window.endText = records.timeAsWritten(row);
        windows.endAt(window, time);
      }
      window = undefined;
    }
    if (isMember) {
      if (!window) {
        aggregator.flush();
        window = windows.begin(series, index, time);
        window.startText = records.timeAsWritten(row);
      }
      if (window.rows++ === 0) window.line = arena.lineOf(row);
      window.last.copy(time);
      aggregator.add(window, index);
    } else if (!series.open && this.leadsIn(time)) {
      aggregator.flush();
      windows.begin(series, index, time);
    }
    aggregator.observe(series, index, time);
  }

  /** A step that `--since` cuts must be open for the rows before that, since `change` and `integral` go by them. */
  private leadsIn(time: Instant): boolean {
    const { since } = this.port.range;
    return time.compare(since) < 0 && this.parts.kind.steps?.outlasts(time, since) === true;
  }

  private seriesAt(index: number): KeyWindows {
    const { keyReaders, scope, windows } = this.parts;
    const text = scope.keyAt(index);
    if (text === this.lastKey) return this.lastSeries as KeyWindows;
    this.lastKey = text;
    this.lastSeries = windows.seriesOf(text);
    return (this.lastSeries ??= windows.addSeries(
      text,
      keyReaders.map((read) => new Scalar().take(read(Int32Array.of(index)), index)),
    ));
  }

  /** A window that has no end stops at `--until`. */
  private isBeyondAll(time: Instant): boolean {
    return this.parts.kind.endsAt === "never" && time.compare(this.port.range.until) >= 0;
  }

  /** No earlier row will come, and one that is as late has. Returns false if there is more to write than a batch takes. */
  private reach(time: Instant): boolean {
    const { reached } = this.parts.windows;
    if (!time.finite || this.parts.kind.endsAt === "never") return true;
    if (this.parts.keepsEmpty) this.checkGap(time);
    if (time.compare(reached) > 0) reached.copy(time);
    return this.writeDue(time, true);
  }

  /** Returns false if it has stopped for a full batch. */
  private writeDue(time: Instant, mayStop: boolean): boolean {
    const { aggregator, records, windows } = this.parts;
    aggregator.flush();
    for (let window; (window = windows.takeDue(time));) {
      this.ledger.used += window.rows;
      records.add(window, this.results);
      if (mayStop && this.results.full) return false;
    }
    return true;
  }

  /** Empty windows cost rows that no input has paid for, so a batch ends before a gap that would take many. */
  private nextBatchSize(): number {
    const { arena, keepsEmpty, kind, windows } = this.parts;
    const { queue } = this;
    const most = Math.min(THRESHOLDS.vectorRows, queue.size);
    if (!keepsEmpty) return most;
    const reach = (Number(kind.steps?.grid.step) * this.results.capacity) / (windows.keys + 1);
    let size = 1;
    while (size < most && compareAt(arena.times, queue.at(queue.head + size), queue.first) <= reach) size++;
    return size;
  }

  private checkGap(time: Instant): void {
    const { kind, windows } = this.parts;
    const { until } = this.port.range;
    if (!windows.reached.finite || !windows.hasDue(time)) return;
    const steps =
      (time.compare(until) < 0 ? time : until).ticksSince(windows.reached) / (kind.steps as Steps).grid.step;
    if (steps <= MOST_EMPTY_IN_GAP) return;
    throw new LimitError(
      `--keep-empty would fill one gap with ${steps.toLocaleString("en")} windows, and the limit is 10 million`,
      "Look for a stray time in the input, which --max-jump drops, or use a longer --every.",
    );
  }
}
