// A tree of losers, which knows the earliest of several entrants. A node is a time with the number of its entrant in the
// last bits, so that of equal times the first entrant's wins, which keeps a merge stable. Node 0 has only the winner's number.
import { ENTRANT_BITS, NODE_BYTES } from "../src/core/rows/sort-layout";

const NODE_HIGH = 0;
const NODE_LOW = 8;
/** Later than any time, and yet small enough that no difference overflows. */
export const NEVER: i64 = i64(1) << 61;

/** Fills it with times that win against any, and are pushed out as each entrant plays for the first time. */
export function clearTree(tree: u32, leaves: u32): void {
  for (let at = tree; at < tree + leaves * NODE_BYTES; at += NODE_BYTES) {
    store<i64>(at, -NEVER, NODE_HIGH);
    store<i64>(at, 0, NODE_LOW);
  }
}

export function winnerOf(tree: u32): u32 {
  return entrantOf(load<i64>(tree, NODE_LOW));
}

/** Plays from an entrant's leaf to the root, and returns the winner. Who wins is a toss-up, so no branch depends on it. */
export function replay(tree: u32, leaves: u32, entrant: u32, high: i64, timeLow: i64): u32 {
  let low = (timeLow << ENTRANT_BITS) | entrant;
  for (let node = (entrant + leaves) >> 1; node > 0; node >>= 1) {
    const at = tree + node * NODE_BYTES;
    const otherHigh = load<i64>(at, NODE_HIGH);
    const otherLow = load<i64>(at, NODE_LOW);
    // All ones if the other is earlier: the sign of their difference, with a borrow from the low parts.
    const loses = (otherHigh - high + ((otherLow - low) >> 63)) >> 63;
    const highSwap = (high ^ otherHigh) & loses;
    const lowSwap = (low ^ otherLow) & loses;
    store<i64>(at, otherHigh ^ highSwap, NODE_HIGH);
    store<i64>(at, otherLow ^ lowSwap, NODE_LOW);
    high ^= highSwap;
    low ^= lowSwap;
  }
  store<i64>(tree, low, NODE_LOW);
  return entrantOf(low);
}

function entrantOf(low: i64): u32 {
  return u32(low) & ((1 << ENTRANT_BITS) - 1);
}
