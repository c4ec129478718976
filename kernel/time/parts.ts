// The parts of the date being read, and the readers of single parts. Each reader moves `at` only if it succeeds.
import { ZONE_ABBREVIATIONS } from "../../src/core/time/abbreviations";
import {
  COLON,
  COMMA,
  MINUS,
  PLUS,
  POINT,
  SPACE,
  ZERO,
  byteAt,
  isDigit,
  isLetter,
  lowerAt,
  skipDigits,
} from "../bytes";
import { Rounding, billionths } from "./number";

export class Parts {
  static at: u32 = 0;
  static end: u32 = 0;
  static year: i32 = 0;
  static month: i32 = 0;
  static day: i32 = 0;
  static dayOfYear: i32 = 0;
  static hour: i32 = 0;
  static minute: i32 = 0;
  static second: i32 = 0;
  static nanosecond: i64 = 0;
  /** 0 for a.m., 12 for p.m., and -1 on a 24-hour clock. */
  static halfDay: i32 = 0;
  static zoned: bool = false;
  static offset: i32 = 0;
  static isAbbreviated: bool = false;
  /** Seconds since 1970, where a pattern gives those in place of a date. */
  static epoch: i64 = 0;
  /** Where two-digit seconds and their fraction lie, if the text has them. */
  static secondsStart: u32 = 0;
  static secondsEnd: u32 = 0;
}

const MONTHS = "january february march april may june july august september october november december";
const WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday";

export function begin(start: u32, end: u32): void {
  Parts.at = start;
  Parts.end = end;
  Parts.year = 1970;
  Parts.month = Parts.day = 1;
  Parts.hour = Parts.minute = Parts.second = Parts.offset = 0;
  Parts.nanosecond = Parts.epoch = 0;
  Parts.halfDay = Parts.dayOfYear = -1;
  Parts.zoned = Parts.isAbbreviated = false;
  Parts.secondsStart = Parts.secondsEnd = 0;
}

export function peek(): u32 {
  return Parts.at < Parts.end ? byteAt(Parts.at) : 0;
}

export function take(byte: u32): bool {
  if (peek() != byte) return false;
  Parts.at++;
  return true;
}

export function skipSpaces(): void {
  do Parts.at += wideSpaceLength();
  while (take(SPACE));
}

/** Some locales put a no-break space before the clock, or a narrow one before AM and PM. */
export function wideSpaceLength(): u32 {
  if (peek() == 0xc2) return byteAt(Parts.at + 1) == 0xa0 ? 2 : 0;
  return peek() == 0xe2 && load<u16>(Parts.at + 1) == 0xaf80 ? 3 : 0;
}

export function digitsAhead(): i32 {
  return i32(min(skipDigits(Parts.at), Parts.end) - Parts.at);
}

/** Up to `most` digits, or -1 if there is none. */
export function takeNumber(most: i32): i32 {
  if (!isDigit(peek())) return -1;
  let value = 0;
  for (; most > 0 && isDigit(peek()); most--) value = value * 10 + i32(byteAt(Parts.at++) - ZERO);
  return value;
}

export function fullYear(year: i32): i32 {
  return year + (year < 69 ? 2000 : 1900);
}

export function takeSeconds(): bool {
  const start = Parts.at;
  Parts.second = takeNumber(2);
  if (Parts.at == start + 2) {
    Parts.secondsStart = start;
    Parts.secondsEnd = Parts.at;
  }
  return Parts.second >= 0;
}

/** Seconds since 1970, but for the last `spared` digits. */
export function takeEpoch(spared: i32): bool {
  const digits = digitsAhead() - spared;
  if (digits < 1 || digits > 11) return false;
  for (const end = Parts.at + digits; Parts.at < end;) Parts.epoch = Parts.epoch * 10 + i64(byteAt(Parts.at++) - ZERO);
  return (Parts.zoned = true);
}

/** Up to `most` digits of a fraction of a second, rounded to nine. */
export function takeFraction(most: i32 = i32.MAX_VALUE): bool {
  const digits = min(digitsAhead(), most);
  if (digits == 0) return false;
  Parts.nanosecond = billionths(Parts.at, min(digits, 9)) + i64(digits > 9 && byteAt(Parts.at + 9) >= ZERO + 5);
  if (digits > 9) Rounding.hasHappened = true;
  const mark = byteAt(Parts.at - 1);
  if (Parts.secondsEnd == Parts.at - 1 && (mark == POINT || mark == COMMA)) Parts.secondsEnd = Parts.at + digits;
  else Parts.secondsStart = 0;
  Parts.at += digits;
  return true;
}

export function takeMonthName(): bool {
  Parts.month = takeName(MONTHS);
  return Parts.month > 0;
}

export function takeWeekday(): bool {
  return takeName(WEEKDAYS) > 0;
}

/** The number of the name that the next three or more letters begin, or 0. */
function takeName(names: string): i32 {
  let length = 0;
  while (Parts.at + length < Parts.end && isLetter(byteAt(Parts.at + length))) length++;
  if (length < 3) return 0;
  for (let index = 0, number = 1; index < names.length; index++, number++) {
    let same = 0;
    while (same < length && u32(names.charCodeAt(index + same)) == lowerAt(Parts.at + same)) same++;
    if (same == length) {
      Parts.at += length;
      return number;
    }
    while (index < names.length && u32(names.charCodeAt(index)) != SPACE) index++;
  }
  return 0;
}

export function takeWord(word: string): bool {
  if (Parts.at + word.length > Parts.end) return false;
  for (let index = 0; index < word.length; index++) {
    if (lowerAt(Parts.at + index) != u32(word.charCodeAt(index))) return false;
  }
  Parts.at += word.length;
  return true;
}

export function takeHalfDay(): bool {
  if (takeWord("am") || takeWord("a.m.")) Parts.halfDay = 0;
  else if (takeWord("pm") || takeWord("p.m.")) Parts.halfDay = 12;
  return Parts.halfDay >= 0;
}

/** `Z`, `UTC`, `GMT`, an offset, or one of the names with an offset, which then counts. */
export function takeZone(): bool {
  Parts.zoned = takeWord("z") || takeWord("utc") || takeWord("gmt");
  const sign = peek();
  if ((sign != PLUS && sign != MINUS) || !isDigit(byteAt(Parts.at + 1))) return Parts.zoned;
  const start = Parts.at++;
  const hours = takeNumber(2);
  const minutes = take(COLON) || digitsAhead() > 0 ? (digitsAhead() == 2 ? takeNumber(2) : 99) : 0;
  if (hours > 23 || minutes > 59) {
    Parts.at = start;
    return false;
  }
  Parts.offset = (sign == MINUS ? -60 : 60) * (hours * 60 + minutes);
  return (Parts.zoned = true);
}

export function takeAbbreviation(): bool {
  const known = ZONE_ABBREVIATIONS;
  let length = 0;
  while (Parts.at + length < Parts.end && isLetter(byteAt(Parts.at + length))) length++;
  for (let index = 0; length > 0 && index < known.length; index++) {
    let same = 0;
    while (same < length && u32(known.charCodeAt(index + same)) == byteAt(Parts.at + same)) same++;
    if (same == length && !isLetter(u32(known.charCodeAt(index + same)))) {
      Parts.at += length;
      return (Parts.isAbbreviated = true);
    }
    while (index < known.length && u32(known.charCodeAt(index)) != SPACE) index++;
  }
  return false;
}
