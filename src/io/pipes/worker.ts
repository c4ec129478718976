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

// An error in reading ends the thread, and so comes to the main one.
parentPort?.on("message", (request: Request) => {
  if (request === "stop") reader?.close();
  else void fill(request);
});
parentPort?.postMessage(undefined);
