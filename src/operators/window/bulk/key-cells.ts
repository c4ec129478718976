// Spells each key's cells once, where the kernel can copy them into the records of all its windows.
import { VECTOR_ROWS } from "../../../core/expressions/layout.js";
import type { Arena } from "../../../core/rows/arena.js";
import type { Block } from "../../../core/rows/memory.js";
import type { SeriesKeys } from "../series-keys.js";
import type { Windows } from "../windows.js";

export class KeyCells {
  /** For each window in hand, where its key's cells lie in the block. Each comes after its length. */
  readonly list: Int32Array;
  block: Block;
  /** By series, that place and how many bytes they take, or zeros. */
  private ofSeries: Int32Array;
  private length = 0;
  private version = 0;

  constructor(
    private readonly arena: Arena,
    private readonly windows: Windows,
    private readonly keys: SeriesKeys,
  ) {
    this.list = arena.newList(VECTOR_ROWS);
    this.ofSeries = arena.newList(2);
    this.block = arena.allocate(0);
  }

  /** Takes in hand so many windows, of the series with these numbers. Returns how many bytes their cells take at most. */
  find(series: ArrayLike<number>, count: number): number {
    const { arena, keys, list, windows } = this;
    if (keys.fields === 0) return 0;
    if (this.version !== windows.version) this.forget();
    const ofSeries = (this.ofSeries = arena.lengthen(this.ofSeries, windows.keys * 2));
    let bytes = 0;
    for (let window = 0; window < count; window++) {
      const at = series[window] * 2;
      if (ofSeries[at + 1] === 0) this.spell(series[window]);
      list[window] = ofSeries[at];
      bytes += ofSeries[at + 1];
    }
    return bytes;
  }

  private forget(): void {
    this.version = this.windows.version;
    this.ofSeries.fill((this.length = 0));
  }

  private spell(series: number): void {
    const { arena, block, length } = this;
    const texts = this.keys.spellingsOf(this.windows.series[series]);
    const size = length + roomForTexts(texts);
    if (size > block.end - block.start) this.block = arena.enlarge(block, length, size);
    this.length = putTexts(arena, texts, this.block.start + length) - this.block.start;
    this.ofSeries[series * 2] = length;
    this.ofSeries[series * 2 + 1] = this.length - length;
  }
}

export function roomForTexts(texts: readonly string[]): number {
  return texts.reduce((room, { length }) => room + 4 + length * 3, 0);
}

/** Each after its length. Returns where they end. */
export function putTexts(arena: Arena, texts: readonly string[], at: number): number {
  for (const text of texts) {
    const end = arena.writeShort(text, at + 4);
    arena.view.setUint32(at, end - at - 4, true);
    at = end;
  }
  return at;
}
