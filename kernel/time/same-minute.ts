// The quickest path for dates: rows whose times are spelt as the one before them, but for the digits of their seconds.
import {
  ROW_BOUNDS,
  ROW_HIGH,
  ROW_KEY,
  ROW_LOW,
  ROW_SIZE,
  ROW_STATUS,
  SCHEMA_TIME_CELLS,
} from "../../src/core/rows/layout";
import { QUOTE, byteAt } from "../bytes";
import { eightsOf, valuesOf } from "../digits";
import { Minute } from "./date";

const MOST_BYTES: u32 = 48;
/** From the seconds on, the bytes that give eight digits of microseconds, and then three of nanoseconds. */
const DIGIT_PLACES = memory.data<u8>([0, 1, 3, 4, 5, 6, 7, 8, 99, 99, 99, 99, 99, 9, 10, 11], 16);
/** Added to a value, each sets its top bit if it is too large. The first is the tens of the seconds. */
const LIMITS = memory.data<u64>([0x767676767676767a, 0x7676767676767676], 16);

/**
 * Finishes and lists the rows after `model`, which has just been found to lie in the remembered minute, for as long as
 * they have no flags, its schema, and later times in that minute. Returns how many.
 */
export function finishSameMinute(model: u32, end: u32, schema: u32, list: u32): u32 {
  const bound = load<u32>(schema, SCHEMA_TIME_CELLS) * 4;
  const text = model + load<u32>(model + bound, ROW_BOUNDS);
  const length = model + load<u32>(model + bound, ROW_BOUNDS + 4) - text;
  if (length > MOST_BYTES) return 0;
  const seconds = Minute.beforeLength + u32(byteAt(text) == QUOTE);
  // Of the seconds, only the point is fixed.
  const fixed = ((u64(1) << length) - 1) & ~((((u64(1) << Minute.secondsLength) - 1) & ~4) << seconds);
  const kept = i8x16.lt_u(v128.load(DIGIT_PLACES), i8x16.splat(i8(Minute.secondsLength)));
  const finished = u64(load<u32>(model, ROW_STATUS)) << 32;
  const high = Minute.high;
  const minuteLow = Minute.low;
  let last = load<f64>(model, ROW_HIGH) == high ? load<f64>(model, ROW_LOW) : Infinity;
  let count: u32 = 0;
  // The key and the status lie side by side.
  for (let row = model; (row += (load<u32>(row, ROW_SIZE) + 7) & ~7) < end && load<u64>(row, ROW_KEY) == u64(schema);) {
    const start = row + load<u32>(row + bound, ROW_BOUNDS);
    if (row + load<u32>(row + bound, ROW_BOUNDS + 4) - start != length || ~sameBits(start, text) & fixed) break;
    const values = v128.and(i8x16.swizzle(valuesOf(v128.load(start + seconds)), v128.load(DIGIT_PLACES)), kept);
    if (i8x16.bitmask(i8x16.add_sat_u(values, v128.load(LIMITS)))) break;
    const both = u64(i64x2.extract_lane(eightsOf(values), 0));
    const low = minuteLow + f64(i64(u64(u32(both)) * 1000 + (both >> 32)));
    if (!(low > last && low < 1e15)) break;
    store<f64>(row, high, ROW_HIGH);
    store<f64>(row, (last = low), ROW_LOW);
    store<u64>(row, finished, ROW_KEY);
    store<u32>(list + count++ * 4, row >> 3);
  }
  return count;
}

/** A bit for each of 48 bytes. */
function sameBits(one: u32, other: u32): u64 {
  const first = i8x16.bitmask(i8x16.eq(v128.load(one), v128.load(other)));
  const second = i8x16.bitmask(i8x16.eq(v128.load(one, 16), v128.load(other, 16)));
  const third = i8x16.bitmask(i8x16.eq(v128.load(one, 32), v128.load(other, 32)));
  return u64(u32(first | (second << 16))) | (u64(u32(third)) << 32);
}
