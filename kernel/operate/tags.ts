// Sorts the rows of a tagged input by their ports.
import { TAG_BYTES, TAG_CONTROL, TAG_PORT, TAG_SCHEMA, TAGS_SCHEMAS, TAGS_SLOTS } from "../../src/core/messages/layout";
import { ROW_SCHEMA } from "../../src/core/rows/layout";
import { lastBytes } from "../digits";
import { cellStart } from "../make/row";
import { isFlag } from "./controls";
import { highOf, lowOf, rowOf, signOf, wordAt } from "./lists";

/** With the comma after it, so that zeros can fill the rest. */
const MOST_TAG_BYTES: u32 = 16;

/** Adds each row to its port's list, which ends at the place that `ends` has. Returns the index of the first that it cannot. */
export function stageTagged(table: u32, rows: u32, from: u32, to: u32, staged: u32, ends: u32): u32 {
  for (let schema = u32.MAX_VALUE, cell: u32 = 0; from < to; from++) {
    const message = wordAt(rows, from);
    const row = rowOf(message);
    if (load<u32>(row, ROW_SCHEMA) != schema) {
      const known = schemaSlotOf(table, (schema = load<u32>(row, ROW_SCHEMA)));
      if (load<u32>(known) != schema) break;
      cell = load<u32>(known, 4);
    }
    if (lengthOf(row, cell) > MOST_TAG_BYTES) break;
    const tag = tagOf(row, cell);
    const slot = tagSlotOf(table, tag, schema);
    if (load<u32>(slot, TAG_SCHEMA) != schema) break;
    if (v128.any_true(v128.xor(tag, v128.load(slot)))) break;
    const control = load<i32>(slot, TAG_CONTROL);
    if (control >= 0 && !isFlag(cellStart(row, control))) break;
    const end = ends + load<u32>(slot, TAG_PORT) * 4;
    const place = load<u32>(end);
    store<u32>(staged + place * 4, message);
    store<u32>(end, place + 1);
  }
  return from;
}

/** Notes the port of rows that have the schema and the tag of this one. */
export function noteTag(table: u32, message: u32, cell: u32, port: u32, control: i32): void {
  const row = rowOf(message);
  const schema = load<u32>(row, ROW_SCHEMA);
  if (lengthOf(row, cell) > MOST_TAG_BYTES) return;
  store<u32>(schemaSlotOf(table, schema), schema);
  store<u32>(schemaSlotOf(table, schema), cell, 4);
  const slot = tagSlotOf(table, tagOf(row, cell), schema);
  v128.store(slot, tagOf(row, cell));
  store<u32>(slot, schema, TAG_SCHEMA);
  store<u32>(slot, port, TAG_PORT);
  store<i32>(slot, control, TAG_CONTROL);
}

/** Whether each message of a list is later than the one before it. */
export function areRising(list: u32, count: u32): bool {
  for (let index: u32 = 1; index < count; index++) {
    const before = wordAt(list, index - 1);
    const message = wordAt(list, index);
    if (!(signOf(highOf(message) - highOf(before), lowOf(message) - lowOf(before)) > 0)) return false;
  }
  return true;
}

function lengthOf(row: u32, cell: u32): u32 {
  return cellStart(row, cell + 1) - cellStart(row, cell);
}

function tagOf(row: u32, cell: u32): v128 {
  return v128.andnot(v128.load(cellStart(row, cell)), lastBytes(16 - lengthOf(row, cell)));
}

function schemaSlotOf(table: u32, schema: u32): u32 {
  return table + TAGS_SCHEMAS + (schema & (TAGS_SLOTS - 1)) * 8;
}

function tagSlotOf(table: u32, tag: v128, schema: u32): u32 {
  const mixed = u64(i64x2.extract_lane(tag, 0)) + rotl<u64>(i64x2.extract_lane(tag, 1), 29) + u64(schema);
  return table + (u32((mixed * 0x9e3779b97f4a7c15) >> 56) & (TAGS_SLOTS - 1)) * TAG_BYTES;
}
