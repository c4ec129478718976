// Reads an element of the arrays in a cell into a vector, where it is a number and they are flat. `Operand.read` is the twin.
import { HAS_LAZY } from "../../src/core/expressions/layout";
import { ROW_SCHEMA } from "../../src/core/rows/layout";
import { CLOSE_BRACE, CLOSE_BRACKET, COMMA, OPEN_BRACE, OPEN_BRACKET, QUOTE, SPACE, byteAt } from "../bytes";
import { cellEnd, cellStart } from "../make/row";
import { skipJsonNumber } from "../text";
import { setLong } from "./cell";
import { Decimal, readLong, readShort } from "./decimal";
import { setEntry, setSpelling } from "./vector";

/** The bounds of the element that was last asked for. */
let foundStart: u32 = 0;
let foundEnd: u32 = 0;

/** As `readColumn` does, but it also stops at a row that has no such element. */
export function readElements(
  rows: u32,
  stride: u32,
  from: u32,
  to: u32,
  cell: u32,
  isTyped: bool,
  element: u32,
  vector: u32,
): u32 {
  const schema = load<u32>(load<u32>(rows + from * stride) << 3, ROW_SCHEMA);
  let flags: u32 = 0;
  for (; from < to; from++) {
    const row = load<u32>(rows + from * stride) << 3;
    if (load<u32>(row, ROW_SCHEMA) != schema) break;
    if (isTyped ? !findInJson(cellStart(row, cell), element) : lengthOf(row, cell, false, element) <= element) break;
    const short = readShort(foundStart, foundEnd);
    if (!isNaN(short)) setEntry(vector, from, Decimal.places, short);
    else if (setLong(vector, from, readLong(foundStart, foundEnd), false)) {
      setSpelling(vector, from, foundStart, foundEnd - foundStart, isTyped);
      flags = HAS_LAZY;
    } else break;
  }
  return from | flags;
}

/** How many numbers a cell's array has, or 0 if it is no such array. */
export function countElements(message: u32, cell: u32, isTyped: bool): u32 {
  return lengthOf(message << 3, cell, isTyped, 0);
}

/** The first place after `from` whose row has another count than that one's. They must all have one schema. */
export function endOfLength(rows: u32, from: u32, to: u32, cell: u32, isTyped: bool): u32 {
  const length = countElements(load<u32>(rows + (from << 2)), cell, isTyped);
  while (++from < to && countElements(load<u32>(rows + (from << 2)), cell, isTyped) == length);
  return from;
}

/** JSON has been checked already, so it is enough to count commas up to the element. */
function findInJson(at: u32, element: u32): bool {
  if (byteAt(at++) != OPEN_BRACKET) return false;
  while (element > 0) {
    const bytes = v128.load(at);
    const stops = i8x16.bitmask(v128.or(i8x16.eq(bytes, i8x16.splat(i8(QUOTE))), isBracketOrBrace(bytes)));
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

function isBracketOrBrace(bytes: v128): v128 {
  const braces = v128.or(bytes, i8x16.splat(0x20));
  return v128.or(i8x16.eq(braces, i8x16.splat(i8(OPEN_BRACE))), i8x16.eq(braces, i8x16.splat(i8(CLOSE_BRACE))));
}

function lengthOf(row: u32, cell: u32, isTyped: bool, element: u32): u32 {
  const quotes = u32(!isTyped && byteAt(cellStart(row, cell)) == QUOTE);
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
