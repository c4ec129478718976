import { MERGE_AT, MERGE_BYTES, MERGE_END, MERGE_PORT } from "../../src/core/messages/layout";
import { keepFetched } from "../fetch";
import { clearTree, replay } from "../losers";
import { highOf, lowOf, rowOf } from "./lists";

const FETCHED_ROWS: u32 = 8;

/** Takes the earliest message, the first port's on a tie, until a port has no more. Returns how many it took. */
export function mergeLists(ports: u32, portCount: u32, tree: u32, most: u32, messages: u32, outputs: u32): u32 {
  let winner: u32 = 0;
  clearTree(tree, portCount);
  for (let place: u32 = 0; place < portCount; place++)
    winner = enter(tree, portCount, place, load<u32>(ports + place * MERGE_BYTES, MERGE_AT));
  const rowsBetweenFetches = max<u32>(portCount * (FETCHED_ROWS / 2), 256);
  for (let count: u32 = 0, nextFetch: u32 = 0; count < most;) {
    if (count == nextFetch) {
      fetchRows(ports, portCount);
      nextFetch += rowsBetweenFetches;
    }
    const port = ports + winner * MERGE_BYTES;
    const at = load<u32>(port, MERGE_AT);
    store<u32>(messages + count * 4, load<u32>(at));
    store<u32>(outputs + count++ * 4, load<u32>(port, MERGE_PORT));
    store<u32>(port, at + 4, MERGE_AT);
    if (at + 4 == load<u32>(port, MERGE_END)) return count;
    winner = enter(tree, portCount, winner, at + 4);
  }
  return most;
}

function enter(tree: u32, leaves: u32, place: u32, at: u32): u32 {
  return replay(tree, leaves, place, i64(highOf(load<u32>(at))), i64(lowOf(load<u32>(at))));
}

/** The processor cannot foresee the reads of many ports. Touching what comes next lets it wait for all side by side. */
function fetchRows(ports: u32, portCount: u32): void {
  let sum: u32 = 0;
  for (let port = ports; port < ports + portCount * MERGE_BYTES; port += MERGE_BYTES) {
    const from = load<u32>(port, MERGE_AT);
    const to = min(from + FETCHED_ROWS * 4, load<u32>(port, MERGE_END));
    for (let at = from; at < to; at += 4) sum += load<u32>(rowOf(load<u32>(at)));
  }
  keepFetched(sum);
}
