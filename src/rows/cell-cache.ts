import { memory } from "./kernel.js";
import { cellEnd, cellStart } from "./row.js";

const SLOTS = 4096;
/** A slot is a length, then up to 60 bytes. */
const SLOT_WORDS = 16;

/** Remembers what recent spellings of a cell mean, so that a repeated one costs no string. */
export class CellCache<Meaning> {
  private readonly spellings = new Int32Array(SLOTS * SLOT_WORDS);
  private readonly meanings = new Array<Meaning | undefined>(SLOTS).fill(undefined);
  private readonly words = new Int32Array(SLOT_WORDS);

  constructor(private readonly interpret: (row: number, cell: number, isJson: boolean) => Meaning) {}

  get(row: number, cell: number, isJson: boolean): Meaning {
    const { spellings, words } = this;
    const { view } = memory;
    const start = cellStart(row, cell);
    const length = cellEnd(row, cell) - start;
    const last = (length >> 2) + 1;
    if (last >= SLOT_WORDS) return this.interpret(row, cell, isJson);
    let hash = (words[0] = isJson ? -length - 1 : length + 1);
    for (let index = 1; index <= last; index++) {
      const word = view.getInt32(start + index * 4 - 4, true);
      words[index] = index < last ? word : word & ((1 << ((length & 3) * 8)) - 1);
      hash = Math.imul(hash ^ (hash >>> 15) ^ words[index], 0x9e3779b1);
    }
    const slot = hash >>> 20;
    let same = 0;
    while (same <= last && spellings[slot * SLOT_WORDS + same] === words[same]) same++;
    if (same > last) return this.meanings[slot] as Meaning;
    const meaning = (this.meanings[slot] = this.interpret(row, cell, isJson));
    for (let index = 0; index <= last; index++) spellings[slot * SLOT_WORDS + index] = words[index];
    return meaning;
  }

  clear(): void {
    this.spellings.fill(0);
  }
}
