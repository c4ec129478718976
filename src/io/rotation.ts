// Tells new files from those that rotation has renamed, copied or compressed.
import { type BigIntStats, closeSync, fstatSync, openSync, statSync } from "node:fs";
import { StreamopError } from "../core/errors.js";
import { codeOf } from "./failure.js";
import { filesMatching } from "./glob.js";
import { identityOf, type Location } from "./location.js";
import { HEAD_BYTES, sampleOf } from "./sample.js";

/** A compressed file that has not changed for this long counts as whole. */
const SETTLING_MILLISECONDS = 2000;

const MOST_LISTINGS = 5;
const NOTHING = Buffer.alloc(0);

interface Listed extends Location {
  stats: BigIntStats;
}

type OpenFile = Listed & { descriptor: number };

/** How far a file had been read when it was cut short. */
export interface Reached {
  head: Buffer;
  /** The bytes before the position. */
  last: Buffer;
  position: number;
  /** When it had last been written as it was opened. */
  since: number;
}

/** The files of a pattern that have been read. */
export class KnownFiles {
  /** By `birthOf`, or for content that its file has lost, by a number. */
  private readonly heads = new Map<string | number, Buffer>();
  /** Those that were known when they were last looked at, by `versionOf`. */
  private unchanged = new Set<string>();

  constructor(private readonly pattern: string) {}

  async add(location: Location): Promise<void> {
    const stats =
      location.descriptor === undefined
        ? statSync(location.path, { bigint: true })
        : fstatSync(location.descriptor, { bigint: true });
    if (stats.size > 0) this.heads.set(birthOf(stats), await sampleOf(location, 0, HEAD_BYTES));
  }

  /** Takes the first bytes of an open file. */
  note(descriptor: number, head: Buffer): void {
    this.heads.set(birthOf(fstatSync(descriptor, { bigint: true })), head);
  }

  /** The same, for those that it had before it was cut short. */
  noteLost(descriptor: number, head: Buffer): void {
    this.note(descriptor, NOTHING);
    this.heads.set(this.heads.size, head);
  }

  /** A file that cannot be read just now, or has nothing but a start that another has too, is not new yet. */
  async has(location: Location): Promise<boolean> {
    const [listed] = listingOf([location.path]) as (Listed | undefined)[];
    const head = listed?.identity === location.identity ? await sampleIfPossible(listed, 0, HEAD_BYTES) : undefined;
    if (!listed || !head) return true;
    const own = this.heads.get(birthOf(listed.stats)) ?? NOTHING;
    return (
      (own.length > 0 && startsWith(head, own)) || [...this.heads.values()].some((known) => startsWith(known, head))
    );
  }

  async oldestNew(): Promise<Location | undefined> {
    const unchanged = new Set<string>();
    for (const file of listingOf(filesMatching(this.pattern))) {
      const isUnsettled =
        /\.(gz|zst)$/.test(file.path) && Date.now() - Number(file.stats.ctimeMs) < SETTLING_MILLISECONDS;
      if (file.size === 0 || isUnsettled) continue;
      if (!this.unchanged.has(versionOf(file.stats)) && !(await this.has(file))) return file;
      unchanged.add(versionOf(file.stats));
    }
    this.unchanged = unchanged;
    return undefined;
  }
}

/** The file beside this one, or among those of the pattern, that has all that was read of it. The caller must close it. */
export async function openCopyOf(
  { path }: Location,
  reached: Reached,
  pattern?: string,
): Promise<OpenFile | undefined> {
  const list = () => filesMatching(pattern ?? `${path.replace(/[*?[]/g, "[$&]")}*`).filter((other) => other !== path);
  // The copy may be compressed or renamed at any moment, so it is judged once it is open, and sought again if names change.
  for (let tries = 0, names = list(); tries < MOST_LISTINGS; tries++) {
    for (const listed of listingOf(names).reverse()) {
      const file = openIfThere(listed);
      if (file && (await holdsAll(file, reached))) return file;
      if (file) closeSync(file.descriptor);
    }
    const now = list();
    if (String(now) === String(names)) break;
    names = now;
  }
  return undefined;
}

function openIfThere(file: Listed): OpenFile | undefined {
  try {
    return { ...file, descriptor: openSync(file.path, "r") };
  } catch {
    return undefined;
  }
}

async function holdsAll(file: OpenFile, { head, last, position, since }: Reached): Promise<boolean> {
  // An older copy may begin with the same header.
  if (position < HEAD_BYTES && Number(file.stats.mtimeNs) / 1e6 <= since) return false;
  if (!(await sampleIfPossible(file, 0, head.length))?.equals(head)) return false;
  return (await sampleIfPossible(file, position - last.length, last.length))?.equals(last) === true;
}

/** From the one that was written longest ago. */
function listingOf(paths: readonly string[]): Listed[] {
  const files = paths.flatMap((path): Listed[] => {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    return stats
      ? [{ path, label: path, kind: "regular", size: Number(stats.size), identity: identityOf(stats), stats }]
      : [];
  });
  return files.sort((one, other) => Number(one.stats.mtimeNs - other.stats.mtimeNs));
}

/** Nothing if the file has gone, or is changing. */
async function sampleIfPossible(file: Location, position: number, length: number): Promise<Buffer | undefined> {
  try {
    return await sampleOf({ ...file, isPinned: true }, position, length);
  } catch (error) {
    if (error instanceof StreamopError || codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** The number of a removed file is soon given to another. */
function birthOf(stats: BigIntStats): string {
  return `${identityOf(stats)}:${stats.birthtimeNs}`;
}

function versionOf(stats: BigIntStats): string {
  return `${identityOf(stats)}:${stats.size}:${stats.mtimeNs}`;
}

function startsWith(bytes: Buffer, start: Buffer): boolean {
  return bytes.subarray(0, start.length).equals(start);
}
