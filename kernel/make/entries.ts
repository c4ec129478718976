// Spells the entries of some columns, each of which gives a row one cell. `Vector.spell` is the twin.
import {
  TAG_BOOLEAN,
  TAG_COMPUTED,
  TAG_LONG,
  TAG_MISSING,
  TAG_OTHER,
  TAG_UNREAD,
  UNSPELT,
} from "../../src/core/expressions/layout";
import { COLUMN_BYTES, COLUMN_FIRST, DOUBLE_TEXT_BYTES, DOUBLES_AT_ONCE } from "../../src/core/rows/making";
import { copy, LETTER_E, WORD_FALS, WORD_TRUE } from "../bytes";
import { isTypedAt, numberAt, spellingEndAt, spellingLengthAt, spellingStartAt, tagAt } from "../compute/vector";
import { putDouble, spellDoubles, spellFixed } from "../encode/double";
import { Scratch } from "../scratch";
import { spellUnsettled } from "./unsettled";
import { putEmpty } from "./row";

let columns: u32 = 0;
let cells: u32 = 0;
let count: u32 = 0;
let truths: u32 = 0;
/** The texts of the computed entries that come next. */
let nextText: u32 = 0;
let textsEnd: u32 = 0;
/** How many entries to look through for those. It starts small, since a caller may have to stop after a row or two. */
let reach: u32 = 0;

/** `wanted` is 0, or the address of doubles that are 0 for the rows which the caller will skip. */
export function beginEntries(list: u32, length: u32, rows: u32, wanted: u32): void {
  columns = list;
  cells = length;
  count = rows;
  truths = wanted;
  nextText = textsEnd;
  reach = 1;
}

/**
 * The caller must go row by row, and leave out no computed entry. Returns 0 if this one is not plain, or is
 * longer than a number can be and would end after `outEnd`.
 */
export function spellEntry(out: u32, outEnd: u32, cell: u32, row: u32, isTyped: bool): u32 {
  const vector = vectorOf(cell);
  const index = indexOf(cell, row);
  const tag = i32(tagAt(vector, index));
  if (tag == TAG_COMPUTED) {
    if (nextText == textsEnd) spellAhead(cell, row);
    nextText += DOUBLE_TEXT_BYTES;
    return putDouble(out, nextText - DOUBLE_TEXT_BYTES);
  }
  const number = numberAt(vector, index);
  if (tag < TAG_COMPUTED) return spellFixed(out, number, tag);
  if (tag == TAG_MISSING) return putEmpty(out, isTyped);
  if (tag >= TAG_LONG && tag != TAG_UNREAD) return spellUnsettled(out, outEnd, vector, index, isTyped);
  if (tag != TAG_BOOLEAN) return 0;
  store<u32>(out, number != 0 ? WORD_TRUE : WORD_FALS);
  store<u8>(out, LETTER_E, 4);
  return out + 4 + u32(number == 0);
}

/** Copies what `ValueSpeller` has spelt for an entry that has a value. Returns 0 if there is no such text, or it does not fit. */
export function copyValue(out: u32, outEnd: u32, cell: u32, row: u32, isTyped: bool): u32 {
  const vector = vectorOf(cell);
  const index = indexOf(cell, row);
  if (tagAt(vector, index) != TAG_OTHER || spellingLengthAt(vector, index) == UNSPELT) return 0;
  const start = spellingStartAt(vector, index);
  const length = spellingEndAt(vector, index) - start;
  return isTypedAt(vector, index) == isTyped && u64(out) + length <= u64(outEnd) ? copy(out, start, length) : 0;
}

export function tagOfEntry(cell: u32, row: u32): u32 {
  return tagAt(vectorOf(cell), indexOf(cell, row));
}

function vectorOf(cell: u32): u32 {
  return load<u32>(columns + cell * COLUMN_BYTES);
}

function indexOf(cell: u32, row: u32): u32 {
  return load<u32>(columns + cell * COLUMN_BYTES, COLUMN_FIRST) + row;
}

function spellAhead(cell: u32, row: u32): void {
  let listed: u32 = 0;
  reach = min<u32>(reach * 2, DOUBLES_AT_ONCE);
  for (let left = reach; left > 0 && row < count; left--) {
    const vector = vectorOf(cell);
    const index = indexOf(cell, row);
    store<f64>(Scratch.doubles + listed * 8, numberAt(vector, index));
    const isWanted = truths == 0 || load<f64>(truths + row * 8) != 0;
    listed += select<u32>(u32(isWanted), 0, tagAt(vector, index) == TAG_COMPUTED);
    if (++cell < cells) continue;
    cell = 0;
    row++;
  }
  spellDoubles(Scratch.doubles, listed, (nextText = Scratch.texts));
  textsEnd = nextText + listed * DOUBLE_TEXT_BYTES;
}
