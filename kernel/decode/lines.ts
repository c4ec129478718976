// Turns lines into JSON records by the pattern of --line, and gives them the times of --stamp. Each line stays one line.
import {
  FIELD_BYTES,
  FIELD_FOLLOWER,
  FIELD_KEY,
  LINES_ADDED,
  LINES_ARE_OBJECTS,
  LINES_AT,
  LINES_END,
  LINES_FIELD_COUNT,
  LINES_FIELDS,
  LINES_KEY_PREFIX,
  LINES_LEAD,
  LINES_OUT,
  LINES_OUT_END,
  LINES_STAMP,
  LINES_STAMP_KEY,
  LINES_VALUE_KEY,
  MISFIT_MARK,
  MOST_ESCAPE_BYTES,
} from "../../src/core/rows/line-layout";
import {
  CAPITAL_Z,
  CLOSE_BRACE,
  COLON,
  COMMA,
  OPEN_BRACE,
  QUOTE,
  SPACE,
  byteAt,
  copy,
  isLineEnd,
  isSame,
  put,
} from "../bytes";
import { putString } from "../json-string";
import { findLineEnd, skipBlanks, skipJsonNumber } from "../text";
import { Json, readValue, skipString } from "./json-value";
import { shortValueLength } from "./short-value";
import { spellStamp } from "./stamp";

/** Goes on until the text ends, in a zero, or the next line might not fit. */
export function rewriteLines(task: u32): void {
  const end = load<u32>(task, LINES_END);
  let at = load<u32>(task, LINES_AT);
  let out = load<u32>(task, LINES_OUT);
  Json.multiline = false;
  while (at < end) {
    const lineEnd = findLineEnd(at, end);
    const most =
      u64(lineEnd - at) * (MOST_ESCAPE_BYTES + lengthOf(task + LINES_KEY_PREFIX) / 4) + load<u32>(task, LINES_ADDED);
    if (u64(out) + most > load<u32>(task, LINES_OUT_END)) break;
    if (skipBlanks(at) < lineEnd) out = rewriteLine(task, at, lineEnd, out);
    if (lineEnd < end) out = put(out, byteAt(lineEnd));
    at = min(lineEnd + 1, end);
  }
  store<u32>(task, at, LINES_AT);
  store<u32>(task, out, LINES_OUT);
}

function rewriteLine(task: u32, start: u32, end: u32, out: u32): u32 {
  Json.out = put(out, OPEN_BRACE);
  const stamp = load<f64>(task, LINES_STAMP);
  if (stamp) putStamp(task, stamp);
  let at = skipText(task + LINES_LEAD, start, end);
  const last = task + LINES_FIELDS + (load<u32>(task, LINES_FIELD_COUNT) - 1) * FIELD_BYTES;
  for (let field = task + LINES_FIELDS; at && field <= last; field += FIELD_BYTES)
    at = lengthOf(field + FIELD_KEY)
      ? takeField(field, at, end, field == last)
      : takePayload(task, field, at, end, field == last);
  if (!at) return copy(load<u32>(task, LINES_ARE_OBJECTS) ? out : put(out, MISFIT_MARK), start, end - start);
  // Each member has a comma after it.
  return put(Json.out - u32(Json.out > out + 1), CLOSE_BRACE);
}

function putStamp(task: u32, microseconds: f64): void {
  const out = put(putKey(task + LINES_STAMP_KEY), QUOTE);
  Json.out = put(put(put(spellStamp(out, microseconds), CAPITAL_Z), QUOTE), COMMA);
  store<f64>(task, microseconds + 1, LINES_STAMP);
}

/** Like the others that take a part of a line, it returns the place after that and its follower, or 0. */
function takeField(field: u32, at: u32, end: u32, isLast: bool): u32 {
  const stop = findText(field + FIELD_FOLLOWER, at, end, isLast);
  if (!stop) return 0;
  const out = putKey(field + FIELD_KEY);
  Json.out = put(
    stop > at && skipJsonNumber(at) >= stop && isNumber(out, at, stop) ? out + stop - at : putString(out, at, stop, 1),
    COMMA,
  );
  return skipText(field + FIELD_FOLLOWER, stop, end);
}

/** It is judged in a copy at `out`, since what follows it in the line may look like more of it. */
function isNumber(out: u32, start: u32, end: u32): bool {
  const copyEnd = put(copy(out, start, end - start), 0) - 1;
  return skipJsonNumber(out) == copyEnd;
}

function takePayload(task: u32, field: u32, at: u32, end: u32, isLast: bool): u32 {
  const out = Json.out;
  const start = skipBlanks(at);
  const isObject = byteAt(start) == OPEN_BRACE;
  if (!isObject && load<u32>(task, LINES_ARE_OBJECTS)) return 0;
  const jsonEnd = isObject ? takeMembers(task, start) : takeValue(task + LINES_VALUE_KEY, start);
  const next = jsonEnd ? skipFollower(field, jsonEnd, end, isLast) : 0;
  // An object that the text ends within has been cut off.
  if (next || load<u32>(task, LINES_ARE_OBJECTS) || (isObject && !isLineEnd(byteAt(end)))) return next;
  const stop = findText(field + FIELD_FOLLOWER, at, end, isLast);
  if (!stop) return 0;
  Json.out = out;
  Json.out = put(putString(putKey(task + LINES_VALUE_KEY), at, stop, 1), COMMA);
  return skipText(field + FIELD_FOLLOWER, stop, end);
}

/** After JSON, which may have blanks around it. */
function skipFollower(field: u32, at: u32, end: u32, isLast: bool): u32 {
  const next = skipText(field + FIELD_FOLLOWER, at, end);
  if (next && (!isLast || next == end)) return next;
  const later = skipText(field + FIELD_FOLLOWER, skipBlanks(at), end);
  return !isLast || later == end ? later : 0;
}

function takeValue(key: u32, at: u32): u32 {
  Json.out = putKey(key);
  return takeJson(at);
}

function takeJson(at: u32): u32 {
  const bytes = v128.load(at);
  const length = shortValueLength(at, bytes);
  if (length) {
    v128.store(Json.out, bytes);
    Json.out += length;
    at += length;
  } else at = readValue(at, 1);
  Json.out = put(Json.out, COMMA);
  return at;
}

function takeMembers(task: u32, at: u32): u32 {
  at = skipBlanks(at + 1);
  if (byteAt(at) == CLOSE_BRACE) return at + 1;
  while (true) {
    const keyEnd = byteAt(at) == QUOTE ? skipString(at) : 0;
    if (!keyEnd) return 0;
    let out = put(Json.out, QUOTE);
    if (isTaken(task, at, keyEnd - at))
      out = copy(out, load<u32>(task, LINES_KEY_PREFIX), lengthOf(task + LINES_KEY_PREFIX));
    Json.out = put(copy(out, at + 1, keyEnd - at - 1), COLON);
    at = skipBlanks(keyEnd);
    at = byteAt(at) == COLON ? takeJson(skipBlanks(at + 1)) : 0;
    if (!at) return 0;
    at = skipBlanks(at);
    if (byteAt(at) == CLOSE_BRACE) return at + 1;
    if (byteAt(at) != COMMA) return 0;
    at = skipBlanks(at + 1);
  }
}

function isTaken(task: u32, key: u32, length: u32): bool {
  for (let field: u32 = 0; field < load<u32>(task, LINES_FIELD_COUNT); field++)
    if (equals(task + LINES_FIELDS + field * FIELD_BYTES + FIELD_KEY, key, length)) return true;
  return equals(task + LINES_STAMP_KEY, key, length);
}

function equals(text: u32, start: u32, length: u32): bool {
  return lengthOf(text) == length && isSame(load<u32>(text), start, length);
}

function lengthOf(text: u32): u32 {
  return load<u32>(text, 4);
}

/** The first place at which the text follows, or 0. The last of a pattern must end the line. */
function findText(text: u32, at: u32, end: u32, isLast: bool): u32 {
  if (!lengthOf(text)) return end;
  const first = byteAt(load<u32>(text));
  for (; at < end; at++) {
    if (byteAt(at) != first) continue;
    const next = skipText(text, at, end);
    if (next && (!isLast || next == end)) return at;
    // It would fail in the same way from each space of a run.
    while (first == SPACE && byteAt(at + 1) == SPACE) at++;
  }
  return 0;
}

function skipText(text: u32, at: u32, end: u32): u32 {
  for (let from = load<u32>(text), to = from + lengthOf(text); from < to; from++) {
    if (at >= end || byteAt(at++) != byteAt(from)) return 0;
    while (byteAt(from) == SPACE && byteAt(at) == SPACE) at++;
  }
  return at;
}

function putKey(text: u32): u32 {
  return put(copy(Json.out, load<u32>(text), lengthOf(text)), COLON);
}
