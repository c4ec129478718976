// Writes at once the windows that follow one another inside a batch. `WindowOperator.place` is the twin.
import { VECTOR_ROWS } from "../../../core/expressions/layout.js";
import { Scalar } from "../../../core/expressions/scalar.js";
import type { Vector } from "../../../core/expressions/vector.js";
import type { Results } from "../../../core/messages/results.js";
import { NO_CELL } from "../../../core/rows/fields.js";
import { ROW_SCHEMA } from "../../../core/rows/layout.js";
import { Instant } from "../../../core/time/instant.js";
import type { RowList } from "../../../inputs/fields/row-list.js";
import type { Steps } from "../kinds.js";
import type { StarCells, Stars } from "../stars.js";
import type { KeyWindows } from "../window.js";
import { type FieldList, FieldLists } from "../bulk/field-lists.js";
import { type ListStars, ListWriter } from "../bulk/list-writer.js";
import { WindowList } from "../bulk/list.js";
import { hasNoOthers, shapeAt, type BulkParts } from "../bulk/parts.js";
import { KeySplitter } from "./key-splitter.js";
import { Summariser } from "./summariser.js";

/** For each window that is written, where the offset from UTC keeps changing. */
const MOST_CUT_IN_VAIN = 64;

export class WholeWindows {
  /** As the batch is cut, whatever the keys. */
  private readonly cuts: WindowList;
  /** With `--keep-empty`, the empty steps too. */
  private readonly steps: WindowList;
  private readonly splitter: KeySplitter | undefined;
  /** With `--by`, their spans are places in the aggregator's order. */
  private readonly windows: WindowList;
  /** By window, the number of its series. */
  private readonly numbers = new Int32Array(VECTOR_ROWS);
  private readonly summariser: Summariser;
  private readonly writer: ListWriter;
  /** For the latest union. */
  private fieldLists: FieldLists | undefined;
  /** Work on windows that turn out not to be plain is wasted, so the rest of their batch is not tried. */
  private spoiltVersion = -1;

  private constructor(private readonly parts: BulkParts) {
    const { aggregator, finder, groups, keepsEmpty, kind, scope, store } = parts;
    this.cuts = new WindowList(store.arena);
    this.splitter = finder.isKeyed ? new KeySplitter(store.arena, aggregator.order, groups) : undefined;
    this.steps = keepsEmpty ? new WindowList(store.arena) : this.cuts;
    this.windows = this.splitter?.windows ?? this.steps;
    this.summariser = new Summariser(store.arena, this.windows, scope.scale);
    const [{ labels }, label] = [kind, new Scalar()];
    const labelOf = labels && ((window: number) => label.take(labels(), this.windows.from(window)));
    this.writer = new ListWriter(parts, this.windows, labelOf);
  }

  /** Not where a window depends on more than its own rows. Only steps end at the same times for all keys. */
  static of(parts: BulkParts): WholeWindows | undefined {
    const { aggregator, finder, kind, records } = parts;
    const canCut = kind.steps ? !kind.steps.grid.calendar : kind.endsAt !== "never" && !finder.isKeyed;
    return canCut && !aggregator.carries && !records.readsTimes ? new WholeWindows(parts) : undefined;
  }

  /**
   * Emits windows from the first of these rows on, before which none with rows may be open. Returns the place after the last.
   * With `--keep-empty`, `begun` has all keys so far, and gets the new ones.
   */
  run(from: number, to: number, truths: Vector | undefined, results: Results, begun?: KeyWindows[]): number {
    const { cuts, parts, splitter, steps, writer } = this;
    const { copiesTimes, kind, records, scope, stars } = parts;
    const { list } = scope;
    const shape = this.spoiltVersion === list.version ? undefined : shapeAt(parts, from);
    if (!shape) return from;
    const { cells, most } = shape;
    // A row of another schema can end a window, unless its time is to be copied.
    if (stars || copiesTimes) to = Math.min(to, list.endOfSame(ROW_SCHEMA, from, to) + Number(!copiesTimes));
    if (kind.steps) cuts.findSteps(kind.steps, list, from, to);
    else cuts.cut(kind, list, from, to, truths);
    if (cuts.count === 0) return from;
    if (begun) steps.fillGaps(cuts, (kind.steps as Steps).length, most);
    const shared = writer.maker.takeOffset(steps);
    if (shared * MOST_CUT_IN_VAIN < steps.count) this.spoiltVersion = list.version;
    if ((steps.count = Math.min(shared, most)) === 0) return from;
    // An empty window has no fields but those of its key's earlier ones.
    const lackFields = splitter && begun?.some(({ starFields }) => starFields.length < cells.fields.length);
    splitter?.split(steps, most, begun);
    const series = splitter?.series ?? [parts.finder.seriesAt(from)];
    records.flush(results);
    const fits = cells.isUnion || (!lackFields && series.every((one) => hasNoOthers(one, cells)));
    if (fits && steps.count > 0 && this.write(cells, series, results)) return steps.to(steps.count - 1);
    this.spoiltVersion = list.version;
    return from;
  }

  /** `series` has the key of each window, or the one of all. Returns whether all are plain, and else makes none. */
  private write(cells: StarCells, series: readonly KeyWindows[], results: Results): boolean {
    const { aggregator, calls, copiesTimes, finder, records, scope, stars, store } = this.parts;
    const { summariser, windows } = this;
    const { args, rows } = finder.isKeyed
      ? aggregator.arrange(windows.to(windows.count - 1))
      : { args: aggregator.args, rows: scope.list };
    summariser.summariseCalls(calls, args, records.aggregates);
    if (stars) summariser.summariseStars(stars, cells, rows);
    const timeCell = copiesTimes ? store.schemas.of(rows.rows[windows.from(0)]).timeCells[0] : NO_CELL;
    for (let window = 0; window < series.length; window++) this.numbers[window] = series[window].number;
    const lists = cells.isUnion ? this.listFields(cells, series, rows) : undefined;
    const ofStars = { cells, values: summariser.starValues, lists };
    if (!this.writer.emit({ rows, timeCell, series: this.numbers }, ofStars, results)) return false;
    this.noteIn(series, ofStars);
    return true;
  }

  /** For each window, where rows are those of a union. */
  private listFields(cells: StarCells, series: readonly KeyWindows[], { rows }: RowList): FieldList[] {
    const { parts, splitter, windows } = this;
    if (!this.fieldLists?.isFor(cells)) this.fieldLists = new FieldLists(parts.store, parts.stars as Stars, cells);
    const lists = this.fieldLists;
    const newest = new Map<KeyWindows, FieldList>();
    return Array.from({ length: windows.count }, (_, window) => {
      const one = series[splitter ? window : 0];
      let list = newest.get(one) ?? lists.of(one.starFields);
      for (let at = windows.from(window); at < windows.to(window) && list.lacked.length > 0; at++)
        list = lists.after(list, rows[at]);
      newest.set(one, list);
      return list;
    });
  }

  /** Leaves their keys in the state that a row at a time would, since partitions compare that. */
  private noteIn(series: readonly KeyWindows[], { cells, lists }: ListStars): void {
    const { kind } = this.parts;
    const { splitter, windows } = this;
    const end = new Instant();
    for (let place = 0; place < series.length; place++) {
      const window = splitter ? place : windows.count - 1;
      series[place].starFields = (lists?.[window] ?? cells).fields;
      kind.steps?.lastEnds.store(series[place].number, windows.loadEnd(window, end));
    }
  }
}
