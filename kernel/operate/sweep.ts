// The passes of `src/operators/align/times/sweep.ts`. Which messages match is as good as random, so all but the first
// pass store always and move on only if they should, which leaves the processor nothing to guess.
import {
  LOOKS_AHEAD,
  LOOKS_BACK,
  NEEDS_BOTH,
  SWEEP_ENTRIES,
  SWEEP_FINDINGS,
  SWEEP_QUEUED,
  SWEEP_REACH_HIGH,
  SWEEP_REACH_LOW,
  SWEEP_RULE,
  SWEEP_USED,
  USED,
} from "../../src/core/messages/layout";
import { copyList, highOf, lowOf, signOf, wordAt } from "./lists";

const BEFORE: u32 = 1;
const AFTER: u32 = 2;
const BOTH: u32 = 3;

/** Chooses for each lead message, and counts a match in `matches`. Returns for how many the choice is sure. */
export function sweepFind(port: u32, leads: u32, count: u32, matches: u32): u32 {
  const rule = load<u32>(port, SWEEP_RULE);
  const reachHigh = load<f64>(port, SWEEP_REACH_HIGH);
  const reachLow = load<f64>(port, SWEEP_REACH_LOW);
  const backHigh = rule & LOOKS_BACK ? reachHigh : 0;
  const backLow = rule & LOOKS_BACK ? reachLow : 0;
  const entries = load<u32>(port, SWEEP_ENTRIES);
  const queued = load<u32>(port, SWEEP_QUEUED);
  const findings = load<u32>(port, SWEEP_FINDINGS);
  let beforeHigh = wordAt(entries, 0) ? highOf(wordAt(entries, 0)) : NaN;
  let beforeLow = lowOf(wordAt(entries, 0));
  let afterHigh = highOf(wordAt(entries, 1));
  let afterLow = lowOf(wordAt(entries, 1));
  let passed: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const high = highOf(wordAt(leads, index));
    const low = lowOf(wordAt(leads, index));
    while (signOf(afterHigh - high, afterLow - low) <= 0) {
      if (++passed == queued) return index;
      beforeHigh = afterHigh;
      beforeLow = afterLow;
      afterHigh = highOf(wordAt(entries, passed + 1));
      afterLow = lowOf(wordAt(entries, passed + 1));
    }
    let choice = u32(signOf(high - beforeHigh - backHigh, low - beforeLow - backLow) <= 0);
    if (rule & LOOKS_AHEAD && !(high == beforeHigh && low == beforeLow)) {
      if (signOf(afterHigh - high - reachHigh, afterLow - low - reachLow) <= 0) choice |= AFTER;
      if (rule & NEEDS_BOTH) choice = choice == BOTH ? BOTH : 0;
      else if (choice == BOTH)
        choice =
          signOf(afterHigh - high - (high - beforeHigh), afterLow - low - (low - beforeLow)) >= 0 ? BEFORE : AFTER;
    }
    store<u32>(findings + index * 4, passed * 4 + choice);
    store<u32>(matches + index * 4, wordAt(matches, index) + u32(choice != 0));
  }
  return count;
}

export function countAtLeast(list: u32, count: u32, least: u32): u32 {
  let found: u32 = 0;
  for (let index: u32 = 0; index < count; index++) found += u32(wordAt(list, index) >= least);
  return found;
}

/**
 * Begins a set for each lead message with enough matches, and returns how many. It leaves their places among the leads in
 * `matches`, and the other messages in `leads`.
 */
export function sweepSets(
  leads: u32,
  count: u32,
  matches: u32,
  needed: u32,
  messages: u32,
  origins: u32,
  width: u32,
): u32 {
  let sets: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const lead = wordAt(leads, index);
    const isSet = u32(wordAt(matches, index) >= needed);
    store<u32>(messages + sets * width * 4, lead);
    store<u32>(origins + sets * 4, lead);
    store<u32>(matches + sets * 4, index);
    store<u32>(leads + (index - sets) * 4, lead);
    sets += isSet;
  }
  return sets;
}

/** Gives the sets this port's messages, and marks those as used. */
export function sweepUse(port: u32, places: u32, sets: u32, messages: u32, later: u32, width: u32): void {
  const entries = load<u32>(port, SWEEP_ENTRIES);
  const findings = load<u32>(port, SWEEP_FINDINGS);
  const looksAhead = load<u32>(port, SWEEP_RULE) & LOOKS_AHEAD;
  let used: u32 = 0;
  for (let set: u32 = 0; set < sets; set++) {
    const finding = wordAt(findings, wordAt(places, set));
    const at = entries + (finding & ~3);
    const before = load<u32>(at);
    const takesBefore = finding & BEFORE;
    let message = before & (USED - 1) & -takesBefore;
    used += takesBefore & u32(before < u32(USED));
    store<u32>(at, before | (takesBefore * USED));
    if (looksAhead) {
      const after = load<u32>(at, 4);
      const takesAfter = (finding >> 1) & 1;
      const second = after & (USED - 1) & -takesAfter;
      used += takesAfter & u32(after < u32(USED));
      store<u32>(at, after | (takesAfter * USED), 4);
      store<u32>(later + set * width * 4, second & -takesBefore);
      message |= second & (takesBefore - 1);
    }
    store<u32>(messages + set * width * 4, message);
  }
  store<u32>(port, used, SWEEP_USED);
}

/** Moves the messages that have not been used to the front of a list of entries, and returns how many. */
export function keepUnused(entries: u32, count: u32): u32 {
  let unused: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const entry = wordAt(entries, index);
    store<u32>(entries + unused * 4, entry);
    unused += u32(entry - 1 < u32(USED - 1));
  }
  return unused;
}

/** For how many entries two lists are the same. */
export function sharedLength(one: u32, other: u32, most: u32): u32 {
  for (let length: u32 = 0; length < most; length += 4) {
    const same = i32x4.bitmask(i32x4.eq(v128.load(one + length * 4), v128.load(other + length * 4)));
    if (same != 15) return min(length + u32(ctz(~same)), most);
  }
  return most;
}

/** Makes sets in which every port has the lead's message. */
export function sweepInStep(leads: u32, count: u32, messages: u32, origins: u32, width: u32): void {
  copyList(origins, leads, count);
  for (let index: u32 = 0; index < count; index++, messages += width * 4) {
    const lead = v128.load32_splat(leads + index * 4);
    for (let port: u32 = 0; port < width; port += 4) v128.store(messages + port * 4, lead);
  }
}
