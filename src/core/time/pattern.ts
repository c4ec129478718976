import { UsageError } from "../errors.js";

const KNOWN = "YymdjHMSsfbapz%";
/** The kernel reads numbers with or without padding, and names at any length, so these need no directive of their own. */
const REWRITES: Record<string, string | undefined> = {
  F: "%Y-%m-%d",
  D: "%m/%d/%y",
  T: "%H:%M:%S",
  R: "%H:%M",
  r: "%H:%M:%S %p",
  I: "%H",
  e: " %d",
  k: " %H",
  l: " %H",
  B: "%b",
  h: "%b",
  A: "%a",
  P: "%p",
  Z: "%z",
  N: "%f",
  L: "%f",
};

/** Checks a strftime format, and brings it down to the directives that the kernel knows. */
export function parseTimeFormat(format: string): string {
  const refuse = (problem: string) =>
    new UsageError(
      `--time-format ${problem}`,
      "It takes %Y %y %m %b %d %j %a %H %I %p %M %S %s %f %3N %z %F and %T, as in '%d/%m/%Y %H:%M:%S.%f'.",
    );
  const pattern = format.replace(/%s%N/g, "%s%9N").replace(/%[-:]?([1-9]N|.?)/g, (directive, letter: string) => {
    if (letter.length === 2) return `%${letter[0]}`;
    const rewritten = REWRITES[letter] ?? (letter !== "" && KNOWN.includes(letter) ? `%${letter}` : undefined);
    if (!rewritten) throw refuse(`does not know ${directive}`);
    return rewritten;
  });
  if (!/%[YydjHMSs]/.test(pattern)) throw refuse(`"${format}" has no part of a date or time in it`);
  if (/%-?[Il]/.test(format) && !pattern.includes("%p")) throw refuse("has a 12-hour clock but no %p");
  return pattern;
}

/** Whether a checked pattern spells a time of day alone. */
export function spellsTimeOfDay(pattern: string): boolean {
  return !/%[Yymbdjs]/.test(pattern.replaceAll("%%", ""));
}
