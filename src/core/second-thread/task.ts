// A task of any kind begins with a word by which one thread claims it.
export const STATE = 0;
export const TaskState = { DONE: 0, OPEN: 1, BUSY: 2 } as const;
