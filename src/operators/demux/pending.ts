// The messages that wait in several outputs, or that one output has already used. A waiting message that is not among
// them is unused and waits in exactly one.
import { LazyList } from "../../core/lazy-list.js";
import type { Rename } from "../../core/messages/messages.js";

export interface PendingMessage {
  /** How many outputs have yet to judge it. */
  undecided: number;
  used: boolean;
}

export type SavedPending = Iterable<[number, PendingMessage]>;

const pack = ({ undecided, used }: PendingMessage) => undecided * 2 + Number(used);
const unpack = (packed: number): PendingMessage => ({ undecided: packed >> 1, used: (packed & 1) === 1 });

export class PendingMessages {
  /** Packed, as an object is larger than a short row. */
  private statuses = new Map<number, number>();

  get(message: number): PendingMessage {
    return unpack(this.statuses.get(message) ?? pack({ undecided: 1, used: false }));
  }

  set(message: number, status: PendingMessage): void {
    if (status.undecided > (status.used ? 0 : 1)) this.statuses.set(message, pack(status));
    else if (this.statuses.size > 0) this.statuses.delete(message);
  }

  /** Of all the decisions that are yet to be made, how many are not the first on an unused message. */
  get furtherDecisions(): number {
    let count = 0;
    for (const packed of this.statuses.values()) {
      const { undecided, used } = unpack(packed);
      count += used ? undecided : undecided - 1;
    }
    return count;
  }

  save(rename: Rename): SavedPending {
    const [messages, statuses] = [0, 1].map(() => new Int32Array(this.statuses.size));
    let count = 0;
    this.statuses.forEach((packed, message) => {
      messages[count] = rename(message);
      statuses[count++] = packed;
    });
    return count === 0 ? [] : new LazyList(count, (index) => [messages[index], unpack(statuses[index])]);
  }

  load(saved: SavedPending, rename: Rename): void {
    this.statuses = new Map();
    for (const [message, status] of saved) this.set(rename(message), status);
  }
}
