import { type FSWatcher, fstatSync, statSync, watch } from "node:fs";
import { Bell } from "./bell.js";
import type { Place } from "./place.js";
import { CHECKED_BYTES, readAt, readRegular, type ReadSettings } from "./read-file.js";

/** The system says when the open file grows. Looking now and then finds its successor, and serves where it does not. */
const POLL_MILLISECONDS = 200;

/** A growing file from `position`, until it is cut short or another with something in it takes its name. */
export async function* followFile(
  place: Place,
  descriptor: number,
  position: number,
  settings: ReadSettings,
): AsyncGenerator<Buffer> {
  const bell = new Bell();
  const watcher = watchIfPossible(place.path, bell.ring);
  const lastBytes = () => readAt(descriptor, Math.max(0, position - CHECKED_BYTES), Math.min(position, CHECKED_BYTES));
  let last = lastBytes();
  try {
    for (;;) {
      // Asked before reading, so that whatever was written to the old file before the new one began is read.
      const isLastRound = isReplaced(place, descriptor);
      if (!last.equals(lastBytes())) return;
      for await (const chunk of readRegular(descriptor, position, settings)) {
        position += chunk.length;
        last = Buffer.concat([last, chunk.subarray(-CHECKED_BYTES)]).subarray(-CHECKED_BYTES);
        yield chunk;
      }
      if (isLastRound) return;
      await bell.wait(POLL_MILLISECONDS);
    }
  } finally {
    watcher?.close();
  }
}

function isReplaced(place: Place, descriptor: number): boolean {
  const named = place.descriptor === undefined ? statSync(place.path, { throwIfNoEntry: false }) : undefined;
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
