// The quickest path, for a record that is clean as it stands. Its delimiters and its end are found 48 bytes at a time,
// as bits of one word, while it is copied.
import { ROW_BOUNDS, ROW_KEY, ROW_LINE, ROW_SCHEMA, SCHEMA_ID } from "../../src/core/rows/layout";
import { byteAt, COMMA, LINE_FEED, RETURN, SPACE } from "../bytes";
import { Cell } from "./cell";
import { Table } from "./record";

const BLOCK: u32 = 48;
// V8 takes several instructions to make a constant vector, and one to load it.
export const COMMAS = memory.data<u64>([0x2c2c2c2c2c2c2c2c, 0x2c2c2c2c2c2c2c2c], 16);
/** All that may matter lies below the minus sign, or above ASCII, where bytes count as negative. */
const MINUSES = memory.data<u64>([0x2d2d2d2d2d2d2d2d, 0x2d2d2d2d2d2d2d2d], 16);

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
  const minus = v128.load(MINUSES);
  const schema = Table.schema;
  const schemaId = u64(load<u32>(schema, SCHEMA_ID));
  const cells = Table.cells;
  const textOffset: u32 = ROW_BOUNDS + (cells + 1) * 4;
  if (mostBytes < cells) stop = row;
  for (let bounds = row, from = at, offset = textOffset; row < stop;) {
    const a = v128.load(from, 0);
    const b = v128.load(from, 16);
    const c = v128.load(from, 32);
    const inA = i8x16.eq(a, delimiter);
    const inB = i8x16.eq(b, delimiter);
    const inC = i8x16.eq(c, delimiter);
    if (Cell.delimiter == COMMA) storeBlock(row + offset, a, b, c);
    else storeBlock(row + offset, withCommas(a, inA), withCommas(b, inB), withCommas(c, inC));
    let delimiters = bitsOf(inA, inB, inC);
    let stops = bitsOf(i8x16.lt_s(a, minus), i8x16.lt_s(b, minus), i8x16.lt_s(c, minus)) & ~delimiters;
    let rest = u32(ctz(stops));
    let ending = byteAt(from + rest);
    if (ending != LINE_FEED) {
      while (stops && isHarmless(from + u32(ctz(stops)), at, Cell.delimiter)) stops &= stops - 1;
      ending = byteAt(from + (rest = u32(ctz(stops))));
    }
    // Too many bounds spoil the text, but then the record is read again. The batch has room for one to a byte.
    for (delimiters &= stops ^ (stops - 1); delimiters; delimiters &= delimiters - 1)
      store<u32>((bounds += 4), offset + u32(ctz(delimiters)) + 1, ROW_BOUNDS);
    if (!stops) {
      from += BLOCK;
      offset += BLOCK;
      continue;
    }
    const size = offset + rest + 1;
    if (bounds + ROW_BOUNDS + 8 - row != textOffset || size - 1 - textOffset - cells > mostBytes - cells) break;
    from += rest + 1;
    // As a branch, this is guessed right for a whole file, and the next record need not wait for it.
    if (ending != LINE_FEED) {
      if (ending != RETURN) break;
      from += u32(byteAt(from) == LINE_FEED);
    }
    store<u8>(row + size - 1, COMMA);
    store<u32>(row, textOffset, ROW_BOUNDS);
    store<u32>(bounds, size, ROW_BOUNDS + 4);
    // As `closeRow` does, two words at a time.
    store<f64>(row, line++, ROW_LINE);
    store<u64>(row, schemaId | (u64(size) << 32), ROW_SCHEMA);
    store<u64>(row, u64(schema), ROW_KEY);
    bounds = row += (size + 7) & ~7;
    at = from;
    offset = textOffset;
  }
  Clean.row = row;
  Clean.line = line;
  return at;
}

function storeBlock(out: u32, a: v128, b: v128, c: v128): void {
  v128.store(out, a, 0);
  v128.store(out, b, 16);
  v128.store(out, c, 32);
}

function withCommas(bytes: v128, delimiters: v128): v128 {
  return v128.bitselect(v128.load(COMMAS), bytes, delimiters);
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
