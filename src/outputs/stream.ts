// One layout, to one sink.
import type { Arena } from "../core/rows/arena.js";
import type { Sink } from "../formats/sink.js";
import { JOB_WORDS, type JobBuffers, MOST_JOBS } from "./job-buffers.js";
import type { Layout, LayoutPort } from "./layouts/layout.js";
import type { Stamp } from "./stamp.js";

export class Stream {
  /** The jobs that wait for the sink, as places among the arena's words. All are 0 while it has no buffer. */
  private start = 0;
  private end = 0;
  private top = 0;

  constructor(
    private readonly arena: Arena,
    private readonly buffers: JobBuffers,
    readonly sink: Sink,
    readonly layout: Layout,
    /** The outputs whose columns make the header. */
    private readonly ports: readonly LayoutPort[],
  ) {}

  /** Jobs start zeroed, and a stale stamp does no harm. */
  addJob(part: number, row: number, stamp: Stamp | undefined): void {
    if (this.top === this.end) this.makeRoom();
    const { words } = this.arena;
    const at = this.top;
    this.top = at + JOB_WORDS;
    words[at] = part;
    words[at + 1] = row * 8;
    if (!stamp) return;
    words[at + 2] = stamp.start;
    words[at + 3] = stamp.end;
  }

  /** Takes the jobs between two addresses. None of its own may be waiting. */
  write(start: number, end: number): void {
    this.writeHeader(true);
    this.sink.write(start, end);
  }

  release(): void {
    this.flush();
    this.start = this.end = this.top = 0;
  }

  private makeRoom(): void {
    this.flush();
    if (this.end !== 0) return;
    this.top = this.start = this.buffers.lend(this);
    this.end = this.start + MOST_JOBS * JOB_WORDS;
  }

  flush(): void {
    const { start, top } = this;
    if (top === start) return;
    this.top = start;
    this.write(start * 4, top * 4);
  }

  /** Unless it is `due`, the header waits for columns that a first record has yet to fix. */
  writeHeader(due: boolean): void {
    if (this.sink.needsHeader && (due || this.ports.every(({ columns }) => columns.fixed)))
      this.sink.writeHeader(this.layout.header());
  }
}
