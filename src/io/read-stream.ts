import { closeSync, constants, openSync, read } from "node:fs";
import type { OnReadOpts, Socket } from "node:net";
import { promisify } from "node:util";
import { lazy } from "../core/lazy.js";
import { borrow, filledPart, joined } from "./buffers.js";
import type { Location } from "./location.js";
import { Notifier } from "./notifier.js";

const PIPE_BYTES = 1 << 16;
/** What arrives during the work on one chunk becomes the next, so a flood comes in chunks that two threads can share. */
const MOST_QUEUED = 16;

/** A pipe, a terminal or a device, until it ends or `stop` is raised. What has been taken from it is still given. */
export async function* readStream(location: Location, stop: AbortSignal): AsyncGenerator<Buffer> {
  // Without O_NONBLOCK, opening a FIFO waits for its writer, who may be waiting for us to open another.
  const descriptor =
    location.descriptor ??
    openSync(
      location.path,
      constants.O_RDONLY | constants.O_NOCTTY | (location.kind === "pipe" ? constants.O_NONBLOCK : 0),
    );
  if (location.kind === "pipe" || lazy("node:tty").isatty(descriptor))
    yield* readSocket(descriptor, location.kind === "pipe", stop);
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

async function* readSocket(descriptor: number, isPipe: boolean, stop: AbortSignal): AsyncGenerator<Buffer> {
  const queue: Buffer[] = [];
  const notifier = new Notifier();
  const end: { isReached: boolean; error?: Error } = { isReached: stop.aborted };
  const onread: OnReadOpts = {
    buffer: () => borrow(PIPE_BYTES),
    callback(length, buffer) {
      queue.push(filledPart(buffer as Buffer, length));
      notifier.notify();
      return queue.length < MOST_QUEUED;
    },
  };
  const options = { fd: descriptor, readable: true, writable: false, onread };
  const socket: Socket = isPipe
    ? new (lazy("node:net").Socket)(options)
    : new (lazy("node:tty").ReadStream)(descriptor, options);
  const finish = (error?: Error) => {
    Object.assign(end, { isReached: true, error });
    socket.destroy();
    notifier.notify();
  };
  socket.on("end", finish).on("error", finish);
  stop.addEventListener("abort", () => {
    finish();
  });
  while (queue.length > 0 || !end.isReached) {
    const chunk = queue.length > 1 ? joined(queue.splice(0, MOST_QUEUED)) : queue.shift();
    if (!end.isReached) socket.resume();
    if (chunk) yield chunk;
    else await notifier.wait();
  }
  if (end.error) throw end.error;
}
