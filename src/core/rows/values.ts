// The values that text can spell.

export const Truth = { FALSE: 0, TRUE: 1, EMPTY: 2, OTHER: 3 } as const;
export type Truth = (typeof Truth)[keyof typeof Truth];

const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
export const POWERS_OF_TEN = Array.from({ length: 16 }, (_, exponent) => Number(`1e${exponent}`));
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const NOT_FINITE = /^([+-]?)(?:(nan)|inf|infinity)$/i;
const STRING_OR_NOT_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"|NaN|-?Infinity/g;
const WORD_TRUTHS = new Map<string, Truth>([
  ...["true", "t", "1.0", "yes", "on"].map((word) => [word, Truth.TRUE] as const),
  ...["false", "f", "0.0", "no", "off"].map((word) => [word, Truth.FALSE] as const),
]);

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
  [...WORD_TRUTHS].map(([word, truth]) => [packWord(Buffer.from(word), 0, word.length), truth]),
);

export function wordTruthAt(bytes: Uint8Array, start: number, length: number): Truth {
  return (length <= 5 ? PACKED_TRUTHS.get(packWord(bytes, start, length)) : undefined) ?? Truth.OTHER;
}

/** The double of a decimal of up to 15 digits with no exponent and no zeros before it, or else NaN. */
export function plainNumberAt(bytes: Uint8Array, start: number, end: number): number {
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
