// One layout, to one sink.
import { MOST_PORTS } from "../core/messages/messages.js";
import type { Arena } from "../core/rows/arena.js";
import { JOB_BYTES } from "../core/rows/layout.js";
import type { Sink } from "../formats/sink.js";
import type { Layout, LayoutPort } from "./layouts/layout.js";
import type { Stamp } from "./stamp.js";

export const MOST_JOBS = MOST_PORTS;
export const JOB_WORDS = JOB_BYTES / 4;

export class Stream {
  /** The jobs that wait for the sink, as places among the arena's words. */
  private readonly start: number;
  private readonly end: number;
  private top: number;

  constructor(
    private readonly arena: Arena,
    readonly sink: Sink,
    readonly layout: Layout,
    /** The outputs whose columns make the header. */
    private readonly ports: readonly LayoutPort[],
  ) {
    this.top = this.start = arena.allocateZeroed(MOST_JOBS * JOB_BYTES).start >>> 2;
    this.end = this.start + MOST_JOBS * JOB_WORDS;
  }

  /** Jobs start zeroed, and a stale stamp does no harm. */
  addJob(part: number, row: number, stamp: Stamp | undefined): void {
    if (this.top === this.end) this.flush();
    const { words } = this.arena;
    const at = this.top;
    this.top = at + JOB_WORDS;
    words[at] = part;
    words[at + 1] = row * 8;
    if (!stamp) return;
    words[at + 2] = stamp.start;
    words[at + 3] = stamp.end;
  }

  /** Returns the place of the first, for the caller to fill them in. */
  reserveJobs(count: number): number {
    this.flush();
    this.top += count * JOB_WORDS;
    return this.start;
  }

  flush(): void {
    const { start, top } = this;
    if (top === start) return;
    this.top = start;
    this.writeHeader(true);
    this.sink.write(start * 4, top * 4);
  }

  /** Unless it is `due`, the header waits for columns that a first record has yet to fix. */
  writeHeader(due: boolean): void {
    if (this.sink.needsHeader && (due || this.ports.every(({ columns }) => columns.fixed)))
      this.sink.writeHeader(this.layout.header());
  }
}
