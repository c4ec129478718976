import type { Messages } from "../../core/messages/messages.js";
import { messageOf, type Queue } from "../../core/messages/queue.js";

export const NOWHERE = -1;

/** Finds the first queued message with a given key, looking at each message once. */
export class KeyIndex {
  private readonly chains = new Map<number, { first: number; last: number }>();
  private readonly following = new Map<number, number>();
  private indexed = 0;

  constructor(
    private readonly messages: Messages,
    private readonly queue: Queue,
  ) {}

  positionOf(key: number): number {
    const { chains, queue } = this;
    const known = chains.get(key);
    if (known) return known.first;
    for (this.indexed = Math.max(this.indexed, queue.head); this.indexed < queue.tail;) {
      const position = this.indexed++;
      const found = this.messages.keyOf(messageOf(queue.at(position)));
      const chain = chains.get(found);
      if (chain) {
        this.following.set(chain.last, position);
        chain.last = position;
      } else chains.set(found, { first: position, last: position });
      if (found === key) return position;
    }
    return NOWHERE;
  }

  /** To be called as a message with this key leaves the queue. */
  noteTaken(key: number): void {
    const chain = this.chains.get(key);
    if (!chain) return;
    const next = this.following.get(chain.first);
    this.following.delete(chain.first);
    if (next === undefined) this.chains.delete(key);
    else chain.first = next;
  }
}
