// Turns the records of a table into rows, by the quicker of two paths that will do: a clean record whole, or any
// record cell by cell. The text ends in a zero byte, which stops every search.
import {
  BATCH_FULL,
  BLANK_IS_NULL,
  COUNTS_RECORDS,
  DECIDING_ROWS,
  HAS_ARROW,
  IGNORES_QUOTES,
  KEEPS_EMPTY,
  KIND_MASK,
  NEW_SIGN,
  ROW_CELL_COUNT,
  NEEDS_INPUT,
  ROW_BOUNDS,
  SCAN_AFTER_RETURN,
  SCAN_AT,
  SCAN_DECIMAL,
  SCAN_DELIMITER,
  SCAN_END,
  SCAN_FINAL,
  SCAN_KEEP_TEXT,
  SCAN_LIKE_NULL,
  SCAN_LINE,
  SCAN_MOST_BYTES,
  SCAN_NULLS,
  SCAN_OUT,
  SCAN_OUT_STOP,
  SCAN_SCHEMA,
  SCAN_STYLE,
  SCAN_COLUMNS,
  SCAN_SIGNS,
  SCAN_ROWS,
  SCAN_SPANS_ROWS,
  SCAN_TIME_FORMAT,
  SCAN_DATE_ORDER,
  SCHEMA_CELLS,
  TOO_LONG,
  TOO_MANY_CELLS,
  UNFINISHED,
  OPEN_QUOTE,
  STRAY_QUOTE,
} from "../../src/core/rows/layout";
import { COMMA, LINE_FEED, QUOTE, RETURN, SPACE, TAB, byteAt, copy } from "../bytes";
import { useTimeSettings } from "../time/index";
import { beginBatch, finishStretch, stretchStop } from "./batch";
import { Cell } from "./cell";
import { Clean, readCleanRecords } from "./clean-record";
import { Nulls, emptyNulls } from "./nulls";
import { Table, fillCells, readRecord } from "./record";
import { closeRow, findLineEnd, firstCell } from "./row";

export function scanTable(scanner: u32): i32 {
  useSettings(scanner);
  beginBatch(scanner);
  let first: u32 = load<u32>(scanner, SCAN_OUT);
  const stop: u32 = load<u32>(scanner, SCAN_OUT_STOP);
  const end = Cell.end;
  const schema = Table.schema;
  const cells = Table.cells;
  const keepsText = load<i32>(scanner, SCAN_KEEP_TEXT) != 0;
  let rows = load<i32>(scanner, SCAN_ROWS);
  let spansRows = false;
  Nulls.hasLookalike = false;
  let outcome = NEEDS_INPUT;
  let at: u32 = load<u32>(scanner, SCAN_AT);
  let line = load<f64>(scanner, SCAN_LINE);
  let afterReturn = load<i32>(scanner, SCAN_AFTER_RETURN) != 0;
  let row = first;
  const mayBeClean = Cell.delimiter != SPACE && !keepsText && !Table.columns && !Table.hasArrow;
  const mostBytes = load<u32>(scanner, SCAN_MOST_BYTES);

  while (row < stop && at < end) {
    if (row >= stretchStop(first, stop)) {
      finishStretch(scanner, first, row);
      first = row;
    }
    if (afterReturn) {
      afterReturn = false;
      if (byteAt(at) == LINE_FEED && ++at == end) break;
    }
    if (mayBeClean && byteAt(at) != QUOTE) {
      // With nulls it takes one record, so that the row can still shrink.
      const next = readCleanRecords(at, row, Nulls.block ? row + 1 : stretchStop(first, stop), line, mostBytes);
      if (next != at) {
        at = next;
        row = Nulls.block ? emptyNulls(row, cells) : Clean.row;
        line = Clean.line;
        afterReturn = byteAt(at - 1) == RETURN;
        continue;
      }
    }
    if (byteAt(at) == 0) {
      // A crash leaves zeros where the rows that were not yet written should be.
      at++;
      continue;
    }
    let last = readRecord(at, row);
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
    if (last - at > mostBytes) status = TOO_LONG;
    const hasCells = (status & KIND_MASK) == 0;
    if (hasCells && Table.hasNewSign) {
      outcome = NEW_SIGN;
      break;
    }
    const isEmpty = hasCells && Cell.out - row == ROW_BOUNDS + 4 + cells * 5;
    if (!isEmpty || (last > at && load<u32>(scanner, SCAN_STYLE) & KEEPS_EMPTY)) {
      const isSuspect = hasCells && Cell.lines > 0 && maySpanRows(at, last);
      let out = hasCells ? Cell.out : fillCells(row, firstCell(row, cells), 0, cells);
      if (status != 0 || keepsText || isSuspect) out = copy(out, at, last - at);
      if (Cell.fault == TOO_MANY_CELLS) store<f64>(row, f64(Table.count), ROW_CELL_COUNT);
      row = closeRow(row, out, schema, line, status);
      rows = min(rows + i32(hasCells), DECIDING_ROWS);
      spansRows = spansRows || isSuspect;
    }
    line += load<u32>(scanner, SCAN_STYLE) & COUNTS_RECORDS ? 1 : f64(Cell.lines + 1);
    afterReturn = byteAt(last) == RETURN;
    at = min(last + 1, end);
  }

  store<u32>(scanner, at, SCAN_AT);
  store<f64>(scanner, line, SCAN_LINE);
  store<i32>(scanner, i32(afterReturn), SCAN_AFTER_RETURN);
  store<i32>(scanner, rows, SCAN_ROWS);
  store<i32>(scanner, i32(spansRows), SCAN_SPANS_ROWS);
  store<i32>(scanner, i32(Nulls.hasLookalike), SCAN_LIKE_NULL);
  store<u32>(scanner, row, SCAN_OUT);
  finishStretch(scanner, first, row);
  return row >= stop ? BATCH_FULL : outcome;
}

function useSettings(scanner: u32): void {
  const style = load<u32>(scanner, SCAN_STYLE);
  Table.schema = load<u32>(scanner, SCAN_SCHEMA);
  Table.cells = load<u32>(Table.schema, SCHEMA_CELLS);
  Table.hasArrow = (style & HAS_ARROW) != 0;
  Table.columns = load<u32>(scanner, SCAN_COLUMNS);
  Table.signs = load<u32>(scanner, SCAN_SIGNS);
  Cell.delimiter = load<u32>(scanner, SCAN_DELIMITER);
  Cell.quote = style & IGNORES_QUOTES ? 0x100 : QUOTE;
  Cell.readsCommas = load<u32>(scanner, SCAN_DECIMAL) == COMMA;
  Nulls.block = load<u32>(scanner, SCAN_NULLS);
  Nulls.includeBlanks = (style & BLANK_IS_NULL) != 0;
  Cell.end = load<u32>(scanner, SCAN_END);
  useTimeSettings(load<u32>(scanner, SCAN_TIME_FORMAT), load<i32>(scanner, SCAN_DATE_ORDER));
}

/** Whether a record has the tabs of two rows, as it does if a quote that was only a character has joined them. */
function maySpanRows(at: u32, last: u32): bool {
  let tabs: u32 = 0;
  for (; at < last; at++) tabs += u32(byteAt(at) == TAB);
  return Cell.delimiter == TAB && tabs >= (Table.cells - 1) * 2;
}
