// The quickest path, for a record that is clean as it stands. Its delimiters and its end are found 64 bytes at a time,
// as bits of one word, while it is copied.
import { ROW_BOUNDS } from "../../src/core/rows/layout";
import { COMMA, SPACE, byteAt, isLineEnd } from "../bytes";
import { firstCell } from "./row";

/** Returns its length, or 0 if the record needs any care: quotes, padding, or a wrong number of cells. */
export function readCleanRecord(at: u32, row: u32, cells: u32, delimiter: v128): u32 {
  const text = firstCell(row, cells);
  const commas = v128.splat<u8>(0x2c);
  let bounds = row;
  const lastBound = row + (cells - 1) * 4;
  let done: u32 = 0;
  while (true) {
    const a = v128.load(at + done, 0);
    const b = v128.load(at + done, 16);
    const c = v128.load(at + done, 32);
    const d = v128.load(at + done, 48);
    const inA = i8x16.eq(a, delimiter);
    const inB = i8x16.eq(b, delimiter);
    const inC = i8x16.eq(c, delimiter);
    const inD = i8x16.eq(d, delimiter);
    v128.store(text + done, v128.bitselect(commas, a, inA), 0);
    v128.store(text + done, v128.bitselect(commas, b, inB), 16);
    v128.store(text + done, v128.bitselect(commas, c, inC), 32);
    v128.store(text + done, v128.bitselect(commas, d, inD), 48);
    let delimiters = bitsOf(inA, inB, inC, inD);
    let stops = bitsOf(stopsIn(a), stopsIn(b), stopsIn(c), stopsIn(d)) & ~delimiters;
    while (stops && isHarmless(at + done + u32(ctz(stops)), at, u32(i8x16.extract_lane_u(delimiter, 0))))
      stops &= stops - 1;
    for (delimiters &= (stops & -stops) - 1; delimiters; delimiters &= delimiters - 1) {
      if (bounds == lastBound) return 0;
      bounds += 4;
      store<u32>(bounds, text - row + done + u32(ctz(delimiters)) + 1, ROW_BOUNDS);
    }
    if (stops) {
      const length = done + u32(ctz(stops));
      if (bounds != lastBound || !isLineEnd(byteAt(at + length))) return 0;
      store<u8>(text + length, COMMA);
      store<u32>(bounds, text - row + length + 1, ROW_BOUNDS + 4);
      return length;
    }
    done += 64;
  }
}

/** All that may matter lies below the minus sign, or above ASCII, where bytes count as negative. */
function stopsIn(bytes: v128): v128 {
  return i8x16.lt_s(bytes, v128.splat<u8>(0x2d));
}

function bitsOf(a: v128, b: v128, c: v128, d: v128): u64 {
  const low = u32(i8x16.bitmask(a) | (i8x16.bitmask(b) << 16));
  return u64(low) | (u64(u32(i8x16.bitmask(c) | (i8x16.bitmask(d) << 16))) << 32);
}

function isHarmless(at: u32, start: u32, delimiter: u32): bool {
  const byte = byteAt(at);
  if (byte < SPACE) return false;
  if (byte != SPACE) return byte != 0x22 && byte != COMMA && byte != 0xff && (byte != 0x23 || at != start);
  return at != start && byteAt(at - 1) != delimiter && byteAt(at + 1) != delimiter && byteAt(at + 1) >= SPACE;
}
