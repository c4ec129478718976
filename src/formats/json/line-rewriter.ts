import { copyBytes } from "../../core/bytes.js";
import type { Arena } from "../../core/rows/arena.js";
import * as layout from "../../core/rows/line-layout.js";
import type { Block } from "../../core/rows/memory.js";
import type { ReadOptions } from "../dialect.js";
import { type LinePattern, parseLinePattern } from "../line-pattern.js";
import type { LineRewriter } from "../text/rewriting.js";
import { noteStamp, stampedUntil } from "../time/stamps.js";

/** A stamp, and the brackets, quotes and commas of a field. */
const PUNCTUATION_BYTES = 48;

/** Has the kernel make JSON records of lines, by a pattern. Without one, they are records already and only get a stamp. */
export class JsonLineRewriter implements LineRewriter {
  readonly reading = { format: "json" } as const;
  private readonly task: Block;
  private readonly texts: Block[] = [];

  constructor(
    private readonly arena: Arena,
    private readonly options: ReadOptions,
  ) {
    const pattern = options.line ?? parseLinePattern("{}");
    this.task = arena.allocateZeroed(layout.LINES_FIELDS + pattern.fields.length * layout.FIELD_BYTES);
    this.describe(pattern);
  }

  rewrite(lines: Buffer, emit: (text: Buffer) => void): void {
    const { arena, task } = this;
    const input = arena.allocate(lines.length + 1);
    copyBytes(lines, arena.bytes, input.start);
    arena.bytes[input.start + lines.length] = 0;
    this.set(layout.LINES_AT, input.start);
    this.set(layout.LINES_END, input.start + lines.length);
    const stamp = (task.start + layout.LINES_STAMP) / 8;
    if (this.options.stamps) arena.times[stamp] = stampedUntil() + 1;
    for (
      let room = lines.length * 2 + this.get(layout.LINES_ADDED);
      this.get(layout.LINES_AT) < this.get(layout.LINES_END);
      room *= 2
    ) {
      const out = arena.allocate(room);
      this.set(layout.LINES_OUT, out.start);
      this.set(layout.LINES_OUT_END, out.start + room);
      arena.kernel.rewriteLines(task.start);
      emit(arena.bytes.subarray(out.start, this.get(layout.LINES_OUT)));
      arena.free(out);
    }
    noteStamp(arena.times[stamp] - 1);
    arena.free(input);
  }

  dispose(): void {
    for (const block of [this.task, ...this.texts]) this.arena.free(block);
  }

  private describe({ fields, lead }: LinePattern): void {
    const { inputName = "", line, stamps } = this.options;
    const keyOf = (name: string) => name && JSON.stringify(stamps && name === "time" ? `${inputName}.time` : name);
    const texts: [number, string][] = [
      [layout.LINES_LEAD, lead],
      [layout.LINES_KEY_PREFIX, JSON.stringify(`${inputName}.`).slice(1, -1)],
      [layout.LINES_STAMP_KEY, stamps ? '"time"' : ""],
      [layout.LINES_VALUE_KEY, '"value"'],
      ...fields.flatMap(({ follower, name }, index): [number, string][] => [
        [layout.LINES_FIELDS + index * layout.FIELD_BYTES + layout.FIELD_KEY, keyOf(name)],
        [layout.LINES_FIELDS + index * layout.FIELD_BYTES + layout.FIELD_FOLLOWER, follower],
      ]),
    ];
    for (const [offset, text] of texts) {
      const block = this.arena.store(Buffer.from(text));
      this.texts.push(block);
      this.set(offset, block.start);
      this.set(offset + 4, Buffer.byteLength(text));
    }
    const added = texts.reduce((sum, [, text]) => sum + Buffer.byteLength(text) + PUNCTUATION_BYTES, 0);
    this.set(layout.LINES_ADDED, added);
    this.set(layout.LINES_ARE_OBJECTS, Number(!line));
    this.set(layout.LINES_FIELD_COUNT, fields.length);
  }

  private get(offset: number): number {
    return this.arena.words[(this.task.start + offset) / 4];
  }

  private set(offset: number, value: number): void {
    this.arena.words[(this.task.start + offset) / 4] = value;
  }
}
