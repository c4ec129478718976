// A row is known by its address over eight, which is also the index of its time among the memory's doubles.
import { memory } from "./arena.js";
import { ROW_BOUNDS, ROW_KEY, ROW_LINE, ROW_SCHEMA, ROW_SIZE, ROW_STATUS } from "./layout.js";

export function schemaIdOf(row: number): number {
  return memory.words[row * 2 + ROW_SCHEMA / 4];
}

export function statusOf(row: number): number {
  return memory.words[row * 2 + ROW_STATUS / 4];
}

export function lineOf(row: number): number {
  return memory.times[row + ROW_LINE / 8];
}

/** In bytes, up to where the next row may start. */
export function sizeOf(row: number): number {
  return (memory.words[row * 2 + ROW_SIZE / 4] + 7) & ~7;
}

export function addToStatus(row: number, flag: number): void {
  memory.words[row * 2 + ROW_STATUS / 4] |= flag;
}

export function setKey(row: number, key: number): void {
  memory.words[row * 2 + ROW_KEY / 4] = key;
}

export function cellStart(row: number, cell: number): number {
  return row * 8 + memory.words[row * 2 + ROW_BOUNDS / 4 + cell];
}

export function cellEnd(row: number, cell: number): number {
  return cellStart(row, cell + 1) - 1;
}

/** The cell as it is stored: a clean CSV cell, or compact JSON. */
export function spellingOf(row: number, cell: number): string {
  return memory.bytes.toString("utf8", cellStart(row, cell), cellEnd(row, cell));
}

export function spellingsOf(row: number, cells: number): string[] {
  return Array.from({ length: cells }, (_, cell) => spellingOf(row, cell));
}

/** The record as it was written, or nothing if that was not kept. */
export function keptTextOf(row: number, cells: number): string {
  return memory.bytes.toString("utf8", cellStart(row, cells), row * 8 + memory.words[row * 2 + ROW_SIZE / 4]);
}
