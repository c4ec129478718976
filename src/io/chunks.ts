import { fileError } from "./failure.js";
import { followFile } from "./follow.js";
import { isGzip } from "./gzip.js";
import type { Location } from "./location.js";
import { openLocation, readAt, readIntact, type ReadSettings } from "./read-file.js";
import { readStream } from "./read-stream.js";
import { unpack } from "./unpack.js";

/** The files of an input, one after another. An end that is `cut` was not the end of what was being sent. */
export type Chunk =
  | { kind: "start"; label: string; isRegular: boolean; index?: number }
  | { kind: "bytes"; bytes: Buffer }
  | { kind: "end"; isLast: boolean; isCut: boolean; isHeld?: boolean };

export interface ChunkSettings extends ReadSettings {
  stop: AbortSignal;
  follows: boolean;
  /** Where to begin in each file, counting inflated bytes. */
  positions?: readonly number[];
}

export async function* chunksOf(locations: readonly Location[], settings: ChunkSettings): AsyncGenerator<Chunk> {
  for (const [index, location] of locations.entries()) {
    const isRegular = location.kind === "regular";
    const isLast = index === locations.length - 1;
    try {
      // A followed file is succeeded by others of its name, each read from its start.
      for (let round = 0, isFollowed = true; isFollowed; round++) {
        yield { kind: "start", label: location.label, isRegular, index: round === 0 ? index : undefined };
        const position = round === 0 ? (settings.positions?.[index] ?? 0) : 0;
        const reading = { follows: isRegular && isLast && settings.follows };
        const chunks = isRegular
          ? readFile(location, position, settings, reading)
          : unpack(readStream(location, settings.stop), location);
        for await (const bytes of chunks) yield { kind: "bytes", bytes };
        isFollowed = reading.follows;
        yield { kind: "end", isLast: isLast && !isFollowed, isCut: !isRegular && settings.stop.aborted };
      }
    } catch (error) {
      throw fileError(`read ${location.label}`, error);
    }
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
