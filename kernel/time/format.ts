// Reads a date by a strftime pattern, which the caller has checked and brought down to the directives below.
import { LOCAL_DATE, NO_TIME, YEARLESS_DATE } from "../../src/core/rows/layout";
import { PERCENT, SPACE, ZERO, byteAt, isDigit } from "../bytes";
import {
  Parts,
  digitsAhead,
  fullYear,
  skipSpaces,
  take,
  takeAbbreviation,
  takeEpoch,
  takeFraction,
  takeHalfDay,
  takeMonthName,
  takeNumber,
  takeSeconds,
  takeWeekday,
  takeZone,
} from "./parts";

export function readFormatted(pattern: u32): i32 {
  Parts.year = Parts.month = -1;
  for (; byteAt(pattern) != 0; pattern++) {
    const byte = byteAt(pattern);
    if (byte == SPACE) skipSpaces();
    else if (!(byte == PERCENT ? takeDirective(++pattern) : take(byte))) return NO_TIME;
  }
  const isYearless = Parts.year < 0 && (Parts.month >= 0 || Parts.dayOfYear >= 0) && !Parts.zoned;
  if (Parts.year < 0) Parts.year = 1970;
  if (Parts.month < 0) Parts.month = 1;
  return Parts.at != Parts.end ? NO_TIME : isYearless ? YEARLESS_DATE : LOCAL_DATE;
}

function takeDirective(at: u32): bool {
  const letter = byteAt(at);
  switch (letter) {
    case 0x59: // Y
      return digitsAhead() >= 4 && (Parts.year = takeNumber(4)) >= 0;
    case 0x79: // y
      return digitsAhead() >= 2 && (Parts.year = fullYear(takeNumber(2))) >= 0;
    case 0x6d: // m
      return (Parts.month = takeNumber(2)) >= 0;
    case 0x64: // d
      return (Parts.day = takeNumber(2)) >= 0;
    case 0x6a: // j
      return (Parts.dayOfYear = takeNumber(3)) >= 0;
    case 0x48: // H
      return (Parts.hour = takeNumber(2)) >= 0;
    case 0x4d: // M
      return (Parts.minute = takeNumber(2)) >= 0;
    case 0x53: // S
      return takeSeconds();
    case 0x66: // f
      return takeFraction();
    case 0x62: // b
      return takeMonthName();
    case 0x61: // a
      return takeWeekday();
    case 0x70: // p
      return takeHalfDay();
    case 0x7a: // z
      return takeZone() || takeAbbreviation();
    case 0x73: // s
      return takeEpoch(byteAt(at + 1) == PERCENT && isDigit(byteAt(at + 2)) ? byteAt(at + 2) - ZERO : 0);
    default:
      // A digit stands for a fraction of that many places.
      return isDigit(letter) ? takeFraction(letter - ZERO) : take(letter);
  }
}
