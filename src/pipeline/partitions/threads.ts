// The threads that work on partitions. A run can do without them at any moment.
import type { Worker } from "node:worker_threads";
import { DIST } from "../../core/dist.js";
import { spareAddressSpace } from "../../core/rows/address-space.js";
import { startThread } from "../../core/start-thread.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import type { Input } from "../../inputs/input.js";
import type { Plan } from "../../plan/plan.js";
import type { Resources } from "../resources.js";
import type { Reply, Setup, Task, ThreadData } from "./task.js";

/** A task that has been given out. */
export interface Assignment {
  reply: Reply | undefined;
}

interface Thread {
  worker: Worker;
  isReady: boolean;
  assignments: Assignment[];
}

/** What each thread reserves for its rows, its code and its heap. Node aborts the process if the last two find no room. */
const ADDRESS_BYTES = 13 * 2 ** 30;
/** With one task in hand and one to follow, a thread need not wait for the main one. */
const TASKS_OF_THREAD = 2;
/** From this many jobs on, the main thread could not write as fast as the others work, so one job is left for that. */
const JOBS_WITH_WRITER = 5;

export function bytesOf(inputs: readonly Input[], leastSize = 0): number {
  return inputs
    .flatMap(({ locations }) => locations)
    .reduce((sum, { size }) => sum + (size >= leastSize ? size : 0), 0);
}

/** How many, beside the main one. */
export function threadsFor(plan: Plan, inputs: readonly Input[], jobs: number): number {
  const { append, maxWait, outName, rejects, sort, state } = plan.options;
  const isPlain = ({ channel, isLive, locations, plan: { patterns, read } }: Input) =>
    !channel &&
    patterns.length === 0 &&
    !isLive &&
    !read.stamps &&
    locations.every(({ decode, path }) => !decode && !/\.(gz|zst)$/i.test(path));
  if (
    !plan.command.warmUpOf?.(plan) ||
    sort ||
    maxWait ||
    append ||
    outName?.seconds ||
    state !== undefined ||
    rejects !== undefined ||
    !inputs.every(isPlain)
  )
    return 0;
  // The partition in which a file ends is the main thread's, so small files leave nothing for the others.
  const bytes = bytesOf(inputs, THRESHOLDS.partitionBytes * 2);
  const most = jobs - Number(jobs >= JOBS_WITH_WRITER);
  const count = bytes * 2 < bytesOf(inputs) ? 0 : Math.min(most, Math.floor(bytes / THRESHOLDS.bytesForThread)) - 1;
  return count > 0 ? Math.min(count, Math.floor(spareAddressSpace() / ADDRESS_BYTES)) : 0;
}

export class Threads {
  private all: Thread[] = [];
  private readonly rooms: SharedArrayBuffer[] = [];

  constructor(
    resources: Resources,
    count: number,
    private readonly notify: () => void,
  ) {
    const workerData: ThreadData = { kernel: resources.arena.space.shared.code, thresholds: THRESHOLDS };
    resources.onClose(() => this.close());
    try {
      while (this.all.length < count) this.start(workerData);
    } catch {
      // The main thread does what the others cannot.
    }
  }

  get count(): number {
    return this.all.length;
  }

  get areReady(): boolean {
    return this.all.every(({ isReady }) => isReady);
  }

  /** How many tasks that are not done each has, on average. */
  get load(): number {
    const ready = this.all.filter(({ isReady }) => isReady);
    return ready.reduce((sum, { assignments }) => sum + assignments.length, 0) / ready.length;
  }

  get haveRoom(): boolean {
    return this.load < TASKS_OF_THREAD;
  }

  setUp(setup: Setup): void {
    for (const { worker } of this.all) worker.postMessage(setup);
  }

  /** They must have room. */
  assign(task: Omit<Task, "room">): Assignment {
    const [thread] = this.all
      .filter(({ isReady }) => isReady)
      .sort((one, other) => one.assignments.length - other.assignments.length);
    const room = this.rooms.pop();
    thread.worker.postMessage({ ...task, room });
    return thread.assignments[thread.assignments.push({ reply: undefined }) - 1];
  }

  giveBack(room: SharedArrayBuffer): void {
    this.rooms.push(room);
  }

  async close(): Promise<void> {
    await Promise.all(this.all.splice(0).map(({ worker }) => worker.terminate()));
  }

  private start(workerData: ThreadData): void {
    const worker = startThread(new URL("../bin/thread.cjs", DIST), {
      workerData,
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
    });
    const thread: Thread = { worker, isReady: false, assignments: [] };
    this.all.push(thread);
    worker.on("message", (reply: Reply | undefined) => {
      const assignment = thread.assignments.shift();
      if (assignment) assignment.reply = reply;
      thread.isReady = true;
      this.notify();
    });
    worker
      .on("error", () => undefined)
      .on("exit", () => {
        this.all = this.all.filter((other) => other !== thread);
        for (const assignment of thread.assignments) assignment.reply = { room: undefined };
        this.notify();
      });
  }
}
