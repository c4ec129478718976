// The words of a line that is still being typed. Quotes are taken off and ~ is the home folder; the rest stays text.
import { homedir } from "node:os";

export interface Word {
  text: string;
  /** Where it ends in the line. */
  end: number;
  /** The quote that is still open at its end, if any. */
  quote: string;
}

const WORD = /(?:\\[^]?|'[^']*'?|"(?:\\[^]?|[^"\\])*"?|[^\s\\'"])+/g;
const PIECE = /\\([^]?)|'([^']*)('?)|"((?:\\[^]?|[^"\\])*)("?)/g;

function wordsOf(line: string): Word[] {
  return Array.from(line.matchAll(WORD), ({ 0: typed, index }) => ({ ...unquote(typed), end: index + typed.length }));
}

/** The word that a line ends in, which after a space is empty. */
export function lastWordOf(line: string): Word {
  const last = wordsOf(line).at(-1);
  return last?.end === line.length ? last : { text: "", end: line.length, quote: "" };
}

/** Those before and after the one that the cursor is in. */
export function wordsAround(before: string, after: string): [string[], string[]] {
  const { quote } = lastWordOf(before);
  // A quote that is still open would take in all that follows.
  const rest = quote && after.includes(quote) ? quote + after : after;
  const earlier = wordsOf(before).filter(({ end }) => end < before.length);
  const later = wordsOf(rest).slice(/^\S/.test(rest) ? 1 : 0);
  return [earlier.map(({ text }) => text), later.map(({ text }) => text)];
}

export function withHome(argument: string): string {
  return argument.replace(/(?<=^([^=/]+=)?)~(?=\/)/, () => homedir());
}

function unquote(typed: string): Omit<Word, "end"> {
  let quote = "";
  const text = typed.replace(PIECE, (piece, ...groups: (string | undefined)[]) => {
    const [escaped, single, singleEnd, double = "", doubleEnd] = groups;
    if (escaped !== undefined) return escaped === "\n" ? "" : escaped;
    if (!singleEnd && !doubleEnd) quote = piece[0];
    return single ?? double.replace(/\\([$`"\\])/g, "$1");
  });
  return { text, quote };
}
