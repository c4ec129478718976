// For --line and --stamp, whole lines are rewritten on their way to the scanner.
import { StreamopError } from "../../core/errors.js";
import type { ReadOptions } from "../dialect.js";
import { JsonLineRewriter } from "../json/line-rewriter.js";
import { TableStamper } from "../table/stamper.js";
import type { ScanContext } from "./scanner.js";

export interface LineRewriter {
  /** What it knows of how its text is written. */
  readonly reading: Partial<ReadOptions>;
  /** Each line stays one line. What is emitted lasts only for that call. */
  rewrite(lines: Buffer, emit: (text: Buffer) => void): void;
  save?(): unknown;
  load?(saved: unknown): void;
  dispose?(): void;
}

export interface SavedRewriting {
  /** The start of a line, in base64. */
  held: string;
  format?: ReadOptions["format"];
  rewriter?: unknown;
}

/** The start of an array of records, or of a record that is spread over lines. */
const JSON_DOCUMENT = /^\s*(\[\s*\{|[[{][ \t]*[\r\n])/;

export class Rewriting {
  heldBytes = 0;
  private held: Buffer[] = [];
  private rewriter: LineRewriter | undefined;

  constructor(private readonly context: ScanContext) {}

  get reading(): Partial<ReadOptions> {
    return this.rewriter?.reading ?? {};
  }

  /** The start of a line whose end has not come. */
  get unfinished(): Buffer {
    return Buffer.concat(this.held);
  }

  append(text: Buffer, isLast: boolean): void {
    const whole = isLast ? text.length : Math.max(text.lastIndexOf(0x0a), text.subarray(0, -1).lastIndexOf(0x0d)) + 1;
    if (whole > 0 || isLast) {
      // Once the format is known, only the line that was begun need be put together.
      const firstEnd = this.rewriter ? Math.min(text.indexOf(0x0a) + 1 || whole, whole) : whole;
      const first = Buffer.concat([...this.held, text.subarray(0, firstEnd)]);
      this.letGo();
      this.pass(first);
      if (firstEnd < whole) this.pass(text.subarray(firstEnd, whole));
    }
    this.hold(Buffer.from(text.subarray(whole)));
  }

  save(): SavedRewriting {
    return { held: this.unfinished.toString("base64"), format: this.reading.format, rewriter: this.rewriter?.save?.() };
  }

  load({ format, held, rewriter }: SavedRewriting): void {
    this.letGo();
    this.hold(Buffer.from(held, "base64"));
    if (format) this.choose(format).load?.(rewriter);
  }

  dispose(): void {
    this.rewriter?.dispose?.();
  }

  private hold(bytes: Buffer): void {
    this.held.push(bytes);
    this.heldBytes += bytes.length;
  }

  private letGo(): void {
    this.held = [];
    this.heldBytes = 0;
  }

  private pass(lines: Buffer): void {
    const { buffer, options, origin } = this.context;
    const emit = (text: Buffer) => {
      buffer.append(text);
    };
    const first = this.rewriter ? undefined : lines.find((byte) => byte > 0x20);
    if (first && !options.line && options.format !== "table" && JSON_DOCUMENT.test(lines.toString("latin1")))
      throw new StreamopError(
        `${origin.file}: --stamp needs one JSON record to a line`,
        `Pass it through jq -c ${first === 0x7b ? "." : "'.[]'"} first.`,
      );
    if (first) this.choose(options.line ? "json" : (options.format ?? (first === 0x7b ? "json" : "table")));
    if (this.rewriter) this.rewriter.rewrite(lines, emit);
    else this.hold(Buffer.from(lines));
  }

  private choose(format: ReadOptions["format"]): LineRewriter {
    const { notify, options, store } = this.context;
    return (this.rewriter ??=
      format === "json" ? new JsonLineRewriter(store.arena, options) : new TableStamper(store.arena, options, notify));
  }
}
