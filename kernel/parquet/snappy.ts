// Compresses to Snappy's raw format: the length, and then literal bytes and copies of earlier ones.
import { SNAPPY_TABLE_BYTES } from "../../src/formats/recordings/parquet/write/layout";
import { copy, put, putVarint, sameLength } from "../bytes";

/** Copies stay within a block, so that a place takes 16 bits. */
const BLOCK_BYTES: u32 = 65536;
const LEAST_COPY: u32 = 4;
/** After so many places in a row that repeat nothing, the search takes longer strides. */
const MISSES_FOR_STRIDE: u32 = 32;

/** Returns the end, which is at most a sixth and 32 bytes further from `out` than the length. */
export function compressSnappy(start: u32, end: u32, table: u32, out: u32): u32 {
  out = putVarint(out, end - start);
  for (; end - start > BLOCK_BYTES; start += BLOCK_BYTES) out = compressBlock(start, start + BLOCK_BYTES, table, out);
  return compressBlock(start, end, table, out);
}

function compressBlock(start: u32, end: u32, table: u32, out: u32): u32 {
  const shift = max(clz((end - start) | 0xff), clz<u32>(SNAPPY_TABLE_BYTES / 2 - 1));
  memory.fill(table, 0, 2 << (32 - shift));
  let literal = start;
  let misses = MISSES_FOR_STRIDE;
  for (let at = start + 1; at + LEAST_COPY <= end;) {
    const word = load<u32>(at);
    const slot = table + ((word * 0x9e3779b1) >> shift) * 2;
    const earlier = start + load<u16>(slot);
    store<u16>(slot, at - start);
    if (load<u32>(earlier) != word) at += misses++ / MISSES_FOR_STRIDE;
    else {
      const length = sameLength(earlier, at, end - at);
      out = putCopy(putLiteral(out, literal, at - literal), at - earlier, length);
      literal = at += length;
      misses = MISSES_FOR_STRIDE;
    }
  }
  return putLiteral(out, literal, end - literal);
}

/** The two low bits of a tag are its kind. A literal's has its length less one, or 61 if that follows in two bytes. */
function putLiteral(out: u32, from: u32, length: u32): u32 {
  if (length == 0) return out;
  if (length <= 60) return copy(put(out, (length - 1) << 2), from, length);
  store<u32>(out, (61 << 2) | ((length - 1) << 8));
  return copy(out + 3, from, length);
}

/** Kind 1 copies 4 to 11 bytes from less than 2,048 back, and kind 2 up to 64 bytes. */
function putCopy(out: u32, distance: u32, length: u32): u32 {
  for (; length > 64; length -= 64, out += 3) store<u32>(out, 2 | (63 << 2) | (distance << 8));
  const isNear = (((length - LEAST_COPY) >> 3) | (distance >> 11)) == 0;
  const near = 1 | ((length - LEAST_COPY) << 2) | ((distance >> 8) << 5) | (distance << 8);
  store<u32>(out, select<u32>(near, 2 | ((length - 1) << 2) | (distance << 8), isNear));
  return out + 3 - u32(isNear);
}
