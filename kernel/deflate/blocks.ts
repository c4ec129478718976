// Compresses to the format of RFC 1951, in blocks that each have codes of their own.
import { LENGTH, makeCodes, NODE_BYTES, reversed } from "./huffman";
import { DISTANCE_SYMBOLS, END_OF_BLOCK, extraBitsOf, HASH_TABLE_BYTES, listTokens, LITERAL_SYMBOLS } from "./tokens";

const SYMBOLS: u32 = LITERAL_SYMBOLS + DISTANCE_SYMBOLS;
/** Matches are sought in so many bytes at a time, and a block ends once it has so many tokens. */
const STRETCH_BYTES: u32 = 1 << 16;
const BLOCK_TOKENS: u32 = 1 << 15;

// The parts of the room, after the two hash tables.
const COUNTS: u32 = 2 * HASH_TABLE_BYTES;
const CODES: u32 = COUNTS + SYMBOLS * 4;
const NODES: u32 = CODES + SYMBOLS * 4;
const TOKENS: u32 = NODES + LITERAL_SYMBOLS * 2 * NODE_BYTES;

/** The last byte of a symbol's word is its length with the extra bits. */
const FULL_LENGTH = 3;
const DYNAMIC_CODES: u32 = 2;

// The lengths of the codes are themselves written in a code, which here is always the same. Its symbols 0 to 12 take four bits,
// and the other six take five. 18 stands for a run of zeros.
const LENGTH_SYMBOLS: u32 = 19;
const FIRST_LONGER: u32 = 13;
const ZEROS: u32 = 18;
const LEAST_ZEROS: u32 = 11;
const MOST_ZEROS: u32 = 138;
const HEADER_ORDER = memory.data<u8>([16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15]);

/** What is written so far ends with `count` bits, fewer than eight, of the byte at `out`. */
class Bits {
  static out: u32 = 0;
  static count: u32 = 0;
}

export function roomToDeflate(): u32 {
  return TOKENS + (BLOCK_TOKENS + STRETCH_BYTES + 8) * 4;
}

/** Returns the end, which is at most twice the length and 256 bytes from `out`. */
export function deflate(start: u32, end: u32, room: u32, out: u32): u32 {
  const tokens = room + TOKENS;
  memory.fill(room, 0, COUNTS);
  store<u8>((Bits.out = out), (Bits.count = 0));
  let at = start;
  do {
    let last = tokens;
    while (at < end && last - tokens < BLOCK_TOKENS * 4) {
      const to = at + min<u32>(end - at, STRETCH_BYTES);
      last = listTokens(start, at, to, room, last);
      at = to;
    }
    store<u32>(last, END_OF_BLOCK);
    chooseCodes(tokens, last + 4, room);
    putHeader(room + CODES, at == end);
    putTokens(tokens, last + 4, room + CODES);
  } while (at < end);
  return Bits.out + u32(Bits.count > 0);
}

function chooseCodes(tokens: u32, end: u32, room: u32): void {
  const counts = room + COUNTS;
  const codes = room + CODES;
  memory.fill(counts, 0, SYMBOLS * 4);
  for (; tokens < end; tokens += 4) {
    const count = counts + u32(load<u16>(tokens)) * 4;
    store<u32>(count, load<u32>(count) + 1);
  }
  makeCodes(counts, LITERAL_SYMBOLS, room + NODES, codes);
  makeCodes(counts + LITERAL_SYMBOLS * 4, DISTANCE_SYMBOLS, room + NODES, codes + LITERAL_SYMBOLS * 4);
  for (let symbol: u32 = 0; symbol < SYMBOLS; symbol++)
    store<u8>(codes + symbol * 4, lengthOf(codes, symbol) + extraBitsOf(symbol), FULL_LENGTH);
}

function lengthOf(codes: u32, symbol: u32): u32 {
  return load<u8>(codes + symbol * 4, LENGTH);
}

function putHeader(codes: u32, isLast: bool): void {
  putBits(u32(isLast), 1);
  putBits(DYNAMIC_CODES, 2);
  putBits(LITERAL_SYMBOLS - 257, 5);
  putBits(DISTANCE_SYMBOLS - 1, 5);
  putBits(LENGTH_SYMBOLS - 4, 4);
  for (let index: u32 = 0; index < LENGTH_SYMBOLS; index++)
    putBits(load<u8>(HEADER_ORDER + index) < FIRST_LONGER ? 4 : 5, 3);
  for (let symbol: u32 = 0; symbol < SYMBOLS;) {
    let zeros: u32 = 0;
    while (zeros < min(MOST_ZEROS, SYMBOLS - symbol) && lengthOf(codes, symbol + zeros) == 0) zeros++;
    if (zeros < LEAST_ZEROS) putLengthSymbol(lengthOf(codes, symbol++));
    else {
      putLengthSymbol(ZEROS);
      putBits(zeros - LEAST_ZEROS, 7);
      symbol += zeros;
    }
  }
}

/** The first code of five bits is twice the first that four bits leave unused. */
function putLengthSymbol(symbol: u32): void {
  if (symbol < FIRST_LONGER) putBits(reversed(symbol, 4), 4);
  else putBits(reversed(FIRST_LONGER * 2 + (symbol - FIRST_LONGER), 5), 5);
}

function putBits(bits: u32, count: u32): void {
  store<u32>(Bits.out, u32(load<u8>(Bits.out)) | (bits << Bits.count));
  Bits.out += (Bits.count + count) >> 3;
  Bits.count = (Bits.count + count) & 7;
}

/** `putBits` for each, with the state in registers. */
function putTokens(tokens: u32, end: u32, codes: u32): void {
  let out = Bits.out;
  let count = Bits.count;
  let pending = u64(load<u8>(out));
  for (; tokens < end; tokens += 4) {
    const code = codes + u32(load<u16>(tokens)) * 4;
    pending |= u64(u32(load<u16>(code)) | (u32(load<u16>(tokens, 2)) << load<u8>(code, LENGTH))) << u64(count);
    count += load<u8>(code, FULL_LENGTH);
    store<u64>(out, pending);
    out += count >> 3;
    pending >>= u64(count & ~7);
    count &= 7;
  }
  Bits.out = out;
  Bits.count = count;
}
