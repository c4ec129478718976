// Works out each aggregate for a list of windows at once: in the kernel, or by an accumulator where one is not plain.
import type { Application, Expression } from "../../../core/expressions/parse.js";
import type { TimeScale } from "../../../core/expressions/scope.js";
import { Vector } from "../../../core/expressions/vector.js";
import type { Arena } from "../../../core/rows/arena.js";
import { Instant } from "../../../core/time/instant.js";
import type { RowList } from "../../../inputs/fields/row-list.js";
import {
  type Accumulator,
  type AggregateContext,
  type AggregateDefinition,
  blankSpan,
  Latest,
} from "../aggregates/definition.js";
import { AGGREGATES } from "../aggregates/index.js";
import { OF_DURATION, OF_ROWS } from "../layout.js";
import { fillFromLasts } from "../star-accumulators.js";
import type { StarCells, Stars } from "../stars.js";
import type { WindowList } from "../bulk/list.js";
import { StarValues } from "../bulk/star-values.js";

const NO_OPERANDS: readonly Expression[] = [];

export class Summariser {
  readonly starValues: StarValues;
  private readonly span = blankSpan();
  private readonly context: AggregateContext;
  private readonly lasts: Vector;
  private readonly results: Vector;

  constructor(
    private readonly arena: Arena,
    private readonly windows: WindowList,
    scale: TimeScale,
  ) {
    // Only an aggregate that carries goes by the last row, or by any outside its window.
    const latest = new Latest();
    this.context = { span: this.span, latest, scale, usage: { bytes: 0 }, reached: new Instant() };
    this.lasts = new Vector(arena);
    this.results = new Vector(arena);
    this.starValues = new StarValues(arena);
  }

  /** For each call, `args` has the values of its argument, and `out` gets its results. */
  summariseCalls(calls: readonly Application[], args: readonly (Vector | undefined)[], out: readonly Vector[]): void {
    calls.forEach(({ name, operands }, place) => {
      this.summarise(AGGREGATES[name], operands, args[place], out[place]);
      out[place].copyAsWritten(out[place], this.windows.count);
    });
  }

  /** `Stars.add` and `StarAccumulators.results` are the twin. */
  summariseStars(stars: Stars, { paths, sights }: StarCells, rows: RowList): void {
    const { lasts, results, starValues, windows } = this;
    const { count } = windows;
    const [last, ...definitions] = stars.definitions;
    starValues.layOut(definitions.length, paths.length, count);
    paths.forEach((path, place) => {
      const isMixed = stars.read(rows, path, sights[place], windows.from(0), windows.to(count - 1));
      const summariseThose = (readValues: boolean) => {
        definitions.forEach((definition, star) => {
          if ((definition.reads === "value") !== readValues) return;
          this.summarise(definition, NO_OPERANDS, stars.values, results);
          if (isMixed) fillFromLasts(results, lasts, count);
          starValues.put(star, place, results);
        });
      };
      if (isMixed) this.summarise(last, NO_OPERANDS, stars.values, lasts);
      summariseThose(true);
      for (let window = 0; window < count && (isMixed || !sights[place].hasNumber); window++) {
        stars.keepQuantities(sights[place], windows.from(window), windows.to(window));
        if (!windows.endsWithNext(window)) stars.sights.endWindow(window);
      }
      summariseThose(false);
    });
    stars.sights.review();
  }

  private summarise(
    definition: AggregateDefinition,
    operands: readonly Expression[],
    x: Vector | undefined,
    out: Vector,
  ): void {
    const { context, span, windows } = this;
    let accumulator: Accumulator | undefined;
    for (let window = 0; (window = this.runKernel(definition, x, window, out)) < windows.count; window++) {
      windows.loadStart(window, span.start);
      windows.loadEnd(window, span.end);
      if (accumulator?.clear) accumulator.clear();
      else accumulator = definition.make(context, operands);
      if (x) accumulator.add(x, windows.from(window), windows.to(window));
      out.put(window, accumulator.result());
    }
  }

  /** Returns the first window from this one on that is not plain. */
  private runKernel({ inKernel }: AggregateDefinition, x: Vector | undefined, first: number, out: Vector): number {
    const { kernel } = this.arena;
    const { count, spans } = this.windows;
    if (inKernel === undefined) return first;
    if (inKernel === OF_DURATION) return this.windows.measure(this.context.scale, first, out);
    return kernel.summarise(x ? inKernel : OF_ROWS, x?.address ?? 0, spans.byteOffset, first, count, out.address);
  }
}
