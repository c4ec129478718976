// Shares several pieces of work with the second thread. Each piece runs on the main one, and hands out its long calls.
import type { Kernel } from "../rows/kernel.js";
import type { CallName } from "./call-task.js";
import { type SecondThread, TASKS_OF_KIND, type WatchedCall } from "./second-thread.js";
import { TaskState } from "./task.js";

type KernelCall = { [Name in CallName & keyof Kernel]: [Name, ...Parameters<Kernel[Name]>] }[CallName & keyof Kernel];

/** Each call that it yields is answered with the result. */
export type Work<Result> = Generator<KernelCall, Result, number>;

/** Gives their results in order. Without a thread, each is done before the next is begun. */
export function* interleave<Result>(
  works: readonly Work<Result>[],
  kernel: Kernel,
  thread: SecondThread | undefined,
): Generator<Result> {
  const calls = new Map<number, WatchedCall>();
  const results = new Map<number, Result>();
  const resume = (index: number, answer: number): void => {
    calls.delete(index);
    const step = works[index].next(answer);
    if (step.done) results.set(index, step.value);
    else handOut(index, step.value);
  };
  const handOut = (index: number, [name, ...args]: KernelCall): void => {
    const call = thread?.call(name, ...args);
    if (call) calls.set(index, call);
    else resume(index, (kernel[name] as (...values: typeof args) => number)(...args));
  };
  for (let next = 0, begun = 0; next < works.length; next++) {
    while (begun < Math.min(next + (thread ? TASKS_OF_KIND : 1), works.length)) resume(begun++, 0);
    while (!results.has(next)) {
      // Rather than wait for the other thread, this one makes a call that it has not begun.
      const inState = (state: number) => [...calls].find(([, call]) => call.state() === state);
      const [index, call] = inState(TaskState.DONE) ?? inState(TaskState.OPEN) ?? [...calls][0];
      resume(index, call());
    }
    yield results.get(next) as Result;
    results.delete(next);
  }
}
