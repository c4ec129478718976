// Makes rows that have some of the cells of others, in any order.
import { ROW_SCHEMA } from "../../src/core/rows/layout";
import { FORM_CELLS, FORM_COUNT, FORM_SCHEMA } from "../../src/core/rows/making";
import { COMMA, copyBlock, put } from "../bytes";
import { firstCell, storeBound } from "../decode/row";
import { rowOf, wordAt } from "../operate/lists";
import { finishRow, putCell } from "./row";

/** Puts a new row in place of each in the list, by the next of the forms. Returns where the rows end. */
export function narrowRows(list: u32, count: u32, forms: u32, made: u32): u32 {
  for (const end = list + count * 4; list < end; list += 4) {
    const row = rowOf(load<u32>(list));
    const cells = load<u32>(forms, FORM_COUNT);
    store<u32>(list, made / 8);
    copyBlock(made, row);
    store<u32>(made, load<u32>(forms, FORM_SCHEMA), ROW_SCHEMA);
    let out = firstCell(made, cells);
    for (let place: u32 = 0; place < cells; place++) {
      out = put(putCell(out, row, wordAt(forms + FORM_CELLS, place)), COMMA);
      storeBound(made, place + 1, out);
    }
    made = finishRow(made, out);
    forms += FORM_CELLS + cells * 4;
  }
  return made;
}
