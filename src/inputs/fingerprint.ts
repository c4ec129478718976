// How a regular file is known again in a later run, whatever it is called by then and even if it has been compressed.
import { lazy } from "../core/lazy.js";
import { Background } from "../io/background.js";
import { chunksOf } from "../io/chunks.js";
import { HEAD_BYTES } from "../io/sample.js";
import type { Location } from "../io/location.js";
import type { Fault } from "./validator.js";

const HASHED_BYTES = HEAD_BYTES;

/** How far a file has been read. */
export interface Bookmark {
  file: string;
  position: number;
  /** Hashes of its first bytes, and of those before the position. */
  head: string;
  tail: string;
  /** It may have grown since. */
  isOpen: boolean;
  source: unknown;
  suspects: Fault[];
}

/** The first and the last bytes of what has been read. */
export class Fingerprint {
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

  save(): Pick<Bookmark, "position" | "head" | "tail"> {
    return { position: this.position, head: hashOf(this.head), tail: hashOf(this.tail) };
  }
}

export interface Resumption {
  bookmark: Bookmark;
  fingerprint: Fingerprint;
}

/** For each file, the furthest bookmark that fits it and no earlier file. */
export async function recognise(
  locations: readonly Location[],
  bookmarks: readonly Bookmark[],
): Promise<(Resumption | undefined)[]> {
  const unclaimed = new Set(bookmarks.toSorted((left, right) => right.position - left.position));
  const found: (Resumption | undefined)[] = [];
  for (const location of locations) {
    const resumption =
      location.kind === "regular" && unclaimed.size > 0 ? await firstFit(location, unclaimed) : undefined;
    if (resumption) unclaimed.delete(resumption.bookmark);
    found.push(resumption);
  }
  return found;
}

async function firstFit(location: Location, bookmarks: Iterable<Bookmark>): Promise<Resumption | undefined> {
  const start = await bytesAt(location, 0, HASHED_BYTES);
  for (const bookmark of bookmarks) {
    const length = Math.min(bookmark.position, HASHED_BYTES);
    const head = start.subarray(0, length);
    if (hashOf(head) !== bookmark.head) continue;
    const tail = await bytesAt(location, bookmark.position - length, length);
    if (hashOf(tail) === bookmark.tail)
      return { bookmark, fingerprint: new Fingerprint(bookmark.position, head, tail) };
  }
  return undefined;
}

async function bytesAt(location: Location, position: number, length: number): Promise<Buffer> {
  let bytes: Buffer = Buffer.alloc(0);
  const settings = {
    chunkBytes: 1 << 16,
    background: new Background(0),
    follows: false,
    positions: [position],
    stop: new AbortController().signal,
  };
  for await (const chunk of chunksOf([location], settings)) {
    if (chunk.kind === "bytes" && (bytes = Buffer.concat([bytes, chunk.bytes])).length >= length) break;
  }
  return bytes.subarray(0, length);
}

export function hashOf(content: Buffer | string): string {
  return lazy("node:crypto").createHash("sha256").update(content).digest("hex");
}

/** A channel needs no recognising: it goes on from wherever it was left. */
export function continuationOf(bookmarks: readonly Bookmark[]): Resumption | undefined {
  const bookmark = bookmarks.at(-1);
  return bookmark && { bookmark, fingerprint: new Fingerprint(bookmark.position) };
}
