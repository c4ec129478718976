import type { Memory } from "../rows/memory.js";
import { USED } from "./layout.js";
import type { Rename } from "./messages.js";

/** Saved entries. An Int32Array holds the entries themselves, already renamed. */
export type SavedQueue = Iterable<number>;

/** A first-in, first-out queue of whole numbers. A position stays valid until its entry is taken. */
export class Queue {
  head = 0;
  tail = 0;
  /** A ring: position `p` is at `p & mask`. Tight loops use it directly. */
  entries = new Int32Array(16);
  mask = 15;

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

  pushAll(added: Int32Array): void {
    while (this.size + added.length > this.entries.length) this.grow();
    const start = this.tail & this.mask;
    const room = this.entries.length - start;
    this.entries.set(added.length > room ? added.subarray(0, room) : added, start);
    if (added.length > room) this.entries.set(added.subarray(room));
    this.tail += added.length;
  }

  take(): number {
    return this.entries[this.head++ & this.mask];
  }

  /** Takes up to this many that lie side by side. They last until the next push. */
  takeSome(most: number): Int32Array {
    const start = this.head & this.mask;
    const taken = this.entries.subarray(start, start + Math.min(most, this.size));
    this.head += taken.length;
    // So that the ring's end does not cut the next batch in two.
    if (this.size === 0) this.clear();
    return taken;
  }

  /** Copies its first entries to an address. */
  copyTo(memory: Memory, address: number, count: number): void {
    const start = this.head & this.mask;
    const straight = Math.min(count, this.entries.length - start);
    memory.copyList(this.entries, start, straight, address);
    if (count > straight) memory.copyList(this.entries, 0, count - straight, address + straight * 4);
  }

  map(change: (entry: number) => number): number[] {
    const changed: number[] = [];
    for (let position = this.head; position < this.tail; position++) changed.push(change(this.at(position)));
    return changed;
  }

  count(holds: (entry: number) => boolean): number {
    let count = 0;
    for (let position = this.head; position < this.tail; position++) if (holds(this.at(position))) count++;
    return count;
  }

  save(rename: Rename): SavedQueue {
    return rename.queue?.(this) ?? this.map((entry) => saveEntry(entry, rename));
  }

  load(saved: SavedQueue, rename: Rename): void {
    this.clear();
    if (saved instanceof Int32Array) this.pushAll(saved);
    else for (const entry of saved) this.push(loadEntry(entry, rename));
  }

  clear(): void {
    this.head = this.tail = 0;
  }

  private grow(): void {
    this.entries = doubledRing(this.entries);
    this.mask = this.entries.length - 1;
  }
}

/** Every position keeps its entry. */
export function doubledRing(ring: Int32Array): Int32Array<ArrayBuffer> {
  const doubled = new Int32Array(ring.length * 2);
  doubled.set(ring);
  doubled.set(ring, ring.length);
  return doubled;
}

// An entry is a message, with one high bit that says whether it has been used.
export const messageOf = (entry: number): number => entry & (USED - 1);
export const isUsed = (entry: number): boolean => entry >= USED;
export const asUsed = (entry: number): number => entry | USED;

/** A saved entry is its message, negated once it has been used. */
export function saveEntry(entry: number, rename: Rename): number {
  return isUsed(entry) ? -rename(messageOf(entry)) : rename(entry);
}

export function loadEntry(saved: number, rename: Rename): number {
  return saved < 0 ? asUsed(rename(-saved)) : rename(saved);
}
