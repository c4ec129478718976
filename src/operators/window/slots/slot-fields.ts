// Which fields of `*` the window in each slot has, where rows are those of a union. A key's own `starFields` follow only as its
// windows are written or released, since an earlier one must not get those of a later.
import type { FieldList, FieldLists } from "../bulk/field-lists.js";
import type { Windows } from "../windows.js";

export class SlotFields {
  private readonly bySlot: (FieldList | undefined)[] = [];
  /** By series, that of its newest window, if rows have added to it. */
  private readonly newest = new Map<number, FieldList>();

  constructor(
    readonly lists: FieldLists,
    private readonly windows: Windows,
  ) {}

  of(slot: number, series: number): FieldList {
    return this.bySlot[slot] ?? this.open(slot, series);
  }

  /** A slot needs this only if it has been used since the last `clear`, or if its key may get another before it is asked about. */
  open(slot: number, series: number): FieldList {
    const { bySlot, lists, newest, windows } = this;
    while (bySlot.length < slot) bySlot.push(undefined);
    return (bySlot[slot] = newest.get(series) ?? lists.of(windows.series[series].starFields));
  }

  /** For each row of a window, in order. */
  observe(slot: number, series: number, row: number): void {
    const before = this.of(slot, series);
    const after = this.lists.after(before, row);
    if (after !== before) this.newest.set(series, (this.bySlot[slot] = after));
  }

  clear(): void {
    this.bySlot.length = 0;
    this.newest.clear();
  }
}
