// One record of a table, cell by cell: a clean cell in one step, and any other through `readCell`.
import {
  AMBIGUOUS_DATE,
  ANY_SIGN,
  BAD_ENCODING,
  COMMENT,
  KIND_MASK,
  NO_TIME,
  PADDED,
  READS_COMMAS,
  SCHEMA_TIME_CELLS,
  TOO_MANY_CELLS,
} from "../../src/core/rows/layout";
import { COMMA, HASH, QUOTE, SPACE, TAB, byteAt, isLineEnd, put, skipDigits } from "../bytes";
import { isBlank, skipSign } from "../text";
import { readRowTime } from "../time/index";
import { Cell, copyPlain, isArrow, isDelimiter, readCell, readUpToArrow, skipPadding } from "./cell";
import { Nulls, mayBeNull } from "./nulls";
import { findLineEnd, firstCell, storeBound } from "./row";
import { signOf } from "./signs";

export class Table {
  static schema: u32 = 0;
  static cells: u32 = 0;
  static hasArrow: bool = false;
  /** As SCAN_COLUMNS and SCAN_SIGNS. */
  static columns: u32 = 0;
  static signs: u32 = 0;
  /** Whether the last record had a sign that its column waits for. */
  static hasNewSign: bool = false;
  /** The cells of the last record, if they were too many. */
  static count: u32 = 0;
}

/** Returns the place of the record's line end. */
export function readRecord(at: u32, row: u32): u32 {
  Cell.fault = Cell.lines = 0;
  Table.hasNewSign = false;
  if (byteAt(at) > HASH || byteAt(skipPadding(at)) != HASH) return readCells(at, row);
  const last = findLineEnd(at, Cell.end);
  if (isBlank(byteAt(skipPadding(at) + 1)) || Table.cells < 2 || !isWholeRow(at, last, row)) Cell.fault = COMMENT;
  Cell.lines = 0;
  return last;
}

/** Reads no further than `last`, since a quote in a comment need not be closed. */
function isWholeRow(at: u32, last: u32, row: u32): bool {
  const end = Cell.end;
  Cell.end = last;
  readCells(at, row);
  Cell.end = end;
  if (Cell.fault) return false;
  const kind = readRowTime(row, Table.schema) & KIND_MASK;
  return kind < NO_TIME || kind == AMBIGUOUS_DATE;
}

function readCells(at: u32, row: u32): u32 {
  const cells = Table.cells;
  const delimiter = Cell.delimiter;
  const delimiters = i8x16.splat(i8(delimiter));
  const mayBeClean = delimiter != SPACE;
  Cell.quotesMakeText = Table.columns != 0 && delimiter == TAB && !isAllQuoted(at);
  let out = firstCell(row, cells);
  let cell: u32 = 0;
  if (Table.hasArrow) {
    Cell.out = out;
    at = readUpToArrow(at);
    out = closeCell(row, cell++, out, Cell.out, true);
    if (!isArrow(at)) return endRecord(at, row, cell);
    at += 4;
  }
  while (cell < cells) {
    let text = at;
    let length: u32;
    let after: u32;
    if (byteAt(at) != Cell.quote) {
      length = copyPlain(out, at, delimiters);
      after = at + length;
    } else {
      length = copyPlain(out, ++text, delimiters);
      after = byteAt(text + length) == QUOTE ? text + length + 1 : at;
    }
    let next = byteAt(after);
    const isBare = byteAt(text) != SPACE && byteAt(text + length - 1) != SPACE;
    Cell.isSettled = false;
    if (!((next == delimiter || isLineEnd(next)) && isBare && mayBeClean) || (Nulls.block && mayBeNull(text))) {
      if (Table.columns) Cell.readsCommas = (byteAt(Table.columns + cell) & READS_COMMAS) != 0;
      if (Cell.quotesMakeText && text > at && isTimeWithComma(cell, text)) Cell.quotesMakeText = false;
      Cell.out = out;
      after = readCell(at);
      length = Cell.out - out;
      next = isDelimiter(byteAt(after)) ? delimiter : 0;
    }
    out = closeCell(row, cell++, out, out + length, Cell.isSettled);
    if (next != delimiter) return endRecord(after, row, cell);
    at = after + 1;
  }
  return skipSpareCells(at);
}

/** Returns where the next cell goes. */
function closeCell(row: u32, cell: u32, start: u32, end: u32, isSettled: bool): u32 {
  Cell.out = put(end, COMMA);
  storeBound(row, cell + 1, end + 1);
  if (Table.columns) {
    const awaited = byteAt(Table.columns + cell) & ANY_SIGN;
    if (Table.signs) store<u8>(Table.signs + cell, isSettled ? 0 : signOf(start, end));
    else if (awaited && !isSettled && signOf(start, end) & awaited) Table.hasNewSign = true;
  }
  return end + 1;
}

function endRecord(last: u32, row: u32, filled: u32): u32 {
  if (filled == Table.cells) return last;
  Cell.out = fillCells(row, Cell.out, filled, Table.cells);
  if (Table.signs) memory.fill(Table.signs + filled, 0, Table.cells - filled);
  if (!Cell.fault) Cell.fault = PADDED;
  return last;
}

export function fillCells(row: u32, out: u32, filled: u32, cells: u32): u32 {
  for (let cell = filled + 1; cell <= cells; cell++) {
    out = put(out, COMMA);
    storeBound(row, cell, out);
  }
  return out;
}

/** Between tabs a comma needs no quotes, so they mark text, unless the writer puts them around everything. */
function isAllQuoted(at: u32): bool {
  for (let isInside = false; at < Cell.end; at++) {
    const byte = byteAt(at);
    if (byte == QUOTE) isInside = !isInside;
    else if (!isInside && !isBlank(byte)) return isLineEnd(byte);
  }
  return true;
}

/** A time is no text, so quotes around `0,5` there show a writer that quotes every comma. */
function isTimeWithComma(cell: u32, text: u32): bool {
  return cell == load<u32>(Table.schema, SCHEMA_TIME_CELLS) && byteAt(skipDigits(skipSign(text))) == COMMA;
}

/** Past the named columns there may be only empty cells. */
function skipSpareCells(at: u32): u32 {
  const out = Cell.out;
  Table.count = Table.cells;
  while (true) {
    Table.count++;
    at = readCell(at);
    if (hasContent(out, Cell.out) && (!Cell.fault || Cell.fault == BAD_ENCODING)) Cell.fault = TOO_MANY_CELLS;
    Cell.out = out;
    if (!isDelimiter(byteAt(at))) return at;
    at++;
  }
}

/** A file that has been through two spreadsheets may have the other one's separators in its spare cells. */
function hasContent(at: u32, end: u32): bool {
  while (at < end && (byteAt(at) == COMMA || byteAt(at) == QUOTE)) at++;
  return at < end;
}
