// Has the kernel summarise the windows of `--every` that lie wholly inside a batch, as far as they are plain. They get
// no Window and no accumulators. `WindowOperator.place` and `Records.add` are the twin.
import type { Application } from "../../core/expressions/parse.js";
import { Vector } from "../../core/expressions/vector.js";
import type { Results } from "../../core/messages/results.js";
import { ROW_SCHEMA } from "../../core/rows/layout.js";
import type { RowStore } from "../../core/rows/store.js";
import type { RowScope } from "../../inputs/fields/row-scope.js";
import { AGGREGATES } from "./aggregates/index.js";
import type { Aggregator } from "./aggregator.js";
import { OF_ROWS } from "./layout.js";
import type { Records } from "./records.js";
import type { StarCells, Stars } from "./stars.js";
import { MOST_CELLS, StepList } from "./step-list.js";
import type { KeyWindows } from "./window.js";

export interface WholeWindowsParts {
  store: RowStore;
  scope: RowScope;
  calls: readonly Application[];
  stars: Stars | undefined;
  aggregator: Aggregator;
  records: Records;
}

const NO_CELLS: StarCells = { fields: [], paths: [], sights: [] };
const LONGEST_PAUSE = 63;

export class WholeWindows {
  private readonly steps: StepList;
  /** The kernel's numbers for the aggregates that are called, and for those of `*`. */
  private readonly ofCalls: number[];
  private readonly ofStars: number[];
  /** For each aggregate of `*` in turn, its values for each field. */
  private readonly starValues: Vector[] = [];
  /** Work on windows that are not plain is wasted, so it lets more chances pass each time that it makes none. */
  private pause = 0;
  private chancesToPass = 0;

  private constructor(
    private readonly parts: WholeWindowsParts,
    step: bigint,
  ) {
    const { calls, records, stars, store } = parts;
    this.steps = new StepList(store, step, records.spelling, records.codec.isTyped);
    this.ofCalls = calls.map(({ name, operands }) =>
      operands.length === 0 ? OF_ROWS : (AGGREGATES[name].inKernel as number),
    );
    this.ofStars = stars?.names.map((name) => AGGREGATES[name].inKernel as number) ?? [];
  }

  /** Nothing unless the kernel can work out every field of the records. */
  static of(parts: WholeWindowsParts, step: bigint): WholeWindows | undefined {
    const names = [...parts.calls.map(({ name }) => name), ...(parts.stars?.names ?? [])];
    const isKnown = names.every((name) => AGGREGATES[name].inKernel !== undefined);
    return isKnown && parts.records.needsOnlyAggregates ? new WholeWindows(parts, step) : undefined;
  }

  /** Emits windows from the first of these rows on, before which none may be open. Returns the place of the first row left. */
  run(series: KeyWindows, from: number, to: number, results: Results): number {
    const { records, scope, stars, store } = this.parts;
    const { list } = scope;
    const cells = stars?.cellsOf(store.arena.schemaIdOf(list.rows[from])) ?? NO_CELLS;
    if (!this.suits(series, cells, list.rows[from])) return from;
    // A row of another schema can end a window, though it cannot be in one.
    if (stars) to = Math.min(to, list.endOfSame(ROW_SCHEMA, from, to) + 1);
    let count = this.steps.find(list, from, to, series.lastEnd);
    if (count === 0 || this.chancesToPass-- > 0) return from;
    records.flush(results);
    count = this.summariseStars(cells, this.summariseCalls(count));
    const vectors = count > 0 ? records.vectorsOf(count, this.starValues, cells.fields.length) : undefined;
    count = vectors ? this.steps.emit(count, records.schemaOf(series.starFields), vectors, results) : 0;
    this.chancesToPass = this.pause = count > 0 ? 0 : Math.min(2 * this.pause + 1, LONGEST_PAUSE);
    if (count > 0) this.steps.loadEnd(count - 1, series.lastEnd);
    return this.steps.bounds[count];
  }

  /** The steps are counted from the last window, and the fields of `*` must be just those that it had. */
  private suits({ lastEnd, starFields }: KeyWindows, { fields }: StarCells, row: number): boolean {
    return (
      lastEnd.finite &&
      lastEnd.compareAt(this.parts.store.arena.times, row) <= 0 &&
      this.parts.records.cellCount(fields.length) <= MOST_CELLS &&
      fields.length === starFields.length &&
      fields.every((field, place) => field === starFields[place])
    );
  }

  // These three return how many of the windows are plain.
  private summariseCalls(count: number): number {
    const { aggregator, records } = this.parts;
    for (let place = 0; place < this.ofCalls.length; place++)
      count = this.summarise(this.ofCalls[place], aggregator.args[place], count, records.aggregates[place]);
    return count;
  }

  private summariseStars(cells: StarCells, count: number): number {
    const { ofStars, starValues } = this;
    const { bounds } = this.steps;
    const width = cells.fields.length;
    while (starValues.length < width * ofStars.length) starValues.push(new Vector(this.parts.store.arena));
    for (let place = 0; place < width && count > 0; place++) {
      const x = this.parts.stars?.readKnown(cells, place, bounds[0], bounds[count]);
      if (!x) return 0;
      for (let star = 0; star < ofStars.length; star++)
        count = this.summarise(ofStars[star], x, count, starValues[star * width + place]);
    }
    return count;
  }

  private summarise(aggregate: number, x: Vector | undefined, count: number, out: Vector): number {
    const { kernel } = this.parts.store.arena;
    return kernel.summarise(aggregate, x?.address ?? 0, this.steps.bounds.byteOffset, count, out.address);
  }
}
