// Makes the row of a window's record. The kernel spells its numbers and times, so that they need no strings.
import { NUMBER, ROW_BOUNDS, ROW_KEY, ROW_LINE, ROW_SCHEMA, ROW_SIZE, ROW_STATUS } from "../../core/rows/layout.js";
import type { Schema } from "../../core/rows/schema.js";
import type { RowStore } from "../../core/rows/store.js";
import type { Instant } from "../../core/time/instant.js";

/** A spelling, a finite double, or a finite time that is written as a decimal. */
export type RecordCell = string | number | Instant;

/** The kernel works on a time's 31 digits in place. */
const ROOM_FOR_NUMBER = 40;

/** `places` are those of the times. `RowStore.build` is its twin. */
export function buildRecord(
  store: RowStore,
  schema: Schema,
  line: number,
  cells: readonly RecordCell[],
  places: number,
): number {
  const firstCell = ROW_BOUNDS + (cells.length + 1) * 4;
  let room = firstCell;
  for (const cell of cells) room += typeof cell === "string" ? cell.length * 3 + 1 : ROOM_FOR_NUMBER;
  const start = store.reserve(room);
  const { arena } = store;
  const { bytes, kernel, times, words } = arena;
  let bound = (start + ROW_BOUNDS) / 4;
  let out = start + (words[bound] = firstCell);
  for (const cell of cells) {
    if (typeof cell === "number") out = kernel.spellDouble(out, cell) >>> 0;
    else if (typeof cell === "string") out = arena.writeShort(cell, out);
    else out = kernel.spellDecimal(out, cell.high, cell.low, places) >>> 0;
    bytes[out++] = 0x2c;
    words[++bound] = out - start;
  }
  times[(start + ROW_LINE) / 8] = line;
  words[(start + ROW_SCHEMA) / 4] = schema.id;
  words[(start + ROW_SIZE) / 4] = out - start;
  words[(start + ROW_KEY) / 4] = 0;
  words[(start + ROW_STATUS) / 4] = NUMBER;
  store.claim(out);
  return start / 8;
}
