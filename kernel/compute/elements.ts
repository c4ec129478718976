// Reads what lies at a path in the arrays of a cell into a vector. `Operand.read` is the twin.
import { END_OF_PATH, HAS_UNREAD, TAG_MISSING, TAG_UNREAD } from "../../src/core/expressions/layout";
import { ROW_SCHEMA } from "../../src/core/rows/layout";
import { CLOSE_BRACKET, COMMA, OPEN_BRACKET, QUOTE, SPACE, byteAt } from "../bytes";
import { ABSENT, DOUBTFUL, elementOf, memberOf, opens, quotesAndBrackets, skipScalar } from "../json-walk";
import { cellEnd, cellStart } from "../make/row";
import { skipJsonNumber } from "../text";
import { readCell } from "./cell";
import { Decimal, readShort } from "./decimal";
import { setEntry } from "./vector";

/** The bounds of the element that was last asked for. */
let foundStart: u32 = 0;
let foundEnd: u32 = 0;

/** As `readColumn` does. In a table it also stops at a row that has no flat array with a number at the path's one step. */
export function readElements(
  rows: u32,
  stride: u32,
  from: u32,
  to: u32,
  cell: u32,
  isTyped: bool,
  path: u32,
  vector: u32,
): u32 {
  const schema = load<u32>(load<u32>(rows + from * stride) << 3, ROW_SCHEMA);
  const element = load<u32>(path);
  const isFlat = load<i32>(path, 4) == END_OF_PATH;
  let flags: u32 = 0;
  for (; from < to; from++) {
    const row = load<u32>(rows + from * stride) << 3;
    if (load<u32>(row, ROW_SCHEMA) != schema) break;
    if (isFlat && (isTyped ? findInJson(cellStart(row, cell), element) : lengthOf(row, cell, element) > element))
      flags |= readScalar(foundStart, foundEnd, isTyped, vector, from);
    else if (isTyped) flags |= readAt(follow(cellStart(row, cell), path), vector, from);
    else break;
  }
  return from | flags;
}

function follow(at: u32, path: u32): u32 {
  while (at > DOUBTFUL && load<i32>(path) != END_OF_PATH) {
    const step = load<i32>(path);
    at = step >= 0 ? elementOf(at, step) : memberOf(at, path + 4, ~step);
    path += 4 + max(~step, 0);
  }
  return at;
}

// These two return their flags for `readColumn`.
function readAt(at: u32, vector: u32, index: u32): u32 {
  if (at > DOUBTFUL && !opens(byteAt(at))) return readScalar(at, skipScalar(at), true, vector, index);
  setEntry(vector, index, at == ABSENT ? TAG_MISSING : TAG_UNREAD, NaN);
  return at == ABSENT ? 0 : HAS_UNREAD;
}

export function readScalar(start: u32, end: u32, isTyped: bool, vector: u32, index: u32): u32 {
  const short = readShort(start, end);
  if (isNaN(short)) return readCell(start, end, isTyped, vector, index);
  setEntry(vector, index, Decimal.places, short);
  return 0;
}

/** How many numbers the array in a table's cell has, or 0 if it is no such array. */
export function countElements(message: u32, cell: u32): u32 {
  return lengthOf(message << 3, cell, 0);
}

/** The first place after `from` whose row has another count than that one's. They must all have one schema. */
export function endOfLength(rows: u32, from: u32, to: u32, cell: u32): u32 {
  const length = countElements(load<u32>(rows + (from << 2)), cell);
  while (++from < to && countElements(load<u32>(rows + (from << 2)), cell) == length);
  return from;
}

/** JSON has been checked already, so it is enough to count commas up to the element. */
function findInJson(at: u32, element: u32): bool {
  if (byteAt(at++) != OPEN_BRACKET) return false;
  while (element > 0) {
    const bytes = v128.load(at);
    const stops = quotesAndBrackets(bytes);
    let commas = i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(i8(COMMA)))) & ((stops & -stops) - 1);
    if (u32(popcnt(commas)) < element) {
      if (stops) return false;
      element -= popcnt(commas);
      at += 16;
      continue;
    }
    while (--element > 0) commas &= commas - 1;
    at += ctz(commas) + 1;
  }
  foundStart = at;
  foundEnd = skipJsonNumber(at);
  return foundEnd != 0;
}

function lengthOf(row: u32, cell: u32, element: u32): u32 {
  const quotes = u32(byteAt(cellStart(row, cell)) == QUOTE);
  let at = cellStart(row, cell) + quotes;
  if (byteAt(at) != OPEN_BRACKET) return 0;
  const close = cellEnd(row, cell) - quotes - 1;
  let count: u32 = 0;
  do {
    const start = at + 1 + u32(byteAt(at + 1) == SPACE);
    if (!(at = skipJsonNumber(start))) return 0;
    if (count++ != element) continue;
    foundStart = start;
    foundEnd = at;
  } while (at < close && byteAt(at) == COMMA);
  return at == close && byteAt(at) == CLOSE_BRACKET ? count : 0;
}
