// Dates that have no year. The kernel reads a month and a day as of 1972, and a day of the year as of 1968.

const DAY = 86_400;
const LEAP_DAY = 59 * DAY;

export const LEAP_YEAR_SECONDS = 366 * DAY;

/** The seconds that move such a date into a year, or NaN if that year has no such day. */
export function secondsToYear(seconds: number, year: number): number {
  const readIn = seconds < 0 ? 1968 : 1972;
  const inYear = seconds - startOf(readIn);
  const move = startOf(year) - startOf(readIn);
  if (startOf(year + 1) - startOf(year) === LEAP_YEAR_SECONDS) return move;
  if (readIn === 1968) return inYear < LEAP_YEAR_SECONDS - DAY ? move : NaN;
  return inYear < LEAP_DAY ? move : inYear < LEAP_DAY + DAY ? NaN : move - DAY;
}

/** It is needed for each row, and `Date.UTC` costs more than all the rest. */
function startOf(year: number): number {
  const leapDays = Math.floor((year - 1969) / 4) - Math.floor((year - 1901) / 100) + Math.floor((year - 1601) / 400);
  return ((year - 1970) * 365 + leapDays) * DAY;
}
