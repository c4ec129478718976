// The ways of cutting a key's rows into windows.
import { parseExpression } from "../../core/expressions/parse.js";
import { Scalar } from "../../core/expressions/scalar.js";
import { type Evaluate, type Selection, Tag, type Vector } from "../../core/expressions/vector.js";
import { Instant } from "../../core/time/instant.js";
import { floorDivide } from "../../core/time/ticks.js";
import type { RowScope } from "../../inputs/fields/row-scope.js";
import { checkField } from "../../inputs/ports/projection.js";
import type { Grid } from "../align/matcher.js";
import type { OperatorContext } from "../definition.js";
import type { WindowValues } from "./options.js";
import { TimeTable } from "./time-table.js";
import type { Window } from "./window.js";

/** What a kind sees of a window. */
export type Bounds = Pick<Window, "start" | "end" | "label" | "followsGap">;

export interface WindowKind {
  /** What ends a window: nothing, its key's next row, or a time that is known while it is open. */
  endsAt: "never" | "row" | "time";
  /** Whether a row at its very end may still join a window. */
  includesEnd?: boolean;
  /** Whether an open window takes every row of its key, and keeps its end, until it is due. */
  takesUntilDue?: boolean;
  /** The steps of `--every`. */
  steps?: Steps;
  /** That of `--gap`. */
  gap?: Instant;
  /** The batch's values in the field of `--runs`. */
  labels?: () => Vector;
  /** Is shown each batch. Returns the rows that belong in windows, if not all do. */
  prepare?(all: Selection): Vector | undefined;
  /** Sets what a window has from its first row, but for a start that is that row's time. */
  begin?(window: Bounds, index: number, time: Instant, series: number): void;
  /** Whether an open window takes this row too. */
  takes(window: Bounds, index: number, time: Instant): boolean;
  /** The first of these places whose row it would not take although it is not due, if there can be such a row. */
  endOfTaken?(window: Window, from: number, to: number): number;
  /** The first of these places that is not in the window which the first begins, where all rows have one key. */
  endOfWindow?(from: number, to: number): number;
}

export function windowKindOf(context: OperatorContext<WindowValues>, scope: RowScope): WindowKind {
  const { clock, plan, samples } = context;
  const { every, gap, runs, while: condition } = plan.options;
  checkField(samples, runs, "--runs");
  if (every) return byStep(new Steps({ step: clock.ticksOf(every), ...clock.grid() }));
  if (gap) return byGap(Instant.of(clock.ticksOf(gap)), scope);
  if (runs !== undefined) return byRuns(scope.field(runs, { isOnlySought: true }));
  if (condition === undefined) return { endsAt: "never", takesUntilDue: true, takes: () => true };
  return { endsAt: "row", prepare: scope.compiler.test(parseExpression(condition)), takes: () => true };
}

/** The grid of `--every`. It remembers the step that was last asked for. */
export class Steps {
  readonly length: Instant;
  /** By series, the end of its last window. */
  readonly lastEnds = new TimeTable();
  private readonly lastEnd = new Instant();
  private readonly start = new Instant();
  private readonly end = new Instant();

  constructor(readonly grid: Grid) {
    this.length = Instant.of(grid.step);
  }

  /** Gives a window the step that holds this time. */
  place(window: Bounds, time: Instant, series: number): void {
    const lastEnd = this.lastEnds.load(series, this.lastEnd);
    this.enclose(time, window);
    window.followsGap = lastEnd.finite && lastEnd.compare(this.start) < 0;
    this.lastEnds.store(series, this.end);
  }

  /** Sets these to the bounds of the step that holds this time. */
  enclose(time: Instant, { end, start }: Pick<Window, "start" | "end">): void {
    this.seek(time);
    start.copy(this.start);
    end.copy(this.end);
  }

  startOf(time: Instant): Instant {
    this.seek(time);
    return new Instant().copy(this.start);
  }

  /** Whether the step that holds this time goes on past the other. */
  outlasts(time: Instant, other: Instant): boolean {
    this.seek(time);
    return this.end.compare(other) > 0;
  }

  private seek(time: Instant): void {
    if (time.compare(this.start) >= 0 && time.compare(this.end) < 0) return;
    const { calendar, origin, step } = this.grid;
    if (!calendar && this.end.finite && time.compare(this.end) >= 0) {
      // The next step is the likeliest, and needs no bigints.
      this.start.copy(this.end);
      if (time.compare(this.end.add(this.length)) < 0) return;
    }
    const { ticks } = time;
    const even = origin + floorDivide(ticks - origin, step) * step;
    const [start, end] = calendar?.around(ticks) ?? [even, even + step];
    this.start.setTicks(start);
    this.end.setTicks(end);
  }
}

function byStep(steps: Steps): WindowKind {
  return {
    endsAt: "time",
    takesUntilDue: true,
    steps,
    begin(window, _, time, series) {
      steps.place(window, time, series);
    },
    takes: (window, _, time) => time.compare(window.end) < 0,
  };
}

function byGap(gap: Instant, scope: RowScope): WindowKind {
  const end = new Instant();
  // A window that the row is too far from has been written by now.
  const takes = (window: Bounds, _: number, time: Instant) => window.end.copy(time).add(gap).finite;
  const joins = (last: number, index: number) => {
    const { times } = scope.memory;
    const { rows } = scope.list;
    return end.load(times, rows[last]).add(gap).compareAt(times, rows[index]) >= 0;
  };
  return {
    endsAt: "time",
    includesEnd: true,
    gap,
    begin: takes,
    takes,
    endOfWindow(from, to) {
      while (++from < to && joins(from - 1, from));
      return from;
    },
  };
}

function byRuns(read: Evaluate): WindowKind {
  let labels: Vector;
  const first = new Scalar();
  const has = (label: Scalar, index: number) => {
    const isShort = label.tag < Tag.COMPUTED && labels.tags[index] < Tag.COMPUTED;
    if (!isShort) return label.text === labels.textAt(index);
    return label.tag === labels.tags[index] && Object.is(label.number, labels.numbers[index]);
  };
  const endOfRun = (label: Scalar, from: number, to: number) => {
    while (from < to && has(label, from)) from++;
    return from;
  };
  return {
    endsAt: "row",
    labels: () => labels,
    prepare(all) {
      labels = read(all);
      return undefined;
    },
    begin: ({ label }, index) => label.take(labels, index),
    takes: ({ label }, index) => has(label, index),
    endOfTaken: ({ label }, from, to) => endOfRun(label, from, to),
    endOfWindow: (from, to) => endOfRun(first.take(labels, from), from + 1, to),
  };
}

/** The first of these places at which the condition of `--while` is so. */
export function firstWith(truth: boolean, { numbers }: Vector, from: number, to: number): number {
  while (from < to && (numbers[from] !== 0) !== truth) from++;
  return from;
}
