// Spells an entry that is not settled, from its cell or from its digits. Settling it and `Vector.spell` are the twin.
import { CALCULATED, IS_TYPED_CELL, IS_ZONED, NO_SPELLING, TAG_LONG } from "../../src/core/expressions/layout";
import { BACKSLASH, CAPITAL_Z, COLON, LETTER_U, MINUS, PLUS, QUOTE, SLASH, byteAt, copy, put } from "../bytes";
import {
  isTypedAt,
  nanosecondsAt,
  numberAt,
  offsetAt,
  placesAt,
  spellingLengthAt,
  spellingStartAt,
  tagAt,
  unitsAt,
} from "../compute/vector";
import { putTwoDigits, spellDate, spellDecimal } from "../encode/time";
import { find } from "../text";
import { LOW_LIMIT } from "../time/number";

const MOST_CALCULATED_BYTES: u32 = 40;
const MOST_SPELT_PLACES: u32 = 30;

/** Returns 0 if it cannot, or would pass `outEnd`. */
export function spellUnsettled(out: u32, outEnd: u32, vector: u32, index: u32, isTyped: bool): u32 {
  const marked = spellingLengthAt(vector, index);
  const length = marked == CALCULATED ? MOST_CALCULATED_BYTES : u32(marked & ~IS_TYPED_CELL);
  if (marked == NO_SPELLING || u64(out) + length > u64(outEnd)) return 0;
  if (marked == CALCULATED)
    return tagAt(vector, index) == TAG_LONG ? spellLong(out, vector, index) : spellIso(out, vector, index, isTyped);
  const start = spellingStartAt(vector, index);
  if (isTyped != isTypedAt(vector, index) || (isTyped && hasNeedlessEscape(start, start + length))) return 0;
  return copy(out, start, length);
}

/** Whether a string of JSON has `\u` or `\/`, which `JSON.stringify` may spell otherwise. */
function hasNeedlessEscape(at: u32, end: u32): bool {
  for (; (at = find(at, end, BACKSLASH)) < end; at += 2)
    if (byteAt(at + 1) == LETTER_U || byteAt(at + 1) == SLASH) return true;
  return false;
}

function spellLong(out: u32, vector: u32, index: u32): u32 {
  const units = unitsAt(vector, index);
  if (placesAt(vector, index) > MOST_SPELT_PLACES) return 0;
  if (numberAt(vector, index) < 0) out = put(out, MINUS);
  return spellDecimal(out, f64(units / u64(LOW_LIMIT)), f64(units % u64(LOW_LIMIT)), placesAt(vector, index));
}

function spellIso(out: u32, vector: u32, index: u32, isTyped: bool): u32 {
  const isZoned = (placesAt(vector, index) & IS_ZONED) != 0;
  const offset = isZoned ? offsetAt(vector, index) : 0;
  const seconds = numberAt(vector, index);
  const high = floor(seconds / 1e6);
  const low = (seconds - high * 1e6) * 1e9 + f64(nanosecondsAt(vector, index));
  out = offset % 60 == 0 ? spellDate(isTyped ? put(out, QUOTE) : out, high, low, 9, offset) : 0;
  if (out == 0) return 0;
  if (isZoned) out = offset == 0 ? put(out, CAPITAL_Z) : putOffset(out, offset / 60);
  return isTyped ? put(out, QUOTE) : out;
}

function putOffset(out: u32, minutes: i32): u32 {
  out = putTwoDigits(put(out, minutes < 0 ? MINUS : PLUS), abs(minutes) / 60);
  return putTwoDigits(put(out, COLON), abs(minutes) % 60);
}
