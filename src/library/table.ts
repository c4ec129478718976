import { type Messages, NO_MESSAGE, type Rename } from "../core/messages/messages.js";
import type { Instant } from "../core/time/instant.js";
import type { Message } from "./message.js";

export interface Entry {
  message: Message;
  /** Whether the time that is compared is not the one in the message. */
  isShifted: boolean;
  key: string;
}

const LEAST_BETWEEN_COMPACTIONS = 2048;

/** Holds a library operator's messages, as the row store holds the command's. */
export class MessageTable implements Messages {
  times = new Float64Array(64);
  private entries: (Entry | undefined)[] = [undefined];
  private keyNumbers = [0];
  private keys = new Map<string, number>([["", 0]]);
  private kept = 0;

  get isCrowded(): boolean {
    return this.entries.length > this.kept * 2 + LEAST_BETWEEN_COMPACTIONS;
  }

  keyOf(message: number): number {
    return this.keyNumbers[message >> 1];
  }

  get(message: number): Entry {
    return this.entries[message >> 1] as Entry;
  }

  add(entry: Entry, time: Instant): number {
    const message = (this.entries.push(entry) - 1) * 2;
    if (message === this.times.length) {
      const times = new Float64Array(message * 2);
      times.set(this.times);
      this.times = times;
    }
    time.store(this.times, message);
    if (entry.key !== "" && !this.keys.has(entry.key)) this.keys.set(entry.key, this.keys.size);
    this.keyNumbers.push(entry.key === "" ? 0 : (this.keys.get(entry.key) as number));
    return message;
  }

  /**
   * Keeps the messages that `save` passes through `move`, under new numbers, and returns its result. The old numbers
   * hold until then, since `save` may compare times by them.
   */
  compact<Saved>(save: (move: Rename) => Saved, time: Instant): Saved {
    const fresh = new MessageTable();
    const moved = new Map([[NO_MESSAGE, NO_MESSAGE]]);
    const saved = save((message) => {
      if (!moved.has(message)) moved.set(message, fresh.add(this.get(message), time.load(this.times, message)));
      return moved.get(message) as number;
    });
    Object.assign(this, fresh, { kept: fresh.entries.length });
    return saved;
  }
}
