// Runs the programs that spell out rows.
import {
  BEGINS_LINE,
  CELL_TO_BOOLEAN,
  CELL_TO_JSON,
  CELL_TO_NUMBER,
  CELL_TO_TABLE,
  COPY_CELLS,
  COPY_FIRST_CELLS,
  COPY_VALUE,
  JOB_BYTES,
  JSON_TO_TABLE,
  KEEPS_BLANKS,
  PROGRAM_LITERALS,
  PROGRAM_MOST_BYTES,
  PROGRAM_STEPS,
  ROW_BOUNDS,
  ROW_SIZE,
  STEP_BYTES,
  STEP_FIRST,
  STEP_LITERAL_LENGTH,
  STEP_OPERATION,
  STEP_SECOND,
  STOP,
  TIME_TO_JSON,
  TIME_TO_TABLE,
} from "../../src/core/rows/layout";
import { COMMA, EQUALS, QUOTE, WORD_NULL, byteAt, copy, copyLong, put } from "../bytes";
import { isShortNumber } from "../compute/decimal";
import { cellEnd, cellStart, hasBytes } from "../make/row";
import { cellToBoolean, cellToJson, cellToNumber, cellToTable, jsonToTable, needsQuotesFirst } from "./convert";

/** A control character grows to six bytes in JSON, and a time may be written twice. */
const MOST_GROWTH: u32 = 12;
let written: u32 = 0;
let formulaRow: u32 = 0;

/** Runs jobs while their output is sure to fit, and returns the first that was not run. */
export function runJobs(job: u32, lastJob: u32, out: u32, outEnd: u32): u32 {
  formulaRow = 0;
  for (; job < lastJob; job += JOB_BYTES) {
    const program: u32 = load<u32>(job);
    const row: u32 = load<u32>(job, 4);
    const size = load<u32>(row, ROW_SIZE) + load<u32>(job, 12) - load<u32>(job, 8);
    if (u64(load<u32>(program, PROGRAM_MOST_BYTES)) + u64(size) * MOST_GROWTH > u64(outEnd - out)) break;
    let literal = load<u32>(program, PROGRAM_LITERALS);
    for (let step = program + PROGRAM_STEPS; ; step += STEP_BYTES) {
      const length = load<u32>(step, STEP_LITERAL_LENGTH);
      const operation = load<i32>(step, STEP_OPERATION);
      const first = load<u32>(step, STEP_FIRST);
      out = copy(out, literal, length);
      literal += length;
      if (operation == STOP) break;
      const second = load<u32>(step, STEP_SECOND);
      if (operation == COPY_CELLS) out = copyCells(out, row, first, second);
      else if (operation == COPY_FIRST_CELLS) out = copyFirstCells(out, row, first, second);
      else if (operation == JSON_TO_TABLE && !hasBytes(row, first)) continue;
      else if (operation >= TIME_TO_TABLE)
        out = writeTime(out, load<u32>(job, 8), load<u32>(job, 12), operation, second);
      else out = writeCell(out, row, first, operation, second);
    }
  }
  written = out;
  return job;
}

export function writtenEnd(): u32 {
  return written;
}

/** The first row of the last run that put a JSON string beginning with `=` into a table, or 0. */
export function firstFormulaRow(): u32 {
  return formulaRow;
}

function copyCells(out: u32, row: u32, first: u32, last: u32): u32 {
  const start = load<u32>(row + first * 4, ROW_BOUNDS);
  return copyLong(out, row + start, load<u32>(row + last * 4, ROW_BOUNDS + 4) - 1 - start);
}

function copyFirstCells(out: u32, row: u32, first: u32, last: u32): u32 {
  if (!needsQuotesFirst(byteAt(row + load<u32>(row + first * 4, ROW_BOUNDS)))) return copyCells(out, row, first, last);
  out = writeCell(out, row, first, CELL_TO_TABLE, COMMA | BEGINS_LINE);
  return first == last ? out : copyCells(put(out, COMMA), row, first + 1, last);
}

function writeCell(out: u32, row: u32, cell: u32, operation: i32, style: u32): u32 {
  const start = cellStart(row, cell);
  const end = cellEnd(row, cell);
  switch (operation) {
    case CELL_TO_TABLE:
      return cellToTable(out, start, end, style);
    case CELL_TO_JSON:
      if (style == KEEPS_BLANKS && start == end) return out;
      // Here and not in `cellToJson`, since the call alone costs a twentieth of a run.
      return isShortNumber(start, end, true) ? copy(out, start, end - start) : cellToJson(out, start, end);
    case CELL_TO_NUMBER:
      return cellToNumber(out, start, end);
    case CELL_TO_BOOLEAN:
      return cellToBoolean(out, start, end);
    case COPY_VALUE:
      return load<u32>(start) == WORD_NULL ? out : copy(out, start, end - start);
    case JSON_TO_TABLE:
      if (!formulaRow && byteAt(start + 1) == EQUALS) formulaRow = row;
      return jsonToTable(out, start, end, style);
  }
  return unreachable();
}

/** A time never holds a quote, so in quotes it is a JSON string whichever format it came from. */
function writeTime(out: u32, start: u32, end: u32, operation: i32, style: u32): u32 {
  const quoted = byteAt(start) == QUOTE;
  if (operation == TIME_TO_JSON) return quoted ? copy(out, start, end - start) : cellToJson(out, start, end);
  return quoted ? jsonToTable(out, start, end, style) : cellToTable(out, start, end, style);
}
