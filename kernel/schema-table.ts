// Reads a `SchemaTable`.
import { ROW_SCHEMA } from "../src/core/rows/layout";

/** The address of the two words for a row's schema, or 0 if they are not known. */
export function entryOf(table: u32, row: u32): u32 {
  const id = load<u32>(row, ROW_SCHEMA);
  return id < load<u32>(table, 4) && load<u32>(table + id * 8) != 0 ? table + id * 8 : 0;
}
