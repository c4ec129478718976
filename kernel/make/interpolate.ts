// Makes the rows that lie between two of a port's own. `Interpolator.between` is the twin, and does what this will not.
import { ROW_BOUNDS, ROW_HIGH, ROW_LOW, ROW_SCHEMA, ROW_SIZE } from "../../src/core/rows/layout";
import {
  BLEND_COUNT,
  BLEND_EARLIER,
  BLEND_LATER,
  BLEND_ORIGINS,
  BLEND_TIMES,
  BLEND_WIDTH,
  DOUBLE_TEXT_BYTES,
  ENTRY_BYTES,
  NO_PARTNER,
  NOT_BLENDED,
  NUMBER_BYTES,
  PAIRING_CELLS,
  PAIRING_EARLIER,
  PAIRING_ENTRIES,
  PAIRING_IS_TYPED,
  PAIRING_LATER,
  PAIRING_ROOM,
  PAIRING_ROOM_CELLS,
} from "../../src/core/rows/making";
import { COMMA, LETTER_E, MINUS, OPEN_BRACKET, POINT, QUOTE, SPACE, ZERO } from "../bytes";
import { byteAt, copyBlock, copyLong, isDigit, isLetter, isSame, lowerAt, put, skipDigits } from "../bytes";
import { readDouble } from "../compute/decimal";
import { putDouble, spellDoubles } from "../encode/double";
import { cellEnd, cellStart, finishRow, putEmpty, setMadeEnd } from "./row";

// What an entry holds for the current pair of rows.
const ENTRY_ACTION = 4;
const ENTRY_FROM = 8;
const ENTRY_SPAN = 16;
const ENTRY_TO = 24;

const KEEP = 0;
const EMPTY = 1;
const BLEND = 2;
const HAND_BACK = 3;

/** Below this, nothing can overflow. */
const HUGE: f64 = 1e300;
const LETTER_N: u32 = 0x6e;
const WORD_NAN: u32 = 0x6e616e;
const WORD_INF: u32 = 0x666e69;

/** The two rows that the entries are for. */
let knownEarlier: u32 = 0;
let knownLater: u32 = 0;
/** How many doubles the last call of `listCells` listed. */
let listed: u32 = 0;

/**
 * Puts new rows in place of a port's earlier ones, from this result on. Returns the first result that it has not done:
 * one that has other schemas than the pairing, is not plain, or does not fit.
 */
export function interpolateRows(task: u32, port: u32, result: u32, pairing: u32, out: u32, outEnd: u32): u32 {
  knownEarlier = knownLater = 0;
  for (let end: u32; (end = listCells(task, port, result, pairing, outEnd - out)) > result; result = end) {
    spellDoubles(load<u32>(pairing, PAIRING_ROOM), listed, textsOf(pairing));
    out = makeRows(task, port, result, end, pairing, out);
  }
  setMadeEnd(out);
  return result;
}

function textsOf(pairing: u32): u32 {
  return load<u32>(pairing, PAIRING_ROOM) + load<u32>(pairing, PAIRING_ROOM_CELLS) * 8;
}

function actionsOf(pairing: u32): u32 {
  return textsOf(pairing) + load<u32>(pairing, PAIRING_ROOM_CELLS) * DOUBLE_TEXT_BYTES;
}

/** Lists the action for each cell of some results, and the blends. Returns the first result that it has left. */
function listCells(task: u32, port: u32, result: u32, pairing: u32, room: u32): u32 {
  const stride = load<u32>(task, BLEND_WIDTH) * 4;
  const cells = load<u32>(pairing, PAIRING_CELLS);
  const end = min(load<u32>(task, BLEND_COUNT), result + load<u32>(pairing, PAIRING_ROOM_CELLS) / max<u32>(cells, 1));
  const lastEntry = pairing + PAIRING_ENTRIES + cells * ENTRY_BYTES;
  let blends = load<u32>(pairing, PAIRING_ROOM);
  let actions = actionsOf(pairing);
  for (let slot = result * stride + port * 4; result < end; result++, slot += stride) {
    const later = load<u32>(load<u32>(task, BLEND_LATER) + slot) * 8;
    if (later == 0) continue;
    const earlier = load<u32>(load<u32>(task, BLEND_EARLIER) + slot) * 8;
    const size = load<u32>(earlier, ROW_SIZE) + cells * NUMBER_BYTES + 7;
    if (size > room || ((earlier ^ knownEarlier) | (later ^ knownLater) && !readPair(pairing, earlier, later))) break;
    room -= size;
    const origin = load<u32>(load<u32>(task, BLEND_ORIGINS) + result * 4) * 8;
    const time = origin != 0 ? origin : load<u32>(task, BLEND_TIMES) + result * 16;
    const share = ticksBetween(earlier, time) / ticksBetween(earlier, later);
    for (let entry = pairing + PAIRING_ENTRIES; entry < lastEntry; entry += ENTRY_BYTES) {
      const action = load<i32>(entry, ENTRY_ACTION);
      store<u8>(actions++, action);
      if (action != BLEND) continue;
      store<f64>(blends, load<f64>(entry, ENTRY_FROM) + load<f64>(entry, ENTRY_SPAN) * share);
      blends += 8;
    }
  }
  listed = (blends - load<u32>(pairing, PAIRING_ROOM)) >> 3;
  return result;
}

function ticksBetween(from: u32, to: u32): f64 {
  return (
    (load<f64>(to, ROW_HIGH) - load<f64>(from, ROW_HIGH)) * 1e15 + (load<f64>(to, ROW_LOW) - load<f64>(from, ROW_LOW))
  );
}

/** For the results that have been listed. Returns where the next row may start. */
function makeRows(task: u32, port: u32, result: u32, end: u32, pairing: u32, row: u32): u32 {
  const stride = load<u32>(task, BLEND_WIDTH) * 4;
  const toLater = load<u32>(task, BLEND_LATER) - load<u32>(task, BLEND_EARLIER);
  const cells = load<u32>(pairing, PAIRING_CELLS);
  let text = textsOf(pairing);
  let actions = actionsOf(pairing);
  for (let slot = load<u32>(task, BLEND_EARLIER) + result * stride + port * 4; result < end; result++, slot += stride) {
    if (load<u32>(slot + toLater) == 0) continue;
    const earlier = load<u32>(slot) * 8;
    store<u32>(slot, row / 8);
    copyBlock(row, earlier);
    let out = row + load<u32>(earlier, ROW_BOUNDS);
    for (let cell: u32 = 0; cell < cells; cell++) {
      const action = byteAt(actions++);
      if (action == BLEND) {
        out = putDouble(out, text);
        text += DOUBLE_TEXT_BYTES;
      } else if (action == KEEP)
        out = copyLong(out, cellStart(earlier, cell), cellEnd(earlier, cell) - cellStart(earlier, cell));
      else out = putEmpty(out, load<bool>(pairing, PAIRING_IS_TYPED));
      out = put(out, COMMA);
      store<u32>(row + cell * 4, out - row, ROW_BOUNDS + 4);
    }
    row = finishRow(row, out);
  }
  return row;
}

/** Fills in the entries, which then serve all results between these two rows. */
function readPair(pairing: u32, earlier: u32, later: u32): bool {
  const follows = earlier == knownLater;
  knownEarlier = knownLater = 0;
  if (load<u32>(earlier, ROW_SCHEMA) != load<u32>(pairing, PAIRING_EARLIER)) return false;
  if (load<u32>(later, ROW_SCHEMA) != load<u32>(pairing, PAIRING_LATER)) return false;
  const cells = load<u32>(pairing, PAIRING_CELLS);
  for (let cell: u32 = 0, entry = pairing + PAIRING_ENTRIES; cell < cells; cell++, entry += ENTRY_BYTES) {
    const isRead = follows && load<i32>(entry, ENTRY_ACTION) == BLEND && load<u32>(entry) == cell;
    const action = readCells(
      entry,
      cellStart(earlier, cell),
      cellEnd(earlier, cell),
      later,
      load<bool>(pairing, PAIRING_IS_TYPED),
      isRead,
    );
    if (action == HAND_BACK) return false;
    store<i32>(entry, action, ENTRY_ACTION);
  }
  knownEarlier = earlier;
  knownLater = later;
  return true;
}

function readCells(entry: u32, start: u32, end: u32, later: u32, isTyped: bool, isRead: bool): i32 {
  const partner = load<i32>(entry);
  if (partner == NOT_BLENDED || start == end) return KEEP;
  const from = isRead ? load<f64>(entry, ENTRY_TO) : readDouble(start, end);
  if (!(abs(from) < HUGE)) return isText(start, end) ? KEEP : HAND_BACK;
  if (partner == NO_PARTNER) return EMPTY;
  const laterStart = cellStart(later, partner);
  const laterEnd = cellEnd(later, partner);
  if (laterStart == laterEnd || (isTyped && byteAt(laterStart) == LETTER_N)) return EMPTY;
  const to = readDouble(laterStart, laterEnd);
  if (!(abs(to) < HUGE)) return isText(laterStart, laterEnd) ? KEEP : HAND_BACK;
  // A double would alter a long whole number that stays as it is.
  if (
    from == to &&
    isLongWhole(start, end) &&
    laterEnd - laterStart == end - start &&
    isSame(start, laterStart, end - start)
  )
    return KEEP;
  store<f64>(entry, from, ENTRY_FROM);
  store<f64>(entry, to - from, ENTRY_SPAN);
  store<f64>(entry, to, ENTRY_TO);
  return BLEND;
}

function isLongWhole(start: u32, end: u32): bool {
  const first = start + u32(byteAt(start) == MINUS);
  return end - first >= 16 && skipDigits(first) >= end;
}

/** Whether a cell that is not empty is sure to be neither a quantity nor an array. */
function isText(start: u32, end: u32): bool {
  const first = byteAt(start);
  if (first == QUOTE) return byteAt(start + 1) != OPEN_BRACKET;
  const word = (load<u32>(start) | 0x202020) & 0xffffff;
  if (isLetter(first)) return word != WORD_NAN && word != WORD_INF;
  if (!isDigit(first)) return false;
  // Zeros in front mark a code.
  if (first == ZERO && end - start > 1 && isDigit(byteAt(start + 1))) return true;
  let at = skipDigits(start);
  if (byteAt(at) == POINT) at = skipDigits(at + 1);
  return at < end && byteAt(at) > SPACE && byteAt(at) < 0x80 && lowerAt(at) != LETTER_E;
}
