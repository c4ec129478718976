import { VECTOR_ROWS } from "../../core/expressions/layout.js";
import { Selector } from "../../core/expressions/selector.js";
import type { Vector } from "../../core/expressions/vector.js";
import type { Order } from "../../core/messages/order.js";
import { SinglePortOperator, type SinglePortParts } from "../../core/messages/single-port.js";
import type { Problem } from "../../core/problem.js";
import type { Arena } from "../../core/rows/arena.js";
import { ROW_KEY } from "../../core/rows/layout.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import { Instant } from "../../core/time/instant.js";
import type { RowScope } from "../../inputs/fields/row-scope.js";
import type { Aggregator } from "./aggregator.js";
import { countInWholeSteps, countWithin } from "./batch-size.js";
import { checkGap } from "./empty-gaps.js";
import { firstWith, type Steps, type WindowKind } from "./kinds.js";
import type { Records } from "./records.js";
import type { SeriesFinder } from "./series-finder.js";
import type { SlottedWindows } from "./slots/slotted.js";
import type { WholeWindows } from "./whole/index.js";
import type { KeyWindows, Window } from "./window.js";
import type { Windows } from "./windows.js";

export interface WindowParts {
  arena: Arena;
  scope: RowScope;
  kind: WindowKind;
  windows: Windows;
  aggregator: Aggregator;
  records: Records;
  whole: WholeWindows | undefined;
  slotted: SlottedWindows | undefined;
  finder: SeriesFinder;
  keepsEmpty: boolean;
  /** Throws, unless bad rows are skipped. */
  refuse(row: number, problem: Problem): void;
}

const FOR_EVER = new Instant().set(Infinity, 0);

/** Puts each row in a window of its key, and emits a record for each window that the input has passed. */
export class WindowOperator extends SinglePortOperator {
  private readonly time = new Instant();
  private readonly members: Selector;
  private readonly outsiders = new Int32Array(VECTOR_ROWS);

  constructor(
    port: SinglePortParts,
    private readonly parts: WindowParts,
  ) {
    super(port);
    this.members = new Selector(parts.arena);
  }

  override step(): boolean {
    try {
      while (this.queue.size > 0) {
        if (this.results.full || !this.reach(this.time.load(this.parts.arena.times, this.queue.first))) return true;
        this.processNext(this.nextBatchSize());
      }
      if (!this.isClosed) return !this.reach(this.time.copy((this.order as Order).watermark()));
      if (this.parts.kind.endsAt !== "time") this.parts.slotted?.release();
      this.parts.windows.scheduleEndless();
      return !this.writeDue(FOR_EVER, true);
    } finally {
      this.parts.aggregator.flush();
      this.parts.aggregator.recall();
      this.parts.records.flush(this.results);
    }
  }

  override horizon(): Instant {
    const { kind, slotted, windows } = this.parts;
    const next = super.horizon();
    slotted?.lowerToStart(next);
    return windows.earliestStart(next.finite && kind.steps ? kind.steps.startOf(next) : next);
  }

  protected override held(): number {
    return this.parts.windows.openRows + (this.parts.slotted?.rows ?? 0);
  }

  protected process(rows: Int32Array): void {
    const { aggregator, finder, kind, scope } = this.parts;
    scope.hold(rows);
    finder.prepare();
    const truths = kind.prepare?.(scope.all);
    aggregator.prepare(truths ? this.members.where(truths, true, scope.all) : scope.all);
    for (let index = 0; index < rows.length;) index = this.takeFrom(rows, index, truths);
    aggregator.flush();
    aggregator.recall();
  }

  /** Takes the row at this place, and in bulk any that can go with it. Returns the place after them. */
  private takeFrom(rows: Int32Array, index: number, truths: Vector | undefined): number {
    const { aggregator, arena, finder, keepsEmpty, kind, scope, slotted } = this.parts;
    const row = rows[index];
    const isWanted = this.isWanted(row);
    if (!isWanted && this.isBeyondAll(this.time.load(arena.times, row))) return index + 1;
    // With --keep-empty, only the first row of a step finds all windows empty.
    const mayBeginWhole = this.advanceTo(row) || index === 0 || !keepsEmpty;
    const isMember = isWanted && truths?.numbers[index] !== 0;
    const isSound = scope.compiler.faults.size === 0;
    const goesInBulk = isSound && !aggregator.carries;
    const afterSlotted = isSound && isWanted ? this.addToSlots(rows, index, truths) : index;
    if (afterSlotted > index) return afterSlotted;
    slotted?.release();
    const afterWhole = goesInBulk && isMember && mayBeginWhole ? this.writeWhole(rows, index, truths) : index;
    if (afterWhole > index) return afterWhole;
    const problem = isWanted ? scope.problemAt(index) : undefined;
    if (problem) {
      this.ledger.refuse();
      this.parts.refuse(row, problem);
      return index + 1;
    }
    if (isWanted && !isMember) this.ledger.drop(row, "filtered");
    const { open } = this.place(row, index, isMember);
    if (!goesInBulk || !isMember) return index + 1;
    const next = this.addFollowers(open as Window, rows, index + 1, truths);
    return kind.takesUntilDue && finder.isKeyed ? this.addToOpen(rows, next) : next;
  }

  /** Makes a row's time the one in hand, and writes the windows that are due by then. Returns whether any may have been. */
  private advanceTo(row: number): boolean {
    const { arena, windows } = this.parts;
    windows.reached.copy(this.time.load(arena.times, row));
    const hasDue = this.hasDue(this.time);
    if (hasDue) this.writeDue(this.time, false);
    return hasDue;
  }

  private hasDue(time: Instant): boolean {
    return this.parts.windows.hasDue(time) || this.parts.slotted?.isDue(time) === true;
  }

  /** Returns the place after the rows that they have taken. */
  private addToSlots(rows: Int32Array, from: number, truths: Vector | undefined): number {
    const next = this.parts.slotted?.take(from, this.port.range.until, truths) ?? from;
    if (next === from) return from;
    this.dropOutsiders(rows, from, next, truths);
    this.advanceTo(rows[next - 1]);
    return next;
  }

  /** Writes at once the windows that begin at this row and end inside the batch. Returns the place after them. */
  private writeWhole(rows: Int32Array, from: number, truths: Vector | undefined): number {
    const { finder, keepsEmpty, kind, whole, windows } = this.parts;
    if (!whole) return from;
    if (kind.endsAt === "row") {
      if (this.openAfter(finder.seriesAt(from), rows[from], from, true)) return from;
      if (windows.hasDue(this.time)) this.writeDue(this.time, false);
    }
    // With --keep-empty, the step of this row is open already, unless it is the first.
    const begun = keepsEmpty ? windows.keysIfAllEmpty() : undefined;
    if (keepsEmpty ? !begun : windows.nextDue) return from;
    const next = whole.run(from, this.listWanted(from), truths, this.results, begun);
    if (begun && next > from) windows.moveEmptyOn(begun);
    this.ledger.used += next - from - this.dropOutsiders(rows, from, next, truths);
    return next;
  }

  /** Returns the place after the rows before `--until`. It may list the row after the batch too, to end the last step. */
  private listWanted(from: number): number {
    const { arena, keepsEmpty, kind, scope } = this.parts;
    const { until } = this.port.range;
    const { queue } = this;
    if (kind.steps && !keepsEmpty && queue.size > 0 && until.compareAt(arena.times, queue.first) > 0)
      return scope.list.endWith(queue.first);
    return until.finite ? scope.list.firstAtOrAfter(until, from) : scope.list.count;
  }

  /** Those of these rows that fail the condition of `--while`. Returns how many do. */
  private dropOutsiders(rows: Int32Array, from: number, to: number, truths: Vector | undefined): number {
    let count = 0;
    if (truths) for (let at = from; at < to; at++) if (truths.numbers[at] === 0) this.outsiders[count++] = rows[at];
    if (count > 0) this.ledger.dropAll(this.outsiders, count, "filtered");
    return count;
  }

  /** Returns the key's open window if that takes the row. Otherwise the row ends it, if rows do. */
  private openAfter({ open }: KeyWindows, row: number, index: number, isMember: boolean): Window | undefined {
    const { kind, records, windows } = this.parts;
    if (!open || (isMember && kind.takes(open, index, this.time))) return open;
    if (kind.endsAt === "row") {
      open.endText = records.timeAsWritten(row);
      windows.endAt(open, this.time);
    }
    return undefined;
  }

  /** Ends, begins or adds to the window of the row's key. */
  private place(row: number, index: number, isMember: boolean): KeyWindows {
    const { aggregator, arena, finder, records, windows } = this.parts;
    const { time } = this;
    const series = finder.seriesAt(index);
    let window = this.openAfter(series, row, index, isMember);
    if (isMember) {
      if (!window) {
        aggregator.flushKey(series);
        window = windows.begin(series, index, time);
        window.startText = records.timeAsWritten(row);
      }
      if (window.rows++ === 0) window.line = arena.lineOf(row);
      window.last.copy(time);
      aggregator.add(window, index, index + 1);
    } else if (!series.open && this.leadsIn(time)) {
      aggregator.flush();
      windows.begin(series, index, time);
    }
    aggregator.observe(series, index, time);
    return series;
  }

  /** Adds at once the rows that come next and would change nothing but this window. Returns the place after them. */
  private addFollowers(window: Window, rows: Int32Array, from: number, truths: Vector | undefined): number {
    const { aggregator, arena, finder, kind, scope, windows } = this.parts;
    if (from === rows.length || arena.keyOf(rows[from]) !== arena.keyOf(rows[from - 1])) return from;
    let to = scope.list.firstAtOrAfter(this.nextChange, from);
    if (finder.isKeyed) to = scope.list.endOfSame(ROW_KEY, from - 1, to);
    if (truths) to = firstWith(false, truths, from, to);
    to = kind.endOfTaken?.(window, from, to) ?? to;
    if (to === from) return to;
    const time = this.time.load(arena.times, rows[to - 1]);
    kind.takes(window, to - 1, time);
    windows.reached.copy(window.last.copy(time));
    window.rows += to - from;
    aggregator.add(window, from, to);
    return to;
  }

  /** The same for rows of keys that take turns, as far as each has a window open. */
  private addToOpen(rows: Int32Array, from: number): number {
    const { aggregator, arena, finder, windows } = this.parts;
    const { nextChange } = this;
    let index = from;
    for (; index < rows.length && nextChange.compareAt(arena.times, rows[index]) > 0; index++) {
      const window = finder.knownAt(index)?.open;
      if (!window?.rows) break;
      window.rows++;
      window.last.load(arena.times, rows[index]);
      aggregator.add(window, index, index + 1);
    }
    if (index > from) windows.reached.load(arena.times, rows[index - 1]);
    return index;
  }

  /** No window is due before this, and no row is out of range. */
  private get nextChange(): Instant {
    const { until } = this.port.range;
    const due = this.parts.windows.nextDue ?? until;
    return due.compare(until) < 0 ? due : until;
  }

  /** A step that `--since` cuts must be open for the rows before that, since `change` and `integral` go by them. */
  private leadsIn(time: Instant): boolean {
    const { since } = this.port.range;
    return time.compare(since) < 0 && this.parts.kind.steps?.outlasts(time, since) === true;
  }

  /** A window that has no end stops at `--until`. */
  private isBeyondAll(time: Instant): boolean {
    return this.parts.kind.endsAt === "never" && time.compare(this.port.range.until) >= 0;
  }

  /** No earlier row will come, and one that is as late has. Returns false if there is more to write than a batch takes. */
  private reach(time: Instant): boolean {
    const { keepsEmpty, kind, windows } = this.parts;
    const { reached } = windows;
    const { until } = this.port.range;
    if (!time.finite || kind.endsAt === "never") return true;
    if (keepsEmpty && reached.finite && this.hasDue(time))
      checkGap(kind.steps as Steps, reached, time.compare(until) < 0 ? time : until);
    if (time.compare(reached) > 0) reached.copy(time);
    return this.writeDue(time, true);
  }

  /** Returns false if it has stopped for a full batch. */
  private writeDue(time: Instant, mayStop: boolean): boolean {
    const { aggregator, records, slotted, windows } = this.parts;
    aggregator.flush();
    if (slotted?.isDue(time)) this.ledger.used += slotted.write(time, this.results, mayStop);
    if (slotted?.isDue(time)) return false;
    for (let window; (window = windows.takeDue(time));) {
      this.ledger.used += window.rows;
      records.add(window, this.results);
      if (mayStop && this.results.full) return false;
    }
    return true;
  }

  private nextBatchSize(): number {
    const { arena, keepsEmpty, kind, whole, windows } = this.parts;
    const { queue, results } = this;
    const most = Math.min(THRESHOLDS.vectorRows, queue.size);
    if (!kind.steps) return most;
    if (keepsEmpty) return countWithin(queue, arena.times, most, kind.steps, results.capacity / (windows.keys + 1));
    return whole && most < queue.size ? countInWholeSteps(queue, arena.times, most, kind.steps) : most;
  }
}
