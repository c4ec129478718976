import { memory } from "../../core/rows/arena.js";
import { CellCache } from "../../core/rows/cell-cache.js";
import { setKey } from "../../core/rows/row.js";
import { textOf } from "../../core/rows/values.js";

const BYTES_PER_KEY = 64;

/** Numbers the texts of `--by`, so that operators can compare them without reading them. */
export class Keys {
  bytes = 0;
  private numbers = new Map<string, number>();
  private texts: string[] = [];
  private sizeAfterRenewal = 0;
  private readonly cache = new CellCache((row, cell, isJson) => this.numberOf(textOf(row, cell, isJson)));

  assign(row: number, cell: number, isJson: boolean): void {
    setKey(row, this.cache.get(row, cell, isJson));
  }

  assignText(row: number, text: string): void {
    setKey(row, this.numberOf(text));
  }

  textOf(row: number): string {
    return this.texts[memory.keyOf(row)];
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
      this.assignText(row, texts[memory.keyOf(row)]);
      this.sizeAfterRenewal = this.texts.length;
    };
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
