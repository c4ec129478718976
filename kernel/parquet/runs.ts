// Parquet's encoding of small numbers: runs of one number, and between them packed bits, in groups of eight numbers.
import { putVarint } from "../bytes";

/** A shorter one saves less than it costs to end the packed bits and begin them again. */
const LEAST_RUN: u32 = 24;

/** The numbers are words of up to `width` bits. Returns the end. */
export function writeRuns(list: u32, count: u32, width: u32, out: u32): u32 {
  let written: u32 = 0;
  for (let index: u32 = 0; index < count;) {
    const number = load<u32>(list + index * 4);
    let end = index + 1;
    while (end < count && load<u32>(list + end * 4) == number) end++;
    if (end - index < LEAST_RUN) index += 8;
    else {
      out = putVarint(writeBits(list + written * 4, index - written, width, out), (end - index) << 1);
      store<u32>(out, number);
      out += (width + 7) >> 3;
      written = index = end;
    }
  }
  return writeBits(list + written * 4, count - written, width, out);
}

/** The last group is filled with zeros. */
function writeBits(list: u32, count: u32, width: u32, out: u32): u32 {
  if (count == 0) return out;
  const groups = (count + 7) >> 3;
  out = putVarint(out, (groups << 1) | 1);
  let pending: u64 = 0;
  let bits: u32 = 0;
  for (let index: u32 = 0; index < groups * 8; index++) {
    if (index < count) pending |= u64(load<u32>(list + index * 4)) << u64(bits);
    store<u64>(out, pending);
    bits += width;
    out += bits >> 3;
    pending >>= u64(bits & ~7);
    bits &= 7;
  }
  return out;
}
