// The thread of a `PipeThread`. It touches the pipe only once it is asked for a chunk.
import { parentPort } from "node:worker_threads";
import { giveBack } from "../buffers.js";
import type { Reply, Request } from "./pipe-thread.js";
import { SocketReader } from "./socket-reader.js";

let reader: SocketReader | undefined;

async function fill(room: ArrayBuffer): Promise<void> {
  const whole = Buffer.from(room);
  let length = 0;
  for (const piece of await (reader ??= new SocketReader(0, true)).take()) {
    length += piece.copy(whole, length);
    giveBack(piece);
  }
  parentPort?.postMessage({ room, length } satisfies Reply, [room]);
}

/** Ends the thread, and so tells the main one. Whether a rejection would do that depends on Node's options. */
function rethrow(error: unknown): void {
  queueMicrotask(() => {
    throw error;
  });
}

parentPort?.on("message", (request: Request) => {
  if (request === "stop") reader?.close();
  else fill(request).catch(rethrow);
});
parentPort?.postMessage(undefined);
