import { fileError } from "./failure.js";
import { followFile } from "./follow.js";
import { isGzip } from "./gzip.js";
import type { Location } from "./location.js";
import { openLocation, readAt, readIntact, type ReadSettings } from "./read-file.js";
import { readStream } from "./read-stream.js";
import { unpack } from "./unpack.js";

/** A file that its format reads by itself. */
export interface Sought {
  location: Location;
  head: Buffer;
}

/** The files of an input, one after another. An end that is `cut` was not the end of what was being sent. */
export type Chunk =
  | { kind: "start"; label: string; isRegular: boolean; index?: number; sought?: Sought }
  | { kind: "bytes"; bytes: Buffer }
  | { kind: "end"; isLast: boolean; isCut: boolean; isHeld?: boolean };

export interface ChunkSettings extends ReadSettings {
  stop: AbortSignal;
  follows: boolean;
  /** Where to begin in each file, counting inflated bytes. */
  positions?: readonly number[];
  /** Whether a regular file that begins so is read by its format, and so gives no bytes here. */
  isSought?: (head: Buffer) => boolean;
}

export const HEAD_BYTES = 4096;

export async function* chunksOf(locations: readonly Location[], settings: ChunkSettings): AsyncGenerator<Chunk> {
  for (const [index, location] of locations.entries()) {
    const isRegular = location.kind === "regular";
    const isLast = index === locations.length - 1;
    try {
      const head = isRegular && settings.isSought ? headOf(location) : undefined;
      if (head && settings.isSought?.(head)) {
        yield { kind: "start", label: location.label, isRegular, index, sought: { location, head } };
        yield { kind: "end", isLast, isCut: false };
        continue;
      }
      // A followed file is succeeded by others of its name, each read from its start.
      for (let round = 0, isFollowed = true; isFollowed; round++) {
        yield { kind: "start", label: location.label, isRegular, index: round === 0 ? index : undefined };
        const position = round === 0 ? (settings.positions?.[index] ?? 0) : 0;
        const reading = { follows: isRegular && isLast && settings.follows };
        const chunks = isRegular
          ? readFile(location, position, settings, reading)
          : unpack(readStream(location, settings.stop), location);
        for await (const bytes of chunks) yield { kind: "bytes", bytes };
        if (settings.closed?.aborted) return;
        isFollowed = reading.follows;
        yield { kind: "end", isLast: isLast && !isFollowed, isCut: !isRegular && settings.stop.aborted };
      }
    } catch (error) {
      throw fileError(`read ${location.label}`, error);
    }
  }
}

function headOf(location: Location): Buffer {
  const file = openLocation(location);
  try {
    return readAt(file.descriptor, 0, HEAD_BYTES);
  } finally {
    file.close();
  }
}

/** A regular file's inflated bytes from a position. A gzip file cannot be followed, and `reading` is told so. */
export async function* readFile(
  location: Location,
  position: number,
  settings: ReadSettings,
  reading = { follows: false },
): AsyncGenerator<Buffer> {
  const file = openLocation(location);
  try {
    const isPacked = isGzip(readAt(file.descriptor, 0, 2));
    const from = isPacked ? 0 : position;
    reading.follows &&= !isPacked;
    const chunks = reading.follows
      ? followFile(location, file.descriptor, from, settings)
      : readIntact(location, file.descriptor, from, settings);
    let skipped = position - from;
    for await (const chunk of from === 0 ? unpack(chunks, location) : chunks) {
      if (skipped < chunk.length) yield chunk.subarray(skipped);
      skipped = Math.max(0, skipped - chunk.length);
    }
  } finally {
    file.close();
  }
}
