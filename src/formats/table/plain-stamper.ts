// Has the kernel stamp the lines of a table for as long as they are plainly rows.
import { copyBytes } from "../../core/bytes.js";
import type { Arena } from "../../core/rows/arena.js";
import type { Block } from "../../core/rows/memory.js";
import * as layout from "../../core/rows/stamping-layout.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import { noteStamp, stampedUntil } from "../time/stamps.js";

export interface StampedTable {
  delimiter: string;
  header?: string;
  ignoresQuotes: boolean | undefined;
}

/** For one piece of text. */
export class PlainStamper {
  /** How many lines it has stamped. */
  count = 0;
  private readonly task: Block;
  private readonly text: number;
  private readonly out: Block;

  constructor(
    private readonly arena: Arena,
    lines: Buffer,
    { delimiter, header = "", ignoresQuotes }: StampedTable,
  ) {
    this.task = arena.allocate(layout.STAMPING_BYTES + header.length + lines.length + 1);
    this.out = arena.allocate(THRESHOLDS.outputBytes);
    this.text = this.task.start + layout.STAMPING_BYTES + header.length;
    arena.bytes.write(header, this.text - header.length, "latin1");
    copyBytes(lines, arena.bytes, this.text);
    arena.bytes[this.text + lines.length] = 0;
    this.set(layout.STAMPING_END, this.text + lines.length);
    this.set(layout.STAMPING_HEADER, this.text - header.length);
    this.set(layout.STAMPING_HEADER_LENGTH, header.length);
    this.set(layout.STAMPING_DELIMITER, delimiter.charCodeAt(0));
    this.set(layout.STAMPING_HAS_QUOTES, Number(!ignoresQuotes));
  }

  /** From this place in the text on. Returns that of the first line that it leaves. */
  stamp(from: number, emit: (text: Buffer) => void): number {
    const { arena, out, task } = this;
    const [next, first] = [(task.start + layout.STAMPING_NEXT) / 8, stampedUntil() + 1];
    arena.times[next] = first;
    this.set(layout.STAMPING_AT, this.text + from);
    for (let end; (end = arena.kernel.stampRows(task.start, out.start, out.end) >>> 0) > out.start;)
      emit(arena.bytes.subarray(out.start, end));
    this.count += arena.times[next] - first;
    noteStamp(arena.times[next] - 1);
    return arena.words[(task.start + layout.STAMPING_AT) / 4] - this.text;
  }

  dispose(): void {
    this.arena.free(this.task);
    this.arena.free(this.out);
  }

  private set(offset: number, value: number): void {
    this.arena.words[(this.task.start + offset) / 4] = value;
  }
}
