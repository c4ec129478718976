// Two words for each schema, where the kernel can see them, so that its loops need not stop wherever the schema changes.
import type { Schemas } from "./schemas.js";

export class SchemaTable {
  /** By id. An entry that is not known begins with 0. No schema has the first, whose second word says how many there are. */
  private words: Int32Array;

  constructor(private readonly schemas: Schemas) {
    this.words = schemas.arena.newList(2);
    schemas.beforeRetiring(() => {
      this.words.fill(0, 2);
    });
  }

  /** It lasts until the next `set`. */
  get address(): number {
    return this.words.byteOffset;
  }

  has(id: number): boolean {
    return id * 2 < this.words.length && this.words[id * 2] !== 0;
  }

  set(id: number, first: number, second: number): void {
    const words = (this.words = this.schemas.arena.lengthen(this.words, id * 2 + 2));
    words[1] = words.length / 2;
    words[id * 2] = first;
    words[id * 2 + 1] = second;
  }
}
