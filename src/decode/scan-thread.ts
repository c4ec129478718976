// The second thread. It only ever scans ahead in relays, so the main thread can do without it at any moment.
import { workerData } from "node:worker_threads";
import { instantiate, type SharedKernel } from "../rows/instance.js";
import { SCANNED, scanNext, STATE, State, TAKEN } from "./relay.js";

export interface ScanThreadData extends SharedKernel {
  scratch: number;
  /** Places in words: the relays, and a count that rises whenever one is opened. */
  relays: number[];
  signal: number;
}

const { relays, scratch, signal, ...shared } = workerData as ScanThreadData;
const kernel = instantiate(shared, scratch);
const words = new Int32Array(shared.space.buffer);
const lead = (relay: number) => words[relay + SCANNED] - words[relay + TAKEN];

for (;;) {
  const seen = Atomics.load(words, signal);
  const unfinished = relays.filter((relay) => Atomics.load(words, relay + STATE) !== State.DONE);
  const hasScanned = unfinished
    .sort((left, right) => lead(left) - lead(right))
    .some((relay) => scanNext(kernel, words, relay));
  // A relay that the main thread is scanning in will be open again in a moment.
  if (!hasScanned) Atomics.wait(words, signal, seen, unfinished.length > 0 ? 0.05 : Infinity);
}
