// Lists of messages, each of which is a row's address over eight, with perhaps the bit USED.
import { ROW_HIGH, ROW_LOW } from "../../src/core/rows/layout";

export function wordAt(list: u32, index: u32): u32 {
  return load<u32>(list + index * 4);
}

/** The shift also drops that bit. */
export function rowOf(entry: u32): u32 {
  return entry << 3;
}

export function highOf(entry: u32): f64 {
  return load<f64>(rowOf(entry), ROW_HIGH);
}

export function lowOf(entry: u32): f64 {
  return load<f64>(rowOf(entry), ROW_LOW);
}

/** As in `src/core/time/instant.ts`. */
export function signOf(high: f64, low: f64): f64 {
  return high * 1e15 + low;
}

/** This and the next may write a few entries too many. On shared memory, the built-in ways go a word or a byte at a time. */
export function clearList(list: u32, count: u32): void {
  for (let done: u32 = 0; done < count * 4; done += 16) v128.store(list + done, i32x4.splat(0));
}

export function copyList(to: u32, from: u32, count: u32): void {
  for (let done: u32 = 0; done < count * 4; done += 16) v128.store(to + done, v128.load(from + done));
}

/** Replaces each place in a list by the message that `messages` has there. */
export function pickMessages(places: u32, count: u32, messages: u32): void {
  for (let at = places; at < places + count * 4; at += 4) store<u32>(at, wordAt(messages, load<u32>(at)));
}
