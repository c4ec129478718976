// How a regular file is known again in a later run, whatever it is called by then and even if it has been compressed.
import type { SavedDecoder } from "../decode/decoder.js";
import type { Fault } from "../decode/screen.js";
import { Background } from "../io/background.js";
import { fileError } from "../io/failure.js";
import { readFile } from "../io/pieces.js";
import type { Place } from "../io/place.js";
import { lazy } from "../lazy.js";

const HASHED_BYTES = 4096;

/** How far a file has been read. */
export interface Mark {
  file: string;
  position: number;
  /** Hashes of its first bytes, and of those before the position. */
  head: string;
  tail: string;
  /** It may have grown since. */
  isOpen: boolean;
  decoder: SavedDecoder;
  suspects: Fault[];
}

/** The first and the last bytes of what has been read. */
export class Trail {
  constructor(
    public position = 0,
    private head: Buffer = Buffer.alloc(0),
    private tail: Buffer = Buffer.alloc(0),
  ) {}

  add(bytes: Buffer): void {
    if (this.head.length < HASHED_BYTES)
      this.head = Buffer.concat([this.head, bytes.subarray(0, HASHED_BYTES - this.head.length)]);
    this.tail = Buffer.concat([this.tail, bytes.subarray(-HASHED_BYTES)]).subarray(-HASHED_BYTES);
    this.position += bytes.length;
  }

  save(): Pick<Mark, "position" | "head" | "tail"> {
    return { position: this.position, head: hashOf(this.head), tail: hashOf(this.tail) };
  }
}

export interface Resumption {
  mark: Mark;
  trail: Trail;
}

/** For each file, the furthest mark that fits it and no earlier file. */
export async function recognise(places: readonly Place[], marks: readonly Mark[]): Promise<(Resumption | undefined)[]> {
  const unclaimed = new Set(marks.toSorted((left, right) => right.position - left.position));
  const found: (Resumption | undefined)[] = [];
  for (const place of places) {
    const resumption = place.kind === "regular" && unclaimed.size > 0 ? await firstFit(place, unclaimed) : undefined;
    if (resumption) unclaimed.delete(resumption.mark);
    found.push(resumption);
  }
  return found;
}

async function firstFit(place: Place, marks: Iterable<Mark>): Promise<Resumption | undefined> {
  const start = await bytesAt(place, 0, HASHED_BYTES);
  for (const mark of marks) {
    const length = Math.min(mark.position, HASHED_BYTES);
    const head = start.subarray(0, length);
    if (hashOf(head) !== mark.head) continue;
    const tail = await bytesAt(place, mark.position - length, length);
    if (hashOf(tail) === mark.tail) return { mark, trail: new Trail(mark.position, head, tail) };
  }
  return undefined;
}

async function bytesAt(place: Place, position: number, length: number): Promise<Buffer> {
  let bytes: Buffer = Buffer.alloc(0);
  try {
    for await (const chunk of readFile(place, position, { chunkBytes: 1 << 16, background: new Background(0) })) {
      if ((bytes = Buffer.concat([bytes, chunk])).length >= length) break;
    }
  } catch (error) {
    throw fileError(`read ${place.label}`, error);
  }
  return bytes.subarray(0, length);
}

export function hashOf(content: Buffer | string): string {
  return lazy("node:crypto").createHash("sha256").update(content).digest("hex");
}
