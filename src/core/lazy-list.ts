/** A long list in a saved state, whose items are made only as they are written. Any other JSON gets them all at once. */
export class LazyList<Item> implements Iterable<Item> {
  constructor(
    private readonly length: number,
    private readonly itemAt: (index: number) => Item,
  ) {}

  *[Symbol.iterator](): Iterator<Item> {
    for (let index = 0; index < this.length; index++) yield this.itemAt(index);
  }

  toJSON(): Item[] {
    return [...this];
  }
}
