// Makes the records of a list of windows, which get no Window, and mostly no accumulators. `Records.add` is the twin.
import { VECTOR_ROWS } from "../../../core/expressions/layout.js";
import type { Application } from "../../../core/expressions/parse.js";
import type { Scalar } from "../../../core/expressions/scalar.js";
import type { Vector } from "../../../core/expressions/vector.js";
import type { Results } from "../../../core/messages/results.js";
import { NO_CELL } from "../../../core/rows/fields.js";
import type { RowStore } from "../../../core/rows/store.js";
import type { RowScope } from "../../../inputs/fields/row-scope.js";
import type { Aggregator } from "../aggregator.js";
import type { KeyGroups } from "../key-groups.js";
import type { WindowKind } from "../kinds.js";
import type { Records } from "../records.js";
import type { SeriesFinder } from "../series-finder.js";
import type { StarCells, Stars } from "../stars.js";
import type { KeyWindows } from "../window.js";
import type { Windows } from "../windows.js";
import type { KeyCells } from "./key-cells.js";
import type { WindowList } from "./list.js";
import { MOST_CELLS, mostRecords, RecordMaker, type RecordSources } from "./record-maker.js";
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
  keyCells: KeyCells;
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
  private readonly numbers = new Int32Array(VECTOR_ROWS);

  /** With `--by`, the spans of the windows are places in the aggregator's order. */
  constructor(
    private readonly parts: WholeParts,
    private readonly windows: WindowList,
    /** A window's value in the field of `--runs`. */
    private readonly labelOf?: (window: number) => Scalar,
  ) {
    const { copiesTimes, keyCells, kind, records, scope, store } = parts;
    this.summariser = new Summariser(store.arena, windows, scope.scale);
    this.maker = new RecordMaker(store, windows, keyCells, {
      spelling: records.spelling,
      codec: records.codec,
      hasEnd: !kind.steps,
      keyCount: records.keyCount,
      copiesStart: copiesTimes,
      copiesEnd: copiesTimes && kind.endsAt === "row",
    });
  }

  /**
   * `series` has the key of each window, or the one of all. No record may be waiting in `Records`. Makes none, and returns
   * false, if one is not plain.
   */
  write(cells: StarCells, series: readonly KeyWindows[], results: Results): boolean {
    const { aggregator, calls, copiesTimes, finder, records, scope, stars, store } = this.parts;
    const { summariser, windows } = this;
    if (!series.every((one) => hasNoOthers(one, cells))) return false;
    const { args, rows } = finder.isKeyed
      ? aggregator.arrange(windows.to(windows.count - 1))
      : { args: aggregator.args, rows: scope.list };
    summariser.summariseCalls(calls, args, records.aggregates);
    if (stars) summariser.summariseStars(stars, cells, rows);
    const timeCell = copiesTimes ? store.schemas.of(rows.rows[windows.from(0)]).timeCells[0] : NO_CELL;
    for (let window = 0; window < series.length; window++) this.numbers[window] = series[window].number;
    return this.emit({ rows, timeCell, series: this.numbers }, cells, summariser.starValues, results);
  }

  /** The same for windows whose aggregates have been worked out. */
  emit(sources: RecordSources, cells: StarCells, stars: readonly Vector[], results: Results): boolean {
    const { labelOf } = this;
    const { count } = this.windows;
    const { records, windows } = this.parts;
    const { labels } = records;
    if (records.readsKey)
      for (let window = 0; window < count; window++) records.fillKey(windows.series[sources.series[window]], window);
    if (labels && labelOf) for (let window = 0; window < count; window++) labels.put(window, labelOf(window));
    const vectors = records.vectorsOf(count, stars, cells.fields.length);
    return vectors !== undefined && this.maker.emit(sources, records.schemaOf(cells.fields), vectors, results);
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
