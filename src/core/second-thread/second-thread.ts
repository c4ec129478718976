import type { Worker } from "node:worker_threads";
import { DIST } from "../dist.js";
import { hasRoomForThread } from "../rows/address-space.js";
import type { Arena } from "../rows/arena.js";
import { SCRATCH_BYTES } from "../rows/layout.js";
import { startThread } from "../start-thread.js";
import { THRESHOLDS } from "../thresholds.js";
import type { ArgumentsOf, CallName } from "./call-task.js";
import { ARGUMENTS, CALL_BYTES, CALLS, FUNCTION, HAS_RETURNED, makeCall, RESULT } from "./call-task.js";
import { TASK_BYTES } from "./scan-task.js";
import { STATE, TaskState } from "./task.js";
import type { SecondThreadData } from "./worker.js";

export const TASKS_OF_KIND = 4;

/** Waits until a call has been made, and gives its result. It must be used, and just once. */
export type Call = () => number;

export interface WatchedCall extends Call {
  /** A `TaskState`, until it is used. */
  state(): number;
}

/** A thread that works in the run's own memory. It starts when a task is first asked for. */
export class SecondThread {
  words: Int32Array = new Int32Array(0);
  private signal = 0;
  private places: Pick<SecondThreadData, "calls" | "scans"> | undefined;
  private worker: Worker | undefined;

  constructor(readonly arena: Arena) {}

  get isStarted(): boolean {
    return this.places !== undefined;
  }

  /** The places of the tasks that are not in use. */
  get free(): Pick<SecondThreadData, "calls" | "scans"> {
    return this.places ?? this.start();
  }

  open(task: number): void {
    Atomics.store(this.words, task + STATE, TaskState.OPEN);
    Atomics.add(this.words, this.signal, 1);
    Atomics.notify(this.words, this.signal);
  }

  /** Nothing if it has too many in hand. */
  call<Name extends CallName>(name: Name, ...args: ArgumentsOf<Name>): WatchedCall | undefined {
    const task = this.free.calls.pop();
    if (task === undefined) return undefined;
    const { words } = this;
    words[task + FUNCTION] = CALLS.indexOf(name);
    words[task + HAS_RETURNED] = 0;
    words.set(args.map(Number), task + ARGUMENTS);
    this.open(task);
    if (THRESHOLDS.threadHeadStart > 0) Atomics.wait(words, task + STATE, TaskState.OPEN, THRESHOLDS.threadHeadStart);
    const finish = () => {
      makeCall(this.arena.kernel, this.arena.space.shared.space, words, task);
      while (Atomics.load(words, task + STATE) === TaskState.BUSY) Atomics.wait(words, task + STATE, TaskState.BUSY);
      if (!words[task + HAS_RETURNED]) throw new Error(`${name} failed on the second thread`);
      this.free.calls.push(task);
      return words[task + RESULT];
    };
    return Object.assign(finish, { state: () => Atomics.load(words, task + STATE) });
  }

  start(): Pick<SecondThreadData, "calls" | "scans"> {
    const { arena } = this;
    this.places = { calls: [], scans: [] };
    if (!hasRoomForThread()) return this.places;
    const placesOf = (bytes: number) => Array.from({ length: TASKS_OF_KIND }, () => arena.allocate(bytes).start / 4);
    const places = { calls: placesOf(CALL_BYTES), scans: placesOf(TASK_BYTES) };
    const signal = (this.signal = arena.allocateZeroed(4).start / 4);
    const scratch = arena.allocate(SCRATCH_BYTES).start;
    const workerData: SecondThreadData = { ...arena.space.shared, ...places, scratch, signal };
    this.words = new Int32Array(arena.words.buffer);
    for (const task of [...places.calls, ...places.scans]) this.words[task + STATE] = TaskState.DONE;
    try {
      const program = new URL("./command/second-thread.cjs", DIST);
      this.worker = startThread(program, { workerData });
      this.worker.on("error", () => undefined).unref();
      this.places = places;
    } catch {
      // Where no thread can be had, the main one does everything.
    }
    return this.places;
  }

  async close(): Promise<void> {
    await this.worker?.terminate();
  }
}
