// Takes arrays of JSON apart for a plot, whatever their shapes. `Sampler.addValue` is the twin.
import { VECTOR_ROWS } from "../../src/core/expressions/layout";
import {
  NODE_ELEMENTS,
  NODE_ID,
  NODE_IS_WANTED,
  NODE_KEY,
  NODE_KEY_LENGTH,
  NODE_LAST_OBJECT,
  NODE_MEMBERS,
  NODE_MOST_ELEMENTS,
  NODE_NEXT,
  PART_BYTES,
  PART_NODE,
  PART_PLACE,
  PARTS_FIRST,
} from "../../src/operators/plot/layout";
import { BACKSLASH, CLOSE_BRACE, CLOSE_BRACKET, OPEN_BRACE, OPEN_BRACKET, QUOTE, byteAt, isSame } from "../bytes";
import { skipString } from "../decode/json-value";
import { skipScalar, skipValue } from "../json-walk";
import { cellStart } from "../make/row";
import { readScalar } from "./elements";
import { rowAt } from "./steps";

let parts: u32 = 0;
let values: u32 = 0;
let count: u32 = 0;
let place: u32 = 0;
/** Numbers the objects, so that a key is known when it comes again in one. */
let objects: u32 = 0;

/**
 * Lists the parts of each row's array. Returns the first place that it has left: the row has no array, one that does not
 * fit, or a part that has no node or is not plain. The rows must all have one schema.
 */
export function listParts(rows: u32, from: u32, to: u32, cell: u32, root: u32, list: u32, vector: u32): u32 {
  parts = list + PARTS_FIRST;
  values = vector;
  store<u32>(list, (count = 0));
  for (place = from; place < to; place++) {
    const start = cellStart(rowAt(rows, place), cell);
    if (byteAt(start) != OPEN_BRACKET || !listValue(start, root)) break;
    store<u32>(list, count);
  }
  return place;
}

// These return the end of the value, or 0.
function listValue(at: u32, node: u32): u32 {
  if (!load<bool>(node, NODE_IS_WANTED)) return skipValue(at);
  if (count == VECTOR_ROWS) return 0;
  const byte = byteAt(at);
  if (byte == OPEN_BRACKET) return listArray(at, node);
  if (byte == OPEN_BRACE) return listObject(at, node);
  // A string may spell an array.
  if (byte == QUOTE && (byteAt(at + 1) == OPEN_BRACKET || byteAt(at + 1) == BACKSLASH)) return 0;
  return listWhole(at, skipScalar(at), node);
}

function listArray(start: u32, node: u32): u32 {
  const before = count;
  addPart(~load<u32>(node, NODE_ID));
  if (byteAt(start + 1) == CLOSE_BRACKET) return start + 2;
  let at = start;
  let element = load<u32>(node, NODE_ELEMENTS);
  let room = load<u32>(node, NODE_MOST_ELEMENTS);
  for (; element && room > 0 && byteAt(at) != CLOSE_BRACKET; element = load<u32>(element, NODE_NEXT), room--)
    if (!(at = listValue(at + 1, element))) return 0;
  if (byteAt(at) == CLOSE_BRACKET) return at + 1;
  for (; room > 0; room--) if (byteAt((at = skipValue(at + 1))) == CLOSE_BRACKET) return 0;
  count = before;
  return listWhole(start, skipValue(start), node);
}

function listObject(at: u32, node: u32): u32 {
  const object = ++objects;
  addPart(~load<u32>(node, NODE_ID));
  if (byteAt(at + 1) == CLOSE_BRACE) return at + 2;
  const first = load<u32>(node, NODE_MEMBERS);
  for (let likely = first; byteAt(at) != CLOSE_BRACE;) {
    const colon = skipString(at + 1);
    let member = findMember(likely, 0, at + 1, colon);
    if (!member) member = findMember(first, likely, at + 1, colon);
    if (!member || load<u32>(member, NODE_LAST_OBJECT) == object) return 0;
    store<u32>(member, object, NODE_LAST_OBJECT);
    if (!(at = listValue(colon + 1, member))) return 0;
    likely = load<u32>(member, NODE_NEXT);
  }
  return at + 1;
}

function listWhole(start: u32, end: u32, node: u32): u32 {
  readScalar(start, end, true, values, count);
  addPart(load<u32>(node, NODE_ID));
  return end;
}

function addPart(node: u32): void {
  const part = parts + count++ * PART_BYTES;
  store<u32>(part, node, PART_NODE);
  store<u32>(part, place, PART_PLACE);
}

function findMember(member: u32, last: u32, key: u32, keyEnd: u32): u32 {
  for (; member != last; member = load<u32>(member, NODE_NEXT))
    if (load<u32>(member, NODE_KEY_LENGTH) == keyEnd - key && isSame(member + NODE_KEY, key, keyEnd - key))
      return member;
  return 0;
}
