// The quickest path, for a record that is clean as it stands. Its delimiters and its end are found 48 bytes at a time,
// as bits of one word, while it is copied.
import { ROW_BOUNDS } from "../../src/core/rows/layout";
import { byteAt, COMMA, isLineEnd, MINUS, SPACE } from "../bytes";
import { Cell } from "./cell";
import { Table } from "./record";
import { closeRow } from "./row";

const BLOCK: u32 = 48;
const CRLF: u16 = 0x0a0d;

/** Where the last call stopped. */
export class Clean {
  static row: u32 = 0;
  static line: f64 = 0;
}

/**
 * Goes on until a record needs any care: for quotes, padding, or a wrong number of cells. Returns where that one begins.
 * It is one loop with no calls, so that its values stay in registers.
 */
export function readCleanRecords(at: u32, row: u32, stop: u32, line: f64, mostBytes: u32): u32 {
  const delimiter = i8x16.splat(i8(Cell.delimiter));
  const commas = i8x16.splat(i8(COMMA));
  // All that may matter lies below the minus sign, or above ASCII, where bytes count as negative.
  const minus = i8x16.splat(i8(MINUS));
  const schema = Table.schema;
  const cells = Table.cells;
  const textOffset = ROW_BOUNDS + (cells + 1) * 4;
  let bounds = row;
  let done: u32 = 0;
  while (row < stop) {
    const a = v128.load(at + done, 0);
    const b = v128.load(at + done, 16);
    const c = v128.load(at + done, 32);
    const inA = i8x16.eq(a, delimiter);
    const inB = i8x16.eq(b, delimiter);
    const inC = i8x16.eq(c, delimiter);
    const offset = textOffset + done;
    v128.store(row + offset, v128.bitselect(commas, a, inA), 0);
    v128.store(row + offset, v128.bitselect(commas, b, inB), 16);
    v128.store(row + offset, v128.bitselect(commas, c, inC), 32);
    let delimiters = bitsOf(inA, inB, inC);
    let stops = bitsOf(i8x16.lt_s(a, minus), i8x16.lt_s(b, minus), i8x16.lt_s(c, minus)) & ~delimiters;
    while (stops && isHarmless(at + done + u32(ctz(stops)), at, Cell.delimiter)) stops &= stops - 1;
    delimiters &= (stops & -stops) - 1;
    const lastBound = bounds + u32(popcnt(delimiters)) * 4;
    if (lastBound - row >= cells * 4) break;
    for (; delimiters; delimiters &= delimiters - 1)
      store<u32>((bounds += 4), offset + u32(ctz(delimiters)) + 1, ROW_BOUNDS);
    if (!stops) {
      done += BLOCK;
      continue;
    }
    const length = done + u32(ctz(stops));
    const ending = load<u16>(at + length);
    if (bounds + 4 - row != cells * 4 || !isLineEnd(ending & 0xff) || length < cells || length > mostBytes) break;
    store<u8>(row + textOffset + length, COMMA);
    store<u32>(row, textOffset, ROW_BOUNDS);
    store<u32>(bounds, textOffset + length + 1, ROW_BOUNDS + 4);
    bounds = row = closeRow(row, row + textOffset + length + 1, schema, line++, 0);
    at += length + 1;
    // As a branch, this is guessed right for a whole file, and the next record need not wait for it.
    if (ending == CRLF) at++;
    done = 0;
  }
  Clean.row = row;
  Clean.line = line;
  return at;
}

function bitsOf(a: v128, b: v128, c: v128): u64 {
  return u64(u32(i8x16.bitmask(a) | (i8x16.bitmask(b) << 16))) | (u64(u32(i8x16.bitmask(c))) << 32);
}

function isHarmless(at: u32, start: u32, delimiter: u32): bool {
  const byte = byteAt(at);
  if (byte < SPACE) return false;
  if (byte != SPACE) return byte != 0x22 && byte != COMMA && byte != 0xff && (byte != 0x23 || at != start);
  return at != start && byteAt(at - 1) != delimiter && byteAt(at + 1) != delimiter && byteAt(at + 1) >= SPACE;
}
