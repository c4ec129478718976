/** A first-in, first-out queue of whole numbers. A position stays valid until its entry is taken. */
export class Queue {
  head = 0;
  tail = 0;
  private entries = new Int32Array(16);
  private mask = 15;

  get size(): number {
    return this.tail - this.head;
  }

  get first(): number {
    return this.entries[this.head & this.mask];
  }

  at(position: number): number {
    return this.entries[position & this.mask];
  }

  replace(position: number, entry: number): void {
    this.entries[position & this.mask] = entry;
  }

  push(entry: number): void {
    if (this.tail - this.head > this.mask) this.grow();
    this.entries[this.tail++ & this.mask] = entry;
  }

  take(): number {
    return this.entries[this.head++ & this.mask];
  }

  map(change: (entry: number) => number): number[] {
    const changed: number[] = [];
    for (let position = this.head; position < this.tail; position++) changed.push(change(this.at(position)));
    return changed;
  }

  clear(): void {
    this.head = this.tail = 0;
  }

  private grow(): void {
    const entries = new Int32Array(this.entries.length * 2);
    entries.set(this.entries);
    entries.set(this.entries, this.entries.length);
    this.entries = entries;
    this.mask = entries.length - 1;
  }
}

// A queued message carries in its lowest bit whether it has been used.
export const entryOf = (message: number): number => message << 1;
export const messageOf = (entry: number): number => entry >> 1;
export const isUsed = (entry: number): boolean => (entry & 1) === 1;
export const asUsed = (entry: number): number => entry | 1;
