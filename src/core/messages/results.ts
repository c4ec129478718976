import type { Memory } from "../rows/memory.js";
import type { Instant } from "../time/instant.js";
import { NO_MESSAGE } from "./messages.js";
import type { Queue } from "./queue.js";

const MESSAGES_IN_BATCH = 65536;
/** A batch costs something for each port, which many ports must not pay for a few results. */
const FEWEST_RESULTS = 256;

/**
 * A batch of an operator's results. Each has a time and `width` messages side by side, some of which may be NO_MESSAGE.
 * They are for consecutive outputs, from the result's own on.
 */
export class Results {
  count = 0;
  /** Message `index` of result `result` is at `result * width + index`. */
  messages: Int32Array;
  outputs: Int32Array;
  /** The message whose time is the result's, or NO_MESSAGE for a time that was computed. */
  origins: Int32Array;
  /** Two doubles for each result, which mean something only if it has no origin. */
  readonly computedTimes: Float64Array;
  readonly capacity: number;

  /** With a `memory`, its lists lie there, for the kernel to fill and read. */
  constructor(
    readonly width: number,
    readonly memory?: Memory,
  ) {
    this.capacity = Math.max(FEWEST_RESULTS, Math.ceil(MESSAGES_IN_BATCH / width));
    this.messages = this.newList(this.capacity * width);
    this.outputs = this.newList(this.capacity);
    this.origins = this.newList(this.capacity);
    const { buffer, byteOffset } = this.newList(this.capacity * 4);
    this.computedTimes = new Float64Array(buffer, byteOffset, this.capacity * 2);
  }

  get full(): boolean {
    return this.count >= this.capacity;
  }

  /** Begins a result for all outputs, and returns the place of its first message. The batch must not be full. */
  begin(time: Instant, origin: number): number {
    if (origin === NO_MESSAGE) time.store(this.computedTimes, this.count * 2);
    this.origins[this.count] = origin;
    return this.count++ * this.width;
  }

  /** Adds a lone message, at its own time. The batch grows past its capacity if it must. */
  add(output: number, message: number): void {
    if (this.count === this.outputs.length) this.makeRoom(1);
    this.outputs[this.count] = output;
    this.origins[this.count] = this.messages[this.count] = message;
    this.count++;
  }

  /** Empties a queue, as lone messages of the first output. It needs a `memory`. */
  addQueued(queue: Queue): void {
    const { size } = queue;
    const memory = this.memory as Memory;
    this.makeRoom(size);
    queue.copyTo(memory, this.messages.byteOffset + this.count * 4, size);
    memory.kernel.clearList(this.outputs.byteOffset + this.count * 4, size);
    this.takeAdded(size);
    queue.head += size;
  }

  /** For lone messages that the kernel has put after the others, with their outputs. */
  takeAdded(count: number): void {
    this.memory?.kernel.copyList(
      this.origins.byteOffset + this.count * 4,
      this.messages.byteOffset + this.count * 4,
      count,
    );
    this.count += count;
  }

  makeRoom(count: number): void {
    if (this.count + count <= this.outputs.length) return;
    const grown = (old: Int32Array) => {
      const array = this.newList((this.count + count) * 2);
      array.set(old);
      return array;
    };
    [this.messages, this.outputs, this.origins] = [this.messages, this.outputs, this.origins].map(grown);
  }

  newList(length: number): Int32Array {
    return this.memory?.newList(length) ?? new Int32Array(length);
  }

  /** `times` are those of the messages. */
  loadTime(result: number, times: Float64Array, time: Instant): Instant {
    const origin = this.origins[result];
    return origin === NO_MESSAGE ? time.load(this.computedTimes, result * 2) : time.load(times, origin);
  }
}
