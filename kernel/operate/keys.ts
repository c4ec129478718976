// Gives rows the numbers of their keys, by a hash table. A map of their texts is the twin.
import {
  KEY_BYTES,
  KEY_FORM_BITS,
  KEY_IN_ASCII,
  KEY_IN_UTF16,
  KEY_SIZE,
  KEY_SPELT,
  KEYS_BUCKETS,
  KEYS_CELL_COUNT,
  KEYS_CELLS,
  KEYS_CHARACTERS,
  KEYS_COUNT,
  KEYS_ENTRIES,
  KEYS_IS_TYPED,
  KEYS_LAST_TOP,
  KEYS_MASK,
  KEYS_PLACES,
  KEYS_ROOM,
  KEYS_TOP,
  MOST_KEY_BYTES,
  NEW_KEY_ENTRIES,
} from "../../src/core/messages/layout";
import { ROW_KEY } from "../../src/core/rows/layout";
import { BACKSLASH, byteAt, COMMA, LETTER_N, mix, put, QUOTE, SPACE } from "../bytes";
import { cellEnd, cellStart } from "../make/row";
import { rowOf, wordAt } from "./lists";

/** Of the entry that was last laid out. */
let hash: u32 = 0;

/** Returns the place of the first row that `findKey` leaves. */
export function findKeys(table: u32, rows: u32, from: u32, to: u32): u32 {
  const isOneCell = load<u32>(table, KEYS_CELL_COUNT) == 1;
  for (; from < to; from++) {
    const message = wordAt(rows, from);
    if (!(isOneCell && inline.always(findShort(table, rowOf(message)))) && !findKey(table, message)) break;
  }
  return from;
}

/**
 * For a known cell of under 16 bytes that is in its own bucket or the next. With no branch that is hard to foresee, the
 * processor fetches the buckets and entries of several rows side by side.
 */
function findShort(table: u32, row: u32): bool {
  const cell = load<u32>(table, KEYS_CELLS);
  const at = cellStart(row, cell);
  const length = cellEnd(row, cell) - at;
  if (length >= 16) return false;
  const isWithin = i8x16.gt_s(i8x16.splat(i8(length)), i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
  const bytes = v128.and(v128.load(at), isWithin);
  const mixed = mix(0, i64x2.extract_lane(bytes, 0));
  const own = u32(mix(select<u64>(mixed, mix(mixed, i64x2.extract_lane(bytes, 1)), length < 8), length) >> 32);
  const first = bucketAt(table, own);
  const offset = load<u32>(select<u32>(first, bucketAt(table, own + 1), load<u32>(first, 4) == own));
  const entry = load<u32>(table, KEYS_ENTRIES) + offset;
  const isTyped = load<u32>(table, KEYS_IS_TYPED);
  const form = select<u32>(KEY_SPELT + isTyped, KEY_IN_ASCII, isTyped | u32(byteAt(at) == QUOTE));
  if (offset == 0 || load<u32>(entry, KEY_SIZE) != ((length << KEY_FORM_BITS) | form)) return false;
  if (v128.any_true(v128.xor(bytes, v128.and(v128.load(entry, KEY_BYTES), isWithin)))) return false;
  store<u32>(row, load<u32>(entry), ROW_KEY);
  return true;
}

/** It learns a new spelling itself, if the text is plain and there is room. */
export function findKey(table: u32, message: u32): bool {
  const row = rowOf(message);
  const sought = soughtIn(table);
  if (!inline.always(copySpelling(table, row, sought))) return false;
  const bucket = seek(table, sought);
  if (isFree(bucket)) return learn(table, message);
  store<u32>(row, numberIn(table, bucket), ROW_KEY);
  return true;
}

/** For the text that has been laid out as the next entry. There must be room. */
export function numberKey(table: u32): u32 {
  const sought = soughtIn(table);
  const size = sizeOf(sought);
  finish(mixIn(0, sought + KEY_BYTES, sought + KEY_BYTES, size), size);
  const bucket = seek(table, sought);
  if (isFree(bucket)) addText(table, bucket, sought);
  return numberIn(table, bucket);
}

/** For a row that has its key. There must be room. */
export function noteKeySpelling(table: u32, message: u32): void {
  const row = rowOf(message);
  const sought = soughtIn(table);
  if (!copySpelling(table, row, sought)) return;
  const bucket = seek(table, sought);
  if (isFree(bucket)) add(table, bucket, sought, load<u32>(row, ROW_KEY));
}

/** Into the table's own buckets, which are free. */
export function rehashKeys(table: u32, from: u32, to: u32): void {
  for (; from < to; from += 8) {
    if (isFree(from)) continue;
    let place = load<u32>(from, 4);
    while (!isFree(bucketAt(table, place))) place++;
    store<u64>(bucketAt(table, place), load<u64>(from));
  }
}

function learn(table: u32, message: u32): bool {
  const sought = soughtIn(table);
  const hasRoom = load<u32>(table, KEYS_ROOM) >= u32(NEW_KEY_ENTRIES) && sought <= load<u32>(table, KEYS_LAST_TOP);
  if (!hasRoom || !copyText(table, rowOf(message), sought)) return false;
  store<u32>(rowOf(message), numberKey(table), ROW_KEY);
  noteKeySpelling(table, message);
  return true;
}

function soughtIn(table: u32): u32 {
  return load<u32>(table, KEYS_ENTRIES) + load<u32>(table, KEYS_TOP);
}

function bucketAt(table: u32, place: u32): u32 {
  return load<u32>(table, KEYS_BUCKETS) + (place & load<u32>(table, KEYS_MASK)) * 8;
}

function isFree(bucket: u32): bool {
  return load<u32>(bucket) == 0;
}

function numberIn(table: u32, bucket: u32): u32 {
  return load<u32>(load<u32>(table, KEYS_ENTRIES) + load<u32>(bucket));
}

function sizeOf(entry: u32): u32 {
  return load<u32>(entry, KEY_SIZE) >> KEY_FORM_BITS;
}

/** Lays out the key's text as an entry, if it is plain: short, in ASCII, and with nothing that CSV or JSON would escape. */
function copyText(table: u32, row: u32, entry: u32): bool {
  const count = load<u32>(table, KEYS_CELL_COUNT);
  const start = entry + KEY_BYTES;
  let out = start;
  for (let place: u32 = 0; place < count; place++) {
    const cell = load<u32>(table + place * 4, KEYS_CELLS);
    let at = cellStart(row, cell);
    let end = cellEnd(row, cell);
    if (byteAt(at) == QUOTE) {
      at++;
      end--;
    } else if (load<u32>(table, KEYS_IS_TYPED) != 0 && byteAt(at) == LETTER_N) end = at;
    if (end - at + (out - start) > u32(MOST_KEY_BYTES)) return false;
    if (place > 0) out = put(out, COMMA);
    if (count > 1) out = put(out, QUOTE);
    if (!copyPlain(out, at, end - at)) return false;
    out += end - at;
    if (count > 1) out = put(out, QUOTE);
  }
  store<u32>(entry, ((out - start) << KEY_FORM_BITS) | KEY_IN_ASCII, KEY_SIZE);
  return true;
}

function copyPlain(out: u32, from: u32, length: u32): bool {
  for (let done: u32 = 0; done < length; done += 16) {
    const bytes = v128.load(from + done);
    const escaped = v128.or(i8x16.eq(bytes, i8x16.splat(i8(QUOTE))), i8x16.eq(bytes, i8x16.splat(i8(BACKSLASH))));
    // With their sign, the bytes beyond ASCII are below a space too.
    const odd = u32(i8x16.bitmask(v128.or(escaped, i8x16.lt_s(bytes, i8x16.splat(i8(SPACE))))));
    if (odd != 0 && done + ctz(odd) < length) return false;
    v128.store(out + done, bytes);
  }
  return true;
}

/** Lays out its cells as an entry, if they are short. Where there are several, each comes after its length. */
function copySpelling(table: u32, row: u32, entry: u32): bool {
  const count = load<u32>(table, KEYS_CELL_COUNT);
  const start = entry + KEY_BYTES;
  let form = KEY_SPELT + load<u32>(table, KEYS_IS_TYPED);
  let mixed: u64 = 0;
  let size: u32 = 0;
  for (let place: u32 = 0, out = start; place < count; place++) {
    const cell = load<u32>(table + place * 4, KEYS_CELLS);
    const at = cellStart(row, cell);
    const length = cellEnd(row, cell) - at;
    if (length + (out - start) > u32(MOST_KEY_BYTES)) return false;
    if (count > 1) {
      store<u64>(out, length);
      mixed = mix(mixed, length);
      out += 8;
    } else if (form == KEY_SPELT && byteAt(at) != QUOTE) form = KEY_IN_ASCII;
    mixed = mixIn(mixed, out, at, length);
    size = out + length - start;
    out += (length & ~7) + 8;
  }
  store<u32>(entry, (size << KEY_FORM_BITS) | form, KEY_SIZE);
  finish(mixed, size);
  return true;
}

/** Copies bytes, with one to eight zeros after them, and adds them to a hash. */
function mixIn(mixed: u64, out: u32, at: u32, length: u32): u64 {
  for (; length >= 8; length -= 8, at += 8, out += 8) {
    store<u64>(out, load<u64>(at));
    mixed = mix(mixed, load<u64>(at));
  }
  const tail = load<u64>(at) & ((u64(1) << (length * 8)) - 1);
  store<u64>(out, tail);
  return mix(mixed, tail);
}

function finish(mixed: u64, size: u32): void {
  hash = u32(mix(mixed, size) >> 32);
}

/** Returns the bucket of the entry that is like this one, or else the free one where that belongs. */
function seek(table: u32, sought: u32): u32 {
  const entries = load<u32>(table, KEYS_ENTRIES);
  let bucket = bucketAt(table, hash);
  for (let place = hash; !isFree(bucket); bucket = bucketAt(table, ++place))
    if (load<u32>(bucket, 4) == hash && areAlike(entries + load<u32>(bucket), sought)) break;
  return bucket;
}

function areAlike(entry: u32, sought: u32): bool {
  if (load<u32>(entry, KEY_SIZE) != load<u32>(sought, KEY_SIZE)) return false;
  for (let done: u32 = 0, size = sizeOf(sought); done < size; done += 8)
    if (load<u64>(entry + done, KEY_BYTES) != load<u64>(sought + done, KEY_BYTES)) return false;
  return true;
}

function addText(table: u32, bucket: u32, sought: u32): void {
  const number = load<u32>(table, KEYS_COUNT);
  const length = sizeOf(sought) >> (load<u32>(sought, KEY_SIZE) & KEY_IN_UTF16);
  store<u32>(table, number + 1, KEYS_COUNT);
  store<u32>(table, load<u32>(table, KEYS_CHARACTERS) + length, KEYS_CHARACTERS);
  store<u32>(load<u32>(table, KEYS_PLACES) + number * 4, load<u32>(table, KEYS_TOP));
  add(table, bucket, sought, number);
}

function add(table: u32, bucket: u32, sought: u32, number: u32): void {
  const top = load<u32>(table, KEYS_TOP);
  store<u32>(sought, number);
  store<u32>(bucket, top);
  store<u32>(bucket, hash, 4);
  store<u32>(table, top + KEY_BYTES + ((sizeOf(sought) + 7) & ~7), KEYS_TOP);
  store<u32>(table, load<u32>(table, KEYS_ROOM) - 1, KEYS_ROOM);
}
