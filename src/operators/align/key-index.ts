import { lengthened } from "../../core/doubles.js";
import type { Messages } from "../../core/messages/messages.js";
import { doubledRing, messageOf, type Queue } from "../../core/messages/queue.js";

export const NOWHERE = -1;

/** Finds the first queued message with a given key, looking at each message once. */
export class KeyIndex {
  /** By key, the positions of its first and of its last message among those that it has looked at. */
  private chains = new Float64Array(0);
  /** A ring like the queue's: how far each of those is from the next with its key, or 0. */
  private distances: Int32Array = new Int32Array(1);
  private indexed = 0;

  constructor(
    private readonly messages: Messages,
    private readonly queue: Queue,
  ) {}

  positionOf(key: number): number {
    if (this.firstOf(key) !== NOWHERE) return this.chains[key * 2];
    const { queue } = this;
    const distances = this.growWithQueue();
    for (this.indexed = Math.max(this.indexed, queue.head); this.indexed < queue.tail;) {
      const position = this.indexed++;
      const found = this.messages.keyOf(messageOf(queue.at(position)));
      const chains = (this.chains = lengthened(this.chains, found * 2 + 2, NOWHERE));
      const last = chains[found * 2 + 1];
      if (chains[found * 2] === NOWHERE) chains[found * 2] = position;
      else distances[last & queue.mask] = position - last;
      chains[found * 2 + 1] = position;
      distances[position & queue.mask] = 0;
      if (found === key) return position;
    }
    return NOWHERE;
  }

  /** To be called as a message with this key leaves the queue. */
  noteTaken(key: number): void {
    const first = this.firstOf(key);
    if (first === NOWHERE) return;
    const distance = this.distances[first & (this.distances.length - 1)];
    this.chains[key * 2] = distance === 0 ? NOWHERE : first + distance;
  }

  private firstOf(key: number): number {
    return key * 2 < this.chains.length ? this.chains[key * 2] : NOWHERE;
  }

  private growWithQueue(): Int32Array {
    while (this.distances.length <= this.queue.mask) this.distances = doubledRing(this.distances);
    return this.distances;
  }
}
