// Makes a row of a union schema, as `src/core/rows/key-union.ts` describes. While the record's skeleton is read, each of
// its members is found in the union's table, and the place of its value noted. Then the values are copied in the union's order.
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
  UNION_SPANS,
  UNION_VALUE_COUNT,
  UNION_VARIANT_COUNT,
  UNION_VARIANTS,
} from "../../src/core/rows/union-layout";
import { COMMA, OPEN_BRACE, byteAt, copy, isSame, mixBytes, put } from "../bytes";
import { Json, readValue } from "./json-value";
import { firstCell, storeBound } from "./row";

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
  memory.fill(table + UNION_SPANS, 0, load<u32>(table, UNION_MEMBER_COUNT) * 8);
  Json.out = firstCell(row, load<u32>(table, UNION_VALUE_COUNT) + 1);
  Json.lines = 0;
}

/** Returns the member with this key, or 0 if there is none, it is of the other kind, or the record has had it before. */
export function takeMember(parent: u32, key: u32, length: u32, isObject: bool): u32 {
  let member = load<u32>(bucketOf(union, parent, key, length));
  while (member && !isMember(member, parent, key, length)) member = load<u32>(member, MEMBER_CHAIN);
  if (!member || load<u32>(spanOf(member))) return 0;
  const holdsValue = load<u32>(member, MEMBER_NUMBER) < load<u32>(union, UNION_VALUE_COUNT);
  if (holdsValue == isObject) return 0;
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
  let out = put(Json.out, COMMA);
  storeBound(row, 1, out);
  const count = load<u32>(union, UNION_VALUE_COUNT);
  for (let value: u32 = 0; value < count; value++) {
    out = put(copyValue(out, union + UNION_SPANS + value * 8), COMMA);
    storeBound(row, value + 2, out);
  }
  Json.out = out;
  return load<u32>(variant, 4);
}

/** Which values a record has is hard to foresee, so one that it lacks is copied too, as nothing from address 0. */
function copyValue(out: u32, span: u32): u32 {
  const start = load<u32>(span);
  const length = load<u32>(span, 4) - start;
  if ((u32(length != 0) & u32((byteAt(start) | 0x20) == OPEN_BRACE)) == 0) return copy(out, start, length);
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
