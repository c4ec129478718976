import { type Messages, NO_MESSAGE, type Rename } from "../operators/messages.js";
import type { Instant } from "../time/instant.js";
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

  /** Keeps the messages that `visit` passes through `move`, under new numbers. */
  compact(visit: (move: Rename) => void, time: Instant): void {
    const { entries, times } = this;
    const moved = new Map([[NO_MESSAGE, NO_MESSAGE]]);
    this.times = new Float64Array(times.length);
    this.entries = [undefined];
    this.keyNumbers = [0];
    this.keys = new Map([["", 0]]);
    visit((message) => {
      if (!moved.has(message)) moved.set(message, this.add(entries[message >> 1] as Entry, time.load(times, message)));
      return moved.get(message) as number;
    });
    this.kept = this.entries.length;
  }
}
