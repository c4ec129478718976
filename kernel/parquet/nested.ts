// Puts lists, maps and structs together again from the entries of their leaves, as JSON.
import {
  BEGIN_KEY,
  END_KEY,
  END_ROW,
  ENTRY_LEVELS,
  ENTRY_TEXT,
  LEAF_BYTES,
  LEAF_END,
  LEAF_HAS_MORE,
  LEAF_NEXT,
  LEAF_OF_ROW,
  NO_VALUE,
  NULL_IF_ABSENT,
  REPEAT,
  STEP_ACTION,
  STEP_BYTES,
  STEP_END_LEAF,
  STEP_LEAF,
  STEP_LEVEL,
  STEP_LITERAL,
  STEP_LITERAL_LENGTH,
  STEP_TARGET,
  STOPPED_AT_END,
  STOPPED_AT_MISFIT,
  STOPPED_FULL,
  TAKE_VALUE,
} from "../../src/core/rows/column-layout";
import { COMMA, QUOTE, WORD_NULL, byteAt, copy, put } from "../bytes";
import { putString } from "../json-string";

/** For a comma or a null, and what a copy writes too many. */
const SLACK: u32 = 32;

let stop: u32 = 0;

/** Why the latest `assembleRows` stopped. */
export function assemblyStop(): u32 {
  return stop;
}

/** Writes whole rows, and their bounds, in which a null is empty. Returns how many. */
export function assembleRows(
  program: u32,
  leaves: u32,
  leavesEnd: u32,
  bounds: u32,
  most: u32,
  texts: u32,
  end: u32,
): u32 {
  let row: u32 = 0;
  for (let out = texts; row < most; row++) {
    if (!beginRow(leaves, leavesEnd)) return row;
    const next = runProgram(program, out, end);
    if (!next) {
      for (let leaf = leaves; leaf < leavesEnd; leaf += LEAF_BYTES)
        store<u32>(leaf, load<u32>(leaf, LEAF_OF_ROW), LEAF_NEXT);
      return row;
    }
    store<u32>(bounds + row * 8, out - texts);
    store<u32>(bounds + row * 8, (load<u32>(out) == WORD_NULL ? out : next) - texts, 4);
    out = next;
  }
  stop = STOPPED_FULL;
  return row;
}

/** Either every leaf has an entry that begins a row, or all have ended. */
function beginRow(leaves: u32, leavesEnd: u32): bool {
  let ended: u32 = 0;
  for (let leaf = leaves; leaf < leavesEnd; leaf += LEAF_BYTES) {
    store<u32>(leaf, load<u32>(leaf, LEAF_NEXT), LEAF_OF_ROW);
    const entry = nextOf(leaf);
    if (entry && byteAt(entry + ENTRY_LEVELS + 1) != 0) return stopWith(STOPPED_AT_MISFIT);
    if (!entry && stop == leaf) return false;
    ended += entry ? 0 : LEAF_BYTES;
  }
  if (ended) stop = ended == leavesEnd - leaves ? STOPPED_AT_END : STOPPED_AT_MISFIT;
  return !ended;
}

/** Returns the end of the row, or 0. */
function runProgram(step: u32, out: u32, end: u32): u32 {
  while (true) {
    const action = load<i32>(step, STEP_ACTION);
    const length = load<u32>(step, STEP_LITERAL_LENGTH);
    if (out + length + SLACK > end) return stopWith(STOPPED_FULL);
    out = copy(out, load<u32>(step, STEP_LITERAL), length);
    if (action == END_ROW) return out;
    let next = step + STEP_BYTES;
    if (action < BEGIN_KEY) {
      const leaf = load<u32>(step, STEP_LEAF);
      const entry = nextOf(leaf);
      // The end of a leaf is like the start of a row.
      if (!entry && (action != REPEAT || stop == leaf)) return 0;
      if (action == TAKE_VALUE) {
        const size = load<u32>(entry);
        if (size == u32(NO_VALUE)) return stopWith(STOPPED_AT_MISFIT);
        if (size + SLACK > end - out) return stopWith(STOPPED_FULL);
        out = copy(out, entry + ENTRY_TEXT, size);
        store<u32>(leaf, entry + ENTRY_TEXT + size, LEAF_NEXT);
      } else if (action == REPEAT) {
        if (entry && byteAt(entry + ENTRY_LEVELS + 1) == load<u32>(step, STEP_LEVEL)) {
          out = put(out, COMMA);
          next = load<u32>(step, STEP_TARGET);
        }
      } else if (byteAt(entry + ENTRY_LEVELS) < load<u32>(step, STEP_LEVEL)) {
        if (!skipAbsent(leaf, load<u32>(step, STEP_END_LEAF))) return 0;
        store<u32>(out, WORD_NULL);
        if (action == NULL_IF_ABSENT) out += 4;
        next = load<u32>(step, STEP_TARGET);
      }
    } else if (action == BEGIN_KEY) store<u32>(load<u32>(step, STEP_TARGET), out, STEP_TARGET);
    else if (action == END_KEY && !(out = quoteKey(load<u32>(step, STEP_TARGET), out, end))) return 0;
    step = next;
  }
}

/** What is absent has one entry in each of its leaves. */
function skipAbsent(leaf: u32, end: u32): bool {
  for (; leaf < end; leaf += LEAF_BYTES) {
    const entry = nextOf(leaf);
    if (!entry) return false;
    if (load<i32>(entry) != NO_VALUE) return stopWith(STOPPED_AT_MISFIT);
    store<u32>(leaf, entry + ENTRY_TEXT, LEAF_NEXT);
  }
  return true;
}

/** JSON has no control characters, so a string of it is at most twice as long. */
function quoteKey(start: u32, out: u32, end: u32): u32 {
  if (byteAt(start) == QUOTE) return out;
  if (u64(out - start) * 2 + SLACK * 2 > u64(end - out)) return stopWith(STOPPED_FULL);
  const quoted = out + SLACK;
  return copy(start, quoted, putString(quoted, start, out, 1) - quoted);
}

/** The leaf's next entry. If it has none, that is a reason to stop. */
function nextOf(leaf: u32): u32 {
  const entry = load<u32>(leaf, LEAF_NEXT);
  return entry < load<u32>(leaf, LEAF_END)
    ? entry
    : stopWith(load<bool>(leaf, LEAF_HAS_MORE) ? leaf : STOPPED_AT_MISFIT);
}

function stopWith(reason: u32): bool {
  stop = reason;
  return false;
}
