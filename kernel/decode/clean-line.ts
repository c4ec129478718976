// The quickest path for JSON: line after line with one schema. Where a short value ends is read from the bits of one word,
// so the processor can move on to the next while it still checks this one.
import {
  ROW_BOUNDS,
  SCHEMA_CELLS,
  SCHEMA_DEPTH,
  SCHEMA_LINES,
  SCHEMA_SKELETON,
  SKELETON_END,
  SKELETON_KEY,
  SKELETON_VALUE,
} from "../../src/core/rows/layout";
import { COMMA, LINE_FEED, MINUS, POINT, QUOTE, RETURN, SPACE, ZERO, byteAt, isSame } from "../bytes";
import { notDigits, valuesOf } from "../digits";
import { stringStops } from "../json-string";
import { LITERAL_BYTES, MOST_LITERALS, Scratch } from "../scratch";
import { Clean, COMMAS } from "./clean-record";
import { Json, readValue } from "./json-value";
import { closeRow } from "./row";
import { wordLength } from "./short-value";
import { hasKeys } from "./skeleton";

// A literal is a stretch of the skeleton between two marks. The mask has a bit for each of its first 16 bytes.
const LITERAL_START = 0;
const LITERAL_LENGTH = 4;
const LITERAL_MASK = 8;

const WINDOW: u32 = 64;
// V8 takes several instructions to make a constant vector, and one to load it.
const CLOSE_BRACES = memory.data<u64>([0x7d7d7d7d7d7d7d7d, 0x7d7d7d7d7d7d7d7d], 16);

/** Prepares for `readCleanLines`. Returns false if the schema does not suit that. */
export function listLiterals(schema: u32): bool {
  if (load<u32>(schema, SCHEMA_CELLS) >= MOST_LITERALS || load<u32>(schema, SCHEMA_LINES) != 0) return false;
  let at = load<u32>(schema, SCHEMA_SKELETON);
  let literal = Scratch.literals;
  do {
    const start = at;
    while (byteAt(at) < u32(SKELETON_KEY)) at++;
    store<u32>(literal, start, LITERAL_START);
    store<u32>(literal, at - start, LITERAL_LENGTH);
    store<u32>(literal, (1 << min<u32>(at - start, 16)) - 1, LITERAL_MASK);
    literal += LITERAL_BYTES;
  } while (byteAt(at++) == SKELETON_VALUE);
  return byteAt(at - 1) == SKELETON_END;
}

/** Goes on until a line needs any care, and returns where that one begins. */
export function readCleanLines(at: u32, row: u32, stop: u32, schema: u32, line: f64, mostBytes: u32): u32 {
  const cells = load<u32>(schema, SCHEMA_CELLS);
  const textOffset: u32 = ROW_BOUNDS + (cells + 1) * 4;
  const lastLiteral = Scratch.literals + cells * LITERAL_BYTES;
  Json.lines = 0;
  while (row < stop) {
    let from = at;
    let window = at;
    let ends = endsIn(at);
    let size = textOffset;
    let bound = row;
    let literal = Scratch.literals;
    for (; literal < lastLiteral && hasLiteral(from, literal); literal += LITERAL_BYTES, bound += 4) {
      from += load<u32>(literal, LITERAL_LENGTH);
      if (byteAt(from) == SPACE) from++;
      if (from - window >= WINDOW - 16) ends = endsIn((window = from));
      let length = u32(ctz(ends >> (from - window)));
      const bytes = v128.load(from);
      if (length - 1 < 15 && isScalar(from, length, bytes)) {
        v128.store(row + size, bytes);
        from += length;
      } else {
        Json.out = row + size;
        from = hasKeys(from) ? 0 : readValue(from, load<i32>(schema, SCHEMA_DEPTH));
        if (!from || Json.lines) break;
        length = Json.out - row - size;
      }
      store<u32>(bound, size, ROW_BOUNDS);
      store<u8>(row + size + length, COMMA);
      size += length + 1;
    }
    if (literal < lastLiteral || !hasLiteral(from, literal)) break;
    from += load<u32>(literal, LITERAL_LENGTH);
    if (from - at > mostBytes) break;
    if (byteAt(from) != LINE_FEED && (byteAt(from) != RETURN || byteAt(++from) != LINE_FEED)) break;
    store<u32>(bound, size, ROW_BOUNDS);
    row = closeRow(row, row + size, schema, line++, 0);
    at = from + 1;
  }
  Clean.row = row;
  Clean.line = line;
  return at;
}

/** A bit for each of the next 64 bytes that may follow a value. */
function endsIn(at: u32): u64 {
  const low = u32(endsOf(v128.load(at)) | (endsOf(v128.load(at, 16)) << 16));
  return u64(low) | (u64(u32(endsOf(v128.load(at, 32)) | (endsOf(v128.load(at, 48)) << 16))) << 32);
}

function endsOf(bytes: v128): i32 {
  return i8x16.bitmask(v128.or(i8x16.eq(bytes, v128.load(COMMAS)), i8x16.eq(bytes, v128.load(CLOSE_BRACES))));
}

function hasLiteral(at: u32, literal: u32): bool {
  const start = load<u32>(literal, LITERAL_START);
  if (~i8x16.bitmask(i8x16.eq(v128.load(at), v128.load(start))) & load<u32>(literal, LITERAL_MASK)) return false;
  const length = load<u32>(literal, LITERAL_LENGTH);
  if (length <= 16) return true;
  return isSame(at + 16, start + 16, length - 16);
}

/** Whether so many bytes, from 1 to 15, are a string without escapes, a word, or a number without an exponent. */
function isScalar(at: u32, length: u32, bytes: v128): bool {
  const first = byteAt(at);
  const all = (1 << length) - 1;
  if (first > 0x39) return wordLength(at) == length;
  if (first == QUOTE)
    return (((stringStops(bytes) & all) ^ 1 ^ (1 << (length - 1))) | (byteAt(at + length - 1) ^ QUOTE)) == 0;
  const sign = u32(first == MINUS);
  const others = (i8x16.bitmask(notDigits(valuesOf(bytes))) | (1 << length)) >> sign;
  const whole = u32(ctz(others));
  if (whole == 0) return false;
  if (((byteAt(at + sign) ^ ZERO) | u32(whole == 1)) == 0) return false;
  if (sign + whole == length) return true;
  const places = u32(ctz(others >> (whole + 1)));
  return (((sign + whole + 1 + places) ^ length) | (byteAt(at + sign + whole) ^ POINT) | u32(places == 0)) == 0;
}
