// Which fields of `*` the window in each slot has, where rows are those of a union. A key's own `starFields` follow only as its
// windows are written or released, since an earlier one must not get those of a later.
import type { FieldList, FieldLists } from "../bulk/field-lists.js";
import type { Windows } from "../windows.js";

export class SlotFields {
  /** How many all slots have together. */
  count = 0;
  private readonly bySlot: (FieldList | undefined)[] = [];
  /** By series, that of its newest window, if rows have added to it. */
  private readonly newest = new Map<number, FieldList>();

  constructor(
    readonly lists: FieldLists,
    private readonly windows: Windows,
  ) {}

  /** When it is first asked about, a slot gets the fields that its key has had so far. */
  of(slot: number, series: number): FieldList {
    return this.bySlot[slot] ?? this.open(slot, series);
  }

  /** For each row of a window, in order. */
  observe(slot: number, series: number, row: number): void {
    const before = this.of(slot, series);
    const after = this.lists.after(before, row);
    if (after === before) return;
    this.newest.set(series, (this.bySlot[slot] = after));
    this.count += after.fields.length - before.fields.length;
  }

  free(slot: number): void {
    this.count -= this.bySlot[slot]?.fields.length ?? 0;
    this.bySlot[slot] = undefined;
  }

  clear(): void {
    this.count = this.bySlot.length = 0;
    this.newest.clear();
  }

  private open(slot: number, series: number): FieldList {
    const { bySlot, lists, newest, windows } = this;
    const list = newest.get(series) ?? lists.of(windows.series[series].starFields);
    while (bySlot.length < slot) bySlot.push(undefined);
    this.count += list.fields.length;
    return (bySlot[slot] = list);
  }
}
