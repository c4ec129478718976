// The texts of `--null`, which make a cell empty.
import { NULL_FIRSTS, NULL_SECONDS, NULL_TEXTS, ROW_BOUNDS, ROW_SIZE } from "../../src/core/rows/layout";
import { POINT, ZERO, byteAt, isSame } from "../bytes";
import { lastBytes } from "../digits";
import { find, skipBlanks } from "../text";

export class Nulls {
  /** The address of the tables and the texts, or 0 without `--null`. */
  static block: u32 = 0;
  static includeBlanks: bool = false;
  /** A cell was kept that differs from one of them only by zeros after a point. */
  static hasLookalike: bool = false;
}

/** A quick test that every null passes, and every lookalike. */
export function mayBeNull(start: u32): bool {
  const block = Nulls.block;
  return (load<u8>(block + byteAt(start), NULL_FIRSTS) & load<u8>(block + byteAt(start + 1), NULL_SECONDS)) != 0;
}

export function isNull(start: u32, end: u32): bool {
  const length = end - start;
  if (Nulls.includeBlanks && skipBlanks(start) == end) return true;
  for (let entry = Nulls.block + NULL_TEXTS; load<u32>(entry) > 0; entry += 4 + load<u32>(entry)) {
    if (load<u32>(entry) == length && isSame(entry + 4, start, length)) return true;
  }
  return false;
}

/** Of a cell that is kept. */
export function noteLookalike(start: u32, end: u32): void {
  for (let entry = Nulls.block + NULL_TEXTS; load<u32>(entry) > 0; entry += 4 + load<u32>(entry)) {
    if (end == start || byteAt(start) != byteAt(entry + 4)) continue;
    const length = endOfSignificant(entry + 4, entry + 4 + load<u32>(entry)) - entry - 4;
    if (isSame(entry + 4, start, length) && endOfSignificant(start, end) == start + length) Nulls.hasLookalike = true;
  }
}

/** Of a clean row that has just been written. Returns where the next goes. `TableScanner.judge` drops one that is left empty. */
export function emptyNulls(row: u32, cells: u32): u32 {
  let start = row + load<u32>(row, ROW_BOUNDS);
  let out = start;
  for (let bound = row + 4; bound <= row + cells * 4; bound += 4) {
    const next = row + load<u32>(bound, ROW_BOUNDS);
    if (mayBeNull(start)) {
      if (isNull(start, next - 1)) start = next - 1;
      else noteLookalike(start, next - 1);
    }
    if (out < start) moveBack(out, start, next - start);
    out += next - start;
    start = next;
    store<u32>(bound, out - row, ROW_BOUNDS);
  }
  store<u32>(row, out - row, ROW_SIZE);
  return (out + 7) & ~7;
}

/** Unlike `copy`, it writes nothing past the end, where the next cells still lie. */
function moveBack(out: u32, from: u32, length: u32): void {
  if (length > 16) memory.copy(out, from, length);
  else v128.store(out, v128.bitselect(v128.load(out), v128.load(from), lastBytes(16 - length)));
}

function endOfSignificant(start: u32, end: u32): u32 {
  const point = find(start, end, POINT);
  while (end > point && (byteAt(end - 1) == ZERO || end - 1 == point)) end--;
  return end;
}
