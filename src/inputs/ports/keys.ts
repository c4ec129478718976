import type { Arena } from "../../core/rows/arena.js";
import type { Codec } from "../../core/rows/codec.js";
import type { Plan } from "../../plan/plan.js";
import { KeySpellings } from "./key-spellings.js";

const BYTES_PER_KEY = 64;

/**
 * Numbers the keys of `--by`, so that operators can compare them without reading them. A key's text is that of its
 * field, or for several fields their texts as JSON strings with commas between.
 */
export class Keys {
  bytes = 0;
  /** It changes whenever the numbers do. */
  version = 0;
  private numbers = new Map<string, number>();
  private texts: string[] = [];
  private sizeAfterRenewal = 0;
  private readonly spellings: KeySpellings;

  constructor(
    private readonly arena: Arena,
    { inputs }: Pick<Plan, "inputs">,
  ) {
    this.spellings = new KeySpellings(arena, Math.max(...inputs.map(({ keyFields }) => keyFields.length)));
  }

  /** Every number is below this. */
  get count(): number {
    return this.texts.length;
  }

  assign(row: number, cells: readonly number[], codec: Codec): void {
    this.spellings.use(cells, codec);
    if (!this.spellings.find(row)) this.assignMissed(row, cells, codec);
  }

  /** For the first rows of a list in the arena. */
  assignAll(rows: Int32Array, count: number, cells: readonly number[], codec: Codec): void {
    this.spellings.use(cells, codec);
    for (let index = 0; (index = this.spellings.findAll(rows, index, count)) < count; index++)
      this.assignMissed(rows[index], cells, codec);
  }

  assignText(row: number, text: string): void {
    this.arena.setKey(row, this.numberOf(text));
  }

  textOf(row: number): string {
    return this.texts[this.arena.keyOf(row)];
  }

  /**
   * Once keys have piled up by `spareBytes`, beyond those that the operator has in use, forgets them all, and returns the
   * way to give each row that is kept a new one.
   */
  renewIfCrowded(spareBytes: number, inUse = 0): ((row: number) => void) | undefined {
    const { texts } = this;
    const spare = texts.length - 2 * this.sizeAfterRenewal - inUse;
    if (spare <= 0 || (spare * this.bytes) / texts.length < spareBytes) return undefined;
    this.numbers = new Map();
    this.texts = [];
    this.bytes = this.sizeAfterRenewal = 0;
    this.version++;
    this.spellings.clear();
    return (row) => {
      this.assignText(row, texts[this.arena.keyOf(row)]);
      this.sizeAfterRenewal = this.texts.length;
    };
  }

  private assignMissed(row: number, cells: readonly number[], codec: Codec): void {
    const text =
      cells.length === 1
        ? codec.textOf(row, cells[0])
        : cells.map((cell) => JSON.stringify(codec.textOf(row, cell))).join();
    this.assignText(row, text);
    this.spellings.addMissed(this.arena.keyOf(row));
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
