import { USED } from "../../src/core/messages/layout";
import { MOVED, ROW_SCHEMA, ROW_SIZE, ROW_STATUS } from "../../src/core/rows/layout";
import { copy } from "../bytes";
import { rowOf, wordAt } from "./lists";

let top: u32 = 0;

/** Moves the rows of a list of entries for as long as they fit, and renames them there. Returns how many it did. */
export function moveRows(list: u32, count: u32, out: u32, end: u32): u32 {
  let index: u32 = 0;
  for (; index < count; index++) {
    const entry = wordAt(list, index);
    const row = rowOf(entry);
    if (load<i32>(row, ROW_STATUS) != MOVED) {
      const size = (load<u32>(row, ROW_SIZE) + 7) & ~7;
      if (size > end - out) break;
      copy(out, row, size);
      store<i32>(row, MOVED, ROW_STATUS);
      store<u32>(row, out >> 3, ROW_SCHEMA);
      out += size;
    }
    store<u32>(list + index * 4, load<u32>(row, ROW_SCHEMA) | (entry & USED));
  }
  top = out;
  return index;
}

export function movedEnd(): u32 {
  return top;
}
