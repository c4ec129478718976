import { fstatSync, type FSWatcher, statSync, watch } from "node:fs";
import type { Location } from "./location.js";
import { Notifier } from "./notifier.js";
import { CHECKED_BYTES, readAt, readRegular, type ReadSettings } from "./read-file.js";

/** The system says when the open file grows. Looking now and then finds its successor, and serves where it does not. */
const POLL_MILLISECONDS = 200;

/** A growing file from `position`, until it is cut short or another with something in it takes its name. */
export async function* followFile(
  location: Location,
  descriptor: number,
  position: number,
  settings: ReadSettings,
): AsyncGenerator<Buffer> {
  const notifier = new Notifier();
  const watcher = watchIfPossible(location.path, notifier.notify);
  const lastBytes = () => readAt(descriptor, Math.max(0, position - CHECKED_BYTES), Math.min(position, CHECKED_BYTES));
  let last = lastBytes();
  try {
    settings.closed?.addEventListener("abort", notifier.notify);
    while (!settings.closed?.aborted) {
      // Asked before reading, so that whatever was written to the old file before the new one began is read.
      const isLastRound = isReplaced(location, descriptor);
      if (!last.equals(lastBytes())) return;
      for await (const chunk of readRegular(descriptor, position, settings)) {
        position += chunk.length;
        last = Buffer.concat([last, chunk.subarray(-CHECKED_BYTES)]).subarray(-CHECKED_BYTES);
        yield chunk;
      }
      if (isLastRound) return;
      await notifier.wait(POLL_MILLISECONDS);
    }
  } finally {
    settings.closed?.removeEventListener("abort", notifier.notify);
    watcher?.close();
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
