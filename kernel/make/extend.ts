// Makes copies of rows with more cells, whose values are in vectors. `RowStore.extend` and `Vector.spell` are the twin.
import { TAG_BOOLEAN, TAG_COMPUTED, TAG_MISSING } from "../../src/core/expressions/layout";
import { ROW_BOUNDS, ROW_SCHEMA, ROW_SIZE } from "../../src/core/rows/layout";
import {
  EXTEND_COLUMNS,
  EXTEND_COUNT,
  EXTEND_FILTERED,
  EXTEND_FILTERED_COUNT,
  EXTEND_MADE,
  EXTEND_MADE_COUNT,
  EXTEND_NEW_CELLS,
  EXTEND_ROWS,
  EXTEND_SCHEMAS,
  EXTEND_TRUTHS,
  NUMBER_BYTES,
  SHAPE_CELLS,
  SHAPE_IS_TYPED,
  SHAPE_SCHEMA,
} from "../../src/core/rows/making";
import { COMMA, copyBlock, copyLong, put } from "../bytes";
import { numberAt, setEntry, tagAt } from "../compute/vector";
import { entryOf } from "../schema-table";
import { beginEntries, copyValue, spellEntry } from "./entries";
import { cellStart, finishRow, setMadeEnd } from "./row";

/**
 * Lists each row from this place on as filtered or as made. With no new cells, the row itself serves. Returns the place
 * of the first that is wanted but has a schema that is not known, has a value that is not plain, or does not fit.
 */
export function extendRows(task: u32, index: u32, out: u32, outEnd: u32): u32 {
  const truths = load<u32>(task, EXTEND_TRUTHS);
  const growth = load<u32>(task, EXTEND_NEW_CELLS) * NUMBER_BYTES;
  beginEntries(task + EXTEND_COLUMNS, load<u32>(task, EXTEND_NEW_CELLS), load<u32>(task, EXTEND_COUNT), truths);
  let schema: u32 = 0;
  let shape: u32 = 0;
  for (; index < load<u32>(task, EXTEND_COUNT); index++) {
    let row = load<u32>(load<u32>(task, EXTEND_ROWS) + index * 4) * 8;
    if (truths != 0 && load<f64>(truths + index * 8) == 0) {
      append(load<u32>(task, EXTEND_FILTERED), task + EXTEND_FILTERED_COUNT, row);
      continue;
    }
    if (load<u32>(row, ROW_SCHEMA) != schema) {
      if (!(shape = entryOf(load<u32>(task, EXTEND_SCHEMAS), row))) break;
      schema = load<u32>(row, ROW_SCHEMA);
    }
    if (growth > 0) {
      const end =
        u64(out) + load<u32>(row, ROW_SIZE) + growth > u64(outEnd)
          ? 0
          : extend(out, outEnd - growth, task, shape, row, index);
      if (end == 0) break;
      row = out;
      out = end;
    }
    append(load<u32>(task, EXTEND_MADE), task + EXTEND_MADE_COUNT, row);
  }
  setMadeEnd(out);
  return index;
}

/** Does as `Vector.copyAsWritten`, which the vectors of new cells go through. Returns false if an entry is not plain. */
export function copyAsWritten(to: u32, first: u32, from: u32, count: u32): bool {
  for (let index: u32 = 0; index < count; index++) {
    const tag = i32(tagAt(from, index));
    const number = numberAt(from, index);
    if (tag > TAG_BOOLEAN && tag != TAG_MISSING) return false;
    setEntry(to, first + index, tag == TAG_COMPUTED && !isFinite(number) ? TAG_MISSING : tag, number);
  }
  return true;
}

function append(list: u32, length: u32, row: u32): void {
  store<u32>(list + load<u32>(length) * 4, row / 8);
  store<u32>(length, load<u32>(length) + 1);
}

/** Returns where the next row may start, or 0. */
function extend(made: u32, outEnd: u32, task: u32, shape: u32, row: u32, index: u32): u32 {
  const own = load<u32>(shape, SHAPE_CELLS) & ~SHAPE_IS_TYPED;
  const added = load<u32>(task, EXTEND_NEW_CELLS);
  copyBlock(made, row);
  store<u32>(made, load<u32>(shape, SHAPE_SCHEMA), ROW_SCHEMA);
  const shift = i32x4.splat(ROW_BOUNDS + (own + added + 1) * 4 - load<u32>(row, ROW_BOUNDS));
  for (let at: u32 = 0; at <= own * 4; at += 16)
    v128.store(made + at, i32x4.add(v128.load(row + at, ROW_BOUNDS), shift), ROW_BOUNDS);
  let out = copyLong(
    made + ROW_BOUNDS + (own + added + 1) * 4,
    cellStart(row, 0),
    cellStart(row, own) - cellStart(row, 0),
  );
  if (own > 0) store<u8>(out - 1, COMMA);
  for (let cell: u32 = 0; cell < added; cell++) {
    const isTyped = (load<u32>(shape, SHAPE_CELLS) & SHAPE_IS_TYPED) != 0;
    out = spellEntry(out, outEnd, cell, index, isTyped) || copyValue(out, outEnd, cell, index, isTyped);
    if (out == 0) return 0;
    out = put(out, COMMA);
    store<u32>(made + (own + cell) * 4, out - made, ROW_BOUNDS + 4);
  }
  return finishRow(made, out);
}
