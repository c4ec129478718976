import { type Block, kernel, memory } from "../rows/kernel.js";
import { JOB_BYTES } from "../rows/layout.js";
import type { Layout, Source } from "./layouts/layout.js";
import type { Syntax } from "./program.js";
import type { Stamp } from "./stamp.js";
import { spellHeader } from "./table-text.js";

/** Where a stream's bytes go. It copies what it is given. */
export interface ByteSink {
  /** Including what an earlier run wrote. */
  readonly length: number;
  write(bytes: Uint8Array): void;
}

const MOST_JOBS = 2048;
let scratch: Block = memory.allocate(1 << 19);

/** One layout in one syntax to one sink. It gathers jobs, which must be flushed before their rows are moved. */
export class Stream {
  private readonly jobs = memory.allocate(MOST_JOBS * JOB_BYTES);
  private top = this.jobs.start;

  constructor(
    private readonly sink: ByteSink,
    readonly syntax: Syntax,
    readonly layout: Layout,
    /** The ports whose columns make the header. */
    readonly sources: readonly Source[],
    private readonly onFormula: (row: number) => void,
  ) {}

  add(program: number, row: number, stamp: Stamp): void {
    const { words } = memory;
    const at = this.top >>> 2;
    words[at] = program;
    words[at + 1] = row * 8;
    words[at + 2] = stamp.start;
    words[at + 3] = stamp.end;
    if ((this.top += JOB_BYTES) === this.jobs.end) this.flush();
  }

  flush(): void {
    const { top } = this;
    if (top === this.jobs.start) return;
    this.top = this.jobs.start;
    this.writeHeader(true);
    for (let job = this.jobs.start; job < top;) {
      const next = kernel.runJobs(job, top, scratch.start, scratch.end) >>> 0;
      if (next === job) {
        memory.free(scratch);
        scratch = memory.allocate((scratch.end - scratch.start) * 2);
        continue;
      }
      this.sink.write(memory.bytes.subarray(scratch.start, kernel.writtenEnd() >>> 0));
      const formulaRow = kernel.firstFormulaRow() >>> 0;
      if (formulaRow !== 0 && !this.syntax.guardsFormulas) this.onFormula(formulaRow / 8);
      job = next;
    }
  }

  /** Unless it is `due`, the header waits for columns that a first record has yet to fix. */
  writeHeader(due: boolean): void {
    if (this.sink.length > 0 || this.syntax.delimiter === undefined) return;
    if (due || this.sources.every(({ columns }) => columns.fixed)) {
      this.sink.write(Buffer.from(spellHeader(this.layout.header(), this.syntax)));
    }
  }
}
