import { closeSync, mkdtempSync, openSync, readSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeAllNow } from "./background.js";
import { attempt } from "./failure.js";

/** A temporary file that loses its name as soon as it is open, so that it goes with the process however that ends. */
export class SpillFile {
  length = 0;
  readonly descriptor: number;
  private readonly doing: string;

  constructor(purpose = "sorting") {
    this.doing = `use a temporary file for ${purpose} in ${tmpdir()} (TMPDIR sets the place)`;
    this.descriptor = attempt(this.doing, () => {
      const folder = mkdtempSync(join(tmpdir(), "streamop-"));
      try {
        return openSync(join(folder, "rows"), "w+", 0o600);
      } finally {
        rmSync(folder, { recursive: true, force: true });
      }
    });
  }

  append(bytes: Uint8Array): void {
    this.attempt(() => {
      writeAllNow(this.descriptor, bytes);
    });
    this.length += bytes.length;
  }

  fill(bytes: Uint8Array, position: number): void {
    for (let done = 0; done < bytes.length;) {
      done += this.attempt(() => readSync(this.descriptor, bytes, done, bytes.length - done, position + done));
    }
  }

  /** For any use of its descriptor, so that a failure is explained. */
  attempt<Result>(action: () => Result): Result {
    return attempt(this.doing, action);
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
