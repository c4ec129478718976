// The boolean controls of a demux, in their commonest spellings. Each function stops at any other.
import { CONTROL_BYTES, CONTROL_CELL, CONTROL_SCHEMA, CONTROLS_IN_VECTOR } from "../../src/core/messages/layout";
import { ROW_SCHEMA } from "../../src/core/rows/layout";
import { byteAt, COMMA, QUOTE } from "../bytes";
import { cellStart } from "../make/row";
import { rowOf, wordAt } from "./lists";

const ONE_AND_COMMA: u16 = 0x2c31;
const TRUE_AND_COMMA: u64 = 0x2c65757274;
const FALSE_AND_COMMA: u64 = 0x2c65736c6166;

let routed: u32 = 0;
let unrouted: u32 = 0;

/** Whether a cell is 0, 1, true or false, the last two in any case. */
export function isFlag(start: u32): u32 {
  const bytes = load<u64>(start);
  if ((u16(bytes) | 1) == ONE_AND_COMMA) return 1;
  // The optimiser would turn an "or" into a branch, and flags flip unpredictably.
  return (
    u32((bytes | 0x20202020) << 24 == TRUE_AND_COMMA << 24) + u32((bytes | 0x2020202020) << 16 == FALSE_AND_COMMA << 16)
  );
}

/** The index of the first row whose cell is no flag. */
export function skipFlags(rows: u32, from: u32, to: u32, cell: u32): u32 {
  while (from < to && isFlag(cellStart(rowOf(wordAt(rows, from)), cell))) from++;
  return from;
}

/** The index of the first row in which these adjacent cells are not all 0 or 1. */
export function skipDigitFlags(rows: u32, to: u32, firstCell: u32, cells: u32): u32 {
  let index: u32 = 0;
  while (index < to && areDigitFlags(rowOf(wordAt(rows, index)), firstCell, cells)) index++;
  return index;
}

/** The cells fill at least one vector, so the last can overlap the one before. */
function areDigitFlags(row: u32, firstCell: u32, cells: u32): bool {
  const start = cellStart(row, firstCell);
  const end = cellStart(row, firstCell + cells);
  if (end - start != cells * 2) return false;
  for (let at = start; at < end; at += 16) {
    const raised = v128.or(v128.load(min(at, end - 16)), i16x8.splat(1));
    if (!i16x8.all_true(i16x8.eq(raised, i16x8.splat(ONE_AND_COMMA)))) return false;
  }
  return true;
}

/** The index of the first row whose cell may be empty: it has nothing, two quotes, or what begins like null. */
export function skipValues(rows: u32, from: u32, to: u32, cell: u32): u32 {
  for (; from < to; from++) {
    const start = cellStart(rowOf(wordAt(rows, from)), cell);
    const first = byteAt(start);
    if (first == COMMA || first == 0x6e || (first == QUOTE && byteAt(start + 1) == QUOTE)) break;
  }
  return from;
}

/**
 * Adds a result for each true control of each set, and lists the data that has none. The controls have been checked, so
 * their first bytes tell. With `isOwn` they must be the data's own. Returns how many sets it did.
 */
export function routeByControls(
  sets: u32,
  count: u32,
  width: u32,
  controls: u32,
  isOwn: bool,
  messages: u32,
  outputs: u32,
  rest: u32,
): u32 {
  let results: u32 = 0;
  let left: u32 = 0;
  let set: u32 = 0;
  for (; set < count; set++, sets += width * 4) {
    const data = load<u32>(sets);
    let at = results;
    let port: u32 = 1;
    if (hasOneRowOfDigits(sets, width, controls, isOwn)) {
      const start = cellStart(rowOf(wordAt(sets, 1)), load<u32>(controls, CONTROL_CELL));
      at = addOnes(start, width - 1, data, messages, outputs, at);
      port = width;
    }
    for (; port < width; port++) {
      const message = wordAt(sets, port);
      const control = controls + port * CONTROL_BYTES;
      if (load<u32>(rowOf(message), ROW_SCHEMA) != load<u32>(control, CONTROL_SCHEMA) || (isOwn && message != data))
        break;
      const first = byteAt(cellStart(rowOf(message), load<u32>(control, CONTROL_CELL))) | 0x20;
      const isTrue = u32(first == 0x31) | u32(first == 0x74) | u32(first == 0x79);
      if (!(isTrue | u32(first == 0x30) | u32(first == 0x66) | u32(first == 0x6e))) break;
      store<u32>(messages + at * 4, data);
      store<u32>(outputs + at * 4, port - 1);
      at += isTrue;
    }
    if (port < width) break;
    store<u32>(rest + left * 4, data);
    left += u32(at == results);
    results = at;
  }
  routed = results;
  unrouted = left;
  return set;
}

/** Whether all the controls of a set are adjacent cells of one row, each 0 or 1. With too few for a vector, no schema matches. */
function hasOneRowOfDigits(set: u32, width: u32, controls: u32, isOwn: bool): bool {
  const message = wordAt(set, 1);
  if (load<u32>(rowOf(message), ROW_SCHEMA) != load<u32>(controls, CONTROL_SCHEMA)) return false;
  if (isOwn && message != load<u32>(set)) return false;
  for (let port: u32 = 1; port < width; port += 4)
    if (!i32x4.all_true(i32x4.eq(v128.load(set + min(port, width - 4) * 4), i32x4.splat(message)))) return false;
  return areDigitFlags(rowOf(message), load<u32>(controls, CONTROL_CELL), width - 1);
}

/** Adds a result for each 1 among such cells, and returns how many results there then are. */
function addOnes(start: u32, cells: u32, data: u32, messages: u32, outputs: u32, results: u32): u32 {
  for (let done: u32 = 0; done < cells; done += CONTROLS_IN_VECTOR) {
    const wanted = (1 << min<u32>(cells - done, CONTROLS_IN_VECTOR)) - 1;
    for (let ones = i16x8.bitmask(i16x8.shl(v128.load(start + done * 2), 15)) & wanted; ones; ones &= ones - 1) {
      store<u32>(messages + results * 4, data);
      store<u32>(outputs + results++ * 4, done + ctz(ones));
    }
  }
  return results;
}

export function routedCount(): u32 {
  return routed;
}

export function unroutedCount(): u32 {
  return unrouted;
}
