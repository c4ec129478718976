import { closeSync, constants, openSync, read } from "node:fs";
import { promisify } from "node:util";
import { lazy } from "../core/lazy.js";
import { THRESHOLDS } from "../core/thresholds.js";
import { borrow, filledPart, joined } from "./buffers.js";
import type { Location } from "./location.js";
import { PipeThread } from "./pipes/pipe-thread.js";
import { PIPE_BYTES, SocketReader } from "./pipes/socket-reader.js";

/** Allows a thread for a flood on standard input, and is told when that starts and ends. */
export type PipeThreadWatcher = (isRunning: boolean) => void;

/** A pipe, a terminal or a device, until it ends or `stop` is raised. What has been taken from it is still given. */
export async function* readStream(
  location: Location,
  stop: AbortSignal,
  onThread: PipeThreadWatcher | undefined,
): AsyncGenerator<Buffer> {
  // Without O_NONBLOCK, opening a FIFO waits for its writer, who may be waiting for us to open another.
  const descriptor =
    location.descriptor ??
    openSync(
      location.path,
      constants.O_RDONLY | constants.O_NOCTTY | (location.kind === "pipe" ? constants.O_NONBLOCK : 0),
    );
  const isPipe = location.kind === "pipe";
  if (isPipe || lazy("node:tty").isatty(descriptor))
    yield* readSocket(new SocketReader(descriptor, isPipe), stop, isPipe && descriptor === 0 ? onThread : undefined);
  else {
    try {
      yield* readDevice(descriptor, stop);
    } finally {
      if (location.descriptor === undefined) closeSync(descriptor);
    }
  }
}

async function* readDevice(descriptor: number, stop: AbortSignal): AsyncGenerator<Buffer> {
  while (!stop.aborted) {
    const buffer = borrow(PIPE_BYTES);
    const { bytesRead } = await promisify(read)(descriptor, buffer, 0, buffer.length, null);
    if (bytesRead === 0) return;
    yield filledPart(buffer, bytesRead);
  }
}

async function* readSocket(
  reader: SocketReader,
  stop: AbortSignal,
  onThread?: PipeThreadWatcher,
): AsyncGenerator<Buffer> {
  let flood = onThread ? THRESHOLDS.floodBytes : Infinity;
  if (stop.aborted) reader.close();
  stop.addEventListener("abort", reader.close);
  let thread: PipeThread | undefined;
  let successor: PipeThread | undefined;
  try {
    for (let pieces; (pieces = await reader.take()).length > 0;) {
      const chunk = pieces.length > 1 ? joined(pieces) : pieces[0];
      if (flood > 0 && chunk.length >= PIPE_BYTES && (flood -= chunk.length) <= 0) {
        thread = PipeThread.start();
        onThread?.(thread !== undefined);
      }
      if (thread?.isReady && reader.isOpen) {
        successor = thread;
        reader.close();
      }
      yield chunk;
    }
    if (successor) yield* successor.read(stop);
  } finally {
    stop.removeEventListener("abort", reader.close);
    reader.close();
    onThread?.(false);
    await thread?.close();
  }
}
