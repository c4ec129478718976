// Lists what becomes of each number in an array of JSON, whatever it and the later one hold. `blendTrees` is the twin.
import { NO_PARTNER } from "../../src/core/rows/making";
import { CLOSE_BRACE, CLOSE_BRACKET, LETTER_N, MINUS, OPEN_BRACE, OPEN_BRACKET, QUOTE, byteAt } from "../bytes";
import { readDouble } from "../compute/decimal";
import { skipString } from "../decode/json-value";
import { differInLength, skipScalar, skipValue } from "../json-walk";
import { skipNotFinite } from "../text";
import { EMPTIED, HELD, INFINITE, listBlend, NOT_A_NUMBER, startsNumber } from "./arrays";
import { NAME_BYTES, NAME_PARTNER, NAME_VALUE, pairNames, putName } from "./names";
import { HUGE } from "./pairing";

// In place of the later value: there is none, or the earlier one lies in an array that is held.
const MISSING = u32(NO_PARTNER);
const IN_HELD_ARRAY = MISSING - 1;

let share: f64 = 0;
let list: u32 = 0;
let listEnd: u32 = 0;
let namesEnd: u32 = 0;

/** Returns the end of the list, or 0 if a value is not plain or does not fit. */
export function listTree(one: u32, other: u32, part: f64, start: u32, end: u32, names: u32, roomEnd: u32): u32 {
  share = part;
  list = start;
  listEnd = end;
  namesEnd = roomEnd;
  return listValue(one, other, names) ? list : 0;
}

// These return the end of the earlier value, or 0.
function listValue(one: u32, other: u32, names: u32): u32 {
  const byte = byteAt(one);
  if (byte == OPEN_BRACKET) return listArray(one, other, names);
  if (byte == OPEN_BRACE) return listObject(one, other, names);
  return startsNumber(byte) || skipNotFinite(one) ? listNumber(one, other) : skipScalar(one);
}

function listArray(one: u32, other: u32, names: u32): u32 {
  if (byteAt(one + 1) == CLOSE_BRACKET) return one + 2;
  const isHeld = other >= IN_HELD_ARRAY || differInLength(one, other);
  while (byteAt(one) != CLOSE_BRACKET) {
    if (!(one = listValue(one + 1, isHeld ? IN_HELD_ARRAY : other + 1, names))) return 0;
    if (!isHeld && byteAt(one) != CLOSE_BRACKET) other = skipValue(other + 1);
  }
  return one + 1;
}

function listObject(one: u32, other: u32, names: u32): u32 {
  const second = listMembers(one, names);
  const end = second && other < IN_HELD_ARRAY && byteAt(other) == OPEN_BRACE ? listMembers(other, second) : second;
  if (!end || !pairNames(names, second, end, namesEnd)) return 0;
  let close = one + 1;
  for (let name = names; name < second && close; name += NAME_BYTES) {
    const partner = other == IN_HELD_ARRAY ? other : load<u32>(name, NAME_PARTNER);
    close = listValue(load<u32>(name, NAME_VALUE), partner, second);
  }
  return close ? close + 1 : 0;
}

function listNumber(one: u32, other: u32): u32 {
  const end = skipScalar(one);
  if (list >= listEnd) return 0;
  if (other == IN_HELD_ARRAY) store<f64>(list, HELD);
  else if (other == MISSING || byteAt(other) == LETTER_N) store<f64>(list, EMPTIED);
  else if (skipNotFinite(one)) store<f64>(list, HELD);
  else if (skipNotFinite(other)) {
    if (!(abs(readDouble(one, end)) < HUGE)) return 0;
    store<f64>(list, markOf(other));
  } else if (!startsNumber(byteAt(other))) store<f64>(list, HELD);
  else if (!listBlend(one, end, other, skipScalar(other), share, list)) return 0;
  list += 8;
  return end;
}

function markOf(word: u32): f64 {
  return skipNotFinite(word) == word + 3 ? NOT_A_NUMBER : byteAt(word) == MINUS ? -INFINITE : INFINITE;
}

/** Lists an object's keys, with their values. Returns the end of the names, or 0. */
function listMembers(at: u32, name: u32): u32 {
  while (byteAt(at) != CLOSE_BRACE && byteAt(at + 1) == QUOTE) {
    if (name + NAME_BYTES > namesEnd) return 0;
    const colon = skipString(at + 1);
    name = putName(name, at + 1, colon - at - 1, colon + 1);
    at = skipValue(colon + 1);
  }
  return name;
}
