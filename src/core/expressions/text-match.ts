// `=~`. To make a string of each cell costs several times as much as to match it, so one string is made of many.
import { THRESHOLDS } from "../thresholds.js";
import { NO_TEXT, VECTOR_ROWS } from "./layout.js";
import { type Evaluate, reachOf, Tag, type Vector } from "./vector.js";

/** About so many texts are joined in the time that it takes to read one alone. */
const JOINED_FOR_ONE = 16;

export function compileMatch(pattern: RegExp, evaluate: Evaluate, out: Vector): Evaluate {
  const { memory } = out;
  const bounds = memory.newList(VECTOR_ROWS * 2);
  const room = memory.allocate(THRESHOLDS.joinedTextBytes);
  return (rows) => {
    const found = evaluate(rows);
    const reach = reachOf(rows);
    const isJoined = rows.length * JOINED_FOR_ONE >= reach && found.has(Tag.TEXT, 0, reach);
    let [joined, end] = ["", 0];
    for (let at = 0; at < rows.length; at++) {
      const index = rows[at];
      if (isJoined && index >= end) {
        end = memory.kernel.joinTexts(found.address, index, reach, bounds.byteOffset, room.start, room.end);
        joined = memory.bytes.toString("utf8", room.start, memory.kernel.madeEnd() >>> 0);
      }
      const start = isJoined ? bounds[index * 2] : NO_TEXT;
      if (start !== NO_TEXT) out.setBoolean(index, pattern.test(joined.slice(start, bounds[index * 2 + 1])));
      else out.setBoolean(index, !found.isEmptyAt(index) && pattern.test(found.textAt(index)));
    }
    return out;
  };
}
