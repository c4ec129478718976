// A workbook keeps a date or a time as a number of days, and only the cell's format says that it is one.

/** What a format shows. `either` is a date in some countries and a time in others, and `elapsed` has hours past 24. */
export type Shown = "date" | "time" | "both" | "either" | "elapsed";

const BUILT_IN: Record<Shown, number[]> = {
  date: [14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58, 71, 72, 73, 74, 81],
  time: [18, 19, 20, 21, 32, 33, 45, 47, 75, 76, 78, 80],
  both: [22, 77],
  either: [34, 35, 52, 53, 55, 56],
  elapsed: [46, 79],
};
const DAY = 86_400_000;
/** The days from the start of each system to 1970. */
const DAYS_FROM_1900 = 25_569;
const DAYS_FROM_1904 = 24_107;
/** The system of 1900 counts a 29 February that never was. */
const FALSE_LEAP_DAY = 60;
const DAYS_TO_YEAR_10000 = 2_932_897;

/** Most rows have the date of the one before. */
let lastDay = { number: NaN, text: "" };

export function shownByBuiltIn(id: number): Shown | undefined {
  return (Object.keys(BUILT_IN) as Shown[]).find((shown) => BUILT_IN[shown].includes(id));
}

export function shownByCode(code: string): Shown | undefined {
  const [section] = code
    .toLowerCase()
    .replace(/"[^"]*"|[\\_*].|\[(?!(?:h+|m+|s+)\])[^[\]]*\]|general/gs, "")
    .split(";");
  if (section.includes("[")) return /\[[hms]/.test(section) ? "elapsed" : undefined;
  // Among places for digits, a letter is a unit that was left without quotes.
  if (/[0#?]/.test(section.replace(/s\]?[.,]0+/g, "s"))) return undefined;
  const fields = (section.replace(/am\/pm|a\/p/g, "").match(/([ymdhs])\1*/g) ?? []).map((field) => field.slice(0, 3));
  const isMinutes = (at: number) =>
    fields[at].length < 3 && (fields[at - 1]?.startsWith("h") || fields[at + 1]?.startsWith("s"));
  const hasDate = fields.some(([letter], at) => letter === "y" || letter === "d" || (letter === "m" && !isMinutes(at)));
  const hasTime = fields.some(([letter]) => letter === "h" || letter === "s");
  return hasDate ? (hasTime ? "both" : "date") : hasTime ? "time" : undefined;
}

/** Nothing for a number that is no date or time, which a spreadsheet would not show as one either. */
export function spellSerial(serial: number, shown: Shown, isFrom1904: boolean): string | undefined {
  const [days, milliseconds] = splitSerial(Math.abs(serial));
  if (days >= DAYS_TO_YEAR_10000 + (isFrom1904 ? DAYS_FROM_1904 : DAYS_FROM_1900)) return undefined;
  if (shown === "elapsed") return `${serial < 0 ? "-" : ""}${spellTime(days * DAY + milliseconds)}`;
  if (serial < 0) return undefined;
  if (shown === "time" || (shown === "either" && days === 0)) return spellTime(milliseconds);
  const date = spellDate(days, isFrom1904);
  return shown === "date" || (shown === "either" && milliseconds === 0) ? date : `${date}T${spellTime(milliseconds)}`;
}

/** What a number holds that its format leaves out. */
export function hiddenIn(serial: number, shown: Shown): string | undefined {
  const [days, milliseconds] = splitSerial(serial);
  if (shown === "date" && milliseconds > 0) return "a time of day";
  return shown === "time" && days > 0 ? "a date" : undefined;
}

function splitSerial(serial: number): [days: number, milliseconds: number] {
  const days = Math.floor(serial);
  const milliseconds = Math.round((serial - days) * DAY);
  return milliseconds === DAY ? [days + 1, 0] : [days, milliseconds];
}

function spellDate(days: number, isFrom1904: boolean): string {
  if (!isFrom1904 && days === FALSE_LEAP_DAY) return "1900-02-29";
  const since1970 = isFrom1904 ? days - DAYS_FROM_1904 : days - DAYS_FROM_1900 + Number(days < FALSE_LEAP_DAY);
  if (since1970 !== lastDay.number)
    lastDay = { number: since1970, text: new Date(since1970 * DAY).toISOString().slice(0, 10) };
  return lastDay.text;
}

function spellTime(milliseconds: number): string {
  const padded = (number: number, digits = 2) => String(Math.floor(number)).padStart(digits, "0");
  const seconds = milliseconds / 1000;
  const fraction = milliseconds % 1000 === 0 ? "" : `.${padded(milliseconds % 1000, 3)}`;
  return `${padded(seconds / 3600)}:${padded((seconds / 60) % 60)}:${padded(seconds % 60)}${fraction}`;
}
