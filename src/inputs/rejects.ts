import { lazy } from "../core/lazy.js";
import type { Origin } from "../core/rows/schemas.js";
import type { ByteOutput } from "../formats/sink.js";
import type { InputPlan } from "../plan/plan.js";

/** Writes each dropped row as a line of JSON. */
export class Rejects {
  private readonly lines = lazy("ndjson").stringify();

  constructor(private readonly output: ByteOutput) {}

  add({ name, files }: InputPlan, { file, line, text }: Origin, reason: string): void {
    this.lines.write({ input: name, line, reason, text, file: files.length > 1 ? file : undefined });
    for (let chunk; (chunk = this.lines.read() as string | Buffer | null);) this.output.write(Buffer.from(chunk));
  }
}
