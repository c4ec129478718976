import { isUtf8 } from "node:buffer";
import { remembered } from "../core/remembered.js";
import type { Origin, Schemas } from "../core/rows/schemas.js";
import type { ByteOutput } from "../formats/sink.js";
import type { InputPlan } from "../plan/plan.js";

const MOST_QUICK_BYTES = 1 << 10;
const ZERO = 0x30;
/** By byte, how JSON spells it in a string, if that is not as itself. */
const ESCAPES = Array.from({ length: 256 }, (_, byte) => {
  const spelling = JSON.stringify(String.fromCharCode(byte)).slice(1, -1);
  return spelling.length > 1 ? Buffer.from(spelling) : undefined;
});

/** Writes each dropped row as a line of JSON. */
export class Rejects {
  /** By input and reason, for the latest file. */
  private readonly templates = new Map<InputPlan, Map<string, Template>>();

  constructor(private readonly output: ByteOutput) {}

  add(input: InputPlan, origin: Origin, reason: string): void {
    this.output.write(Buffer.from(lineOf(input, origin, reason)));
  }

  /** The same, but mostly with no string made. */
  addRow(input: InputPlan, schemas: Schemas, row: number, reason: string): void {
    const { arena } = schemas;
    const { cells, spec } = schemas.of(row);
    const template = this.templateOf(input, spec.file, reason);
    const line = template.fill(arena.lineOf(row), arena.bytes, arena.cellStart(row, cells), arena.endOf(row));
    if (line) this.output.write(line);
    else this.add(input, schemas.originOf(row), reason);
  }

  private templateOf(input: InputPlan, file: string, reason: string): Template {
    const byReason = remembered(this.templates, input, () => new Map<string, Template>());
    let template = byReason.get(reason);
    if (template?.file !== file) byReason.set(reason, (template = new Template(input, file, reason)));
    return template;
  }
}

function lineOf({ name, files }: InputPlan, { file, line, text }: Origin, reason: string): string {
  return `${JSON.stringify({ input: name, line, reason, text, file: files.length > 1 ? file : undefined })}\n`;
}

/** A line in which only the number and the text change. */
class Template {
  private buffer = Buffer.alloc(0);
  /** Of the buffer, by length. */
  private views: (Buffer | undefined)[] = [];
  /** What follows the text. */
  private tail = Buffer.alloc(0);
  private numberEnd = 0;
  private textStart = 0;
  /** The numbers that fit are from a tenth of this on, and below it. */
  private numberLimit = 0;

  constructor(
    private readonly input: InputPlan,
    readonly file: string,
    private readonly reason: string,
  ) {}

  /** It lasts until the next call. Nothing unless there is a text, which is short and valid. */
  fill(line: number, bytes: Buffer, from: number, to: number): Buffer | undefined {
    if (from === to || to - from > MOST_QUICK_BYTES || line < 1 || line > 2 ** 31 - 1) return undefined;
    if (line >= this.numberLimit || line * 10 < this.numberLimit) this.layOut(line);
    const { buffer, tail } = this;
    for (let at = this.numberEnd, rest = line | 0; rest > 0; rest = (rest / 10) | 0) buffer[--at] = ZERO + (rest % 10);
    let out = this.textStart;
    let bits = 0;
    for (let at = from; at < to; at++) {
      const byte = bytes[at];
      const escape = ESCAPES[byte];
      bits |= byte;
      if (escape === undefined) buffer[out++] = byte;
      else for (let index = 0; index < escape.length; index++) buffer[out++] = escape[index];
    }
    if (bits > 0x7f && !isUtf8(buffer.subarray(this.textStart, out))) return undefined;
    for (let index = 0; index < tail.length; index++) buffer[out++] = tail[index];
    return (this.views[out] ??= buffer.subarray(0, out));
  }

  private layOut(line: number): void {
    const sample = Buffer.from(lineOf(this.input, { file: this.file, line, text: "" }, this.reason));
    // A quote within a name is escaped, so these are the keys.
    this.numberEnd = sample.indexOf(',"reason":"');
    this.textStart = sample.indexOf(',"text":"') + ',"text":"'.length;
    this.tail = sample.subarray(this.textStart);
    this.buffer = Buffer.concat([sample], sample.length + MOST_QUICK_BYTES * 6);
    this.views = [];
    this.numberLimit = 10 ** String(line).length;
  }
}
