// Records are made with all the fields of a union. This leaves each with only those of its own window, in their order.
import type { Results } from "../../../core/messages/results.js";
import { remembered } from "../../../core/remembered.js";
import { SLACK } from "../../../core/rows/layout.js";
import { FORM_CELLS, FORM_COUNT, FORM_SCHEMA } from "../../../core/rows/making.js";
import type { RowStore } from "../../../core/rows/store.js";
import type { Records } from "../records.js";
import type { FieldList } from "./field-lists.js";

/** The words of a form that are not among a record's cells: its head, and the two times. */
const BESIDE_CELLS = FORM_CELLS / 4 + 2;

export class Narrower {
  private readonly cells = new WeakMap<FieldList, number[]>();
  private forms: Int32Array = new Int32Array(0);

  constructor(
    private readonly store: RowStore,
    private readonly records: Records,
  ) {}

  /** For the last of the results, one for each list. `*` stands for `width` fields in them. */
  narrow(results: Results, lists: readonly FieldList[], width: number): void {
    const { store } = this;
    results.count -= lists.length;
    const rows = results.messages.subarray(results.count, results.count + lists.length);
    const forms = this.listForms(lists, width);
    const out = store.reserve(rows.reduce((bytes, row) => bytes + store.arena.sizeOf(row) + 8, SLACK));
    store.claim(store.arena.kernel.narrowRows(rows.byteOffset, rows.length, forms, out) >>> 0);
    results.takeAdded(rows.length);
  }

  /** Returns their address. */
  private listForms(lists: readonly FieldList[], width: number): number {
    const { records, store } = this;
    const words = (this.forms = store.arena.lengthen(
      this.forms,
      lists.length * (records.cellCount(width) + BESIDE_CELLS),
    ));
    let at = 0;
    for (const list of lists) {
      const cells = remembered(this.cells, list, () => records.cellsWith(list.places, width));
      words[at + FORM_SCHEMA / 4] = records.schemaOf(list.fields, list.id).id;
      words[at + FORM_COUNT / 4] = cells.length;
      at += FORM_CELLS / 4;
      for (let place = 0; place < cells.length; place++) words[at++] = cells[place];
    }
    return words.byteOffset;
  }
}
