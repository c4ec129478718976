// Respells the fields of a time, which stand with spaces between, as one cell would have it. `joinTimeFields` is its twin.
import { COLON, MINUS, POINT, SPACE, ZERO, byteAt, put, skipDigits } from "../bytes";

/** Works in place, and returns the new end. */
export function joinFields(start: u32, end: u32, count: u32): u32 {
  let spaces: u32 = 0;
  let last = start;
  for (let at = start; at < end; at++) {
    if (byteAt(at) != SPACE) continue;
    spaces++;
    last = at + 1;
  }
  if (spaces != count - 1) return end;
  if (count > 2) return joinCalendarFields(start, end, count);
  const digits = end - last;
  if (digits == 0 || skipDigits(last) != end) return end;
  if (skipDigits(start) != last - 1 || isCompactDate(start, last - 1)) {
    // An hour, as 9 or 900.
    if (digits == 3) return padLeft(last, end, 4);
    return digits > 2 ? end : put(put(put(end, COLON), ZERO), ZERO);
  }
  if (digits > 9 || last - 1 == start) return end;
  store<u8>(last - 1, POINT);
  return padLeft(last, end, 9);
}

function padLeft(start: u32, end: u32, length: u32): u32 {
  const zeros = length - (end - start);
  for (let at = start + length; at > start; at--) store<u8>(at - 1, at > start + zeros ? byteAt(at - 1 - zeros) : ZERO);
  return start + length;
}

function isCompactDate(start: u32, end: u32): bool {
  const century = twoDigitsAt(start);
  const isMonthAndDay = twoDigitsAt(start + 4) - 1 < 12 && twoDigitsAt(start + 6) - 1 < 31;
  return end - start == 8 && (century == 19 || century == 20) && isMonthAndDay;
}

function twoDigitsAt(at: u32): u32 {
  return (byteAt(at) - ZERO) * 10 + byteAt(at + 1) - ZERO;
}

/** A year, a month and a day, and perhaps an hour, a minute and a second. */
function joinCalendarFields(start: u32, end: u32, count: u32): u32 {
  let at = skipDigits(start);
  if (at != start + 4 || count > 6) return end;
  for (let field: u32 = 1; field < count; field++) {
    const next = skipDigits(at + 1);
    if (byteAt(at) != SPACE || next - at - 2 > 1) return end;
    at = next;
  }
  if (count == 6 && byteAt(at) == POINT) at = skipDigits(at + 1);
  if (at != end) return end;
  at = start;
  for (let field: u32 = 1; field < count; field++) {
    at = skipDigits(at);
    store<u8>(at++, field < 3 ? MINUS : field == 3 ? 0x54 : COLON);
  }
  return end;
}
