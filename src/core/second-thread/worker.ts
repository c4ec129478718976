// The second thread. It only takes tasks that the main thread would do otherwise, so that can do without it at any moment.
import { workerData } from "node:worker_threads";
import { instantiate, type SharedKernel } from "../rows/kernel.js";
import { makeCall } from "./call-task.js";
import { SCANNED, scanNext, TAKEN } from "./scan-task.js";
import { STATE, TaskState } from "./task.js";

export interface SecondThreadData extends SharedKernel {
  scratch: number;
  /** Places in words: the tasks of each kind, and a count that rises whenever one is opened. */
  calls: number[];
  scans: number[];
  signal: number;
}

const { calls, scans, scratch, signal, ...shared } = workerData as SecondThreadData;
const kernel = instantiate(shared, scratch);
const words = new Int32Array(shared.space.buffer);
const lead = (task: number) => words[task + SCANNED] - words[task + TAKEN];

for (;;) {
  const seen = Atomics.load(words, signal);
  if (calls.some((task) => makeCall(kernel, shared.space, words, task))) continue;
  const unfinished = scans.filter((task) => Atomics.load(words, task + STATE) !== TaskState.DONE);
  const hasScanned = unfinished
    .sort((left, right) => lead(left) - lead(right))
    .some((task) => scanNext(kernel, words, task));
  // A task that the main thread is scanning in will be open again in a moment.
  if (!hasScanned) Atomics.wait(words, signal, seen, unfinished.length > 0 ? 0.05 : Infinity);
}
