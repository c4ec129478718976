// Writes at once the windows that lie wholly inside a batch. They get no Window, and mostly no accumulators.
// `WindowOperator.place` and `Records.add` are the twin.
import { VECTOR_ROWS } from "../../../core/expressions/layout.js";
import type { Application } from "../../../core/expressions/parse.js";
import { Scalar } from "../../../core/expressions/scalar.js";
import type { Vector } from "../../../core/expressions/vector.js";
import type { Results } from "../../../core/messages/results.js";
import { ROW_SCHEMA } from "../../../core/rows/layout.js";
import type { RowStore } from "../../../core/rows/store.js";
import type { RowScope } from "../../../inputs/fields/row-scope.js";
import type { Aggregator } from "../aggregator.js";
import type { Steps, WindowKind } from "../kinds.js";
import type { Records } from "../records.js";
import type { SeriesFinder } from "../series-finder.js";
import type { StarCells, Stars } from "../stars.js";
import type { KeyWindows } from "../window.js";
import { KeySplitter } from "./key-splitter.js";
import { WindowList } from "./list.js";
import { MOST_CELLS, mostRecords, RecordMaker } from "./record-maker.js";
import { Summariser } from "./summariser.js";

export interface WholeWindowsParts {
  store: RowStore;
  scope: RowScope;
  kind: WindowKind;
  calls: readonly Application[];
  stars: Stars | undefined;
  aggregator: Aggregator;
  records: Records;
  finder: SeriesFinder;
  copiesTimes: boolean;
  keepsEmpty: boolean;
}

const NO_CELLS: StarCells = { fields: [], paths: [], sights: [], isUnion: false };
/** For each window that is written, where the offset from UTC keeps changing. */
const MOST_CUT_IN_VAIN = 64;

export class WholeWindows {
  /** As the batch is cut, whatever the keys. */
  private readonly cuts: WindowList;
  /** With `--keep-empty`, the empty steps too. */
  private readonly steps: WindowList;
  private readonly splitter: KeySplitter | undefined;
  private readonly windows: WindowList;
  private readonly summariser: Summariser;
  private readonly maker: RecordMaker;
  private readonly label = new Scalar();
  /** Work on windows that turn out not to be plain is wasted, so the rest of their batch is not tried. */
  private spoiltVersion = -1;

  private constructor(private readonly parts: WholeWindowsParts) {
    const { aggregator, copiesTimes, finder, keepsEmpty, kind, records, scope, store } = parts;
    this.cuts = new WindowList(store.arena);
    this.splitter = finder.isKeyed ? new KeySplitter(store.arena, aggregator.order, finder.seriesAt) : undefined;
    this.steps = keepsEmpty ? new WindowList(store.arena) : this.cuts;
    this.windows = this.splitter?.windows ?? this.steps;
    this.summariser = new Summariser(store.arena, this.windows, scope.scale);
    this.maker = new RecordMaker(store, this.windows, {
      spelling: records.spelling,
      codec: records.codec,
      hasEnd: !kind.steps,
      copiesStart: copiesTimes,
      copiesEnd: copiesTimes && kind.endsAt === "row",
    });
  }

  /** Nothing where a window depends on more than its own rows, or on those of other keys. */
  static of(parts: WholeWindowsParts): WholeWindows | undefined {
    const { aggregator, finder, kind, records } = parts;
    if (finder.isKeyed && !kind.steps) return undefined;
    const canCut = kind.steps ? !kind.steps.grid.calendar : kind.endsAt !== "never";
    return canCut && !aggregator.carries && !records.readsTimes ? new WholeWindows(parts) : undefined;
  }

  /**
   * Emits windows from the first of these rows on, before which none with rows may be open. Returns the place after the last.
   * With `--keep-empty`, `begun` has all keys so far, and gets the new ones.
   */
  run(from: number, to: number, truths: Vector | undefined, results: Results, begun?: KeyWindows[]): number {
    const { cuts, parts, splitter, steps } = this;
    const { copiesTimes, kind, records, scope, stars, store } = parts;
    const { list } = scope;
    const cells = stars?.cellsOf(store.arena.schemaIdOf(list.rows[from])) ?? NO_CELLS;
    const width = records.cellCount(cells.fields.length);
    if (this.spoiltVersion === list.version || width > MOST_CELLS || cells.isUnion) return from;
    // A row of another schema can end a window, unless its time is to be copied.
    if (stars || copiesTimes) to = Math.min(to, list.endOfSame(ROW_SCHEMA, from, to) + Number(!copiesTimes));
    if (kind.steps) cuts.findSteps(kind.steps, list, from, to);
    else cuts.cut(kind, list, from, to, truths);
    if (cuts.count === 0) return from;
    const most = Math.min(mostRecords(width), VECTOR_ROWS);
    if (begun) steps.fillGaps(cuts, (kind.steps as Steps).length, most);
    const shared = this.maker.takeOffset(steps);
    if (shared * MOST_CUT_IN_VAIN < steps.count) this.spoiltVersion = list.version;
    if ((steps.count = Math.min(shared, most)) === 0) return from;
    // An empty window has no fields but those of its key's earlier ones.
    const lackFields = splitter && begun?.some(({ starFields }) => starFields.length < cells.fields.length);
    splitter?.split(steps, most, begun);
    const series = splitter?.series ?? [parts.finder.seriesAt(from)];
    const areSuited = !lackFields && steps.count > 0 && series.every((one) => suits(one, cells));
    if (areSuited && this.emit(cells, series, results)) {
      this.noteIn(series, cells);
      return steps.to(steps.count - 1);
    }
    this.spoiltVersion = list.version;
    return from;
  }

  private emit(cells: StarCells, series: readonly KeyWindows[], results: Results): boolean {
    const { aggregator, calls, records, scope, stars } = this.parts;
    const { summariser, windows } = this;
    records.flush(results);
    const { args, rows } = this.splitter
      ? aggregator.arrange(windows.to(windows.count - 1))
      : { args: aggregator.args, rows: scope.list };
    summariser.summariseCalls(calls, args, records.aggregates);
    if (stars) summariser.summariseStars(stars, cells, rows);
    this.fillLabels(series);
    const vectors = records.vectorsOf(windows.count, summariser.starValues, cells.fields.length);
    return vectors !== undefined && this.maker.emit(rows, records.schemaOf(cells.fields), vectors, results);
  }

  private fillLabels(series: readonly KeyWindows[]): void {
    const { label, windows } = this;
    const values = this.parts.kind.labels?.();
    this.parts.records.labels.forEach((out, place) => {
      for (let window = 0; window < windows.count; window++)
        out.put(window, values ? label.take(values, windows.from(window)) : series[window].key[place]);
    });
  }

  /** Leaves their keys in the state that a row at a time would, since partitions compare that. */
  private noteIn(series: readonly KeyWindows[], { fields }: StarCells): void {
    const { kind } = this.parts;
    const { splitter, windows } = this;
    for (let place = 0; place < series.length; place++) {
      series[place].starFields = fields;
      if (kind.steps) windows.loadEnd(splitter ? place : windows.count - 1, series[place].lastEnd);
    }
  }
}

/** A window has the fields of its key's earlier ones, and then any others of its own rows. */
function suits({ starFields }: KeyWindows, { fields }: StarCells): boolean {
  return starFields === fields || starFields.every((field, place) => field === fields[place]);
}
