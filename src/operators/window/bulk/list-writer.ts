// Makes the records of a list of windows, which get no Window, and mostly no accumulators. `Records.add` is the twin.
import type { Scalar } from "../../../core/expressions/scalar.js";
import type { Results } from "../../../core/messages/results.js";
import type { StarCells } from "../stars.js";
import type { FieldList } from "./field-lists.js";
import type { WindowList } from "./list.js";
import { Narrower } from "./narrower.js";
import type { BulkParts } from "./parts.js";
import { RecordMaker, type RecordSources } from "./record-maker.js";
import type { StarValues } from "./star-values.js";

/** What the windows of a list have for `*`. */
export interface ListStars {
  cells: StarCells;
  values: StarValues;
  /** By window, the fields that it has, unless each has them all. */
  lists: readonly FieldList[] | undefined;
}

export class ListWriter {
  readonly maker: RecordMaker;
  private readonly narrower: Narrower;

  constructor(
    private readonly parts: BulkParts,
    private readonly windows: WindowList,
    /** A window's value in the field of `--runs`. */
    private readonly labelOf?: (window: number) => Scalar,
  ) {
    const { copiesTimes, keyCells, kind, records, store } = parts;
    this.narrower = new Narrower(store, records);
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
   * Their aggregates must have been worked out, and no record may be waiting in `Records`. Makes none, and returns false, if
   * one is not plain.
   */
  emit(sources: RecordSources, { cells, lists, values }: ListStars, results: Results): boolean {
    const { labelOf } = this;
    const { count } = this.windows;
    const { records, windows } = this.parts;
    const { labels } = records;
    if (records.readsKey)
      for (let window = 0; window < count; window++) records.fillKey(windows.series[sources.series[window]], window);
    if (labels && labelOf) for (let window = 0; window < count; window++) labels.put(window, labelOf(window));
    const columns = records.columnsOf(count, values.columns, cells.fields.length);
    if (!columns || lists?.some(({ isWithin }) => !isWithin)) return false;
    if (!this.maker.emit(sources, records.schemaOf(cells.fields), columns, results)) return false;
    if (lists) this.narrower.narrow(results, lists, cells.fields.length);
    return true;
  }
}
