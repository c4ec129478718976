// The second thread. It only ever scans ahead in tasks, so the main thread can do without it at any moment.
import { workerData } from "node:worker_threads";
import { instantiate, type SharedKernel } from "../../core/rows/kernel.js";
import { SCANNED, scanNext, STATE, TAKEN, TaskState } from "./scan-task.js";

export interface ScanThreadData extends SharedKernel {
  scratch: number;
  /** Places in words: the tasks, and a count that rises whenever one is opened. */
  tasks: number[];
  signal: number;
}

const { tasks, scratch, signal, ...shared } = workerData as ScanThreadData;
const kernel = instantiate(shared, scratch);
const words = new Int32Array(shared.space.buffer);
const lead = (task: number) => words[task + SCANNED] - words[task + TAKEN];

for (;;) {
  const seen = Atomics.load(words, signal);
  const unfinished = tasks.filter((task) => Atomics.load(words, task + STATE) !== TaskState.DONE);
  const hasScanned = unfinished
    .sort((left, right) => lead(left) - lead(right))
    .some((task) => scanNext(kernel, words, task));
  // A task that the main thread is scanning in will be open again in a moment.
  if (!hasScanned) Atomics.wait(words, signal, seen, unfinished.length > 0 ? 0.05 : Infinity);
}
