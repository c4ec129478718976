// The quickest path for numbers: rows whose times are whole, and have as many digits as the one before them.
import {
  NUMBER,
  ROW_BOUNDS,
  ROW_HIGH,
  ROW_KEY,
  ROW_SIZE,
  SCHEMA_TIME_CELLS,
  SCHEMA_TIME_COUNT,
} from "../../src/core/rows/layout";
import { eightsOf, notDigits } from "../digits";
import { halvesOf, keptOf, lastDigitsOf, readWholeNumber } from "./number";

export class SameLength {
  /** Whether a time of the last call was no later than the one before it. */
  static hasStalled: bool = false;
}

/**
 * Finishes and lists the rows after `model`, for as long as they have no flags, its schema, and times that differ from its
 * own only in their last 14 digits. Returns how many.
 */
export function finishSameLength(model: u32, end: u32, schema: u32, list: u32): u32 {
  SameLength.hasStalled = false;
  if (load<u32>(schema, SCHEMA_TIME_COUNT) != 1) return 0;
  const bound = load<u32>(schema, SCHEMA_TIME_CELLS) * 4;
  const text = model + load<u32>(model + bound, ROW_BOUNDS);
  const length = model + load<u32>(model + bound, ROW_BOUNDS + 4) - text;
  if (!readWholeNumber(model, text, text + length - 1)) return 0;
  const kept = keptOf(length - 1);
  const fixed = length > 15 ? (u64(1) << u64((length - 15) * 8)) - 1 : 0;
  const front = load<u64>(text) & fixed;
  const modelParts = eightsOf(lastDigitsOf(text + length - 1, kept));
  const base = f64x2.sub(v128.load(model, ROW_HIGH), halvesOf(modelParts));
  let last = rankOf(modelParts);
  let stalls: u32 = 0;
  let top = list;
  for (let row = model; (row += (load<u32>(row, ROW_SIZE) + 7) & ~7) < end; top += 4) {
    // The key and the status lie side by side.
    if (load<u64>(row, ROW_KEY) != u64(schema)) break;
    const start = row + load<u32>(row + bound, ROW_BOUNDS);
    const next = row + load<u32>(row + bound, ROW_BOUNDS + 4);
    const values = lastDigitsOf(next - 1, kept);
    if (u64(u32((next - start - length) | i8x16.bitmask(notDigits(values)))) | ((load<u64>(start) & fixed) ^ front))
      break;
    const parts = eightsOf(values);
    stalls |= u32(rankOf(parts) <= last);
    last = rankOf(parts);
    v128.store(row, f64x2.add(base, halvesOf(parts)), ROW_HIGH);
    store<u64>(row, u64(NUMBER) << 32, ROW_KEY);
    store<u32>(top, row >> 3);
  }
  SameLength.hasStalled = stalls != 0;
  return (top - list) >> 2;
}

/** A number that orders them. */
function rankOf(parts: v128): u64 {
  return rotl<u64>(i64x2.extract_lane(parts, 0), 32);
}
