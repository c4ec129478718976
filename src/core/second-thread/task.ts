// A task of any kind begins with a word by which one thread claims it.
export const STATE = 0;
export const TaskState = { DONE: 0, OPEN: 1, BUSY: 2 } as const;

/** Returns whether it was open, and is now this thread's to work on. `task` is a place in words. */
export function claim(words: Int32Array, task: number): boolean {
  return Atomics.compareExchange(words, task + STATE, TaskState.OPEN, TaskState.BUSY) === TaskState.OPEN;
}
