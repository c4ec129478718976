import type { Memory } from "../rows/memory.js";
import type { Queue, SavedQueue } from "./queue.js";

/**
 * To an operator a message is a positive whole number. Its time is `times[message]` and `times[message + 1]`, and what
 * else it holds is its owner's business.
 */
export interface Messages {
  readonly times: Float64Array;
  /** If the messages are rows in it, the kernel can work on them a batch at a time. */
  readonly memory?: Memory;
  /** A small number that is the same for messages that may match. */
  keyOf(message: number): number;
}

export const NO_MESSAGE = 0;

/** Renames messages as state is saved or loaded. It maps NO_MESSAGE to itself. */
export interface Rename {
  (message: number): number;
  /** A way to save all the entries of a queue that takes less time or room than an array of them, if it has one. */
  queue?: (queue: Queue) => SavedQueue | undefined;
  /** Where states are to be compared: an order of the messages' keys that does not go by their numbers. */
  compareKeys?: (one: number, other: number) => number;
}

export const MOST_PORTS = 1024;

/** Of an operator whose outputs are named by its data. */
export const MOST_OUTPUTS = 100_000;
