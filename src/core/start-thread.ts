import type { Worker, WorkerOptions } from "node:worker_threads";
import { lazy } from "./lazy.js";

/** No thread prints. To pipe their output to the process's own, as Node would, takes longer than to start them. */
export function startThread(program: URL, options: WorkerOptions = {}): Worker {
  return new (lazy("node:worker_threads").Worker)(program, { ...options, stdout: true, stderr: true });
}
