// Reads a file as it grows, and then each that succeeds it: under its name, or under a pattern.
import { closeSync, fstatSync, type FSWatcher, statSync, watch } from "node:fs";
import { uptime } from "../core/uptime.js";
import { identityOf, type Location } from "./location.js";
import { Notifier } from "./notifier.js";
import {
  CHECKED_BYTES,
  isPacked,
  openLocation,
  readAt,
  readFile,
  readRegular,
  type ReadSettings,
  replaced,
} from "./read-file.js";
import { KnownFiles, openCopyOf } from "./rotation.js";
import { HEAD_BYTES } from "./sample.js";
import { unpack } from "./unpack.js";

/** The system says when the open file grows. Looking now and then finds its successor, and serves where it does not. */
const POLL_MILLISECONDS = 200;

export class FollowedFiles {
  /** The file to read after the last, unless the run has ended. */
  next: Location | undefined;
  private readonly notifier = new Notifier();
  private readonly known: KnownFiles | undefined;
  private lookedAt = -Infinity;

  constructor(private readonly settings: ReadSettings & { pattern?: string | undefined }) {
    if (settings.pattern !== undefined) this.known = new KnownFiles(settings.pattern);
  }

  /** Those that the run begins with. */
  async know(locations: readonly Location[]): Promise<void> {
    for (const location of locations) if (location.kind === "regular") await this.known?.add(location);
  }

  /** A compressed file does not grow, but a pattern may match another. */
  canFollow(location: Location): boolean {
    return this.known !== undefined || !isPacked(location);
  }

  /** Until the file is cut short, or another with something in it succeeds it. */
  async *read(location: Location, position: number): AsyncGenerator<Buffer> {
    const { notifier, settings } = this;
    this.next = undefined;
    const file = openLocation(location);
    const watcher = watchIfPossible(location.path, notifier.notify);
    try {
      settings.closed?.addEventListener("abort", notifier.notify);
      if (location.isPinned && identityOf(fstatSync(file.descriptor, { bigint: true })) !== location.identity)
        throw replaced(location);
      if (isPacked({ ...location, descriptor: file.descriptor }))
        yield* this.readPacked({ ...location, descriptor: file.descriptor }, position);
      else {
        const chunks = this.readGrowing(location, file.descriptor, position);
        yield* position === 0 ? unpack(chunks, location) : chunks;
      }
    } finally {
      settings.closed?.removeEventListener("abort", notifier.notify);
      watcher?.close();
      file.close();
    }
  }

  private async *readPacked(location: Location, position: number): AsyncGenerator<Buffer> {
    yield* readFile(location, position, this.settings);
    await this.known?.add(location);
    while (
      !this.settings.closed?.aborted &&
      !(this.next = await this.successorOf(location, location.descriptor as number))
    )
      await this.notifier.wait(POLL_MILLISECONDS);
  }

  private async *readGrowing(location: Location, descriptor: number, position: number): AsyncGenerator<Buffer> {
    const { known, settings } = this;
    const since = fstatSync(descriptor).mtimeMs;
    const lastBytes = () =>
      readAt(descriptor, Math.max(0, position - CHECKED_BYTES), Math.min(position, CHECKED_BYTES));
    let [head, last] = [readAt(descriptor, 0, Math.min(position, HEAD_BYTES)), lastBytes()];
    const isCut = () => !last.equals(lastBytes());
    const take = (chunk: Buffer) => {
      position += chunk.length;
      last = Buffer.concat([last, chunk.subarray(-CHECKED_BYTES)]).subarray(-CHECKED_BYTES);
      if (head.length < HEAD_BYTES) head = Buffer.concat([head, chunk.subarray(0, HEAD_BYTES - head.length)]);
      return chunk;
    };
    for (let successor; !settings.closed?.aborted && !isCut();) {
      // A successor is found before this reading, so that whatever was written to the old file before the new one began is read.
      for await (const chunk of readRegular(descriptor, position, settings)) {
        if (isCut()) break;
        yield take(chunk);
      }
      if (isCut()) break;
      known?.note(descriptor, head);
      if (successor && !(await known?.has(successor))) {
        this.next = successor;
        return;
      }
      successor = await this.successorOf(location, descriptor);
      if (!successor) await this.notifier.wait(POLL_MILLISECONDS);
    }
    if (settings.closed?.aborted) return;
    // What was written just before the cut may be in a copy.
    const copy = await openCopyOf(location, { head, last, position, since }, settings.pattern);
    try {
      if (copy) for await (const chunk of readFile(copy, position, settings)) yield take(chunk);
    } finally {
      if (copy) closeSync(copy.descriptor);
    }
    known?.noteLost(descriptor, head);
    this.next = { ...location, isPinned: false };
  }

  private async successorOf(location: Location, descriptor: number): Promise<Location | undefined> {
    if (!this.known) return isReplaced(location, descriptor) ? location : undefined;
    if (uptime() < this.lookedAt + POLL_MILLISECONDS / 2) return undefined;
    this.lookedAt = uptime();
    return this.known.oldestNew();
  }
}

function isReplaced(location: Location, descriptor: number): boolean {
  const named = location.descriptor === undefined ? statSync(location.path, { throwIfNoEntry: false }) : undefined;
  const open = fstatSync(descriptor);
  return named !== undefined && named.size > 0 && (named.ino !== open.ino || named.dev !== open.dev);
}

function watchIfPossible(path: string, onChange: () => void): FSWatcher | undefined {
  try {
    return watch(path, onChange).on("error", onChange);
  } catch {
    return undefined;
  }
}
