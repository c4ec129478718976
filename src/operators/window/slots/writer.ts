// Makes the records of the windows in slots. `Records.add` is the twin.
import { VECTOR_ROWS } from "../../../core/expressions/layout.js";
import type { Scalar } from "../../../core/expressions/scalar.js";
import { Vector } from "../../../core/expressions/vector.js";
import type { Results } from "../../../core/messages/results.js";
import { RowList } from "../../../inputs/fields/row-list.js";
import { AGGREGATES } from "../aggregates/index.js";
import { OF_DURATION } from "../layout.js";
import { fillFromLasts } from "../star-accumulators.js";
import type { StarCells, Stars } from "../stars.js";
import type { WindowTimes } from "../window.js";
import { ListWriter } from "../bulk/list-writer.js";
import { hasNoOthers, type BulkParts } from "../bulk/parts.js";
import { WindowList } from "../bulk/list.js";
import { StarValues } from "../bulk/star-values.js";
import type { SlotFields } from "./slot-fields.js";
import type { Slots } from "./slots.js";
import { TIME_CELL } from "./written-times.js";

export class SlotWriter {
  private readonly list: WindowList;
  private readonly writer: ListWriter;
  /** For each window, what stands for its first row, and for any that ends it. */
  private readonly rows: RowList;
  /** By window, the number of its series. */
  private readonly series = new Int32Array(VECTOR_ROWS);
  private readonly lasts: Vector;
  private readonly results: Vector;
  private readonly starValues: StarValues;
  private readonly readsTimes: boolean;

  /** `labelOf` gives a slot's value in the field of `--runs`. */
  constructor(
    private readonly parts: BulkParts,
    private readonly slots: Slots,
    labelOf?: (slot: number) => Scalar,
  ) {
    const { arena } = parts.store;
    this.list = new WindowList(arena);
    this.writer = new ListWriter(parts, this.list, labelOf && ((window) => labelOf(slots.numbers[window])));
    this.rows = new RowList(arena);
    this.lasts = new Vector(arena);
    this.results = new Vector(arena);
    this.starValues = new StarValues(arena);
    this.readsTimes = parts.records.readsTimes;
  }

  /** Begins a list of windows. */
  begin(results: Results): void {
    this.parts.records.flush(results);
    this.list.count = 0;
  }

  /** Takes a slot in hand. `first` has the line of its first row. Only where times are copied must there be an `ender`. */
  add(slot: number, series: number, times: WindowTimes, first: number, ender?: number): void {
    const { list } = this;
    const { rows } = this.rows;
    const window = list.count;
    const place = ender === undefined ? window : window * 2;
    this.series[window] = series;
    this.slots.numbers[window] = slot;
    rows[place] = first;
    if (ender !== undefined) rows[place + 1] = ender;
    times.start.store(list.times, window * 4);
    times.end.store(list.times, window * 4 + 2);
    list.addSpan(place, place + 1);
    if (this.readsTimes) this.parts.records.fillTimes(times, window);
  }

  /** Emits the first of them that share an offset from UTC, if all those are plain. Returns how many. */
  write(cells: StarCells, fields: SlotFields | undefined, results: Results): number {
    const { list, rows, series, slots, writer } = this;
    const { stars, windows } = this.parts;
    const count = (list.count = writer.maker.takeOffset(list));
    if (count === 0 || (stars && !fields && !this.allHaveFields(cells)) || !this.finish(cells.fields.length)) return 0;
    const lists = fields && Array.from({ length: count }, (_, at) => fields.of(slots.numbers[at], series[at]));
    if (!writer.emit({ rows, timeCell: TIME_CELL, series }, { cells, values: this.starValues, lists }, results))
      return 0;
    for (let window = 0; stars && window < count; window++)
      windows.series[series[window]].starFields = (lists?.[window] ?? cells).fields;
    return count;
  }

  /** Whether each window in hand has these fields and no others. An empty one has only those of its key's earlier ones. */
  private allHaveFields(cells: StarCells): boolean {
    const { list, series, slots } = this;
    for (let window = 0; window < list.count; window++) {
      const one = this.parts.windows.series[series[window]];
      const hasAll = one.starFields.length === cells.fields.length || slots.rowsIn(slots.numbers[window]) > 0;
      if (!hasAll || !hasNoOthers(one, cells)) return false;
    }
    return true;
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
    const { lasts, results, slots, starValues } = this;
    const { calls } = this.parts;
    const { count } = this.list;
    starValues.layOut(names.length, width, count);
    for (let field = 0; field < width; field++) {
      const first = calls.length + field * definitions.length;
      slots.finish(first, count, lasts);
      for (let star = 0; star < names.length; star++) {
        slots.finish(first + 1 + star, count, results);
        fillFromLasts(results, lasts, count);
        starValues.put(star, field, results);
      }
    }
  }
}
