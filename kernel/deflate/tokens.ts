// Finds what repeats. Logs are mostly digits, where a search at every byte finds only short matches that cost more than
// they save. So matches are sought only from the other bytes, which is both quicker and tighter.
import { byteAt, countDigits, digitBits, mix, sameLength } from "../bytes";

/** The symbols for bytes, the end of a block and lengths. Those for distances are numbered on from them. */
export const LITERAL_SYMBOLS: u32 = 286;
export const DISTANCE_SYMBOLS: u32 = 30;
export const END_OF_BLOCK: u32 = 256;
const FIRST_LENGTH: u32 = END_OF_BLOCK + 1;
const LAST_LENGTH: u32 = LITERAL_SYMBOLS - 1;

const MOST_LENGTH: u32 = 258;
const MOST_DISTANCE: u32 = 32768;
/** One table has where this many bytes were last seen, and the other where `LONG` were. */
const SHORT: u32 = 6;
const LONG: u32 = 16;
const HASH_BITS: u32 = 14;
export const HASH_TABLE_BYTES: u32 = 2 << HASH_BITS;
/** So many digits after a match are worth a search from the start of their number. */
const LONG_NUMBER: u32 = 8;

/**
 * Lists the tokens for the bytes between `from` and `to`, with matches that may reach back to `start`. A token is a symbol, and
 * in its high half the extra bits of that. Returns the end, and may write seven too many.
 */
export function listTokens(start: u32, from: u32, to: u32, tables: u32, out: u32): u32 {
  let literal = from;
  for (let at = from; (at += countDigits(at)) + LONG <= to;) {
    const head = load<u64>(at);
    const near = swapPlace(tables, mix(0, head << (64 - SHORT * 8)), at - start);
    const far = swapPlace(tables + HASH_TABLE_BYTES, mix(mix(0, head), load<u64>(at, 8)), at - start);
    const nearLength = firstLength(at, near);
    const farLength = firstLength(at, far);
    const distance = select(far, near, farLength >= nearLength);
    let end = at + max(farLength, nearLength);
    if (end - at == LONG) end += sameLength(end - distance, end, min(to - at, MOST_LENGTH) - LONG);
    if (end < max(at, literal) + SHORT) {
      at++;
      continue;
    }
    let first = max(at, literal);
    const earliest = max(max(literal, start + distance), end - MOST_LENGTH);
    while (first > earliest && byteAt(first - 1) == byteAt(first - 1 - distance)) first--;
    out = putMatch(putLiterals(out, literal, first), end - first, distance);
    literal = end;
    at = min(countDigits(end), to - end) < LONG_NUMBER ? end : max(lastOtherBefore(end), at + 1);
  }
  return putLiterals(out, literal, to);
}

/** Notes a place, and returns how far back the last with its hash was. Places wrap round, so that is only a guess. */
function swapPlace(table: u32, hash: u64, place: u32): u32 {
  const slot = table + u32(hash >> (64 - HASH_BITS)) * 2;
  const distance = (place - load<u16>(slot)) & 0xffff;
  store<u16>(slot, place);
  return distance;
}

/** Up to `LONG`. */
function firstLength(at: u32, distance: u32): u32 {
  const same = ctz(~i8x16.bitmask(i8x16.eq(v128.load(at), v128.load(at - distance))));
  return select<u32>(same, 0, distance - 1 < MOST_DISTANCE);
}

/** The last byte that is not a digit, or else one of 17 back. */
function lastOtherBefore(end: u32): u32 {
  return end - 1 - clz(~(digitBits(v128.load(end - 16)) << 16));
}

function putLiterals(out: u32, from: u32, to: u32): u32 {
  const end = out + (to - from) * 4;
  do {
    const halves = v128.load8x8_u(from);
    v128.store(out, i32x4.extend_low_i16x8_u(halves));
    v128.store(out, i32x4.extend_high_i16x8_u(halves), 16);
    from += 8;
  } while ((out += 32) < end);
  return end;
}

function putMatch(out: u32, length: u32, distance: u32): u32 {
  store<u32>(out, select(LAST_LENGTH, FIRST_LENGTH + tokenOf(length - 3, 2), length == MOST_LENGTH));
  store<u32>(out, LITERAL_SYMBOLS + tokenOf(distance - 1, 1), 4);
  return out + 8;
}

/** A symbol tells the size of a number and so many of its bits after the highest. The rest are extra bits. */
function tokenOf(number: u32, told: u32): u32 {
  const extra = 31 - told - clz(number | (1 << told));
  return ((extra << told) + (number >> extra)) | ((number & ((1 << extra) - 1)) << 16);
}

export function extraBitsOf(symbol: u32): u32 {
  if (symbol >= LITERAL_SYMBOLS) return max<u32>((symbol - LITERAL_SYMBOLS) >> 1, 1) - 1;
  return symbol < FIRST_LENGTH || symbol == LAST_LENGTH ? 0 : max<u32>((symbol - FIRST_LENGTH) >> 2, 1) - 1;
}
