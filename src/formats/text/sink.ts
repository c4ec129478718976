import { type Block, kernel, memory } from "../../core/rows/arena.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import type { Layout, Source } from "../../outputs/layouts/layout.js";
import type { Stamp } from "../../outputs/stamp.js";
import { spellHeader } from "../table/spelling.js";
import type { Syntax } from "./program.js";

/** Where a stream's bytes go. It copies what it is given. */
export interface ByteSink {
  /** Including what an earlier run wrote. */
  readonly length: number;
  write(bytes: Uint8Array): void;
}

let scratch: Block | undefined;

/** Fills in the job at this index of the memory's words. Jobs start zeroed, and a stale stamp does no harm. */
export function storeJob(words: Uint32Array, at: number, program: number, row: number, stamp: Stamp | undefined): void {
  words[at] = program;
  words[at + 1] = row * 8;
  if (!stamp) return;
  words[at + 2] = stamp.start;
  words[at + 3] = stamp.end;
}

/** One layout in one syntax to one sink. */
export class Stream {
  constructor(
    private readonly sink: ByteSink,
    readonly syntax: Syntax,
    readonly layout: Layout,
    /** The ports whose columns make the header. */
    readonly sources: readonly Source[],
    private readonly onFormula: (row: number) => void,
  ) {}

  /** Writes what the jobs between these addresses spell. */
  run(start: number, end: number): void {
    this.writeHeader(true);
    scratch ??= memory.allocate(THRESHOLDS.outputBytes);
    for (let job = start; job < end;) {
      const next: number = kernel.runJobs(job, end, scratch.start, scratch.end) >>> 0;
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
