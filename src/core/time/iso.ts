import { floorDivide } from "./ticks.js";

const BILLION = 1_000_000_000n;
let lastMinute = NaN;
let lastPrefix = "";

/** ISO 8601 with 0, 3, 6 or 9 decimals. `offset` is in seconds; without one the date has no zone. */
export function formatIso(nanoseconds: bigint, offset: number | undefined): string {
  const whole = floorDivide(nanoseconds, BILLION);
  const seconds = Number(whole) + (offset ?? 0);
  const minute = Math.floor(seconds / 60);
  if (minute !== lastMinute) {
    const date = new Date(minute * 60_000);
    if (Number.isNaN(date.getTime())) throw new RangeError("a time is too far from 1970 to be written as a date");
    [lastMinute, lastPrefix] = [minute, date.toISOString().slice(0, -7)];
  }
  return (
    lastPrefix + twoDigits(seconds - minute * 60) + fraction(Number(nanoseconds - whole * BILLION)) + zoneSuffix(offset)
  );
}

function fraction(billionths: number): string {
  if (billionths === 0) return "";
  const places = billionths % 1e6 === 0 ? 3 : billionths % 1e3 === 0 ? 6 : 9;
  return `.${String(billionths + 1e9).slice(1, places + 1)}`;
}

export function zoneSuffix(offset: number | undefined): string {
  if (offset === undefined) return "";
  if (offset === 0) return "Z";
  const minutes = Math.abs(offset) / 60;
  return `${offset < 0 ? "-" : "+"}${twoDigits(Math.floor(minutes / 60))}:${twoDigits(minutes % 60)}`;
}

function twoDigits(value: number): string {
  return value < 10 ? `0${value}` : String(value);
}
