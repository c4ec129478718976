// What is to be done with each cell of a row, for all the results between it and a later one.
import { ROW_SCHEMA } from "../../src/core/rows/layout";
import {
  ASKED,
  ENTRY_BYTES,
  HELD,
  NO_PARTNER,
  NOT_BLENDED,
  PAIRING_CELLS,
  PAIRING_EARLIER,
  PAIRING_ENTRIES,
  PAIRING_IS_TYPED,
  PAIRING_LATER,
  PAIRING_MARKS,
} from "../../src/core/rows/making";
import { LETTER_E, LETTER_N, MINUS, OPEN_BRACE, OPEN_BRACKET, POINT, QUOTE, SPACE, ZERO } from "../bytes";
import { byteAt, isDigit, isLetter, isSame, lowerAt, skipDigits } from "../bytes";
import { lowerWordAt, mayBeNotFinite, WORD_INF, WORD_NAN } from "../compute/cell";
import { readDouble } from "../compute/decimal";
import { skipNotFinite, skipSign } from "../text";
import { cellEnd, cellStart } from "./row";

// What an entry holds for the current pair of rows.
export const ENTRY_ACTION = 4;
export const ENTRY_FROM = 8;
export const ENTRY_SPAN = 16;
export const ENTRY_TO = 24;

export const KEEP = 0;
const EMPTY = 1;
export const BLEND = 2;
export const BLEND_ARRAY = 3;
export const TAKE_LATER = 4;
export const ASK = 5;
const HAND_BACK = 6;

/** Below this, nothing can overflow. */
export const HUGE: f64 = 1e300;

/** The two rows that the entries are for. */
export class Pair {
  static earlier: u32 = 0;
  static later: u32 = 0;
}

/** Whether the partners in the entries hold for these rows too. */
export function isPairingFor(pairing: u32, earlier: u32, later: u32): bool {
  return (
    load<u32>(earlier, ROW_SCHEMA) == load<u32>(pairing, PAIRING_EARLIER) &&
    load<u32>(later, ROW_SCHEMA) == load<u32>(pairing, PAIRING_LATER)
  );
}

/** Fills in the entries, which then serve all results between these two rows. */
export function readPair(pairing: u32, earlier: u32, later: u32): bool {
  const follows = earlier == Pair.later;
  Pair.earlier = Pair.later = 0;
  const cells = load<u32>(pairing, PAIRING_CELLS);
  const marks = load<u32>(pairing, PAIRING_MARKS);
  for (let cell: u32 = 0, entry = pairing + PAIRING_ENTRIES; cell < cells; cell++, entry += ENTRY_BYTES) {
    const mark = marks ? byteAt(marks + cell) : 0;
    const isRead = follows && load<i32>(entry, ENTRY_ACTION) == (mark ? ASK : BLEND) && load<u32>(entry) == cell;
    const action =
      mark == HELD
        ? KEEP
        : readCells(
            entry,
            cellStart(earlier, cell),
            cellEnd(earlier, cell),
            later,
            load<bool>(pairing, PAIRING_IS_TYPED),
            isRead,
          );
    const isAsked = mark == ASKED;
    if (action == HAND_BACK || (isAsked && action != BLEND)) return false;
    store<i32>(entry, isAsked ? ASK : action, ENTRY_ACTION);
  }
  Pair.earlier = earlier;
  Pair.later = later;
  return true;
}

function readCells(entry: u32, start: u32, end: u32, later: u32, isTyped: bool, isRead: bool): i32 {
  const partner = load<i32>(entry);
  if (partner == NOT_BLENDED || start == end) return KEEP;
  const from = isRead ? load<f64>(entry, ENTRY_TO) : readDouble(start, end);
  if (!(abs(from) < HUGE) && !isNotFinite(start, end)) {
    if (byteAt(start + u32(!isTyped && byteAt(start) == QUOTE)) != OPEN_BRACKET)
      return isText(start, end) ? KEEP : HAND_BACK;
    return partner == NO_PARTNER ? KEEP : BLEND_ARRAY;
  }
  if (partner == NO_PARTNER) return EMPTY;
  const laterStart = cellStart(later, partner);
  const laterEnd = cellEnd(later, partner);
  if (laterStart == laterEnd || (isTyped && byteAt(laterStart) == LETTER_N)) return EMPTY;
  if (!(abs(from) < HUGE)) return KEEP;
  const to = readDouble(laterStart, laterEnd);
  if (!(abs(to) < HUGE)) {
    if (isNotFinite(laterStart, laterEnd)) return TAKE_LATER;
    return isText(laterStart, laterEnd) ? KEEP : HAND_BACK;
  }
  if (from == to && isSameLongWhole(start, end, laterStart, laterEnd)) return KEEP;
  store<f64>(entry, from, ENTRY_FROM);
  store<f64>(entry, to - from, ENTRY_SPAN);
  store<f64>(entry, to, ENTRY_TO);
  return BLEND;
}

/** A double would alter one, though it stays as it is. */
export function isSameLongWhole(start: u32, end: u32, otherStart: u32, otherEnd: u32): bool {
  const first = start + u32(byteAt(start) == MINUS);
  if (end - first < 16 || skipDigits(first) < end) return false;
  return otherEnd - otherStart == end - start && isSame(start, otherStart, end - start);
}

function isNotFinite(start: u32, end: u32): bool {
  const word = lowerWordAt(skipSign(start));
  return skipNotFinite(start) == end || (end - skipSign(start) == 3 && (word == WORD_NAN || word == WORD_INF));
}

/** Whether a cell that is not empty is sure to be neither a quantity nor an array. */
function isText(start: u32, end: u32): bool {
  const first = byteAt(start);
  if (first == OPEN_BRACE) return true;
  if (first == QUOTE) return byteAt(start + 1) != OPEN_BRACKET;
  if (isLetter(first)) return !mayBeNotFinite(start);
  // Zeros in front mark a code.
  if (byteAt(skipSign(start)) == ZERO && isDigit(byteAt(skipSign(start) + 1))) return true;
  if (!isDigit(byteAt(skipSign(start)))) return false;
  let at = skipDigits(skipSign(start));
  if (byteAt(at) == POINT) at = skipDigits(at + 1);
  if (lowerAt(at) == LETTER_E) return false;
  // What is not ASCII may be a space, which a number can have after it.
  while (at < end && (byteAt(at) <= SPACE || byteAt(at) >= 0x80)) at++;
  return at < end;
}
