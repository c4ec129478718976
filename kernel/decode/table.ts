// Turns the records of a table into rows, by the quickest of three lanes that will do: a clean record whole, a clean
// cell in one step, or any cell through `readCell`. The text ends in a zero byte, which stops every search.
import {
  BAD_ENCODING,
  BATCH_FULL,
  COMMENT,
  NEEDS_INPUT,
  PADDED,
  ROW_BOUNDS,
  SCAN_AFTER_RETURN,
  SCAN_AT,
  SCAN_DECIMAL,
  SCAN_DELIMITER,
  SCAN_END,
  SCAN_FINAL,
  SCAN_KEEP_TEXT,
  SCAN_LINE,
  SCAN_MOST_BYTES,
  SCAN_NULLS,
  SCAN_OUT,
  SCAN_OUT_STOP,
  SCAN_SHAPE,
  SCAN_SPARE_CELLS,
  SHAPE_CELLS,
  TOO_LONG,
  TOO_MANY_CELLS,
  UNFINISHED,
  OPEN_QUOTE,
  STRAY_QUOTE,
} from "../../src/rows/layout";
import { COMMA, HASH, LINE_FEED, POINT, QUOTE, RETURN, SPACE, byteAt, copy, isLineEnd, put } from "../bytes";
import { find, isDecimal } from "../text";
import { readCleanRecord } from "./clean-record";
import { Cell, copyPlain, isDelimiter, readCell, skipPadding } from "./cell";
import { closeRow, findLineEnd, firstCell, finishBatch, storeBound } from "./row";

export function scanTable(scanner: u32): i32 {
  const first: u32 = load<u32>(scanner, SCAN_OUT);
  const stop: u32 = load<u32>(scanner, SCAN_OUT_STOP);
  const end: u32 = load<u32>(scanner, SCAN_END);
  const shape: u32 = load<u32>(scanner, SCAN_SHAPE);
  const cells: u32 = load<u32>(shape, SHAPE_CELLS);
  Cell.delimiter = load<u32>(scanner, SCAN_DELIMITER);
  Cell.decimal = load<u32>(scanner, SCAN_DECIMAL);
  Cell.nulls = load<u32>(scanner, SCAN_NULLS);
  Cell.end = end;
  let at: u32 = load<u32>(scanner, SCAN_AT);
  let line = load<f64>(scanner, SCAN_LINE);
  let afterReturn = load<i32>(scanner, SCAN_AFTER_RETURN) != 0;
  let row = first;
  const delimiters = i8x16.splat(i8(Cell.delimiter));
  const mayBeClean = Cell.delimiter != SPACE && !Cell.nulls && !load<i32>(scanner, SCAN_KEEP_TEXT);
  const mostBytes = load<u32>(scanner, SCAN_MOST_BYTES);

  while (row < stop && at < end) {
    if (afterReturn) {
      afterReturn = false;
      if (byteAt(at) == LINE_FEED && ++at == end) break;
    }
    if (mayBeClean && Cell.decimal != 0 && byteAt(at) != QUOTE) {
      const length = readCleanRecord(at, row, cells, delimiters);
      if (length >= cells && length <= mostBytes) {
        row = closeRow(row, row + ROW_BOUNDS + (cells + 1) * 4 + length + 1, shape, line++, 0);
        afterReturn = byteAt(at + length) == RETURN;
        at += length + 1;
        continue;
      }
    }
    let last = readRecord(at, row, cells, load<u32>(scanner, SCAN_SPARE_CELLS));
    let status = Cell.fault;
    if (last >= end) {
      if (!load<i32>(scanner, SCAN_FINAL)) break;
      status |= UNFINISHED;
    }
    if (Cell.fault == OPEN_QUOTE || Cell.fault == STRAY_QUOTE) {
      // A quote that went wrong costs one line, and not all the lines that it swallowed.
      last = findLineEnd(at, end);
      if (last >= end && !load<i32>(scanner, SCAN_FINAL)) break;
      Cell.lines = 0;
      status = last < end ? Cell.fault : Cell.fault | UNFINISHED;
    }
    if (Cell.decimal == 0 && (Cell.fault & ~PADDED) == 0 && settleDecimal(row, cells) == COMMA) continue;
    if (last - at > mostBytes) status = TOO_LONG;
    let out = Cell.out;
    if (status != 0 && (status & 0xff) != 0) out = fillCells(row, firstCell(row, cells), 0, cells);
    if (status != 0 || load<i32>(scanner, SCAN_KEEP_TEXT)) out = copy(out, at, last - at);
    const isEmpty = (status & 0xff) == 0 && Cell.out - row == ROW_BOUNDS + 4 + cells * 5;
    if (!isEmpty) row = closeRow(row, out, shape, line, status);
    line += f64(Cell.lines + 1);
    afterReturn = byteAt(last) == RETURN;
    at = min(last + 1, end);
  }

  store<u32>(scanner, at, SCAN_AT);
  store<f64>(scanner, line, SCAN_LINE);
  store<i32>(scanner, i32(afterReturn), SCAN_AFTER_RETURN);
  store<u32>(scanner, Cell.decimal, SCAN_DECIMAL);
  store<u32>(scanner, row, SCAN_OUT);
  finishBatch(scanner, first, row);
  return row >= stop ? BATCH_FULL : NEEDS_INPUT;
}

/** Returns the place of the record's line end. */
function readRecord(at: u32, row: u32, cells: u32, spare: u32): u32 {
  const delimiter = Cell.delimiter;
  const delimiters = i8x16.splat(i8(delimiter));
  const mayBeClean = delimiter != SPACE && !Cell.nulls;
  Cell.fault = Cell.lines = 0;
  if (byteAt(at) <= HASH && byteAt(skipPadding(at)) == HASH) {
    Cell.fault = COMMENT;
    return findLineEnd(at, Cell.end);
  }
  let out = firstCell(row, cells);
  let cell: u32 = 0;
  while (true) {
    cell++;
    let text = at;
    let length: u32;
    let after: u32;
    if (byteAt(at) != QUOTE) {
      length = copyPlain(out, at, delimiters);
      after = at + length;
    } else {
      length = copyPlain(out, ++text, delimiters);
      after = byteAt(text + length) == QUOTE ? text + length + 1 : at;
    }
    let next = byteAt(after);
    const isBare = byteAt(text) != SPACE && byteAt(text + length - 1) != SPACE;
    if ((next == delimiter || isLineEnd(next)) && isBare && mayBeClean) out += length;
    else {
      Cell.out = out;
      after = readCell(at);
      out = Cell.out;
      next = isDelimiter(byteAt(after)) ? delimiter : 0;
    }
    out = put(out, COMMA);
    storeBound(row, cell, out);
    Cell.out = out;
    if (next != delimiter) {
      if (cell < cells) pad(row, cell, cells);
      return after;
    }
    at = after + 1;
    if (cell == cells) return skipSpareCells(at, spare);
  }
}

function pad(row: u32, filled: u32, cells: u32): void {
  Cell.out = fillCells(row, Cell.out, filled, cells);
  if (!Cell.fault) Cell.fault = PADDED;
}

function fillCells(row: u32, out: u32, filled: u32, cells: u32): u32 {
  for (let cell = filled + 1; cell <= cells; cell++) {
    out = put(out, COMMA);
    storeBound(row, cell, out);
  }
  return out;
}

/** Past the named columns there may be only the empty ones that the top of the file showed. */
function skipSpareCells(at: u32, spare: u32): u32 {
  const out = Cell.out;
  let count: u32 = 0;
  while (true) {
    count++;
    at = readCell(at);
    if ((hasContent(out, Cell.out) || count > spare) && (!Cell.fault || Cell.fault == BAD_ENCODING))
      Cell.fault = TOO_MANY_CELLS;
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

/**
 * The first record with a fraction settles the decimal mark. `1,234` may be a thousand, so beside a point it does not
 * count for the comma.
 */
function settleDecimal(row: u32, cells: u32): u32 {
  let comma = false;
  let point = false;
  for (let cell: u32 = 0; cell < cells; cell++) {
    const start = row + load<u32>(row + cell * 4, ROW_BOUNDS);
    const end = row + load<u32>(row + cell * 4, ROW_BOUNDS + 4) - 1;
    if (byteAt(start) != QUOTE) point = point || (find(start, end, POINT) < end && isDecimal(start, end, POINT));
    else if (find(start, end, COMMA) < end && isDecimal(start + 1, end - 1, COMMA)) {
      if (find(start, end, COMMA) != end - 5) return (Cell.decimal = COMMA);
      comma = true;
    }
  }
  return (Cell.decimal = point ? POINT : comma ? COMMA : 0);
}
