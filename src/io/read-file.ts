import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { FileError } from "../core/errors.js";
import type { Background } from "./background.js";
import { borrow, filledPart } from "./buffers.js";
import { identityOf, type Location } from "./location.js";
import { isCompressed, unpack } from "./unpack.js";

export interface ReadSettings {
  chunkBytes: number;
  background: Background;
  /** Raised when nobody will take another chunk. */
  closed?: AbortSignal;
}

/** So many bytes before the position must stay as they were read, for a file to count as the same. */
export const CHECKED_BYTES = 64;

export function openLocation({ descriptor, path }: Location): { descriptor: number; close(): void } {
  if (descriptor !== undefined) return { descriptor, close: () => undefined };
  const opened = openSync(path, "r");
  return {
    descriptor: opened,
    close() {
      closeSync(opened);
    },
  };
}

/** Up to `length` bytes from a position. */
export function readAt(descriptor: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(descriptor, buffer, 0, length, position));
}

/**
 * A regular file from `position` to its end, or to `limit`. The next chunk is being read while this one is worked on.
 * `size` is only what the file is expected to have.
 */
export async function* readRegular(
  descriptor: number,
  position: number,
  { background, chunkBytes }: ReadSettings,
  { limit, size } = { limit: Infinity, size: Infinity },
): AsyncGenerator<Buffer> {
  const start = async (at: number) => {
    const buffer = borrow(chunkBytes);
    const room = buffer.subarray(0, Math.min(chunkBytes, limit - at));
    return filledPart(buffer, await background.read(descriptor, room, at, Math.min(room.length, size - at)));
  };
  let next = start(position);
  try {
    for (let chunk; (chunk = await next).length > 0; yield chunk) {
      next = start((position += chunk.length));
      next.catch(() => undefined);
    }
  } finally {
    await next.catch(() => undefined);
  }
}

export function isPacked(location: Location): boolean {
  const file = openLocation(location);
  try {
    return isCompressed(readAt(file.descriptor, 0, 4));
  } finally {
    file.close();
  }
}

/** A regular file's inflated bytes from a position. */
export async function* readFile(location: Location, position: number, settings: ReadSettings): AsyncGenerator<Buffer> {
  const file = openLocation(location);
  try {
    const from = isCompressed(readAt(file.descriptor, 0, 4)) ? 0 : position;
    const chunks = new IntactFile(location, file.descriptor).read(from, settings);
    let skipped = position - from;
    for await (const chunk of from === 0 ? unpack(chunks, location) : chunks) {
      if (skipped < chunk.length) yield chunk.subarray(skipped);
      skipped = Math.max(0, skipped - chunk.length);
    }
  } finally {
    file.close();
  }
}

/** A file that may grow, but must not lose anything. No chunk is given from after such a change. */
export class IntactFile {
  private size: number;
  /** The last bytes that were read, and where they end. */
  private last = Buffer.alloc(0);
  private lastEnd = 0;

  constructor(
    private readonly location: Location,
    private readonly descriptor: number,
  ) {
    const opened = fstatSync(descriptor, { bigint: true });
    if (location.isPinned && identityOf(opened) !== location.identity) throw replaced(location);
    this.size = identityOf(opened) === location.identity ? location.size : Number(opened.size);
  }

  async *read(position: number, settings: ReadSettings, limit = Infinity): AsyncGenerator<Buffer> {
    for await (const chunk of readRegular(this.descriptor, position, settings, { limit, size: this.size })) {
      this.check();
      this.lastEnd = position += chunk.length;
      this.last = Buffer.from(chunk.subarray(-CHECKED_BYTES));
      yield chunk;
    }
    this.check();
  }

  private check(): void {
    const { descriptor, last, size } = this;
    const now = fstatSync(descriptor).size;
    // It may have been emptied and have grown again since the last look. The system's own files have no size.
    const isRewritten = now > 0 && !last.equals(readAt(descriptor, this.lastEnd - last.length, last.length));
    if (now < size || isRewritten) {
      // It may have been cut between the look at its size and that at its bytes.
      const isShorter = now < size || fstatSync(descriptor).size < size;
      throw shrank(this.location.label, isShorter ? "shrank" : "was rewritten");
    }
    this.size = now;
  }
}

export function replaced({ label }: Location): FileError {
  return new FileError(
    `${label} was replaced before it could be read`,
    "Run the command again, once the rotation is over.",
  );
}

export function shrank(label: string, how = "shrank"): FileError {
  return new FileError(
    `${label} ${how} while it was read`,
    "Run the command when nothing is replacing the file's content, or on a copy of it.",
  );
}
