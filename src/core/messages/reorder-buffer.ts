import { compareAt, type Instant } from "../time/instant.js";
import type { Messages, Rename } from "./messages.js";
import { Queue, type SavedQueue } from "./queue.js";

/** Gives messages back by time, and those of one time as they came. Most come in order, and only pass through a queue. */
export class ReorderBuffer {
  private inOrder = new Queue();
  /** A binary heap of those that came behind a later one, in pairs: the message, and the number of its arrival. */
  private heap = new Int32Array(32);
  private heapSize = 0;
  private arrivals = 0;

  constructor(private readonly messages: Messages) {}

  get size(): number {
    return this.inOrder.size + this.heapSize;
  }

  get first(): number {
    return this.isFirstInHeap() ? this.heap[0] : this.inOrder.first;
  }

  push(message: number): void {
    const { inOrder } = this;
    if (inOrder.size === 0 || compareAt(this.messages.times, message, inOrder.at(inOrder.tail - 1)) >= 0)
      inOrder.push(message);
    else this.pushToHeap(message);
  }

  /** None may be earlier than any that it has had. */
  pushRising(messages: Int32Array): void {
    this.inOrder.pushAll(messages);
  }

  /**
   * Takes some of the first that are later than that message, earlier than this time, and share their times with no other. It
   * always leaves one more such, which may have a twin behind it. They last until the next push.
   */
  takeDistinct(after: number, before: Instant): Int32Array {
    const { heap, heapSize, inOrder } = this;
    const { times } = this.messages;
    let end = inOrder.head;
    for (let last = after; end < inOrder.tail; last = inOrder.at(end++)) {
      const message = inOrder.at(end);
      if (compareAt(times, message, last) <= 0 || before.compareAt(times, message) <= 0) break;
      if (heapSize > 0 && compareAt(times, message, heap[0]) >= 0) break;
    }
    return inOrder.takeSome(Math.max(end - inOrder.head - 1, 0));
  }

  take(): number {
    return this.isFirstInHeap() ? this.takeFromHeap() : this.inOrder.take();
  }

  some(holds: (message: number) => boolean): boolean {
    for (let place = 0; place < this.heapSize; place++) if (holds(this.heap[place * 2])) return true;
    return this.inOrder.count(holds) > 0;
  }

  /** It first puts all its messages in order, so that one queue can stand for it. */
  save(rename: Rename): SavedQueue {
    if (this.heapSize > 0) {
      const all = new Queue();
      while (this.size > 0) all.push(this.take());
      this.inOrder = all;
      this.heap = new Int32Array(32);
    }
    return this.inOrder.save(rename);
  }

  load(saved: SavedQueue, rename: Rename): void {
    this.heapSize = 0;
    this.inOrder.load(saved, rename);
  }

  /** The queue is never empty before the heap, and of equal times it has those that came first. */
  private isFirstInHeap(): boolean {
    return this.heapSize > 0 && compareAt(this.messages.times, this.heap[0], this.inOrder.first) < 0;
  }

  private pushToHeap(message: number): void {
    if (this.heapSize * 2 === this.heap.length) {
      const grown = new Int32Array(this.heap.length * 2);
      grown.set(this.heap);
      this.heap = grown;
    }
    const { heap } = this;
    let place = this.heapSize++;
    for (let parent; place > 0 && compareAt(this.messages.times, message, heap[(parent = (place - 1) >> 1) * 2]) < 0;) {
      this.put(place, heap[parent * 2], heap[parent * 2 + 1]);
      place = parent;
    }
    this.put(place, message, this.arrivals++);
  }

  private takeFromHeap(): number {
    const { heap } = this;
    const [least, last] = [heap[0], --this.heapSize];
    let place = 0;
    for (let child; (child = place * 2 + 1) < last; place = child) {
      if (child + 1 < last && this.isBefore(child + 1, child)) child++;
      if (!this.isBefore(child, last)) break;
      this.put(place, heap[child * 2], heap[child * 2 + 1]);
    }
    this.put(place, heap[last * 2], heap[last * 2 + 1]);
    return least;
  }

  private isBefore(one: number, other: number): boolean {
    const { heap } = this;
    // The numbers of arrivals wrap around.
    return (
      (compareAt(this.messages.times, heap[one * 2], heap[other * 2]) ||
        (heap[one * 2 + 1] - heap[other * 2 + 1]) | 0) < 0
    );
  }

  private put(place: number, message: number, arrival: number): void {
    this.heap[place * 2] = message;
    this.heap[place * 2 + 1] = arrival;
  }
}
