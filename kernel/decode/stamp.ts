// Puts the times of --stamp before the lines of a table that are plainly rows. `TableStamper.stamp` is the twin.
import {
  STAMP_GROWTH,
  STAMPING_AT,
  STAMPING_DELIMITER,
  STAMPING_END,
  STAMPING_HAS_QUOTES,
  STAMPING_HEADER,
  STAMPING_HEADER_LENGTH,
  STAMPING_NEXT,
} from "../../src/core/rows/stamping-layout";
import { CAPITAL_Z, HASH, LINE_FEED, PERCENT, QUOTE, RETURN, SPACE, byteAt, copy, isSame, put } from "../bytes";
import { spellDate } from "../encode/time";
import { find, findLineEnd, skipBlanks } from "../text";

/** Where the fraction of a date begins, and ".0000000" as a little-endian word. */
const FRACTION = 19;
const NO_FRACTION: u64 = 0x303030303030302e;

/** Goes on until the text ends, in a zero, or the next line is not plain or does not fit. Returns the end of what it wrote. */
export function stampRows(task: u32, out: u32, outEnd: u32): u32 {
  const end = load<u32>(task, STAMPING_END);
  let at = load<u32>(task, STAMPING_AT);
  let stamp = load<f64>(task, STAMPING_NEXT);
  for (; at < end; stamp++) {
    const lineEnd = findLineEnd(at, end);
    const next = min(lineEnd + 1 + u32(byteAt(lineEnd) == RETURN && byteAt(lineEnd + 1) == LINE_FEED), end);
    if (next - at + STAMP_GROWTH > outEnd - out || !isPlainRow(task, at, lineEnd)) break;
    store<u64>(out, NO_FRACTION, FRACTION);
    spellStamp(out, stamp);
    out = copy(put(put(out + STAMP_GROWTH - 2, CAPITAL_Z), load<u32>(task, STAMPING_DELIMITER)), at, next - at);
    at = next;
  }
  store<u32>(task, at, STAMPING_AT);
  store<f64>(task, stamp, STAMPING_NEXT);
  return out;
}

/** Without its zone. Returns the end of as many places as it needs, of which it has written nine unless there are none. */
export function spellStamp(out: u32, microseconds: f64): u32 {
  const high = floor(microseconds / 1e12);
  return spellDate(out, high, (microseconds - high * 1e12) * 1000, 9, 0);
}

function isPlainRow(task: u32, start: u32, end: u32): bool {
  const first = byteAt(skipBlanks(start));
  if (first <= SPACE || first == HASH || first == PERCENT) return false;
  const length = end - start;
  if (length == load<u32>(task, STAMPING_HEADER_LENGTH) && isSame(start, load<u32>(task, STAMPING_HEADER), length))
    return false;
  return !load<bool>(task, STAMPING_HAS_QUOTES) || closesQuotes(start, end, load<u32>(task, STAMPING_DELIMITER));
}

/** Whether every quote lies within a cell that begins with one, and is closed. */
function closesQuotes(start: u32, end: u32, delimiter: u32): bool {
  for (let at = find(start, end, QUOTE); at < end; at = find(at + 1, end, QUOTE)) {
    if (at > start && byteAt(at - 1) != delimiter && byteAt(at - 1) != QUOTE) return false;
    if ((at = find(at + 1, end, QUOTE)) == end) return false;
  }
  return true;
}
