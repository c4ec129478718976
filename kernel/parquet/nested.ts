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

/** In place of a repetition level: the leaf has ended, or it needs more entries. */
const ENDED = -1;
const UNKNOWN = -2;

let stop: u32 = 0;

/** Why the latest `assembleRows` stopped. */
export function assemblyStop(): u32 {
  return stop;
}

/** Writes whole rows, and their bounds, in which a null is empty. Returns how many. The program follows the leaves. */
export function assembleRows(leaves: u32, program: u32, bounds: u32, most: u32, texts: u32, end: u32): u32 {
  let row: u32 = 0;
  for (let out = texts; row < most; row++) {
    if (!beginRow(leaves, program)) return row;
    const next = runProgram(program, out, end);
    if (!next) {
      for (let leaf = leaves; leaf < program; leaf += LEAF_BYTES)
        store<u32>(leaf, load<u32>(leaf, LEAF_OF_ROW), LEAF_NEXT);
      return row;
    }
    store<u32>(bounds + row * 8, out - texts);
    // Any other row begins with a bracket or a brace.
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
    const level = nextRepetitionOf(leaf);
    if (level == UNKNOWN) return stopWith(leaf);
    if (level > 0) return stopWith(STOPPED_AT_MISFIT);
    ended += level == ENDED ? LEAF_BYTES : 0;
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
    if (action < REPEAT) {
      const leaf = load<u32>(step, STEP_LEAF);
      const entry = nextOf(leaf);
      if (!entry) return 0;
      if (action == TAKE_VALUE) {
        const size = load<u32>(entry);
        if (size == u32(NO_VALUE)) return stopWith(STOPPED_AT_MISFIT);
        if (size + SLACK > end - out) return stopWith(STOPPED_FULL);
        out = copy(out, entry + ENTRY_TEXT, size);
        store<u32>(leaf, entry + ENTRY_TEXT + size, LEAF_NEXT);
      } else if (byteAt(entry + ENTRY_LEVELS) < load<u32>(step, STEP_LEVEL)) {
        if (!skipAbsent(leaf, load<u32>(step, STEP_END_LEAF))) return 0;
        store<u32>(out, WORD_NULL);
        if (action == NULL_IF_ABSENT) out += 4;
        next = load<u32>(step, STEP_TARGET);
      }
    } else if (action == REPEAT) {
      const level = sharedRepetitionOf(load<u32>(step, STEP_LEAF), load<u32>(step, STEP_END_LEAF));
      if (level == UNKNOWN) return 0;
      if (level > load<i32>(step, STEP_LEVEL)) return stopWith(STOPPED_AT_MISFIT);
      if (level == load<i32>(step, STEP_LEVEL)) {
        out = put(out, COMMA);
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

/** The leaf's next entry, which must be there. If it is not, that is a reason to stop, and it gives 0. */
function nextOf(leaf: u32): u32 {
  const entry = load<u32>(leaf, LEAF_NEXT);
  if (entry < load<u32>(leaf, LEAF_END)) return entry;
  stop = load<bool>(leaf, LEAF_HAS_MORE) ? leaf : STOPPED_AT_MISFIT;
  return 0;
}

function nextRepetitionOf(leaf: u32): i32 {
  const entry = load<u32>(leaf, LEAF_NEXT);
  if (entry < load<u32>(leaf, LEAF_END)) return byteAt(entry + ENTRY_LEVELS + 1);
  return load<bool>(leaf, LEAF_HAS_MORE) ? UNKNOWN : ENDED;
}

/** After an item, all its leaves go on at one level. It is UNKNOWN where there is a reason to stop. */
function sharedRepetitionOf(first: u32, end: u32): i32 {
  const level = nextRepetitionOf(first);
  for (let leaf = first; leaf < end; leaf += LEAF_BYTES) {
    const own = nextRepetitionOf(leaf);
    if (own == level && own != UNKNOWN) continue;
    stop = own == UNKNOWN ? leaf : STOPPED_AT_MISFIT;
    return UNKNOWN;
  }
  return level;
}

function stopWith(reason: u32): bool {
  stop = reason;
  return false;
}
