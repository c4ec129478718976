import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { FileError } from "../core/errors.js";
import type { Background } from "./background.js";
import { borrow, filledPart } from "./buffers.js";
import { identityOf, type Location } from "./location.js";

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

/** A regular file from `position` to its end. The next chunk is being read while this one is worked on. */
export async function* readRegular(
  descriptor: number,
  position: number,
  { background, chunkBytes }: ReadSettings,
): AsyncGenerator<Buffer> {
  const start = async (at: number) => {
    const buffer = borrow(chunkBytes);
    return filledPart(buffer, await background.read(descriptor, buffer, at));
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

/** The same for a file that may grow, but must not lose anything. No chunk is given from after such a change. */
export async function* readIntact(
  location: Location,
  descriptor: number,
  position: number,
  settings: ReadSettings,
): AsyncGenerator<Buffer> {
  const opened = fstatSync(descriptor, { bigint: true });
  let size = identityOf(opened) === location.identity ? location.size : Number(opened.size);
  let last = Buffer.alloc(0);
  const check = () => {
    const now = fstatSync(descriptor).size;
    // It may have been emptied and have grown again since the last look. The system's own files have no size.
    const isRewritten = now > 0 && !last.equals(readAt(descriptor, position - last.length, last.length));
    if (now < size || isRewritten) {
      throw new FileError(
        `${location.label} ${now < size ? "shrank" : "was rewritten"} while it was read`,
        "Run the command when nothing is replacing the file's content, or on a copy of it.",
      );
    }
    size = now;
  };
  for await (const chunk of readRegular(descriptor, position, settings)) {
    check();
    position += chunk.length;
    last = Buffer.from(chunk.subarray(-CHECKED_BYTES));
    yield chunk;
  }
  check();
}
