import type { Sets } from "../../core/messages/results.js";

/** Returned by a router for a message that it has found to be bad, and has accounted for itself. */
export const REFUSED = -1;

export type RouteAll = (sets: Sets, deliveries: Deliveries, unrouted: (message: number) => void) => void;

/** Says where a data message goes. */
export interface Router {
  /** Holds the outputs that the last call chose. */
  readonly chosen: Int32Array;
  /** The data message is `set[base]`, and its controls follow it. Returns how many outputs it goes to, or REFUSED. */
  route(set: Int32Array, base: number): number;
  /** The same for a whole batch, if that can be done more quickly and none is refused. Tells `unrouted` of what it must. */
  routeAll?: RouteAll;
}

/** A batch of the demultiplexer's results: messages, each with its output. */
export class Deliveries {
  count = 0;
  /** An output and then a message, for each delivery. */
  pairs = new Int32Array(256);

  add(output: number, message: number): void {
    const at = this.count * 2;
    if (at === this.pairs.length) this.makeRoom(1);
    this.pairs[at] = output;
    this.pairs[at + 1] = message;
    this.count++;
  }

  makeRoom(count: number): void {
    if ((this.count + count) * 2 <= this.pairs.length) return;
    const pairs = new Int32Array((this.count + count) * 4);
    pairs.set(this.pairs);
    this.pairs = pairs;
  }
}
