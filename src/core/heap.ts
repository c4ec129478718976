/** A binary heap: the least item by `compare` comes out first. */
export class Heap<Item> {
  private items: Item[] = [];

  constructor(private readonly compare: (left: Item, right: Item) => number) {}

  get size(): number {
    return this.items.length;
  }

  get first(): Item {
    return this.items[0];
  }

  push(item: Item): void {
    const { items } = this;
    let index = items.length;
    for (let parent; index > 0 && this.compare(item, items[(parent = (index - 1) >> 1)]) < 0; index = parent) {
      items[index] = items[parent];
    }
    items[index] = item;
  }

  take(): Item {
    const { items } = this;
    const least = items[0];
    const item = items.pop() as Item;
    if (items.length === 0) return least;
    let index = 0;
    for (let child; (child = index * 2 + 1) < items.length; index = child) {
      if (child + 1 < items.length && this.compare(items[child + 1], items[child]) < 0) child++;
      if (this.compare(items[child], item) >= 0) break;
      items[index] = items[child];
    }
    items[index] = item;
    return least;
  }

  sorted(): Item[] {
    return this.items.toSorted(this.compare);
  }

  clear(): void {
    this.items = [];
  }
}
