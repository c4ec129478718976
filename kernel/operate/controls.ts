// The boolean controls of a demux, in their commonest spellings. Each function stops at any other.
import { CONTROL_BYTES, CONTROL_CELL, CONTROL_SCHEMA } from "../../src/core/messages/layout";
import { ROW_SCHEMA } from "../../src/core/rows/layout";
import { byteAt, COMMA, QUOTE, WORD_FALS, WORD_TRUE } from "../bytes";
import { cellStartOf, rowOf, wordAt } from "./lists";

let routed: u32 = 0;
let unrouted: u32 = 0;

/** Whether a cell is 0, 1, true or false, the last two in any case. */
export function isFlag(start: u32): u32 {
  const bytes = load<u64>(start);
  const lower = bytes | 0x2020202020;
  return (
    u32((u16(bytes) | 1) == 0x2c31) |
    (u32(u32(lower) == WORD_TRUE) & u32(u8(bytes >> 32) == COMMA)) |
    (u32(u32(lower) == WORD_FALS) & u32(u16(lower >> 32) == 0x2c65))
  );
}

/** The index of the first row whose cell is no flag. */
export function skipFlags(rows: u32, from: u32, to: u32, cell: u32): u32 {
  while (from < to && isFlag(cellStartOf(rowOf(wordAt(rows, from)), cell))) from++;
  return from;
}

/** The index of the first row whose cell may be empty: it has nothing, two quotes, or what begins like null. */
export function skipValues(rows: u32, from: u32, to: u32, cell: u32): u32 {
  for (; from < to; from++) {
    const start = cellStartOf(rowOf(wordAt(rows, from)), cell);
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
    for (; port < width; port++) {
      const message = wordAt(sets, port);
      const control = controls + port * CONTROL_BYTES;
      if (load<u32>(rowOf(message), ROW_SCHEMA) != load<u32>(control, CONTROL_SCHEMA) || (isOwn && message != data))
        break;
      const first = byteAt(cellStartOf(rowOf(message), load<u32>(control, CONTROL_CELL))) | 0x20;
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

export function routedCount(): u32 {
  return routed;
}

export function unroutedCount(): u32 {
  return unrouted;
}
