// Reads a cell of each row in a list into a vector. A list holds rows as the TypeScript numbers them.
import { NO_FIELD, TAG_MISSING, TYPED_FIELD } from "../../src/core/expressions/layout";
import { ROW_SCHEMA } from "../../src/core/rows/layout";
import { PLUS, QUOTE, byteAt, isLetter } from "../bytes";
import { cellStart, hasBytes } from "../make/row";
import { entryOf } from "../schema-table";
import { readCell } from "./cell";
import { Decimal, readShort } from "./decimal";
import { readPairs } from "./pairs";
import { setEntry } from "./vector";

/** After a pair that was not short enough, so many rows are read singly before pairs are tried again. */
const SINGLE_ROWS: u32 = 16;
/** A column with such runs of blanks is read quickest by passing over them. Otherwise pairs take blanks too, for a while. */
const LEAST_SPARSE_BLANKS: u32 = 6;
const PAIRED_ROWS: u32 = 256;

/** The first place after `from` whose row differs from that one's in a word of its header. */
export function endOfSame(rows: u32, stride: u32, from: u32, to: u32, offset: u32): u32 {
  const word = load<u32>((load<u32>(rows + from * stride) << 3) + offset);
  while (++from < to && load<u32>((load<u32>(rows + from * stride) << 3) + offset) == word);
  return from;
}

/** It stops at a row of another schema, and returns that place with flags. The rows are `stride` bytes apart. */
export function readColumn(rows: u32, stride: u32, from: u32, to: u32, cell: u32, isTyped: bool, vector: u32): u32 {
  const schema = load<u32>(load<u32>(rows + from * stride) << 3, ROW_SCHEMA);
  let flags: u32 = 0;
  while ((from = readPairs(rows, stride, from, to, schema, cell, vector, false)) < to) {
    const start = from;
    while (from < to && isBlank(load<u32>(rows + from * stride) << 3, schema, cell))
      setEntry(vector, from++, TAG_MISSING, NaN);
    const isSparse = from - start >= LEAST_SPARSE_BLANKS;
    if (from > start && !isSparse)
      from = readPairs(rows, stride, from, min(from + PAIRED_ROWS, to), schema, cell, vector, true);
    const stop = min(from + (isSparse ? 1 : SINGLE_ROWS), to);
    if ((from = readShorts(rows, stride, from, stop, schema, cell, vector)) == stop) continue;
    let row = load<u32>(rows + from * stride) << 3;
    if (load<u32>(row, ROW_SCHEMA) != schema) break;
    // After a word or a plus, another is likelier than a short decimal.
    do flags |= readCell(cellStart(row, cell), cellStart(row, cell + 1) - 1, isTyped, vector, from);
    while (++from < to && hasWord((row = load<u32>(rows + from * stride) << 3), schema, cell));
  }
  return from | flags;
}

/** The same where schemas take turns. It stops at one that the table does not know. */
export function readMixed(rows: u32, stride: u32, from: u32, to: u32, table: u32, vector: u32): u32 {
  let flags: u32 = 0;
  for (; from < to; from++) {
    const row = load<u32>(rows + from * stride) << 3;
    const entry = entryOf(table, row);
    if (!entry) break;
    const cell = load<u32>(entry, 4);
    if (load<i32>(entry) == NO_FIELD || !hasBytes(row, cell)) {
      setEntry(vector, from, TAG_MISSING, NaN);
      continue;
    }
    const start = cellStart(row, cell);
    const end = cellStart(row, cell + 1) - 1;
    const number = readShort(start, end);
    if (isNaN(number)) flags |= readCell(start, end, load<i32>(entry) == TYPED_FIELD, vector, from);
    else setEntry(vector, from, Decimal.places, number);
  }
  return from | flags;
}

function isBlank(row: u32, schema: u32, cell: u32): bool {
  return load<u32>(row, ROW_SCHEMA) == schema && !hasBytes(row, cell);
}

function hasWord(row: u32, schema: u32, cell: u32): bool {
  if (load<u32>(row, ROW_SCHEMA) != schema) return false;
  const first = byteAt(cellStart(row, cell));
  return isLetter(first) || first == QUOTE || first == PLUS;
}

/** Goes on while the cells are short decimals, or blank. */
function readShorts(rows: u32, stride: u32, from: u32, to: u32, schema: u32, cell: u32, vector: u32): u32 {
  for (; from < to; from++) {
    const row = load<u32>(rows + from * stride) << 3;
    if (load<u32>(row, ROW_SCHEMA) != schema) break;
    const start = cellStart(row, cell);
    const end = cellStart(row, cell + 1) - 1;
    if (start == end) {
      setEntry(vector, from, TAG_MISSING, NaN);
      continue;
    }
    const number = readShort(start, end);
    if (isNaN(number)) break;
    setEntry(vector, from, Decimal.places, number);
  }
  return from;
}
