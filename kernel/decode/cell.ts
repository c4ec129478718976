// One cell of any dialect, written in clean form: trimmed, with a decimal point, and quoted only where CSV needs it.
import { BAD_ENCODING, INVALID_BYTE, OPEN_QUOTE, STRAY_QUOTE } from "../../src/core/rows/layout";
import { COMMA, POINT, QUOTE, SPACE, TAB, byteAt, isLineEnd, put } from "../bytes";
import { find, isBlank, isDecimal, quoteIfNeeded, skipBlanks } from "../text";
import { Nulls, isNull, noteLookalike } from "./nulls";
import { endsLine } from "./row";

export class Cell {
  static delimiter: u32 = 0;
  /** The byte that opens a quoted cell, or a number that no byte is. */
  static quote: u32 = 0;
  static readsCommas: bool = false;
  /** Whether quotes keep a number with a comma from being one, in a column that has had no decimal commas. */
  static quotesMakeText: bool = false;
  /** Whether the last cell's mark was made a point, or quotes made it text, so that it is no sign of anything. */
  static isSettled: bool = false;
  static end: u32 = 0;
  static out: u32 = 0;
  static fault: i32 = 0;
  static lines: i32 = 0;
}

const WORD_ARROW: u32 = 0x203e2d20;

/** Whether the cell has a byte that may call for quotes or a decimal point. */
let unusual = false;

/** Copies up to a delimiter, a comma, a quote, a control character or an invalid byte, and returns the length. */
export function copyPlain(out: u32, at: u32, delimiter: v128): u32 {
  let length: u32 = 0;
  while (true) {
    const bytes = v128.load(at + length);
    v128.store(out + length, bytes);
    // Adding one wraps the invalid byte round to sit beside the control characters.
    const control = i8x16.le_u(i8x16.add(bytes, i8x16.splat(1)), i8x16.splat(0x20));
    const marks = v128.or(i8x16.eq(bytes, i8x16.splat(0x2c)), i8x16.eq(bytes, i8x16.splat(0x22)));
    const found = i8x16.bitmask(v128.or(v128.or(control, marks), i8x16.eq(bytes, delimiter)));
    if (found) return length + ctz(found);
    length += 16;
  }
}

/** Reads the cell at `at` to `Cell.out`. Returns the place of the delimiter or line end after it. */
export function readCell(at: u32): u32 {
  const start = Cell.out;
  unusual = false;
  at = skipPadding(at);
  const isQuoted = byteAt(at) == Cell.quote;
  at = isQuoted ? readQuoted(at + 1) : readBare(at);
  const end = Cell.out;
  store<u8>(end, 0);
  if (Nulls.block && isNull(start, end)) Cell.out = start;
  else if (unusual) {
    const comma = find(start, end, COMMA);
    const isText = isQuoted && Cell.quotesMakeText;
    const isNumber = Cell.readsCommas && comma < end && isDecimal(start, end, COMMA);
    Cell.isSettled = isText || isNumber;
    if (isNumber) store<u8>(comma, POINT);
    else Cell.out = quoteIfNeeded(start, end, COMMA);
    // The list of nulls has commas between, so it spells such a number with a point.
    if (isNumber && Nulls.block && isNull(start, end)) Cell.out = start;
  }
  if (Nulls.block && Cell.out == end) noteLookalike(start, end);
  if (Cell.delimiter != SPACE) return at;
  // The last blank of a run stands for the delimiter, unless the run ends the line.
  const next = skipPadding(at);
  if (next == at || next >= Cell.end || isLineEnd(byteAt(next))) return next;
  return next - 1;
}

/** Reads what stands before a line's first ` -> `, or all of a line that has none. Returns the place where it ends. */
export function readUpToArrow(at: u32): u32 {
  const start = Cell.out;
  let out = start;
  for (at = skipBlanks(at); at < Cell.end && !isLineEnd(byteAt(at)) && !isArrow(at); at++) {
    noteUnusual(at);
    out = put(out, byteAt(at));
  }
  while (out > start && isBlank(byteAt(out - 1))) out--;
  Cell.out = quoteIfNeeded(start, out, COMMA);
  return at;
}

export function isArrow(at: u32): bool {
  return load<u32>(at) == WORD_ARROW && at + 4 <= Cell.end;
}

export function isDelimiter(byte: u32): bool {
  return byte == Cell.delimiter || (byte == TAB && Cell.delimiter == SPACE);
}

export function skipPadding(at: u32): u32 {
  while (byteAt(at) == SPACE || (byteAt(at) == TAB && Cell.delimiter != TAB)) at++;
  return at;
}

function readBare(at: u32): u32 {
  const start = Cell.out;
  const delimiter = i8x16.splat(i8(Cell.delimiter));
  let out = start;
  while (true) {
    const length = copyPlain(out, at, delimiter);
    at += length;
    out += length;
    if (endsCell(at)) break;
    noteUnusual(at++);
    out++;
  }
  while (out > start && isBlank(byteAt(out - 1))) out--;
  Cell.out = out;
  return at;
}

function readQuoted(at: u32): u32 {
  const start = Cell.out;
  let out = start;
  while (true) {
    const length = copyPlain(out, at, i8x16.splat(0x22));
    at += length;
    out += length;
    if (at >= Cell.end) {
      Cell.fault = OPEN_QUOTE;
      return at;
    }
    if (byteAt(at) == QUOTE && byteAt(++at) != QUOTE) break;
    if (endsLine(at)) Cell.lines++;
    noteUnusual(at++);
    out++;
  }
  if (byteAt(start) == SPACE || byteAt(out - 1) == SPACE) unusual = true;
  Cell.out = out;
  if (Cell.delimiter != SPACE) at = skipPadding(at);
  if (!endsCell(at)) Cell.fault = STRAY_QUOTE;
  return at;
}

function endsCell(at: u32): bool {
  return isDelimiter(byteAt(at)) || isLineEnd(byteAt(at)) || at >= Cell.end;
}

function noteUnusual(at: u32): void {
  unusual = true;
  if (byteAt(at) == INVALID_BYTE) Cell.fault = BAD_ENCODING;
}
