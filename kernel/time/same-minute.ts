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
import { eightsOf, PLACES, valuesOf } from "../digits";
import { Scratch } from "../scratch";
import { Minute } from "./date";

const MOST_BYTES: u32 = 48;
/** After the mask of the bytes that must be the model's come the places of the digits that the seconds have. */
const PICKS = 48;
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
  noteMasks(length, seconds);
  const masks = Scratch.minuteMasks;
  const finished = u64(load<u32>(model, ROW_STATUS)) << 32;
  const high = Minute.high;
  const minuteLow = Minute.low;
  let last = load<f64>(model, ROW_HIGH) == high ? load<f64>(model, ROW_LOW) : Infinity;
  let count: u32 = 0;
  for (let row = model; (row += (load<u32>(row, ROW_SIZE) + 7) & ~7) < end;) {
    // The key and the status lie side by side.
    if (load<u64>(row, ROW_KEY) != u64(schema)) break;
    const start = row + load<u32>(row + bound, ROW_BOUNDS);
    if (row + load<u32>(row + bound, ROW_BOUNDS + 4) - start != length) break;
    let changed = v128.or(differences(start, text, masks, 0), differences(start, text, masks, 16));
    if (length > 32) changed = v128.or(changed, differences(start, text, masks, 32));
    if (v128.any_true(changed)) break;
    const values = i8x16.swizzle(valuesOf(v128.load(start + seconds)), v128.load(masks, PICKS));
    if (i8x16.bitmask(i8x16.add_sat_u(values, v128.load(LIMITS)))) break;
    const both = u64(i64x2.extract_lane(eightsOf(values), 0));
    const low = minuteLow + f64(i64(u64(u32(both)) * 1000 + (both >> 32)));
    if (low <= last) break;
    if (low >= 1e15) break;
    store<f64>(row, high, ROW_HIGH);
    store<f64>(row, (last = low), ROW_LOW);
    store<u64>(row, finished, ROW_KEY);
    store<u32>(list + count++ * 4, row >> 3);
  }
  return count;
}

/** In memory, since V8 would work out anew for each row whatever only the loop uses. */
function noteMasks(length: u32, seconds: u32): void {
  const digits = i8x16.splat(i8(Minute.secondsLength));
  for (let at: u32 = 0; at < MOST_BYTES; at += 16) {
    const places = i8x16.add(v128.load(PLACES), i8x16.splat(i8(at)));
    const inSeconds = i8x16.sub(places, i8x16.splat(i8(seconds)));
    // Of the seconds, only the point is fixed.
    const varies = v128.and(i8x16.lt_u(inSeconds, digits), i8x16.ne(inSeconds, i8x16.splat(2)));
    v128.store(Scratch.minuteMasks + at, v128.andnot(i8x16.lt_u(places, i8x16.splat(i8(length))), varies));
  }
  v128.store(Scratch.minuteMasks, v128.or(v128.load(DIGIT_PLACES), i8x16.ge_u(v128.load(DIGIT_PLACES), digits)), PICKS);
}

function differences(one: u32, other: u32, masks: u32, at: u32): v128 {
  return v128.and(v128.xor(v128.load(one + at), v128.load(other + at)), v128.load(masks + at));
}
