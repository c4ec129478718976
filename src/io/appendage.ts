// What --append checks before it adds to a file.
import { FileError } from "../core/errors.js";
import { lazy } from "../core/lazy.js";
import { printable } from "../core/words.js";
import { attempt, codeOf } from "./failure.js";
import type { Location } from "./location.js";
import { openLocation, readAt } from "./read-file.js";

/** Compressed, a header has less than this beyond twice its length. */
const SPARE_BYTES = 1 << 12;
/** The last member of a gzip file is looked for this far back. Those that streamop writes are much shorter. */
const TAIL_BYTES = 4 << 20;
const MOST_MEMBER_BYTES = 64 << 20;
const GZIP_START = Buffer.from([0x1f, 0x8b, 0x08]);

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
      const head = readAt(file.descriptor, 0, Math.min(this.length, (this.start?.length ?? 0) * 2 + SPARE_BYTES));
      const end = isPacked ? this.lastMember(file.descriptor) : readAt(file.descriptor, this.length - 1, 1);
      const endsLine = (end?.at(-1) ?? 0x0a) === 0x0a;
      this.compare(plain(isPacked ? inflated(head) : head) + (endsLine ? "" : "\n"));
      return endsLine ? "" : "\n";
    } finally {
      file.close();
    }
  }

  /** Unpacked, unless it is too long. Throws if it is cut off, since nothing after that could be read. */
  private lastMember(descriptor: number): Buffer | undefined {
    const from = Math.max(0, this.length - TAIL_BYTES);
    const tail = readAt(descriptor, from, this.length - from);
    let isCut = false;
    // The same bytes can also turn up by chance within a member.
    for (let at = tail.length, tries = 0; tries < 8 && at > 0; tries++) {
      if ((at = tail.lastIndexOf(GZIP_START, at - 1)) < 0) break;
      try {
        return lazy("node:zlib").gunzipSync(tail.subarray(at), { maxOutputLength: MOST_MEMBER_BYTES });
      } catch (error) {
        if (codeOf(error) === "ERR_BUFFER_TOO_LARGE") return undefined;
        isCut ||= from + at === 0 || (codeOf(error) === "Z_BUF_ERROR" && tail[at + 3] === 0);
      }
    }
    if (!isCut) return undefined;
    throw new FileError(
      `${this.location.label} is cut off or damaged, so nothing is added to it`,
      "Move it away. zcat gives what is left of it.",
    );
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
