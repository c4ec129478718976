// Merges runs of packed rows through a tree of losers.
import {
  MERGE_BASE,
  MERGE_OUT,
  MERGE_PLACES,
  MERGE_ROW_SIZE,
  MERGE_RUNS,
  MERGE_TREE,
  MERGE_WAITS_FOR,
  NO_RUN,
  RUN_AT,
  RUN_BYTES,
  RUN_END,
  RUN_FINAL,
  RUN_ROW,
  RUN_ROW_SIZE,
  RUN_WANTED,
} from "../../src/core/rows/sort-layout";
import { keepFetched } from "../fetch";
import { clearTree, NEVER, replay, winnerOf } from "../losers";
import { HEAD_BYTES, packedHigh, packedLength, packedLow, unpackedSize, unpackRow } from "./packed";

/** Each run must then be entered. */
export function beginMerge(merge: u32): void {
  clearTree(load<u32>(merge, MERGE_TREE), load<u32>(merge, MERGE_RUNS));
}

/** Enters a run's next row in the tree. Returns false if more of the run must be read first. */
export function enterRun(merge: u32, number: u32): bool {
  const run = placeOf(merge, number);
  const row = load<u32>(run, RUN_AT);
  const left = load<u32>(run, RUN_END) - row;
  const length = packedLength(row);
  let high = packedHigh(row, load<u32>(merge, MERGE_BASE));
  if (left >= max(length, HEAD_BYTES) || (left > 0 && load<u32>(run, RUN_FINAL))) {
    store<u32>(run, row, RUN_ROW);
    store<u32>(run, unpackedSize(row), RUN_ROW_SIZE);
    store<u32>(run, row + length, RUN_AT);
  } else if (load<u32>(run, RUN_FINAL)) {
    high = NEVER;
    store<u32>(run, 0, RUN_ROW_SIZE);
  } else {
    store<u32>(run, length, RUN_WANTED);
    return false;
  }
  const winner = replay(load<u32>(merge, MERGE_TREE), load<u32>(merge, MERGE_RUNS), number, high, packedLow(row));
  store<u32>(merge, load<u32>(placeOf(merge, winner), RUN_ROW_SIZE), MERGE_ROW_SIZE);
  return true;
}

/** Unpacks and lists the next rows, as far as `end` or until a run must be read on. Returns how many. */
export function mergeRows(merge: u32, end: u32, list: u32): u32 {
  let out = load<u32>(merge, MERGE_OUT);
  let count: u32 = 0;
  let waitsFor = NO_RUN;
  const rowsBetweenFetches = max<u32>(load<u32>(merge, MERGE_RUNS) * 4, 64);
  for (let nextFetch = rowsBetweenFetches; waitsFor == NO_RUN;) {
    if (count == nextFetch) {
      fetchRuns(merge);
      nextFetch += rowsBetweenFetches;
    }
    const space = (load<u32>(merge, MERGE_ROW_SIZE) + 7) & ~7;
    if (space == 0 || space > end - out) break;
    const number = winnerOf(load<u32>(merge, MERGE_TREE));
    unpackRow(load<u32>(placeOf(merge, number), RUN_ROW), load<u32>(merge, MERGE_BASE), out);
    store<u32>(list + count++ * 4, out >> 3);
    out += space;
    if (!enterRun(merge, number)) waitsFor = number;
  }
  store<u32>(merge, out, MERGE_OUT);
  store<i32>(merge, waitsFor, MERGE_WAITS_FOR);
  return count;
}

/** The processor cannot foresee the reads of so many runs. Touching what comes next lets it wait for all side by side. */
function fetchRuns(merge: u32): void {
  let sum: u32 = 0;
  for (let number: u32 = 0; number < load<u32>(merge, MERGE_RUNS); number++) {
    const run = placeOf(merge, number);
    const at = load<u32>(run, RUN_AT);
    if (load<u32>(run, RUN_END) - at < 512) continue;
    sum += load<u32>(at, 64) + load<u32>(at, 128) + load<u32>(at, 192) + load<u32>(at, 256);
  }
  keepFetched(sum);
}

function placeOf(merge: u32, number: u32): u32 {
  return load<u32>(merge, MERGE_PLACES) + number * RUN_BYTES;
}
