// Turns JSON records into rows. A run of one schema is read as clean lines. Any other record is first compared with the
// skeleton that followed the last one before, which checks all its keys and punctuation 16 bytes at a time. Only when that
// fails is its own skeleton worked out and looked up. New schemas, and whatever is not a well-formed object, are left to
// the caller.
import {
  AFTER_COMMA,
  AFTER_ELEMENT,
  BATCH_FULL,
  BUCKETS_UNION,
  BUCKETS_WORDS,
  IRREGULAR,
  NEEDS_INPUT,
  NEW_SCHEMA,
  OUTSIDE_ARRAY,
  SCAN_AFTER_RETURN,
  SCAN_AT,
  SCAN_BUCKET,
  SCAN_BUCKETS,
  SCAN_SKELETON,
  SCAN_SKELETON_END,
  SCAN_END,
  SCAN_FINAL,
  SCAN_KEEP_TEXT,
  SCAN_LINE,
  SCAN_MOST_BYTES,
  SCAN_MULTILINE,
  SCAN_OUT,
  SCAN_OUT_STOP,
  SCAN_PLACE,
  SCAN_SCHEMA,
  SCHEMA_CELLS,
  SCHEMA_DEPTH,
  SCHEMA_LINES,
  SCHEMA_SKELETON,
  SCHEMA_SUCCESSOR,
  SKELETON_END,
  SKELETON_KEY,
  SKELETON_VALUE,
  TOO_DEEP,
  TOO_LONG,
} from "../../src/core/rows/layout";
import {
  COMMA,
  LINE_FEED,
  OPEN_BRACE,
  QUOTE,
  RECORD_SEPARATOR,
  RETURN,
  SPACE,
  byteAt,
  copy,
  isLineEnd,
  put,
} from "../bytes";
import { isBlank } from "../text";
import { beginBatch, finishStretch, stretchStop } from "./batch";
import { listLiterals, readCleanLines } from "./clean-line";
import { Clean } from "./clean-record";
import { Json, readValue, skipSpace, skipString } from "./json-value";
import { isUnnamed } from "./keys";
import { takeMalformedLine } from "./malformed";
import { closeRow, firstCell, storeBound } from "./row";
import { shortValueLength } from "./short-value";
import { bucketOf, findSchema, hasKeys, readSkeleton } from "./skeleton";
import { beginUnionRow, finishUnionRow } from "./union";

/** After so many records with the schema of the one before, the next are tried as clean lines. */
const LEAST_ALIKE = 8;

let words: u32 = 0;
/** The schema whose literals are listed. */
let preparedSchema: u32 = 0;

export function scanJson(scanner: u32): i32 {
  const stop: u32 = load<u32>(scanner, SCAN_OUT_STOP);
  let outcome: i32;
  beginBatch(scanner);
  preparedSchema = 0;
  do {
    const first: u32 = load<u32>(scanner, SCAN_OUT);
    outcome = scanStretch(scanner, stretchStop(first, stop));
    finishStretch(scanner, first, load<u32>(scanner, SCAN_OUT));
  } while (outcome == BATCH_FULL && load<u32>(scanner, SCAN_OUT) < stop);
  return outcome;
}

/** Writes the skeleton of the record at which a scan has stopped, with all its keys, where the scan left its own. */
export function spellSkeleton(scanner: u32): void {
  Json.multiline = load<i32>(scanner, SCAN_MULTILINE) != 0;
  Json.out = load<u32>(scanner, SCAN_SKELETON);
  readSkeleton(load<u32>(scanner, SCAN_AT), 0, 0);
  store<u32>(scanner, Json.out, SCAN_SKELETON_END);
}

function scanStretch(scanner: u32, stop: u32): i32 {
  let outcome = scanObjects(scanner, stop);
  while (outcome == IRREGULAR) {
    if (load<u32>(scanner, SCAN_OUT) >= stop) outcome = BATCH_FULL;
    else if (takeMalformedLine(scanner)) outcome = scanObjects(scanner, stop);
    else break;
  }
  return outcome;
}

function scanObjects(scanner: u32, stop: u32): i32 {
  const end: u32 = load<u32>(scanner, SCAN_END);
  Json.multiline = load<i32>(scanner, SCAN_MULTILINE) != 0;
  Json.tooDeep = false;
  words = load<u32>(load<u32>(scanner, SCAN_BUCKETS), BUCKETS_WORDS);
  const union = load<u32>(load<u32>(scanner, SCAN_BUCKETS), BUCKETS_UNION);
  let at: u32 = load<u32>(scanner, SCAN_AT);
  let line = load<f64>(scanner, SCAN_LINE);
  let afterReturn = load<i32>(scanner, SCAN_AFTER_RETURN) != 0;
  let place = load<i32>(scanner, SCAN_PLACE);
  let previous: u32 = load<u32>(scanner, SCAN_SCHEMA);
  let row = load<u32>(scanner, SCAN_OUT);
  let outcome = NEEDS_INPUT;
  let mayBeClean = !union && place == OUTSIDE_ARRAY && !load<i32>(scanner, SCAN_KEEP_TEXT);
  let alike = LEAST_ALIKE - 1;

  while (at < end) {
    const byte = byteAt(at);
    if (byte != OPEN_BRACE || place == AFTER_ELEMENT) {
      if (byte == RETURN || (byte == LINE_FEED && !afterReturn)) line++;
      else if (byte == COMMA && place == AFTER_ELEMENT) place = AFTER_COMMA;
      else if (!isBlank(byte) && byte != LINE_FEED && !(place == OUTSIDE_ARRAY && isFiller(byte))) {
        outcome = IRREGULAR;
        break;
      }
      afterReturn = byte == RETURN;
      at++;
      continue;
    }
    afterReturn = false;
    if (row >= stop) {
      outcome = BATCH_FULL;
      break;
    }
    if (alike >= LEAST_ALIKE && mayBeClean) {
      alike = 0;
      const next = readLines(scanner, at, row, stop, previous, line);
      if (next != at) {
        at = next;
        row = Clean.row;
        line = Clean.line;
        continue;
      }
      mayBeClean = false;
    }
    let schema: u32 = 0;
    let last: u32 = 0;
    if (union) {
      beginUnionRow(union, row);
      last = readSkeleton(at, 0, union);
      schema = last ? finishUnionRow(row) : 0;
    }
    if (!schema) {
      schema = previous ? load<u32>(previous, SCHEMA_SUCCESSOR) : 0;
      last = schema ? readRecord(at, row, schema, load<i32>(schema, SCHEMA_DEPTH)) : 0;
    }
    if (!last) {
      Json.out = row;
      if (!readSkeleton(at, words, 0)) {
        outcome = Json.tooDeep ? TOO_DEEP : IRREGULAR;
        break;
      }
      const bucket = bucketOf(load<u32>(scanner, SCAN_BUCKETS), row, Json.out);
      schema = findSchema(bucket, row, Json.out);
      if (!schema) {
        store<u32>(scanner, bucket, SCAN_BUCKET);
        outcome = NEW_SCHEMA;
        break;
      }
      if (previous) store<u32>(previous, schema, SCHEMA_SUCCESSOR);
      last = readRecord(at, row, schema, 0);
    }
    if (
      byteAt(last) != LINE_FEED &&
      !Json.multiline &&
      !isAloneOnLine(last, end, load<i32>(scanner, SCAN_FINAL) != 0)
    ) {
      outcome = IRREGULAR;
      break;
    }
    const out = load<i32>(scanner, SCAN_KEEP_TEXT) ? copy(Json.out, at, last - at) : Json.out;
    row = closeRow(row, out, schema, line, last - at > load<u32>(scanner, SCAN_MOST_BYTES) ? TOO_LONG : 0);
    line += f64(Json.lines);
    if (place != OUTSIDE_ARRAY) place = AFTER_ELEMENT;
    alike = schema == previous ? alike + 1 : 0;
    previous = schema;
    const endsInLineFeed = u32(byteAt(last) == LINE_FEED);
    line += f64(endsInLineFeed);
    at = last + endsInLineFeed;
  }

  store<u32>(scanner, at, SCAN_AT);
  store<f64>(scanner, line, SCAN_LINE);
  store<i32>(scanner, i32(afterReturn), SCAN_AFTER_RETURN);
  store<i32>(scanner, place, SCAN_PLACE);
  store<u32>(scanner, previous, SCAN_SCHEMA);
  store<u32>(scanner, row, SCAN_OUT);
  store<u32>(scanner, row, SCAN_SKELETON);
  store<u32>(scanner, Json.out, SCAN_SKELETON_END);
  return outcome;
}

function readLines(scanner: u32, at: u32, row: u32, stop: u32, schema: u32, line: f64): u32 {
  if (schema != preparedSchema) preparedSchema = listLiterals(schema) ? schema : 0;
  return preparedSchema ? readCleanLines(at, row, stop, schema, line, load<u32>(scanner, SCAN_MOST_BYTES)) : at;
}

/** Returns the end of the record, or 0 if it does not have this schema. */
function readRecord(at: u32, row: u32, schema: u32, depth: i32): u32 {
  let skeleton: u32 = load<u32>(schema, SCHEMA_SKELETON);
  let out = firstCell(row, load<u32>(schema, SCHEMA_CELLS));
  Json.lines = load<i32>(schema, SCHEMA_LINES);
  let cell: u32 = 1;
  while (true) {
    // How far to go is found from the skeleton alone, so the processor need not wait for the comparison to move on.
    const expected = v128.load(skeleton);
    const literal: u32 = ctz(i8x16.bitmask(i8x16.ge_u(expected, i8x16.splat(i8(SKELETON_KEY)))) | 0x10000);
    if (u32(ctz(~i8x16.bitmask(i8x16.eq(v128.load(at), expected)))) < literal) return 0;
    at += literal;
    skeleton += literal;
    if (literal == 16) continue;
    const mark = byteAt(skeleton++);
    if (mark != SKELETON_VALUE) {
      if (mark == SKELETON_END) break;
      const key = at;
      at = byteAt(at) == QUOTE ? skipString(at) : 0;
      if (!at || !isUnnamed(words, key, at)) return 0;
      out = put(copy(out, key, at - key), COMMA);
      storeBound(row, cell++, out);
      continue;
    }
    if (byteAt(at) <= SPACE) at = skipSpace(at);
    const bytes = v128.load(at);
    const length = shortValueLength(at, bytes);
    if (length) {
      v128.store(out, bytes);
      at += length;
      out += length;
    } else {
      Json.out = out;
      at = hasKeys(at) ? 0 : readValue(at, depth);
      if (!at) return 0;
      out = Json.out;
    }
    out = put(out, COMMA);
    storeBound(row, cell++, out);
  }
  Json.out = out;
  return at;
}

/** What may stand before a record: the separator of RFC 7464, or the zeros that a crash leaves. */
function isFiller(byte: u32): bool {
  return byte == RECORD_SEPARATOR || byte == 0;
}

function isAloneOnLine(at: u32, end: u32, final: bool): bool {
  while (isBlank(byteAt(at))) at++;
  return isLineEnd(byteAt(at)) || (at == end && final);
}
