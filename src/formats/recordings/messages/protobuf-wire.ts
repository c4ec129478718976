// Protobuf without its schema: numbered fields, each of which says how to find its end.
import { type Cursor, Malformed } from "./cursor.js";

export const [VARINT, FIXED_64, SIZED, FIXED_32] = [0, 1, 2, 5];
const [GROUP_START, GROUP_END] = [3, 4];

/** Where one value is. That of a sized one is without its length. */
export interface Span {
  wire: number;
  start: number;
  end: number;
}

/** The halves of the varint that was read last, without a sign. */
export const varint = { high: 0, low: 0 };

/** Gives it too, which is exact if it could be a length. */
export function readVarint(cursor: Cursor): number {
  let low = 0;
  let high = 0;
  for (let shift = 0; shift < 70; shift += 7) {
    const byte = cursor.bytes[cursor.take(1)];
    const bits = byte & 0x7f;
    if (shift < 32) low |= bits << shift;
    if (shift >= 28) high |= shift === 28 ? bits >> 4 : bits << (shift - 32);
    if (byte < 0x80) return (varint.high = high >>> 0) * 2 ** 32 + (varint.low = low >>> 0);
  }
  throw new Malformed("it has a number that does not end");
}

/** Visits the fields from the cursor to its end, but for those in groups, which are obsolete. */
export function eachField(cursor: Cursor, visit: (number: number, span: Span) => void): void {
  let groups = 0;
  while (cursor.left > 0) {
    const tag = readVarint(cursor);
    const wire = tag & 7;
    if (tag < 8 || tag >= 2 ** 32 || wire > FIXED_32 || (wire === GROUP_END && groups === 0))
      throw new Malformed("it is not protobuf");
    let start = cursor.at;
    if (wire === GROUP_START || wire === GROUP_END) groups += wire === GROUP_START ? 1 : -1;
    else if (wire === VARINT) readVarint(cursor);
    else start = cursor.take(wire === SIZED ? readVarint(cursor) : wire === FIXED_64 ? 8 : 4);
    if (groups === 0 && wire !== GROUP_END) visit(tag >>> 3, { wire, start, end: cursor.at });
  }
  if (groups > 0) throw new Malformed("it ends in the middle of a field");
}

export function moveTo(cursor: Cursor, { start, end }: Span): Cursor {
  cursor.at = start;
  cursor.end = end;
  return cursor;
}
