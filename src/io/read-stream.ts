import { constants, openSync, read } from "node:fs";
import type { OnReadOpts, Socket } from "node:net";
import { promisify } from "node:util";
import { lazy } from "../lazy.js";
import { Bell } from "./bell.js";
import { borrow, filledPart, joined } from "./buffers.js";
import type { Place } from "./place.js";

const PIPE_BYTES = 1 << 16;
/** What arrives during the work on one chunk becomes the next, so a flood comes in chunks that two threads can share. */
const MOST_QUEUED = 16;

/** A pipe, a terminal or a device, until it ends or `stop` is raised. What has been taken from it is still given. */
export async function* readStream(place: Place, stop: AbortSignal): AsyncGenerator<Buffer> {
  // Without O_NONBLOCK, opening a FIFO waits for its writer, who may be waiting for us to open another.
  const descriptor =
    place.descriptor ??
    openSync(place.path, constants.O_RDONLY | constants.O_NOCTTY | (place.kind === "pipe" ? constants.O_NONBLOCK : 0));
  if (place.kind === "pipe" || lazy("node:tty").isatty(descriptor))
    yield* readSocket(descriptor, place.kind === "pipe", stop);
  else {
    while (!stop.aborted) {
      const buffer = borrow(PIPE_BYTES);
      const { bytesRead } = await promisify(read)(descriptor, buffer, 0, buffer.length, null);
      if (bytesRead === 0) return;
      yield filledPart(buffer, bytesRead);
    }
  }
}

async function* readSocket(descriptor: number, isPipe: boolean, stop: AbortSignal): AsyncGenerator<Buffer> {
  const queue: Buffer[] = [];
  const bell = new Bell();
  const end: { isReached: boolean; error?: Error } = { isReached: stop.aborted };
  const onread: OnReadOpts = {
    buffer: () => borrow(PIPE_BYTES),
    callback(length, buffer) {
      queue.push(filledPart(buffer as Buffer, length));
      bell.ring();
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
    bell.ring();
  };
  socket.on("end", finish).on("error", finish);
  stop.addEventListener("abort", () => {
    finish();
  });
  while (queue.length > 0 || !end.isReached) {
    const chunk = queue.length > 1 ? joined(queue.splice(0, MOST_QUEUED)) : queue.shift();
    if (!end.isReached) socket.resume();
    if (chunk) yield chunk;
    else await bell.wait();
  }
  if (end.error) throw end.error;
}
