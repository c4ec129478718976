// A record's skeleton is its text with a mark in place of each value that is not an object with keys. Records with the
// same skeleton have the same schema.
import {
  SCHEMA_CHAIN,
  SCHEMA_SKELETON,
  SKELETON_BUCKETS,
  SKELETON_END,
  SKELETON_KEY,
  SKELETON_VALUE,
} from "../../src/core/rows/layout";
import { CLOSE_BRACE, COLON, COMMA, OPEN_BRACE, QUOTE, byteAt, copy, isSame, mix, put } from "../bytes";
import { Json, isTooDeep, readValue, skipSpace, skipString } from "./json-value";
import { isUnnamed, needsInnerKeys } from "./keys";
import { shortValueLength } from "./short-value";
import { noteValue, takeMember } from "./union";

/** The start of the text that has yet to be copied to the skeleton. */
let copied: u32 = 0;

/**
 * Checks the object at `at`, and writes its skeleton to `Json.out`. With a table of `words`, unnamed keys get a mark too.
 * With the table of a `union`, all its members must be in that.
 */
export function readSkeleton(at: u32, words: u32, union: u32): u32 {
  copied = at;
  const end = readMembers(at, 1, words, union);
  if (end) Json.out = put(copy(Json.out, copied, end - copied), SKELETON_END);
  return end;
}

export function hasKeys(at: u32): bool {
  if (byteAt(at) != OPEN_BRACE) return false;
  const lines = Json.lines;
  const next = byteAt(skipSpace(at + 1));
  Json.lines = lines;
  return next != CLOSE_BRACE;
}

function readMembers(at: u32, depth: i32, words: u32, parent: u32): u32 {
  if (isTooDeep(depth)) return 0;
  at = skipSpace(at + 1);
  if (byteAt(at) == CLOSE_BRACE) return at + 1;
  while (true) {
    const key = at;
    at = byteAt(at) == QUOTE ? skipString(at) : 0;
    if (!at) return 0;
    const isMarked = words != 0 && isUnnamed(words, key, at);
    if (isMarked) {
      Json.out = put(copy(Json.out, copied, key - copied), SKELETON_KEY);
      copied = at;
    }
    const colon = skipSpace(at);
    if (byteAt(colon) != COLON) return 0;
    const value = skipSpace(colon + 1);
    const isObject = hasKeys(value);
    const member = parent ? takeMember(parent, key, at - key, isObject) : 0;
    if (parent && !member) return 0;
    if (isObject) at = readMembers(value, depth + 1, words && !isMarked && needsInnerKeys(words) ? 0 : words, member);
    else at = markValue(colon + 1, value, depth);
    if (!at) return 0;
    if (member) noteValue(member, value, at);
    at = skipSpace(at);
    if (byteAt(at) == CLOSE_BRACE) return at + 1;
    if (byteAt(at) != COMMA) return 0;
    at = skipSpace(at + 1);
  }
}

/** The mark also stands for the space before the value, which loggers vary to line numbers up. */
function markValue(afterColon: u32, value: u32, depth: i32): u32 {
  const out = put(copy(Json.out, copied, afterColon - copied), SKELETON_VALUE);
  const length = shortValueLength(value, v128.load(value));
  Json.out = out;
  copied = length ? value + length : readValue(value, depth);
  Json.out = out;
  return copied;
}

/** The place in a table of buckets where this skeleton's chain of schemas starts. */
export function bucketOf(buckets: u32, start: u32, end: u32): u32 {
  store<u64>(end, 0);
  let hash: u64 = 0;
  for (let at = start; at < end; at += 8) hash = mix(hash, load<u64>(at));
  return buckets + (u32(hash >> 48) & (SKELETON_BUCKETS - 1)) * 4;
}

export function findSchema(bucket: u32, start: u32, end: u32): u32 {
  let schema: u32 = load<u32>(bucket);
  while (schema && !isSame(load<u32>(schema, SCHEMA_SKELETON), start, end - start))
    schema = load<u32>(schema, SCHEMA_CHAIN);
  return schema;
}
