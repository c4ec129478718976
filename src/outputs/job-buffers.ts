// Room for jobs, lent to the streams that a batch writes to. A stream that has no rows in it costs no memory or time.
import { MOST_PORTS } from "../core/messages/messages.js";
import type { Arena } from "../core/rows/arena.js";
import { JOB_BYTES } from "../core/rows/layout.js";

export const MOST_JOBS = MOST_PORTS;
export const JOB_WORDS = JOB_BYTES / 4;
const MOST_BUFFERS = 1024;

interface Borrower {
  /** Writes its jobs, and stops using the buffer. */
  release(): void;
}

export class JobBuffers {
  private readonly starts: number[] = [];
  private readonly borrowers: Borrower[] = [];

  constructor(private readonly arena: Arena) {}

  /** Returns the place of a buffer among the arena's words. */
  lend(borrower: Borrower): number {
    if (this.borrowers.length === MOST_BUFFERS) this.recall();
    const index = this.borrowers.push(borrower) - 1;
    return (this.starts[index] ??= this.arena.allocateZeroed(MOST_JOBS * JOB_BYTES).start >>> 2);
  }

  /** Has all jobs written. */
  recall(): void {
    for (const borrower of this.borrowers.splice(0)) borrower.release();
  }
}
