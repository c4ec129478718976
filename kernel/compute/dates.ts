// Reads dates into a vector, by the settings of `useTimeSettings`. `FieldDates.read` is the twin.
import { IS_ZONED, TAG_TEXT, TAG_UNREAD, VECTOR_STATE } from "../../src/core/expressions/layout";
import { KIND_MASK, LOCAL_DATE, NO_TIME, ROW_HIGH, ROW_LOW, ZONED_DATE } from "../../src/core/rows/layout";
import { CAPITAL_Z, QUOTE, byteAt, digitBits, isLetter } from "../bytes";
import { forgetDate, lastOffset, readSameMinute } from "../time/date";
import { readTime } from "../time/index";
import { setDate, setEntry, spellingEndAt, spellingStartAt, tagAt } from "./vector";

const MOST_DATE_BYTES: u32 = 1000;

/** Makes dates of the texts that are full dates. One that is too short, or some other kind of time, becomes UNREAD. */
export function readDates(vector: u32, count: u32, leastLength: u32): void {
  const time = vector + VECTOR_STATE;
  for (let index: u32 = 0; index < count; index++) {
    if (tagAt(vector, index) != TAG_TEXT) continue;
    const start = spellingStartAt(vector, index);
    const end = spellingEndAt(vector, index);
    const kind = mayHaveDigit(start, end) ? kindOf(time, start, end) : NO_TIME;
    if (kind >= NO_TIME) continue;
    const isLong = end - start - 2 * u32(byteAt(start) == QUOTE) >= leastLength;
    if (isLong && (kind == ZONED_DATE || (kind == LOCAL_DATE && !mayNameZone(start, end)))) {
      const flags = kind == ZONED_DATE ? IS_ZONED : 0;
      setDate(vector, index, load<f64>(time, ROW_HIGH), load<f64>(time, ROW_LOW), flags ? lastOffset() : 0, flags);
    } else setEntry(vector, index, TAG_UNREAD, NaN);
  }
}

/** Reads a cell into `time`. No minute is remembered past another text, so `lastOffset` holds for it. */
export function kindOf(time: u32, start: u32, end: u32): i32 {
  const quotes = u32(byteAt(start) == QUOTE);
  if (end - start > MOST_DATE_BYTES) return NO_TIME;
  const status = readSameMinute(time, start + quotes, end - quotes);
  if (status) return status & KIND_MASK;
  forgetDate();
  return readTime(time, start + quotes, end - quotes) & KIND_MASK;
}

function mayHaveDigit(start: u32, end: u32): bool {
  return end - start > 16 || u32(ctz(digitBits(v128.load(start)))) < end - start;
}

/** Whether its last letters are three capitals, as in CET. */
export function mayNameZone(start: u32, end: u32): bool {
  while (end > start && !isLetter(byteAt(end - 1))) end--;
  return end - start >= 3 && isCapital(byteAt(end - 1)) && isCapital(byteAt(end - 2)) && isCapital(byteAt(end - 3));
}

function isCapital(byte: u32): bool {
  return isLetter(byte) && byte <= CAPITAL_Z;
}
