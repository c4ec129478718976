// A cell keeps the bytes that it came with, in one of two spellings, and is read only when something needs its value.
// Whatever lies between a source and a sink reads and spells cells through their schema's codec.
import type { Arena } from "./arena.js";
import { parseJson, Truth, wordTruthAt } from "./values.js";

const QUOTE = 0x22;
const COMMA = 0x2c;
const ONE = 0x31;
const LETTER_F = 0x66;
const LETTER_N = 0x6e;
const LETTER_T = 0x74;

export interface Codec {
  /** Whether a cell says what type it is, as JSON does. Otherwise it is text, quoted as in CSV, that may spell a value. */
  readonly isTyped: boolean;
  /** The spelling of an empty cell. */
  readonly empty: string;
  isEmpty(row: number, cell: number): boolean;
  textOf(row: number, cell: number): string;
  textIn(spelling: string): string;
  truthOf(row: number, cell: number): Truth;
  /** What the cell says that it is, where its text could pass for something else. */
  declaredTypeOf(row: number, cell: number): "text" | "boolean" | undefined;
  /** The JSON text of the array that the cell holds, if it looks like one. */
  arrayTextOf(row: number, cell: number): string | undefined;
  spellText(text: string): string;
  spellArray(json: string): string;
}

export class PlainCodec implements Codec {
  readonly isTyped = false;
  readonly empty = "";

  constructor(private readonly arena: Arena) {}

  isEmpty(row: number, cell: number): boolean {
    return this.arena.isBlank(row, cell);
  }

  textOf(row: number, cell: number): string {
    return this.textIn(this.arena.spellingOf(row, cell));
  }

  textIn(spelling: string): string {
    return spelling.charCodeAt(0) === QUOTE ? spelling.slice(1, -1).replaceAll('""', '"') : spelling;
  }

  truthOf(row: number, cell: number): Truth {
    const { bytes } = this.arena;
    const start = this.arena.cellStart(row, cell);
    const length = this.arena.cellEnd(row, cell) - start;
    if (length === 1 && (bytes[start] | 1) === ONE) return (bytes[start] & 1) as Truth;
    return length === 0 ? Truth.EMPTY : wordTruthAt(bytes, start, length);
  }

  declaredTypeOf(): undefined {
    return undefined;
  }

  arrayTextOf(row: number, cell: number): string | undefined {
    const text = this.textOf(row, cell);
    return text.startsWith("[") ? text : undefined;
  }

  spellText(text: string): string {
    return /[",\r\n]|^[ \t]|[ \t]$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  }

  spellArray(json: string): string {
    return this.spellText(json);
  }
}

export class TypedCodec implements Codec {
  readonly isTyped = true;
  readonly empty = "null";

  constructor(private readonly arena: Arena) {}

  isEmpty(row: number, cell: number): boolean {
    return this.firstByteOf(row, cell) === LETTER_N;
  }

  textOf(row: number, cell: number): string {
    return this.textIn(this.arena.spellingOf(row, cell));
  }

  textIn(spelling: string): string {
    if (spelling.charCodeAt(0) !== QUOTE) return spelling === "null" ? "" : spelling;
    return spelling.includes("\\") ? (JSON.parse(spelling) as string) : spelling.slice(1, -1);
  }

  truthOf(row: number, cell: number): Truth {
    const first = this.firstByteOf(row, cell);
    if (first === LETTER_T || first === LETTER_F) return first === LETTER_T ? Truth.TRUE : Truth.FALSE;
    const isDigit = (first | 1) === ONE && this.arena.cellEnd(row, cell) - this.arena.cellStart(row, cell) === 1;
    return isDigit ? ((first & 1) as Truth) : first === LETTER_N ? Truth.EMPTY : Truth.OTHER;
  }

  declaredTypeOf(row: number, cell: number): "text" | "boolean" | undefined {
    const first = this.firstByteOf(row, cell);
    return first === QUOTE ? "text" : first === LETTER_T || first === LETTER_F ? "boolean" : undefined;
  }

  arrayTextOf(row: number, cell: number): string | undefined {
    const spelling = this.arena.spellingOf(row, cell);
    return spelling.startsWith("[") ? spelling : undefined;
  }

  spellText(text: string): string {
    return JSON.stringify(text);
  }

  spellArray(json: string): string {
    return json;
  }

  /** A key that a row of a union lacks reads as null. */
  private firstByteOf(row: number, cell: number): number {
    const first = this.arena.bytes[this.arena.cellStart(row, cell)];
    return first === COMMA ? LETTER_N : first;
  }
}

/** The array that a cell holds, if it does. */
export function arrayIn(row: number, cell: number, codec: Codec): unknown[] | undefined {
  const text = codec.arrayTextOf(row, cell);
  try {
    return text === undefined ? text : (parseJson(text) as unknown[]);
  } catch {
    return undefined;
  }
}
