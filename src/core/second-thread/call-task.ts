// A task that is one call, made by whichever thread gets there first. Both threads run this file.
import type { Kernel, SharedKernel } from "../rows/kernel.js";
import { spillHeld } from "./spill-task.js";
import { claim, STATE, TaskState } from "./task.js";

export const CALLS = [
  "spillHeld",
  "mergeRows",
  "skipShortCells",
  "readCells",
  "makeDictionary",
  "compressSnappy",
  "deflate",
  "spellColumns",
] as const;
export type CallName = (typeof CALLS)[number];
export type ArgumentsOf<Name extends CallName> = Name extends keyof Kernel
  ? Parameters<Kernel[Name]>
  : [held: number, spill: number];

// Its words, after the state.
export const FUNCTION = 1;
export const ARGUMENTS = 2;
/** A function that takes fewer ignores the rest. */
const MOST_ARGUMENTS = 8;
export const RESULT = ARGUMENTS + MOST_ARGUMENTS;
export const HAS_RETURNED = RESULT + 1;
export const CALL_BYTES = (HAS_RETURNED + 1) * 4;

/** Makes the call, unless the other thread has begun it. `task` is a place in words. */
export function makeCall(kernel: Kernel, space: SharedKernel["space"], words: Int32Array, task: number): boolean {
  if (!claim(words, task)) return false;
  try {
    const name = CALLS[words[task + FUNCTION]];
    const args = Uint32Array.from(words.subarray(task + ARGUMENTS, task + RESULT));
    words[task + RESULT] =
      name === "spillHeld"
        ? Number(succeedsInSpilling(kernel, space, args[0], args[1]))
        : (kernel[name] as (...args: number[]) => number)(...args);
    words[task + HAS_RETURNED] = 1;
  } finally {
    Atomics.store(words, task + STATE, TaskState.DONE);
    Atomics.notify(words, task + STATE);
  }
  return true;
}

/** An error of the system cannot cross to the main thread, which finds it out by trying again. */
function succeedsInSpilling(...args: Parameters<typeof spillHeld>): boolean {
  try {
    spillHeld(...args);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall) return false;
    throw error;
  }
}
