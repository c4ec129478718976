// A task that is one call of the kernel, made by whichever thread gets there first. Both threads run this file.
import type { Kernel } from "../rows/kernel.js";
import { claim, STATE, TaskState } from "./task.js";

export const CALLS = ["sortAndPack", "mergeRows"] as const;

// Its words, after the state.
export const FUNCTION = 1;
export const ARGUMENTS = 2;
export const RESULT = 5;
export const HAS_RETURNED = 6;
export const CALL_BYTES = 32;

/** Makes the call, unless the other thread has begun it. `task` is a place in words. */
export function makeCall(kernel: Kernel, words: Int32Array, task: number): boolean {
  if (!claim(words, task)) return false;
  try {
    const [first, second, third] = words.subarray(task + ARGUMENTS, task + RESULT);
    words[task + RESULT] = kernel[CALLS[words[task + FUNCTION]]](first, second, third);
    words[task + HAS_RETURNED] = 1;
  } finally {
    Atomics.store(words, task + STATE, TaskState.DONE);
    Atomics.notify(words, task + STATE);
  }
  return true;
}
