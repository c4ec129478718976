import { closeSync, openSync, readSync } from "node:fs";
import type { Background } from "./background.js";
import { borrow, filledPart } from "./buffers.js";
import type { Place } from "./place.js";

export interface ReadSettings {
  chunkBytes: number;
  background: Background;
}

export function openPlace({ descriptor, path }: Place): { descriptor: number; close(): void } {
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
