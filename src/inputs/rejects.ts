import type { Origin } from "../core/rows/schemas.js";
import type { ByteOutput } from "../formats/sink.js";
import type { InputPlan } from "../plan/plan.js";

/** Writes each dropped row as a line of JSON. */
export class Rejects {
  constructor(private readonly output: ByteOutput) {}

  add({ name, files }: InputPlan, { file, line, text }: Origin, reason: string): void {
    const record = { input: name, line, reason, text, file: files.length > 1 ? file : undefined };
    this.output.write(Buffer.from(`${JSON.stringify(record)}\n`));
  }
}
