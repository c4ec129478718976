import type { Stops } from "./boundaries.js";
import { giveBack } from "./buffers.js";
import { fileError } from "./failure.js";
import { FollowedFiles } from "./follow.js";
import type { Decoded, Location, RowFault } from "./location.js";
import { IntactFile, openLocation, readFile, type ReadSettings } from "./read-file.js";
import { type PipeThreadWatcher, readStream } from "./read-stream.js";
import { unpack } from "./unpack.js";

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
  onPipeThread?: PipeThreadWatcher | undefined;
  /** That which matched the last files, and under which more may appear. */
  pattern?: string | undefined;
}

export async function* chunksOf(locations: readonly Location[], settings: ChunkSettings): AsyncGenerator<Chunk> {
  const followed = settings.follows && locations.at(-1)?.kind === "regular" ? new FollowedFiles(settings) : undefined;
  if (settings.pattern !== undefined) await followed?.know(locations);
  for (const [index, location] of locations.entries()) {
    const isLast = index === locations.length - 1;
    const { stops } = settings;
    while (stops && index === stops.next.file && stops.next.offset === 0) yield { kind: "boundary" };
    const isRegular = location.kind === "regular";
    const position = settings.positions?.[index] ?? 0;
    try {
      yield { kind: "start", label: location.label, isRegular, index };
      if (location.decode) yield* decodedFrom(position, location.decode());
      else if (isLast && followed?.canFollow(location)) {
        yield* follow(followed, location, position);
        return;
      } else if (stops?.next.file === index) yield* readBetweenStops(location, index, stops, settings);
      else {
        const chunks = isRegular
          ? readFile(location, position, settings)
          : unpack(readStream(location, settings.stop, settings.onPipeThread), location);
        for await (const bytes of chunks) yield { kind: "bytes", bytes };
      }
      if (settings.closed?.aborted) return;
      yield { kind: "end", isLast, isCut: !isRegular && settings.stop.aborted };
    } catch (error) {
      throw fileError(`read ${location.label}`, error);
    }
  }
}

/** Each file that succeeds the first is read from its start. */
async function* follow(files: FollowedFiles, first: Location, position: number): AsyncGenerator<Chunk> {
  for (let location: Location | undefined = first; ; position = 0) {
    for await (const bytes of files.read(location, position)) yield { kind: "bytes", bytes };
    if (!(location = files.next)) return;
    yield { kind: "end", isLast: false, isCut: false };
    yield { kind: "start", label: location.label, isRegular: true };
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
      const limit = stops.next.file === index ? stops.next.offset : Infinity;
      for await (const bytes of file.read(position, settings, limit)) {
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
