import type { Arena } from "../../core/rows/arena.js";
import { CellCache } from "../../core/rows/cell-cache.js";
import type { Codec } from "../../core/rows/codec.js";

const BYTES_PER_KEY = 64;

/**
 * Numbers the keys of `--by`, so that operators can compare them without reading them. A key's text is that of its
 * field, or for several fields their texts as JSON strings with commas between.
 */
export class Keys {
  bytes = 0;
  private numbers = new Map<string, number>();
  private texts: string[] = [];
  private sizeAfterRenewal = 0;
  private readonly cache: CellCache<number>;
  private parts: CellCache<string> | undefined;

  constructor(private readonly arena: Arena) {
    this.cache = new CellCache(arena, (row, cell, codec) => this.numberOf(codec.textOf(row, cell)));
  }

  assign(row: number, cells: readonly number[], codec: Codec): void {
    if (cells.length === 1) this.arena.setKey(row, this.cache.get(row, cells[0], codec));
    else this.assignText(row, this.textOfSeveral(row, cells, codec));
  }

  assignText(row: number, text: string): void {
    this.arena.setKey(row, this.numberOf(text));
  }

  textOf(row: number): string {
    return this.texts[this.arena.keyOf(row)];
  }

  /** Once keys have piled up, forgets them all, and returns the way to give each row that is kept a new one. */
  renewIfCrowded(): ((row: number) => void) | undefined {
    const { texts } = this;
    if (texts.length < 2 * this.sizeAfterRenewal + 1024) return undefined;
    this.numbers = new Map();
    this.texts = [];
    this.bytes = this.sizeAfterRenewal = 0;
    this.cache.clear();
    return (row) => {
      this.assignText(row, texts[this.arena.keyOf(row)]);
      this.sizeAfterRenewal = this.texts.length;
    };
  }

  private textOfSeveral(row: number, cells: readonly number[], codec: Codec): string {
    const parts = (this.parts ??= new CellCache(this.arena, quotedTextOf));
    let text = parts.get(row, cells[0], codec);
    for (let index = 1; index < cells.length; index++) text += `,${parts.get(row, cells[index], codec)}`;
    return text;
  }

  private numberOf(text: string): number {
    let number = this.numbers.get(text);
    if (number === undefined) {
      this.numbers.set(text, (number = this.texts.push(text) - 1));
      this.bytes += text.length + BYTES_PER_KEY;
    }
    return number;
  }
}

function quotedTextOf(row: number, cell: number, codec: Codec): string {
  return JSON.stringify(codec.textOf(row, cell));
}
