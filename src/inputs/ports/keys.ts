import type { Arena } from "../../core/rows/arena.js";
import type { Codec } from "../../core/rows/codec.js";
import type { Plan } from "../../plan/plan.js";
import { KeyTable } from "./key-table.js";

const BYTES_PER_KEY = 64;
/** The strings of so many keys are kept, for those who ask for one with every row. */
const MOST_TEXTS = 1 << 14;

/**
 * Numbers the keys of `--by`, so that operators can compare them without reading them. A key's text is that of its
 * field, or for several fields their texts as JSON strings with commas between.
 */
export class Keys {
  /** It changes whenever the numbers do. */
  version = 0;
  private readonly mostCells: number;
  private table: KeyTable;
  private readonly texts: (string | undefined)[] = [];
  private sizeAfterRenewal = 0;

  constructor(
    private readonly arena: Arena,
    { inputs }: Pick<Plan, "inputs">,
  ) {
    this.mostCells = Math.max(...inputs.map(({ keyFields }) => keyFields.length));
    this.table = new KeyTable(arena, this.mostCells);
  }

  /** Every number is below this. */
  get count(): number {
    return this.table.count;
  }

  get bytes(): number {
    return this.table.characters + this.count * BYTES_PER_KEY;
  }

  assign(row: number, cells: readonly number[], codec: Codec): void {
    this.table.use(cells, codec);
    if (!this.table.find(row)) this.assignMissed(row, cells, codec);
  }

  /** For the first rows of a list in the arena. */
  assignAll(rows: Int32Array, count: number, cells: readonly number[], codec: Codec): void {
    this.table.use(cells, codec);
    for (let index = 0; (index = this.table.findAll(rows, index, count)) < count; index++)
      this.assignMissed(rows[index], cells, codec);
  }

  assignText(row: number, text: string): void {
    this.arena.setKey(row, this.table.numberOf(text));
  }

  textOf(row: number): string {
    const { table, texts } = this;
    const number = this.arena.keyOf(row);
    if (number >= MOST_TEXTS) return table.textOf(number);
    while (texts.length <= number) texts.push(undefined);
    return (texts[number] ??= table.textOf(number));
  }

  /** Whether keys have piled up by `spareBytes`, beyond those that the operator has in use. */
  isCrowded(spareBytes: number, inUse = 0): boolean {
    const spare = this.count - 2 * this.sizeAfterRenewal - inUse;
    return spare > 0 && (spare * this.bytes) / this.count >= spareBytes;
  }

  /** Forgets all keys. `visit` must pass each row that is kept to `rekey` once, which gives it a new number. */
  renew(visit: (rekey: (row: number) => void) => void): void {
    const { arena, table: old } = this;
    const table = (this.table = new KeyTable(arena, this.mostCells));
    const numbers = new Int32Array(old.count).fill(-1);
    this.texts.length = 0;
    this.version++;
    visit((row) => {
      const key = arena.keyOf(row);
      if (numbers[key] < 0) numbers[key] = table.numberOf(old.textOf(key));
      arena.setKey(row, numbers[key]);
    });
    this.sizeAfterRenewal = table.count;
    old.dispose();
  }

  private assignMissed(row: number, cells: readonly number[], codec: Codec): void {
    const text =
      cells.length === 1
        ? codec.textOf(row, cells[0])
        : cells.map((cell) => JSON.stringify(codec.textOf(row, cell))).join();
    this.assignText(row, text);
    this.table.noteSpelling(row);
  }
}

/** From the text of a key with so many fields. */
export function fieldTextsOf(text: string, fields: number): string[] {
  return fields === 1 ? [text] : (JSON.parse(`[${text}]`) as string[]);
}
