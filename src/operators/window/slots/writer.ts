// Makes the records of the windows in slots. `Records.add` is the twin.
import { Vector } from "../../../core/expressions/vector.js";
import type { Results } from "../../../core/messages/results.js";
import { RowList } from "../../../inputs/fields/row-list.js";
import type { WindowSpan } from "../aggregates/definition.js";
import { AGGREGATES } from "../aggregates/index.js";
import { OF_DURATION } from "../layout.js";
import { fillFromLasts, type StarCells, type Stars } from "../stars.js";
import type { KeyWindows } from "../window.js";
import { hasNoOthers, ListWriter, type Shape, type WholeParts } from "../whole/list-writer.js";
import { WindowList } from "../whole/list.js";
import type { Slots } from "./slots.js";

export class SlotWriter {
  private readonly list: WindowList;
  private readonly writer: ListWriter;
  /** The slots of the list's windows, each of which stands for a first row. */
  private readonly rows: RowList;
  private readonly series: KeyWindows[] = [];
  private readonly lasts: Vector;
  private readonly starValues: Vector[] = [];

  constructor(
    private readonly parts: WholeParts,
    private readonly slots: Slots,
    private readonly step: WindowSpan,
  ) {
    const { arena } = parts.store;
    this.list = new WindowList(arena);
    this.writer = new ListWriter(parts, this.list);
    this.rows = new RowList(arena);
    this.lasts = new Vector(arena);
  }

  /** Emits the windows of the series with these numbers, as far as they are plain. Returns how many that is. */
  write(numbers: Int32Array, shape: Shape, results: Results): number {
    const { list, series, step, writer } = this;
    const { cells, most } = shape;
    this.parts.records.flush(results);
    for (let from = 0; from < numbers.length; from += most) {
      this.takeInHand(numbers.subarray(from, from + most));
      if (!this.allHaveFields(cells) || !this.finish(cells.fields.length)) return from;
      writer.maker.takeOffset(list);
      if (!writer.emit(this.rows, cells, series, this.starValues, results)) return from;
      for (const one of series) {
        one.starFields = cells.fields;
        one.lastEnd.copy(step.end);
      }
    }
    return numbers.length;
  }

  private takeInHand(numbers: Int32Array): void {
    const { list, rows, series, slots, step } = this;
    series.length = list.count = 0;
    for (let window = 0; window < numbers.length; window++) {
      series.push(this.parts.windows.series[numbers[window]]);
      rows.rows[window] = slots.rowOf((slots.numbers[window] = slots.slotOf(numbers[window])));
      step.start.store(list.times, window * 4);
      step.end.store(list.times, window * 4 + 2);
      list.addSpan(window, window + 1);
    }
  }

  /** Whether each window in hand has these fields and no others. An empty one has only those of its key's earlier ones. */
  private allHaveFields(cells: StarCells): boolean {
    const { series, slots } = this;
    const hasAll = ({ starFields }: KeyWindows, window: number) =>
      starFields.length === cells.fields.length || slots.rowsIn(slots.numbers[window]) > 0;
    return series.every((one, window) => hasNoOthers(one, cells) && hasAll(one, window));
  }

  /** Returns whether it could. */
  private finish(starWidth: number): boolean {
    const { list, slots } = this;
    const { calls, records, scope, stars } = this.parts;
    const { count } = list;
    for (const [place, { name, operands }] of calls.entries()) {
      const out = records.aggregates[place];
      if (operands.length > 0) slots.finish(place, count, out);
      else if (AGGREGATES[name].inKernel !== OF_DURATION) slots.finishRows(count, out);
      else if (list.measure(scope.scale, 0, out) < count) return false;
      out.copyAsWritten(out, count);
    }
    if (stars) this.finishStars(stars, starWidth);
    return true;
  }

  private finishStars({ definitions, names }: Stars, width: number): void {
    const { lasts, slots, starValues } = this;
    const { calls, store } = this.parts;
    const { count } = this.list;
    while (starValues.length < width * names.length) starValues.push(new Vector(store.arena));
    for (let field = 0; field < width; field++) {
      const first = calls.length + field * definitions.length;
      slots.finish(first, count, lasts);
      for (let star = 0; star < names.length; star++) {
        const out = starValues[star * width + field];
        slots.finish(first + 1 + star, count, out);
        fillFromLasts(out, lasts, count);
        out.copyAsWritten(out, count);
      }
    }
  }
}
