import type { Arena } from "./arena.js";
import type { Codec } from "./codec.js";
import { ROW_BOUNDS } from "./layout.js";

const SLOTS = 4096;
const SHORT_SLOTS = 256;
/** A slot is a length, then up to 60 bytes. */
const SLOT_WORDS = 16;
const MIX = 0x9e3779b1 | 0;

/** Remembers what recent spellings of a cell mean, so that a repeated one costs no string. */
export class CellCache<Meaning> {
  private readonly spellings = new Int32Array(SLOTS * SLOT_WORDS);
  private readonly meanings = new Array<Meaning | undefined>(SLOTS).fill(undefined);
  private readonly shortSpellings = new Int32Array(SHORT_SLOTS * 2);
  private readonly shortMeanings = new Array<Meaning | undefined>(SHORT_SLOTS).fill(undefined);

  constructor(
    private readonly arena: Arena,
    private readonly interpret: (row: number, cell: number, codec: Codec) => Meaning,
  ) {}

  get(row: number, cell: number, codec: Codec): Meaning {
    const { view, words } = this.arena;
    const bound = row * 2 + ROW_BOUNDS / 4 + cell;
    const start = row * 8 + words[bound];
    const length = (words[bound + 1] - words[bound] - 1) | 0;
    // Most tags and flags fit in one word, and then need no loop.
    if (length > 0 && length <= 4) {
      const word = view.getInt32(start, true) << (32 - length * 8);
      const slot = Math.imul(word, MIX) >>> 24;
      const mark = codec.isTyped ? -length : length;
      if (this.shortSpellings[slot * 2] === word && this.shortSpellings[slot * 2 + 1] === mark)
        return this.shortMeanings[slot] as Meaning;
      const meaning = (this.shortMeanings[slot] = this.getLong(row, cell, codec, start, length));
      this.shortSpellings[slot * 2] = word;
      this.shortSpellings[slot * 2 + 1] = mark;
      return meaning;
    }
    return this.getLong(row, cell, codec, start, length);
  }

  clear(): void {
    this.spellings.fill(0);
    this.shortSpellings.fill(0);
  }

  private getLong(row: number, cell: number, codec: Codec, start: number, length: number): Meaning {
    const { spellings } = this;
    const { view } = this.arena;
    const whole = length >> 2;
    if (whole > SLOT_WORDS - 2) return this.interpret(row, cell, codec);
    // The last word holds the odd bytes, and in its top byte, the codec.
    const last =
      (view.getInt32(start + whole * 4, true) & ((1 << ((length & 3) * 8)) - 1)) | (codec.isTyped ? 1 << 24 : 0);
    let hash = Math.imul(last + length, MIX);
    for (let index = 0; index < whole; index++)
      hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(start + index * 4, true), MIX);
    const slot = hash >>> 20;
    const at = slot * SLOT_WORDS;
    let differs = (spellings[at] ^ (length + 1)) | (spellings[at + 1] ^ last);
    for (let index = 0; index < whole; index++)
      differs |= spellings[at + 2 + index] ^ view.getInt32(start + index * 4, true);
    if (differs === 0) return this.meanings[slot] as Meaning;
    const meaning = (this.meanings[slot] = this.interpret(row, cell, codec));
    spellings[at] = length + 1;
    spellings[at + 1] = last;
    for (let index = 0; index < whole; index++)
      spellings[at + 2 + index] = this.arena.view.getInt32(start + index * 4, true);
    return meaning;
  }
}
