// Spells the added entries that have a `Value`, which the kernel cannot read, so that their rows need not leave it.
import { Tag, type Vector } from "../../core/expressions/vector.js";
import type { Arena } from "../../core/rows/arena.js";
import type { Codec } from "../../core/rows/codec.js";
import type { Block } from "../../core/rows/memory.js";
import { THRESHOLDS } from "../../core/thresholds.js";

export class ValueSpeller {
  private block: Block | undefined;

  constructor(private readonly arena: Arena) {}

  /**
   * For so many rows, or those of them that are true. The spellings last until the next call. The kernel leaves a row that has the
   * other of the two codecs.
   */
  spell(vectors: readonly Vector[], count: number, truths: Vector | undefined, codec: Codec): void {
    let top: number | undefined;
    for (const vector of vectors) {
      if (!vector.has(Tag.OTHER, 0, count)) continue;
      const { end: limit, start: bottom } = (this.block ??= this.arena.allocate(THRESHOLDS.batchBytes));
      const { details, tags } = vector;
      let [start, previous] = [(top ??= bottom), ""];
      for (let index = 0; index < count; index++) {
        if (tags[index] !== Tag.OTHER || truths?.numbers[index] === 0) continue;
        const text = vector.spell(index, codec);
        if (text !== previous && top + text.length * 3 > limit) {
          details.clearSpelling(index);
          continue;
        }
        if (text !== previous) top = this.arena.writeShort((previous = text), (start = top));
        details.setSpelling(index, start, top - start, codec.isTyped);
      }
    }
  }
}
