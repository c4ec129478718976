// What --append checks before it adds to a file.
import { FileError } from "../core/errors.js";
import { lazy } from "../core/lazy.js";
import { printable } from "../core/words.js";
import { attempt } from "./failure.js";
import type { Location } from "./location.js";
import { openLocation, readAt } from "./read-file.js";

/** Compression adds less than this to a header. */
const SPARE_BYTES = 1 << 12;

export class Appendage {
  private start: Buffer | undefined;

  /** The file has `length` bytes that stay. */
  constructor(
    private readonly location: Location,
    private readonly length: number,
  ) {}

  get needsHeader(): boolean {
    return this.start === undefined;
  }

  /** The file must begin so, if anything is added to it. */
  expect(start: Buffer): void {
    this.start = start;
  }

  /** Throws if the file holds something else. Returns what must go before the first new bytes. */
  check(): string {
    const { label, path } = this.location;
    const file = attempt(`read ${label}`, () => openLocation(this.location));
    try {
      const isPacked = /\.gz$/i.test(path);
      const head = readAt(file.descriptor, 0, Math.min(this.length, (this.start?.length ?? 0) + SPARE_BYTES));
      const endsLine = isPacked || readAt(file.descriptor, this.length - 1, 1)[0] === 0x0a;
      this.compare(plain(isPacked ? inflated(head) : head) + (endsLine ? "" : "\n"));
      return endsLine ? "" : "\n";
    } finally {
      file.close();
    }
  }

  private compare(head: string): void {
    const start = plain(this.start ?? Buffer.alloc(0));
    if (head.startsWith(start)) return;
    const wanted = start === "{" ? "a JSON record" : `the header ${printable(start.trimEnd())}`;
    throw new FileError(
      `${this.location.label} begins with ${printable(head.split("\n")[0]) || "something else"}, and not with ${wanted}, so nothing is added to it`,
      start === "{"
        ? "Write another file, or give its format with --output-format."
        : "Write another file, or choose the same columns with --fields.",
    );
  }
}

function plain(bytes: Buffer): string {
  return bytes
    .toString()
    .replace(/^\ufeff/, "")
    .replaceAll("\r\n", "\n");
}

/** As much as the start of a gzip file gives. */
function inflated(head: Buffer): Buffer {
  const { constants, gunzipSync } = lazy("node:zlib");
  try {
    return gunzipSync(head, { finishFlush: constants.Z_SYNC_FLUSH });
  } catch {
    return Buffer.alloc(0);
  }
}
