// A date as seconds since 1970. Neighbouring rows mostly differ in their seconds alone, so the text around the seconds
// is remembered, and a row that repeats it skips the calendar.
import {
  ABBREVIATED_ZONE,
  AMBIGUOUS_DATE,
  IMPOSSIBLE_DATE,
  KIND_MASK,
  LOCAL_DATE,
  NO_TIME,
  ROW_HIGH,
  ROW_LOW,
  YEARLESS_DATE,
  ZONED_DATE,
} from "../../src/core/rows/layout";
import { COMMA, POINT, ZERO, byteAt, copy, countDigits, isSame } from "../bytes";
import { Scratch } from "../scratch";
import { readFormatted } from "./format";
import { billionths } from "./number";
import { Parts, begin } from "./parts";
import { readSpelling } from "./spellings";

const MOST_REMEMBERED: u32 = 48;

/** The minute that is remembered, and the lengths of the parts of its text. */
export class Minute {
  static high: f64 = 0;
  static low: f64 = 0;
  static beforeLength: u32 = 0;
  static secondsLength: u32 = 0;
  static afterLength: u32 = 0;
}

let rememberedStatus = 0;

export function forgetDate(): void {
  rememberedStatus = 0;
}

/** The status of a date in the remembered minute, or 0. */
export function readSameMinute(row: u32, start: u32, end: u32): i32 {
  const seconds = start + Minute.beforeLength;
  const after = end - Minute.afterLength;
  if (rememberedStatus == 0 || after != seconds + Minute.secondsLength) return 0;
  if (
    !isSame(start, Scratch.beforeSeconds, Minute.beforeLength) ||
    !isSame(after, Scratch.afterSeconds, Minute.afterLength)
  )
    return 0;
  const tens = byteAt(seconds) - ZERO;
  const units = byteAt(seconds + 1) - ZERO;
  if (tens > 5 || units > 9) return 0;
  let nanosecond: i64 = 0;
  if (Minute.secondsLength > 2) {
    const mark = byteAt(seconds + 2);
    if ((mark != POINT && mark != COMMA) || countDigits(seconds + 3) != Minute.secondsLength - 3) return 0;
    nanosecond = billionths(seconds + 3, Minute.secondsLength - 3);
  }
  storeTime(row, i32(tens * 10 + units), nanosecond);
  return rememberedStatus;
}

export function readDate(row: u32, start: u32, end: u32, pattern: u32, order: i32): i32 {
  begin(start, end);
  let status = pattern ? readFormatted(pattern) : readSpelling(order);
  if (status == NO_TIME) return status;
  // Leap years, so that any day exists. `src/core/time/yearless.ts` moves it to its own.
  if (status == YEARLESS_DATE) Parts.year = Parts.dayOfYear < 0 ? 1972 : 1968;
  if (!isPossible()) return IMPOSSIBLE_DATE;
  if ((status & KIND_MASK) == AMBIGUOUS_DATE) return status;
  if (Parts.zoned) status += ZONED_DATE - LOCAL_DATE;
  else if (Parts.isAbbreviated) status |= ABBREVIATED_ZONE;
  const hour = Parts.halfDay < 0 ? Parts.hour : (Parts.hour % 12) + Parts.halfDay;
  const days = Parts.dayOfYear < 0 ? daysSince1970(Parts.month, Parts.day) : daysSince1970(1, Parts.dayOfYear);
  const minute = f64(days) * 86400 + f64(hour * 3600 + Parts.minute * 60 - Parts.offset) + f64(Parts.epoch);
  Minute.high = floor(minute / 1e6);
  Minute.low = (minute - Minute.high * 1e6) * 1e9;
  storeTime(row, Parts.second, Parts.nanosecond);
  remember(start, end, status);
  return status;
}

/** The offset from UTC, in seconds, of the last date read. */
export function lastOffset(): i32 {
  return Parts.offset;
}

function remember(start: u32, end: u32, status: i32): void {
  Minute.beforeLength = Parts.secondsStart - start;
  Minute.afterLength = end - Parts.secondsEnd;
  Minute.secondsLength = Parts.secondsEnd - Parts.secondsStart;
  const fits =
    Parts.secondsStart != 0 &&
    max(Minute.beforeLength, Minute.afterLength) <= MOST_REMEMBERED &&
    Minute.secondsLength <= 12;
  rememberedStatus = fits && Parts.hour < 24 ? status : 0;
  if (!fits) return;
  copy(Scratch.beforeSeconds, start, Minute.beforeLength);
  copy(Scratch.afterSeconds, Parts.secondsEnd, Minute.afterLength);
}

function storeTime(row: u32, second: i32, nanosecond: i64): void {
  const low = Minute.low + f64(i64(second) * 1000000000 + nanosecond);
  const carries = low >= 1e15;
  store<f64>(row, carries ? Minute.high + 1 : Minute.high, ROW_HIGH);
  store<f64>(row, carries ? low - 1e15 : low, ROW_LOW);
}

function isPossible(): bool {
  const month = Parts.month;
  if (month < 1 || month > 12 || Parts.day < 1) return false;
  if (Parts.day > daysSince1970(month + 1, 1) - daysSince1970(month, 1)) return false;
  if (Parts.dayOfYear == 0 || Parts.dayOfYear > daysSince1970(13, 1) - daysSince1970(1, 1)) return false;
  if (Parts.minute > 59 || Parts.second > 59) return false;
  if (Parts.halfDay >= 0) return Parts.hour <= 12;
  return Parts.hour < 24 || (Parts.hour == 24 && Parts.minute + Parts.second == 0 && Parts.nanosecond == 0);
}

/** Counts in years that begin in March, which puts the leap day last. */
function daysSince1970(month: i32, day: i32): i32 {
  const year = Parts.year + 400 - i32(month <= 2);
  const sinceMarch = month <= 2 ? month + 9 : month - 3;
  return year * 365 + year / 4 - year / 100 + year / 400 + (153 * sinceMarch + 2) / 5 + day - 865566;
}
