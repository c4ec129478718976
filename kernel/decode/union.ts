// Makes a row of a union schema, as `src/core/rows/key-union.ts` describes. While the record's skeleton is read, each of
// its members is found in the union's table, and the place of its value noted. Then the values are copied in the union's order.
import { ROW_BOUNDS } from "../../src/core/rows/layout";
import {
  MEMBER_BIT,
  MEMBER_BUCKETS,
  MEMBER_CHAIN,
  MEMBER_KEY,
  MEMBER_KEY_LENGTH,
  MEMBER_NUMBER,
  MEMBER_PARENT,
  UNION_BUCKETS,
  UNION_MEMBER_COUNT,
  UNION_PRESENT,
  UNION_SPANS,
  UNION_VALUE_COUNT,
  UNION_VARIANT_COUNT,
  UNION_VARIANTS,
} from "../../src/core/rows/union-layout";
import { COMMA, OPEN_BRACE, byteAt, copy, isSame, mixBytes, put } from "../bytes";
import { Json, readValue } from "./json-value";
import { firstCell, storeBound } from "./row";

const EIGHT_COMMAS: u64 = 0x2c2c2c2c2c2c2c2c;

let union: u32 = 0;
/** Those of the named members that the record has. */
let bits: u32 = 0;

export function addMember(table: u32, member: u32): void {
  const key = load<u32>(member, MEMBER_KEY);
  const bucket = bucketOf(table, load<u32>(member, MEMBER_PARENT), key, load<u32>(member, MEMBER_KEY_LENGTH));
  store<u32>(member, load<u32>(bucket), MEMBER_CHAIN);
  store<u32>(bucket, member);
}

/** The record's skeleton is to be written next, as the row's first cell. */
export function beginUnionRow(table: u32, row: u32): void {
  union = table;
  bits = 0;
  for (let member: u32 = 0; member < load<u32>(table, UNION_MEMBER_COUNT); member += 64)
    store<u64>(table + (member >> 3), 0, UNION_PRESENT);
  Json.out = firstCell(row, load<u32>(table, UNION_VALUE_COUNT) + 1);
  Json.lines = 0;
}

/** Returns the member with this key, or 0 if there is none, it is of the other kind, or the record has had it before. */
export function takeMember(parent: u32, key: u32, length: u32, isObject: bool): u32 {
  let member = load<u32>(bucketOf(union, parent, key, length));
  while (member && !isMember(member, parent, key, length)) member = load<u32>(member, MEMBER_CHAIN);
  if (!member) return 0;
  const number = load<u32>(member, MEMBER_NUMBER);
  const word = union + UNION_PRESENT + (number >> 6) * 8;
  const bit = u64(1) << u64(number);
  const holdsValue = number < load<u32>(union, UNION_VALUE_COUNT);
  if (load<u64>(word) & bit || holdsValue == isObject) return 0;
  store<u64>(word, load<u64>(word) | bit);
  bits |= load<u32>(member, MEMBER_BIT);
  return member;
}

export function noteValue(member: u32, start: u32, end: u32): void {
  store<u32>(spanOf(member), start);
  store<u32>(spanOf(member), end, 4);
}

/** Returns the row's schema, or 0 if there is none yet for the named members that it has. */
export function finishUnionRow(row: u32): u32 {
  let variant = union + UNION_VARIANTS;
  const end = variant + load<u32>(union, UNION_VARIANT_COUNT) * 8;
  while (variant < end && load<u32>(variant) != bits) variant += 8;
  if (variant == end) return 0;
  Json.out = putValues(row, put(Json.out, COMMA), load<u32>(union, UNION_VALUE_COUNT));
  return load<u32>(variant, 4);
}

function putValues(row: u32, out: u32, count: u32): u32 {
  let done: u32 = 0;
  storeBound(row, 1, out);
  for (let first: u32 = 0; first < count; first += 64) {
    for (let present = load<u64>(union + (first >> 3), UNION_PRESENT); present; present &= present - 1) {
      const value = first + u32(ctz(present));
      if (value >= count) break;
      out = put(copyValue(putBlanks(row, out, done, value, count), union + UNION_SPANS + value * 8), COMMA);
      storeBound(row, value + 2, out);
      done = value + 1;
    }
  }
  return putBlanks(row, out, done, count, count);
}

/** Eight at a time while there are bounds for them. What it writes too many is written over. */
function putBlanks(row: u32, out: u32, from: u32, to: u32, count: u32): u32 {
  const end = out + to - from;
  for (; from + 8 <= count; from += 8) {
    const start = i32x4.splat(out - row);
    store<u64>(out, EIGHT_COMMAS);
    v128.store(row + from * 4, i32x4.add(start, i32x4(1, 2, 3, 4)), ROW_BOUNDS + 8);
    v128.store(row + from * 4, i32x4.add(start, i32x4(5, 6, 7, 8)), ROW_BOUNDS + 24);
    if ((out += 8) >= end) return end;
  }
  for (; from < to; from++) storeBound(row, from + 2, (out = put(out, COMMA)));
  return end;
}

function copyValue(out: u32, span: u32): u32 {
  const start = load<u32>(span);
  if ((byteAt(start) | 0x20) != OPEN_BRACE) return copy(out, start, load<u32>(span, 4) - start);
  // An array loses its spaces, and its line breaks have been counted.
  const lines = Json.lines;
  Json.out = out;
  readValue(start, 0);
  Json.lines = lines;
  return Json.out;
}

function spanOf(member: u32): u32 {
  return union + UNION_SPANS + load<u32>(member, MEMBER_NUMBER) * 8;
}

function isMember(member: u32, parent: u32, key: u32, length: u32): bool {
  if (load<u32>(member, MEMBER_PARENT) != parent || load<u32>(member, MEMBER_KEY_LENGTH) != length) return false;
  return isSame(load<u32>(member, MEMBER_KEY), key, length);
}

function bucketOf(table: u32, parent: u32, key: u32, length: u32): u32 {
  const hash = mixBytes(parent, key, length);
  return table + UNION_BUCKETS + (u32(hash >> 54) & (MEMBER_BUCKETS - 1)) * 4;
}
