// The values of cells, read from their bytes only when something needs them.
import { memory } from "./arena.js";
import { cellEnd, cellStart, spellingOf } from "./row.js";

export const Truth = { FALSE: 0, TRUE: 1, EMPTY: 2, OTHER: 3 } as const;
export type Truth = (typeof Truth)[keyof typeof Truth];

const QUOTE = 0x22;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const LETTER_F = 0x66;
const LETTER_N = 0x6e;
const LETTER_T = 0x74;
export const POWERS_OF_TEN = Array.from({ length: 16 }, (_, exponent) => Number(`1e${exponent}`));
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const NOT_FINITE = /^([+-]?)(?:(nan)|inf|infinity)$/i;
const STRING_OR_NOT_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"|NaN|-?Infinity/g;
const TABLE_TRUTHS = new Map<string, Truth>([
  ...["true", "t", "1.0", "yes", "on"].map((word) => [word, Truth.TRUE] as const),
  ...["false", "f", "0.0", "no", "off"].map((word) => [word, Truth.FALSE] as const),
]);

/** An empty cell, or `null`. */
export function isEmpty(row: number, cell: number, isJson: boolean): boolean {
  const start = cellStart(row, cell);
  return isJson ? memory.bytes[start] === LETTER_N : start === cellEnd(row, cell);
}

export function firstByteOf(row: number, cell: number): number {
  return memory.bytes[cellStart(row, cell)];
}

export function textOf(row: number, cell: number, isJson: boolean): string {
  return unquote(spellingOf(row, cell), isJson);
}

export function unquote(spelling: string, isJson: boolean): string {
  if (spelling.charCodeAt(0) !== QUOTE) return isJson && spelling === "null" ? "" : spelling;
  return isJson ? (JSON.parse(spelling) as string) : spelling.slice(1, -1).replaceAll('""', '"');
}

export function truthOf(row: number, cell: number, isJson: boolean): Truth {
  const start = cellStart(row, cell);
  const length = cellEnd(row, cell) - start;
  const first = memory.bytes[start];
  if (length === 1 && (first | 1) === ZERO + 1) return (first & 1) as Truth;
  if (!isJson) return length === 0 ? Truth.EMPTY : tableTruthOf(start, length);
  if (first === LETTER_T || first === LETTER_F) return first === LETTER_T ? Truth.TRUE : Truth.FALSE;
  return first === LETTER_N ? Truth.EMPTY : Truth.OTHER;
}

/** Up to five letters, in lower case, as one number. */
function packWord(bytes: Uint8Array, start: number, length: number): number {
  let word = 0;
  for (let at = start; at < start + length; at++) {
    const byte = bytes[at];
    word = word * 64 + (byte >= 0x2e && byte <= 0x31 ? byte - 16 : (byte | 0x20) >> 5 === 3 ? byte & 31 : 63);
  }
  return word;
}

const PACKED_TRUTHS = new Map(
  [...TABLE_TRUTHS].map(([word, truth]) => [packWord(Buffer.from(word), 0, word.length), truth]),
);

function tableTruthOf(start: number, length: number): Truth {
  return (length <= 5 ? PACKED_TRUTHS.get(packWord(memory.bytes, start, length)) : undefined) ?? Truth.OTHER;
}

/** The double of a decimal of up to 15 digits with no exponent and no zeros before it, or else NaN. */
export function plainNumberAt(start: number, end: number): number {
  const { bytes } = memory;
  const first = bytes[start] === MINUS ? start + 1 : start;
  let value = 0;
  let point = end;
  for (let at = first; at < end; at++) {
    const digit = bytes[at] - ZERO;
    if (digit >= 0 && digit <= 9) value = value * 10 + digit;
    else if (bytes[at] === POINT && point === end) point = at;
    else return NaN;
  }
  if (point === first || end - first > 15 || (bytes[first] === ZERO && point > first + 1)) return NaN;
  // Both are whole and exact, so their quotient is the nearest double.
  if (point < end) value /= POWERS_OF_TEN[end - point - 1];
  return first === start ? value : -value;
}

/** The number that a text spells. `NaN` and `inf` are numbers. */
export function numberIn(text: string): number | undefined {
  if (DECIMAL.test(text)) return Number(text);
  const match = NOT_FINITE.exec(text);
  if (!match) return undefined;
  return match[2] ? NaN : match[1] === "-" ? -Infinity : Infinity;
}

/** `JSON.parse`, for text that may also have the bare `NaN` and `Infinity` that Python writes. */
export function parseJson(text: string): unknown {
  if (!/NaN|Infinity/.test(text)) return JSON.parse(text);
  // They pass through the parser as strings that begin like no other.
  let mark = "\0";
  while (text.includes(JSON.stringify(mark).slice(0, -1))) mark += "\0";
  const spelt = text.replace(STRING_OR_NOT_FINITE, (token) =>
    token.startsWith('"') ? token : JSON.stringify(mark + token),
  );
  return JSON.parse(spelt, (_, value: unknown) =>
    typeof value === "string" && value.startsWith(mark) ? Number(value.slice(mark.length)) : value,
  );
}

/** The JSON array that a cell holds, if it does. */
export function arrayIn(row: number, cell: number, isJson: boolean): unknown[] | undefined {
  const text = isJson ? spellingOf(row, cell) : textOf(row, cell, false);
  try {
    return text.startsWith("[") ? (parseJson(text) as unknown[]) : undefined;
  } catch {
    return undefined;
  }
}
