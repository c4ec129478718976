// Makes the records of a list of windows, which get no Window, and mostly no accumulators. `Records.add` is the twin.
import { VECTOR_ROWS } from "../../../core/expressions/layout.js";
import type { Application } from "../../../core/expressions/parse.js";
import { Scalar } from "../../../core/expressions/scalar.js";
import type { Vector } from "../../../core/expressions/vector.js";
import type { Results } from "../../../core/messages/results.js";
import type { RowStore } from "../../../core/rows/store.js";
import type { RowList } from "../../../inputs/fields/row-list.js";
import type { RowScope } from "../../../inputs/fields/row-scope.js";
import type { Aggregator } from "../aggregator.js";
import type { KeyGroups } from "../key-groups.js";
import type { WindowKind } from "../kinds.js";
import type { Records } from "../records.js";
import type { SeriesFinder } from "../series-finder.js";
import type { StarCells, Stars } from "../stars.js";
import type { KeyWindows } from "../window.js";
import type { Windows } from "../windows.js";
import type { WindowList } from "./list.js";
import { MOST_CELLS, mostRecords, RecordMaker } from "./record-maker.js";
import { Summariser } from "./summariser.js";

export interface WholeParts {
  store: RowStore;
  scope: RowScope;
  kind: WindowKind;
  calls: readonly Application[];
  stars: Stars | undefined;
  aggregator: Aggregator;
  records: Records;
  windows: Windows;
  finder: SeriesFinder;
  groups: KeyGroups;
  copiesTimes: boolean;
  keepsEmpty: boolean;
}

/** The cells of `*` in some rows, and how many windows a list of them may have. */
export interface Shape {
  cells: StarCells;
  most: number;
}

const NO_CELLS: StarCells = { fields: [], paths: [], sights: [], isUnion: false };

export class ListWriter {
  readonly maker: RecordMaker;
  private readonly summariser: Summariser;
  private readonly label = new Scalar();

  /** With `--by`, the spans of the windows are places in the aggregator's order. */
  constructor(
    private readonly parts: WholeParts,
    private readonly windows: WindowList,
    /** Whether other windows may go before them, and so have the first claim to a warning. */
    private readonly isAhead = false,
  ) {
    const { copiesTimes, kind, records, scope, store } = parts;
    this.summariser = new Summariser(store.arena, windows, scope.scale);
    this.maker = new RecordMaker(store, windows, {
      spelling: records.spelling,
      codec: records.codec,
      hasEnd: !kind.steps,
      copiesStart: copiesTimes,
      copiesEnd: copiesTimes && kind.endsAt === "row",
    });
  }

  /** Not where a window depends on more than its own rows. */
  static suits({ aggregator, kind, records }: WholeParts): boolean {
    const canCut = kind.steps ? !kind.steps.grid.calendar : kind.endsAt !== "never";
    return canCut && !aggregator.carries && !records.readsTimes;
  }

  /**
   * `series` has the key of each window, or the one of all. No record may be waiting in `Records`. Makes none, and returns
   * false, if one is not plain.
   */
  write(cells: StarCells, series: readonly KeyWindows[], results: Results): boolean {
    const { aggregator, calls, finder, kind, records, scope, stars } = this.parts;
    const { summariser, windows } = this;
    if (!series.every((one) => hasNoOthers(one, cells))) return false;
    const { args, rows } = finder.isKeyed
      ? aggregator.arrange(windows.to(windows.count - 1) + Number(kind.endsAt === "row"))
      : { args: aggregator.args, rows: scope.list };
    summariser.summariseCalls(calls, args, records.aggregates);
    if (stars) summariser.summariseStars(stars, cells, rows);
    return this.emit(rows, cells, series, summariser.starValues, results);
  }

  /** The same for windows whose aggregates have been worked out. */
  emit(
    rows: RowList,
    cells: StarCells,
    series: readonly KeyWindows[],
    stars: readonly Vector[],
    results: Results,
  ): boolean {
    const { windows } = this;
    const { records } = this.parts;
    this.fillLabels(series);
    if (this.isAhead && records.mayWarn(windows.count)) return false;
    const vectors = records.vectorsOf(windows.count, stars, cells.fields.length);
    return vectors !== undefined && this.maker.emit(rows, records.schemaOf(cells.fields), vectors, results);
  }

  private fillLabels(series: readonly KeyWindows[]): void {
    const { label, windows } = this;
    const { aggregator, finder, kind, records } = this.parts;
    const values = kind.labels?.();
    const firstOf = (window: number) =>
      finder.isKeyed ? aggregator.order[windows.from(window)] : windows.from(window);
    records.labels.forEach((out, place) => {
      const isKey = !values || place < series[0].key.length;
      for (let window = 0; window < windows.count; window++)
        out.put(window, isKey ? series[window].key[place] : label.take(values, firstOf(window)));
    });
  }
}

/** For rows like the one at this place. Nothing if their records cannot be made from a list. */
export function shapeAt({ records, scope, stars, store }: WholeParts, index: number): Shape | undefined {
  const cells = stars?.cellsOf(store.arena.schemaIdOf(scope.list.rows[index])) ?? NO_CELLS;
  const width = records.cellCount(cells.fields.length);
  return width > MOST_CELLS || cells.isUnion ? undefined : { cells, most: Math.min(mostRecords(width), VECTOR_ROWS) };
}

/** A window has the fields of its key's earlier ones, and then any others of its own rows. */
export function hasNoOthers({ starFields }: KeyWindows, { fields }: StarCells): boolean {
  return starFields === fields || starFields.every((field, place) => field === fields[place]);
}
