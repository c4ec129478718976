// The usual spellings of a date and a time of day, recognised by their form.
import {
  AMBIGUOUS_DATE,
  DAY_FIRST,
  EITHER_FIRST,
  LOCAL_DATE,
  MONTH_FIRST,
  NO_TIME,
  TIME_OF_DAY,
  YEARLESS_DATE,
} from "../../src/core/rows/layout";
import {
  AT_SIGN,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  MINUS,
  OPEN_BRACKET,
  POINT,
  SLASH,
  SPACE,
  UNDERSCORE,
  byteAt,
  isDigit,
  isLetter,
} from "../bytes";
import {
  Parts,
  digitsAhead,
  fullYear,
  peek,
  skipSpaces,
  take,
  takeAbbreviation,
  takeFraction,
  takeHalfDay,
  takeMonthName,
  takeNumber,
  takeSeconds,
  takeWeekday,
  takeWord,
  takeZone,
  wideSpaceLength,
} from "./parts";

/** Fills in the parts. Returns a status, in which a zoned date still counts as local. */
export function readSpelling(order: i32): i32 {
  const digits = digitsAhead();
  if (digits > 0 && digits <= 2 && byteAt(Parts.at + digits) == COLON) {
    return takeClock() && Parts.at == Parts.end && !Parts.zoned ? TIME_OF_DAY : NO_TIME;
  }
  if (takeWeekday()) skipPunctuation();
  const status = takeDate(order);
  if (status == NO_TIME || Parts.at == Parts.end) return status;
  const isIso = take(0x54) || take(0x74);
  if (isIso && takeLoneHour()) return status;
  if (!isIso && !take(UNDERSCORE) && !take(COLON)) {
    if (peek() != COMMA && peek() != SPACE && wideSpaceLength() == 0) return NO_TIME;
    skipPunctuation();
    if (take(AT_SIGN) || takeWord("at ")) skipSpaces();
  }
  if (!takeClock()) return NO_TIME;
  if (Parts.zoned) skipZoneName();
  else if (takeAbbreviation()) skipSpaces();
  if (Parts.year < 0 && digitsAhead() == 4) Parts.year = takeNumber(4);
  if (Parts.at != Parts.end) return NO_TIME;
  return Parts.year >= 0 ? status : Parts.zoned ? NO_TIME : YEARLESS_DATE;
}

/** `09`, `09Z` or `09+01:00`, up to the end. `09-30` is half past nine. */
function takeLoneHour(): bool {
  const start = Parts.at;
  const digits = digitsAhead();
  if (digits == 0 || digits > 2 || byteAt(start + digits) == COLON) return false;
  if (byteAt(start + digits) == MINUS && Parts.end == start + digits + 3) return false;
  Parts.hour = takeNumber(2);
  takeZone();
  if (Parts.at == Parts.end) return true;
  Parts.at = start;
  Parts.offset = 0;
  return (Parts.zoned = false);
}

/** After an offset, a name in brackets adds nothing: `+01:00[Europe/Berlin]`, `GMT+0100 (CET)`. Nor does what Go adds. */
function skipZoneName(): void {
  const last = byteAt(Parts.end - 1);
  if ((peek() == OPEN_BRACKET && last == CLOSE_BRACKET) || (peek() == 0x28 && last == 0x29)) Parts.at = Parts.end;
  else if (Parts.at < Parts.end) skipGoSuffix();
}

/** As in `+0100 CET`, `+0400 +04` and `+0000 UTC m=+0.25`. */
function skipGoSuffix(): void {
  const offset = Parts.offset;
  if (byteAt(Parts.at - 1) != SPACE || !isDigit(byteAt(Parts.at - 2))) return;
  if (isLetter(peek()) ? takeWord("utc") || takeWord("gmt") || takeAbbreviation() : takeZone()) skipSpaces();
  Parts.offset = offset;
  Parts.zoned = true;
  if (takeWord("m=")) Parts.at = Parts.end;
}

function skipOrdinal(): void {
  if (!takeWord("st") && !takeWord("nd") && !takeWord("rd")) takeWord("th");
}

function skipPunctuation(): void {
  take(POINT);
  if (!take(MINUS) && !take(SLASH)) take(COMMA);
  skipSpaces();
}

function takeDate(order: i32): i32 {
  const digits = digitsAhead();
  if (digits == 0) return takeNamedMonthFirst();
  if (digits == 4 || digits == 8) return takeYearFirst(digits == 8);
  if (digits > 2) return NO_TIME;
  const first = takeNumber(2);
  const separator = peek();
  if (!isDigit(byteAt(Parts.at + 1))) {
    Parts.day = first;
    skipOrdinal();
    skipPunctuation();
    return takeMonthName() ? takeYearIfNext(true) : NO_TIME;
  }
  if (!take(POINT) && !take(SLASH) && !take(MINUS)) return NO_TIME;
  const second = takeNumber(2);
  if (!take(separator)) return NO_TIME;
  // 24-01-05 may as well begin with its year, so it is read only in a stated order.
  if (separator == MINUS && digitsAhead() == 2 && order == 0) return NO_TIME;
  if (!takeYear()) return NO_TIME;
  return placeDayAndMonth(first, second, separator == POINT ? DAY_FIRST : order);
}

function placeDayAndMonth(first: i32, second: i32, order: i32): i32 {
  const monthFirst = order == MONTH_FIRST || (order == 0 && second > 12);
  Parts.day = monthFirst ? second : first;
  Parts.month = monthFirst ? first : second;
  if (order != 0) return LOCAL_DATE;
  if (Parts.day > 12) return LOCAL_DATE | (monthFirst ? MONTH_FIRST : DAY_FIRST);
  return first == second ? AMBIGUOUS_DATE | EITHER_FIRST : AMBIGUOUS_DATE;
}

function takeYearFirst(compact: bool): i32 {
  Parts.year = takeNumber(4);
  const separator = peek();
  if (!compact && !take(MINUS) && !take(SLASH) && !take(POINT)) return NO_TIME;
  if (!takeMonthName()) Parts.month = takeNumber(2);
  if (!compact && !take(separator)) return NO_TIME;
  Parts.day = takeNumber(2);
  return Parts.month < 0 || Parts.day < 0 ? NO_TIME : LOCAL_DATE;
}

function takeNamedMonthFirst(): i32 {
  if (!takeMonthName()) return NO_TIME;
  skipPunctuation();
  Parts.day = takeNumber(2);
  if (Parts.day < 0 || digitsAhead() > 0) return NO_TIME;
  skipOrdinal();
  return takeYearIfNext(false);
}

function takeYearIfNext(isDayFirst: bool): i32 {
  const afterDay = Parts.at;
  skipPunctuation();
  // A web server's log has a colon after the year: `14/Mar/2024:10:00:00`.
  const isYear = isDayFirst && (digitsAhead() == 4 || byteAt(Parts.at - 1) != SPACE);
  if (isYear || byteAt(Parts.at + digitsAhead()) != COLON) return takeYear() ? LOCAL_DATE : NO_TIME;
  // As `date` prints it, the year follows the clock, and in a system log there is none.
  Parts.at = afterDay;
  Parts.year = -1;
  return LOCAL_DATE;
}

function takeYear(): bool {
  const digits = digitsAhead();
  Parts.year = digits == 2 ? fullYear(takeNumber(2)) : takeNumber(4);
  return digits == 2 || digits == 4;
}

function takeClock(): bool {
  const digits = digitsAhead();
  const compact = digits == 4 || digits == 6;
  if (digits == 0 || (digits > 2 && !compact)) return false;
  Parts.hour = takeNumber(2);
  const separator = peek();
  const hasMinutes = compact || take(COLON) || take(POINT) || take(MINUS);
  if (hasMinutes) {
    // 13.5 is a decimal, and not five past one.
    if (!compact && (digitsAhead() > 2 || (digitsAhead() < 2 && separator != COLON))) return false;
    Parts.minute = takeNumber(2);
    if (Parts.minute < 0) return false;
    if (compact ? digits == 6 : take(separator)) {
      if (!takeSeconds()) return false;
      if ((take(POINT) || take(COMMA) || (digitsAfterColon() == 3 && take(COLON))) && !takeFraction()) return false;
    }
  }
  skipSpaces();
  if (!takeHalfDay() && !hasMinutes) return false;
  skipSpaces();
  takeZone();
  skipSpaces();
  return true;
}

/** Some loggers put milliseconds after a third colon. With other than three digits that could be frames. */
function digitsAfterColon(): i32 {
  if (!take(COLON)) return 0;
  const digits = digitsAhead();
  Parts.at--;
  return digits;
}
