// Operations on the first `count` entries of vectors, selected or not. Some go on to the next multiple of 16.
import {
  ABSOLUTE,
  ADD,
  AND,
  CEILING,
  DIVIDE,
  EQUAL,
  FLOOR,
  GREATER,
  IS_TEXT,
  LESS,
  MULTIPLY,
  NEGATE,
  OR,
  ROOT,
  SUBTRACT,
  TAG_BOOLEAN,
  TAG_COMPUTED,
  TAG_LONG,
  TAG_MISSING,
  TAG_UNREAD,
  UNORDERED,
  VECTOR_TAGS,
} from "../../src/core/expressions/layout";
import {
  numberAt,
  placesAt,
  setDigits,
  setEntry,
  setSpelling,
  spellingLengthAt,
  spellingStartAt,
  tagAt,
  unitsAt,
} from "./vector";

/** An operation with one operand is given it twice. */
export function calculate(operation: i32, left: u32, right: u32, count: u32, out: u32): void {
  for (let at: u32 = 0; at < count << 3; at += 16)
    v128.store(out + at, apply(operation, v128.load(left + at), v128.load(right + at)));
  const missing = i8x16.splat(i8(TAG_MISSING));
  const present = i8x16.splat(i8(operation < AND ? TAG_COMPUTED : TAG_BOOLEAN));
  for (let index: u32 = 0; index < count; index += 16) {
    const isMissing = v128.or(i8x16.eq(tagsAt(left, index), missing), i8x16.eq(tagsAt(right, index), missing));
    v128.store(out + index, operation < AND ? v128.bitselect(missing, present, isMissing) : present, VECTOR_TAGS);
  }
}

function apply(operation: i32, left: v128, right: v128): v128 {
  if (operation == ADD) return f64x2.add(left, right);
  if (operation == SUBTRACT) return f64x2.sub(left, right);
  if (operation == MULTIPLY) return f64x2.mul(left, right);
  if (operation == DIVIDE) return f64x2.div(left, right);
  if (operation == AND) return v128.and(left, right);
  if (operation == OR) return v128.bitselect(right, left, f64x2.eq(left, f64x2.splat(0)));
  if (operation == NEGATE) return f64x2.neg(left);
  if (operation == ABSOLUTE) return f64x2.abs(left);
  if (operation == ROOT) return f64x2.sqrt(left);
  if (operation == FLOOR) return f64x2.floor(left);
  return operation == CEILING ? f64x2.ceil(left) : f64x2.sub(f64x2.splat(1), left);
}

/** Where the doubles do not decide it, the result is left UNREAD. Returns whether any is. */
export function compare(holds: u32, left: u32, right: u32, count: u32, out: u32): bool {
  const less = f64x2.splat(holds & LESS ? 1 : 0);
  const equal = f64x2.splat(holds & EQUAL ? 1 : 0);
  const greater = f64x2.splat(holds & GREATER ? 1 : 0);
  const unordered = f64x2.splat(holds & UNORDERED ? 1 : 0);
  for (let at: u32 = 0; at < count << 3; at += 16) {
    const a = v128.load(left + at);
    const b = v128.load(right + at);
    const otherwise = v128.bitselect(greater, v128.bitselect(equal, unordered, f64x2.eq(a, b)), f64x2.gt(a, b));
    v128.store(out + at, v128.bitselect(less, otherwise, f64x2.lt(a, b)));
  }
  let isOpen = false;
  for (let from: u32 = 0; from < count; from += 16) {
    v128.store(out + from, i8x16.splat(i8(TAG_BOOLEAN)), VECTOR_TAGS);
    const tags = i8x16.max_u(tagsAt(left, from), tagsAt(right, from));
    for (let odd = i8x16.bitmask(i8x16.gt_s(tags, i8x16.splat(i8(TAG_COMPUTED)))); odd; odd &= odd - 1) {
      const index = from + ctz(odd);
      if (index < count && !mendComparison(left, right, index, out)) isOpen = true;
    }
  }
  return isOpen;
}

/** Returns whether it is decided. Equal doubles may stand for different long decimals, and two texts go by their letters. */
function mendComparison(left: u32, right: u32, index: u32, out: u32): bool {
  const one = tagAt(left, index);
  const other = tagAt(right, index);
  const areTexts =
    one == TAG_LONG && other == TAG_LONG && (placesAt(left, index) & placesAt(right, index) & IS_TEXT) != 0;
  if (isDouble(one) && isDouble(other) && !areTexts && numberAt(left, index) != numberAt(right, index)) return true;
  const isMissing = one == TAG_MISSING || other == TAG_MISSING;
  setEntry(out, index, isMissing ? TAG_BOOLEAN : TAG_UNREAD, 0);
  return isMissing;
}

/** Makes booleans of the entries, where missing is false. Returns false at any other that is not a plain 0 or 1. */
export function toTruths(vector: u32, count: u32, out: u32): bool {
  for (let index: u32 = 0; index < count; index++) {
    const tag = tagAt(vector, index);
    const number = tag == TAG_MISSING ? 0 : numberAt(vector, index);
    if (tag != TAG_MISSING && (tag > u32(TAG_BOOLEAN) || number * (number - 1) != 0)) return false;
    setEntry(out, index, TAG_BOOLEAN, abs(number));
  }
  return true;
}

export function isDouble(tag: u32): bool {
  return tag <= u32(TAG_COMPUTED) || tag == TAG_LONG;
}

/** Whether any is from `least` to `most`. */
export function hasTag(vector: u32, from: u32, to: u32, least: u32, most: u32): bool {
  for (; from < to; from += 16) {
    const above = i8x16.sub(tagsAt(vector, from), i8x16.splat(i8(least)));
    const found = i8x16.bitmask(i8x16.le_u(above, i8x16.splat(i8(most - least))));
    if (found) return from + ctz(found) < to;
  }
  return false;
}

/** Whether any number may be this large. */
export function reaches(vector: u32, count: u32, least: f64): bool {
  let found = i64x2.splat(0);
  for (let at: u32 = 0; at < count << 3; at += 16)
    found = v128.or(found, f64x2.ge(v128.load(vector + at), f64x2.splat(least)));
  return v128.any_true(found);
}

/** Keeps the places in a list that have this truth, and returns how many. With `isAll`, the list need not be filled. */
export function narrow(vector: u32, truth: f64, list: u32, count: u32, isAll: bool): u32 {
  let kept: u32 = 0;
  for (let at: u32 = 0; at < count; at++) {
    const index = isAll ? at : load<u32>(list + (at << 2));
    store<u32>(list + (kept << 2), index);
    kept += u32(numberAt(vector, index) == truth);
  }
  return kept;
}

/** Copies the entries at the listed places, in that order. */
export function gather(vector: u32, list: u32, count: u32, out: u32): void {
  for (let at: u32 = 0; at < count; at++) {
    const index = load<u32>(list + (at << 2));
    const tag = tagAt(vector, index);
    setEntry(out, at, tag, numberAt(vector, index));
    if (tag < u32(TAG_LONG)) continue;
    setDigits(out, at, unitsAt(vector, index), placesAt(vector, index));
    setSpelling(out, at, spellingStartAt(vector, index), spellingLengthAt(vector, index));
  }
}

function tagsAt(vector: u32, index: u32): v128 {
  return v128.load(vector + index, VECTOR_TAGS);
}
