import { THRESHOLDS } from "../core/thresholds.js";
import type { Stops } from "./boundaries.js";
import { giveBack } from "./buffers.js";
import { fileError } from "./failure.js";
import { followFile } from "./follow.js";
import type { Decoded, Location, RowFault } from "./location.js";
import { IntactFile, openLocation, readAt, type ReadSettings } from "./read-file.js";
import { readStream } from "./read-stream.js";
import { isCompressed, unpack } from "./unpack.js";

/** The files of an input, one after another. An end that `isCut` was not the end of what was being sent. */
export type Chunk =
  | { kind: "start"; label: string; isRegular: boolean; index?: number }
  | { kind: "bytes"; bytes: Buffer; fault?: RowFault }
  | { kind: "boundary" }
  | { kind: "end"; isLast: boolean; isCut: boolean; isHeld?: boolean };

export interface ChunkSettings extends ReadSettings {
  stop: AbortSignal;
  follows: boolean;
  /** Where to begin in each file, counting inflated bytes. */
  positions?: readonly number[];
  stops?: Stops;
}

export const HEAD_BYTES = 4096;

export async function* chunksOf(locations: readonly Location[], settings: ChunkSettings): AsyncGenerator<Chunk> {
  for (const [index, location] of locations.entries()) {
    const isRegular = location.kind === "regular";
    const isLast = index === locations.length - 1;
    const { stops } = settings;
    while (stops && index === stops.next.file && stops.next.offset === 0) yield { kind: "boundary" };
    try {
      // A followed file is succeeded by others of its name, each read from its start.
      for (let round = 0, isFollowed = true; isFollowed; round++) {
        yield { kind: "start", label: location.label, isRegular, index: round === 0 ? index : undefined };
        const position = round === 0 ? (settings.positions?.[index] ?? 0) : 0;
        const reading = { follows: isRegular && isLast && settings.follows && !location.decode };
        if (location.decode) yield* decodedFrom(position, location.decode());
        else if (stops?.next.file === index) yield* readBetweenStops(location, index, stops, settings);
        else {
          const chunks = isRegular
            ? readFile(location, position, settings, reading)
            : unpack(readStream(location, settings.stop), location);
          for await (const bytes of chunks) yield { kind: "bytes", bytes };
        }
        if (settings.closed?.aborted) return;
        isFollowed = reading.follows;
        yield { kind: "end", isLast: isLast && !isFollowed, isCut: !isRegular && settings.stop.aborted };
      }
    } catch (error) {
      throw fileError(`read ${location.label}`, error);
    }
  }
}

/** Only a file in which records have been found has a boundary in it, so it is regular and is not packed. */
async function* readBetweenStops(
  location: Location,
  index: number,
  stops: Stops,
  settings: ReadSettings,
): AsyncGenerator<Chunk> {
  const opened = openLocation(location);
  try {
    const file = new IntactFile(location, opened.descriptor);
    for (let position = 0; ;) {
      const chunkBytes = settings.background.isResting ? THRESHOLDS.cachedChunkBytes : settings.chunkBytes;
      const limit = stops.next.file === index ? stops.next.offset : Infinity;
      for await (const bytes of file.read(position, { ...settings, chunkBytes }, limit)) {
        position += bytes.length;
        yield { kind: "bytes", bytes };
      }
      if (position < limit) return;
      yield { kind: "boundary" };
      position = stops.skipsTo ?? position;
      stops.skipsTo = undefined;
    }
  } finally {
    opened.close();
  }
}

/** A row that has a fault is an empty line, so that it has its place among the bytes. */
async function* decodedFrom(position: number, pieces: AsyncGenerator<Decoded>): AsyncGenerator<Chunk> {
  for await (const piece of pieces) {
    const [bytes, fault] = Buffer.isBuffer(piece) ? [piece] : [Buffer.from("\n"), piece];
    if (position < bytes.length) yield { kind: "bytes", bytes: bytes.subarray(position), fault };
    else giveBack(bytes);
    position = Math.max(0, position - bytes.length);
  }
}

/** A regular file's inflated bytes from a position. A compressed file cannot be followed, and `reading` is told so. */
async function* readFile(
  location: Location,
  position: number,
  settings: ReadSettings,
  reading = { follows: false },
): AsyncGenerator<Buffer> {
  const file = openLocation(location);
  try {
    const isPacked = isCompressed(readAt(file.descriptor, 0, 4));
    const from = isPacked ? 0 : position;
    reading.follows &&= !isPacked;
    const chunks = reading.follows
      ? followFile(location, file.descriptor, from, settings)
      : new IntactFile(location, file.descriptor).read(from, settings);
    let skipped = position - from;
    for await (const chunk of from === 0 ? unpack(chunks, location) : chunks) {
      if (skipped < chunk.length) yield chunk.subarray(skipped);
      skipped = Math.max(0, skipped - chunk.length);
    }
  } finally {
    file.close();
  }
}
