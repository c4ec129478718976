// A row with keys in cells shares its schema with others that have other names, so the schema's first row cannot speak
// for it. This picks the few such rows that `quaternionsAmong` must see. It is safe to pick too many.
import { PORT_CHECKS_NAMES, PORT_SEEN, SEEN_HASHES } from "../../src/core/rows/making";
import { COLON, COMMA, OPEN_BRACE, OPEN_BRACKET, QUOTE } from "../bytes";
import { byteAt, hashOfBytes, isLetter, lowerAt, mix, mixBytes } from "../bytes";
import { skipString } from "../decode/json-value";
import { opens } from "../json-walk";
import { Scratch } from "../scratch";
import { find } from "../text";
import { hasName, NAME_BYTES, NAME_LENGTH, NAME_START, NAME_VALUE } from "./names";
import { cellEnd, cellStart } from "./row";

const LETTER_Q: u32 = 0x71;
const LETTER_W: u32 = 0x77;
const LOWER_CASE: u32 = 0x20202020;
// "quat", and parts of "orientation", "rotation" and "attitude".
const QUAT: u32 = 0x74617571;
const NTAT: u32 = 0x7461746e;
const OTAT: u32 = 0x7461746f;
const ATTI: u32 = 0x69747461;
const MOST_COPIED_BYTES: u32 = 1000;

/** The row's paths have just been paired. What it is true of once, it is seldom true of again. */
export function mayNameNewQuaternion(port: u32, row: u32, name: u32, end: u32): bool {
  if (!load<bool>(port, PORT_CHECKS_NAMES)) return false;
  let hash: u64 = 0;
  for (; name < end; name += NAME_BYTES) {
    const start = load<u32>(name, NAME_START);
    const length = load<u32>(name, NAME_LENGTH);
    const value = cellStart(row, load<u32>(name, NAME_VALUE));
    const arrayEnd = byteAt(value) == OPEN_BRACKET ? cellEnd(row, load<u32>(name, NAME_VALUE)) : value;
    const object = find(value, arrayEnd, OPEN_BRACE);
    if (mayBeInQuaternion(start, length, true) || mayBeInQuaternion(object, arrayEnd - object, false))
      hash = mix(mix(hash, hashOfBytes(start, length)), hashOfShape(value, arrayEnd));
  }
  const seen = port + (u32(hash >> 48) % SEEN_HASHES) * 8;
  if (!hash || load<u64>(seen, PORT_SEEN) == hash) return false;
  store<u64>(seen, hash, PORT_SEEN);
  return true;
}

/** Of all in an array that its paths go by: its brackets, commas and keys. */
function hashOfShape(at: u32, end: u32): u64 {
  let hash: u64 = 0;
  while (at < end) {
    const byte = byteAt(at);
    const after = byte == QUOTE ? skipString(at) : at + 1;
    if (byte == COMMA || opens(byte) || byteAt(after) == COLON) hash = mixBytes(hash, at, after - at);
    at = after;
  }
  return hash;
}

/** Of a path, or of the text of objects in an array. */
function mayBeInQuaternion(start: u32, length: u32, isPath: bool): bool {
  for (let at = start, end = start + length; at < end; at++) {
    const word = load<u32>(at) | LOWER_CASE;
    if (word == QUAT || word == NTAT || word == OTAT || word == ATTI) return true;
    const letter = lowerAt(at);
    if ((letter != LETTER_Q && letter != LETTER_W) || (at + 1 < end && isLetter(byteAt(at + 1)))) continue;
    if (
      letter == LETTER_Q ? at == start || !isLetter(byteAt(at - 1)) : !isPath || hasOtherAxes(start, length, at - start)
    )
      return true;
  }
  return false;
}

/** Whether there are paths with x, y and z in place of this w. */
function hasOtherAxes(start: u32, length: u32, place: u32): bool {
  if (length > MOST_COPIED_BYTES) return true;
  const path = Scratch.texts;
  memory.copy(path, start, length);
  for (let letter = LETTER_W + 1; letter <= LETTER_W + 3; letter++) {
    store<u8>(path + place, letter);
    if (hasName(path, length)) continue;
    store<u8>(path + place, letter & ~LOWER_CASE);
    if (!hasName(path, length)) return false;
  }
  return true;
}
