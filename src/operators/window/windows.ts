// The windows that are yet to be written, and the order in which they will be.
import type { SavedMemories, Usage } from "../../core/expressions/memories.js";
import type { Application } from "../../core/expressions/parse.js";
import { Scalar } from "../../core/expressions/scalar.js";
import { Heap } from "../../core/heap.js";
import type { Retained } from "../../core/messages/operator.js";
import type { Problem } from "../../core/problem.js";
import { Instant } from "../../core/time/instant.js";
import type { RowScope } from "../../inputs/fields/row-scope.js";
import { Latest } from "./aggregates/definition.js";
import { AGGREGATES } from "./aggregates/index.js";
import type { WindowKind } from "./kinds.js";
import type { SeriesKeys } from "./series-keys.js";
import { StarAccumulators } from "./star-accumulators.js";
import type { Stars } from "./stars.js";
import { type SavedSeries, KeyWindows, Window } from "./window.js";

export interface WindowsParts {
  kind: WindowKind;
  calls: readonly Application[];
  stars: Stars | undefined;
  scope: RowScope;
  seriesKeys: SeriesKeys;
  /** Whether there is a state file. */
  isSaved: boolean;
  /** Whether a window waits until the input is past its end, and not only at it. */
  waitsPastEnd: boolean;
  /** Steps with no rows get a window if they begin before this. */
  emptyUntil: Instant;
  /** A step that begins before this is written only if it gets a row. */
  since: Instant;
}

interface SavedWindows {
  reached: string;
  series: SavedSeries[];
  memories: SavedMemories;
}

const BYTES_PER_SERIES = 400;
const BYTES_PER_TEXT_KEY = 250;
const BYTES_PER_AGGREGATE = 250;

const FULL_OF_KEYS = {
  cause: "the keys of --by",
  fix: "Each key is kept even after its windows are written, so they grow with every new one.",
};
const FULL_OF_WINDOWS = {
  cause: "the open windows",
  fix: "They grow with the keys of --by, and with the values that a median or a quantile must keep.",
};

export class Windows implements Retained {
  /** The time of the input's last row so far. */
  readonly reached = new Instant();
  readonly usage: Usage = { bytes: 0 };
  /** By their numbers. */
  readonly series: KeyWindows[] = [];
  /** It changes whenever those are replaced. */
  version = 0;
  /** Brings back the windows that are in slots, so that the state is the same on every path. */
  beforeSaveOrLoad: (() => void) | undefined;
  private readonly heap = new Heap<Window>(
    (one, other) => one.due.compare(other.due) || one.series.number - other.series.number || one.number - other.number,
  );

  /** What the keys count for, without their windows. */
  private keyBytes = 0;
  /** By call, whether it goes by a key's latest value. */
  private readonly carries: readonly boolean[];
  /** For the calls that do not, all keys share these. */
  private readonly blanks: readonly Latest[];

  constructor(private readonly parts: WindowsParts) {
    this.carries = parts.calls.map(({ name }) => AGGREGATES[name].carries ?? false);
    this.blanks = parts.calls.map(() => new Latest());
  }

  get bytes(): number {
    return this.keyBytes + this.usage.bytes + this.parts.scope.memories.bytes;
  }

  /** A key counts about as much as its open window, so the keys are named only if most have none. */
  get whenFull(): Problem {
    const { memories } = this.parts.scope;
    if (memories.bytes > Math.max(this.keyBytes, this.usage.bytes)) return memories.whenFull;
    return this.keyBytes > 2 * this.usage.bytes ? FULL_OF_KEYS : FULL_OF_WINDOWS;
  }

  get keys(): number {
    return this.series.length;
  }

  /** What a window counts for, without `*`. */
  private get bytesOfOne(): number {
    return BYTES_PER_SERIES + this.parts.calls.length * BYTES_PER_AGGREGATE;
  }

  /** How many rows are in them. */
  get openRows(): number {
    let rows = 0;
    for (const { windows } of this.series) for (const window of windows) rows += window.rows;
    return rows;
  }

  /** None is due before this. */
  get nextDue(): Instant | undefined {
    return this.heap.size > 0 ? this.heap.first.due : undefined;
  }

  /** What a window counts for, where `*` stands for so many fields. */
  bytesWith(fields: number): number {
    return this.bytesOfOne + (this.parts.stars?.bytesOf(fields) ?? 0);
  }

  /** Of those that are yet to be written, and of one that would begin at `next`. */
  earliestStart(next: Instant): Instant {
    for (const { windows } of this.series)
      if (windows.length > 0 && windows[0].start.compare(next) < 0) next.copy(windows[0].start);
    return next;
  }

  addSeries(text: string, key: KeyWindows["key"]): KeyWindows {
    const { blanks, carries } = this;
    const latest = carries.includes(true)
      ? blanks.map((blank, place) => (carries[place] ? new Latest() : blank))
      : blanks;
    const series = new KeyWindows(this.keys, text, key, latest);
    this.series.push(series);
    // A state file has the values and the blanks of each key too.
    const isSmall = typeof key === "number" && !this.parts.isSaved && latest === blanks;
    this.keyBytes += (isSmall ? BYTES_PER_TEXT_KEY : this.bytesOfOne) + text.length * 2;
    return series;
  }

  /** For the row at this place in the batch. */
  begin(series: KeyWindows, index: number, time: Instant): Window {
    const window = new Window(series, series.begun++);
    this.parts.stars?.checkCarried(series.starFields);
    window.start.copy(time);
    this.parts.kind.begin?.(window, index, time, series.number);
    return this.add(window);
  }

  /** For one that was begun elsewhere. It becomes its key's open one. */
  resume(series: KeyWindows, end: Instant): Window {
    const window = new Window(series, series.begun++);
    window.end.copy(end);
    return this.add(window);
  }

  /** Forgets all, for which the caller then answers. */
  dropAll(): void {
    this.heap.clear();
    for (const series of this.series) {
      for (const { stars } of series.windows) this.usage.bytes -= this.bytesWith(stars?.fields.length ?? 0);
      series.windows.length = 0;
      series.open = undefined;
    }
  }

  /** Whether it is to be written, even if it gets no more rows. */
  isWanted({ rows, start }: Window): boolean {
    return rows > 0 || start.compare(this.parts.since) >= 0;
  }

  /** All keys, if each has an open window that is empty and is sure to be written. Call it only when none is due. */
  keysIfAllEmpty(): KeyWindows[] | undefined {
    if (this.heap.size === 0) return undefined;
    const keys = [...this.series];
    const isSo = ({ open }: KeyWindows) => open?.rows === 0 && this.isWanted(open);
    return keys.every(isSo) ? keys : undefined;
  }

  /** Those windows have been written in bulk, so each of these keys gets a new one where its last has ended. */
  moveEmptyOn(keys: readonly KeyWindows[]): void {
    this.dropEmpty();
    for (const series of keys) this.begin(series, 0, this.lastEndOf(series.number));
  }

  /** Forgets the windows of `keysIfAllEmpty`, for which the caller then answers. */
  dropEmpty(): void {
    while (this.heap.size > 0) this.removeUnwritten(this.heap.take());
  }

  /** Whether a key whose window ends at this time gets the next, even without a row for it. */
  goesOnAt(end: Instant): boolean {
    return end.compare(this.parts.emptyUntil) < 0 && end.compare(this.reached) <= 0;
  }

  /** For a window that had no end. */
  endAt(window: Window, time: Instant): void {
    window.series.open = undefined;
    window.end.copy(time);
    this.schedule(window);
  }

  /** The input has ended, so those that have no end will get none. */
  scheduleEndless(): void {
    for (const { open } of this.series) if (open?.due.high === -Infinity) this.schedule(open);
  }

  /** Whether one may be due once the input has reached this time. */
  hasDue(time: Instant): boolean {
    return this.heap.size > 0 && this.isPast(this.heap.first.due, time);
  }

  /** Whether one with this end is due by then. */
  isPast(end: Instant, time: Instant): boolean {
    const order = end.compare(time);
    return order < 0 || (order === 0 && (!this.parts.waitsPastEnd || !time.finite));
  }

  /** The next that is due, which must then be written. */
  takeDue(time: Instant): Window | undefined {
    while (this.hasDue(time)) {
      const window = this.heap.take();
      if (window.due.compare(window.end) !== 0) this.schedule(window);
      else if (this.isWanted(window)) return this.close(window);
      else this.discard(window);
    }
    return undefined;
  }

  save(): SavedWindows {
    this.beforeSaveOrLoad?.();
    const series = this.series.map((one) => one.save(this.parts.seriesKeys.valuesOf(one), this.lastEndOf(one.number)));
    return { reached: this.reached.save(), series, memories: this.parts.scope.memories.save() };
  }

  load({ memories, reached, series }: SavedWindows): void {
    this.beforeSaveOrLoad?.();
    this.version++;
    this.series.length = 0;
    this.heap.clear();
    this.parts.kind.steps?.lastEnds.clear();
    this.keyBytes = this.usage.bytes = 0;
    this.reached.restore(reached);
    this.parts.scope.memories.load(memories);
    for (const saved of series) this.loadSeries(saved);
  }

  private loadSeries({ isOpen, key, lastEnd, latest, starFields, text, windows }: SavedSeries): void {
    const series = this.addSeries(
      text,
      key.map((value) => Scalar.load(value)),
    );
    this.parts.kind.steps?.lastEnds.store(series.number, new Instant().restore(lastEnd));
    series.loadLatest(latest);
    for (const saved of windows) this.resume(series, new Instant().restore(saved.times[1])).load(saved);
    // Only now, since an earlier window may lack the fields that a later one has.
    series.starFields = starFields.map((path) => (this.parts.stars as Stars).fieldAt(path));
    if (!isOpen) series.open = undefined;
  }

  private lastEndOf(series: number): Instant {
    const time = new Instant();
    return this.parts.kind.steps?.lastEnds.load(series, time) ?? time;
  }

  private add(window: Window): Window {
    const { calls, scope, stars } = this.parts;
    const { series } = window;
    const contextOf = (latest: Latest) => ({
      span: window,
      latest,
      scale: scope.scale,
      usage: this.usage,
      reached: this.reached,
    });
    window.accumulators = calls.map(({ name, operands }, place) =>
      AGGREGATES[name].make(contextOf(series.latest[place]), operands),
    );
    window.stars = stars && new StarAccumulators(stars, contextOf(series.latest[0]), series.starFields);
    series.windows.push((series.open = window));
    this.usage.bytes += this.bytesOfOne;
    if (window.end.finite) this.schedule(window);
    return window;
  }

  private schedule(window: Window): void {
    window.due.copy(window.end);
    this.heap.push(window);
  }

  private close(window: Window): Window {
    const { end, series } = window;
    const wasOpen = this.remove(window);
    if (wasOpen && this.goesOnAt(end)) this.begin(series, 0, end);
    return window;
  }

  /** The key's first window is then still to come. */
  private discard(window: Window): void {
    this.removeUnwritten(window);
    if (window.series.windows.length === 0) this.parts.kind.steps?.lastEnds.store(window.series.number, new Instant());
  }

  /** In one that is written, the fields of `*` stop counting as they give their results. */
  private removeUnwritten(window: Window): void {
    this.remove(window);
    this.usage.bytes -= this.parts.stars?.bytesOf(window.stars?.fields.length ?? 0) ?? 0;
  }

  /** Returns whether it was its key's open one. */
  private remove(window: Window): boolean {
    const { series } = window;
    series.windows.shift();
    this.usage.bytes -= this.bytesOfOne;
    if (series.open !== window) return false;
    series.open = undefined;
    return true;
  }
}
