// Has the kernel bring together the rows of each key in a stretch of the batch.
import { VECTOR_ROWS } from "../../../core/expressions/layout.js";
import type { Arena } from "../../../core/rows/arena.js";
import type { SeriesFinder } from "../series-finder.js";
import type { KeyWindows } from "../window.js";
import type { Windows } from "../windows.js";

/** To call `sort` costs more than so many do by insertion. */
const MOST_INSERTED = 16;

export class KeyGroups {
  count = 0;
  /** By group, the number of its series. */
  readonly numbers: Int32Array;
  /** By place, the number of the row's series. */
  readonly ofRows: Int32Array;
  /** By series, how many rows it has in the stretch. */
  private tallies: Int32Array;
  private from = 0;
  private to = 0;

  constructor(
    private readonly arena: Arena,
    private readonly finder: SeriesFinder,
    private readonly windows: Windows,
  ) {
    this.numbers = arena.newList(VECTOR_ROWS);
    this.ofRows = arena.newList(VECTOR_ROWS);
    this.tallies = arena.newList(1);
  }

  seriesOf(group: number): KeyWindows {
    return this.windows.series[this.numbers[group]];
  }

  /** The groups come in the order of their first rows here. `place` must follow. */
  find(from: number, to: number): void {
    this.finder.numberAll(from, to, this.ofRows);
    this.tally(from, to, this.windows.keys);
  }

  /** The same for whatever numbers below `limit` the caller has put in `ofRows`. */
  tally(from: number, to: number, limit: number): void {
    const { arena, numbers, ofRows } = this;
    const tallies = (this.tallies = arena.lengthen(this.tallies, limit));
    [this.from, this.to] = [from, to];
    this.count = arena.kernel.tallySeries(ofRows.byteOffset, from, to, tallies.byteOffset, numbers.byteOffset);
  }

  /** Moves the group with this number behind the others. Returns whether there is one. */
  putLast(number: number): boolean {
    const { count, numbers, tallies } = this;
    if (tallies[number] === 0) return false;
    numbers[numbers.indexOf(number)] = numbers[count - 1];
    numbers[count - 1] = number;
    return true;
  }

  /** Into the order of their first rows in the input. */
  sort(): void {
    sortNumbers(this.numbers, this.count);
  }

  /** The same, with an empty group for each other key so far. There must be room for them. */
  includeAll(): void {
    for (this.count = 0; this.count < this.windows.keys; this.count++) this.numbers[this.count] = this.count;
  }

  /** Puts the places of each group's rows in `order`, from `placed` on, and their bounds there at the address `spans`. */
  place(spans: number, order: Int32Array, placed: number): void {
    const { arena, count, from, numbers, ofRows, tallies, to } = this;
    arena.kernel.placeSeries(
      ofRows.byteOffset,
      from,
      to,
      tallies.byteOffset,
      numbers.byteOffset,
      count,
      spans,
      order.byteOffset,
      placed,
    );
  }
}

/** Sorts the first `count` of them. Keys mostly take turns in one order, so they are often sorted already. */
export function sortNumbers(numbers: Int32Array | Float64Array, count: number): void {
  let next = 1;
  while (next < count && numbers[next - 1] < numbers[next]) next++;
  if (next < count && count > MOST_INSERTED) numbers.subarray(0, count).sort();
  else {
    for (; next < count; next++) {
      const number = numbers[next];
      let at = next;
      for (; at > 0 && numbers[at - 1] > number; at--) numbers[at] = numbers[at - 1];
      numbers[at] = number;
    }
  }
}
