// A pipe holds 64 KiB, so its writer waits whenever its reader is at work. A thread that does nothing else keeps it flowing.
import type { Worker } from "node:worker_threads";
import { DIST } from "../../core/dist.js";
import { hasRoomForThread } from "../../core/rows/address-space.js";
import { startThread } from "../../core/start-thread.js";
import { adopt, borrow, filledPart } from "../buffers.js";
import { Notifier } from "../notifier.js";
import { MOST_QUEUED, PIPE_BYTES } from "./socket-reader.js";

/** Room for the next chunk, or the word to read no more. */
export type Request = ArrayBuffer | "stop";

/** The room, filled this far, and so empty at the end. Before any, the thread says that it is ready. */
export interface Reply {
  room: ArrayBuffer;
  length: number;
}

/** Reads standard input. Unlike a higher descriptor, that stays open when a socket on it is closed. */
export class PipeThread {
  isReady = false;
  private reply: Reply | undefined;
  private error: Error | undefined;
  private readonly notifier = new Notifier();

  private constructor(private readonly worker: Worker) {
    worker.on("message", (reply: Reply | undefined) => {
      this.reply = reply;
      this.isReady = true;
      this.notifier.notify();
    });
    const fail = (error: Error) => {
      this.error ??= error;
      this.isReady = false;
      this.notifier.notify();
    };
    worker.on("error", fail).on("exit", () => {
      fail(new Error("the thread that was reading it has ended"));
    });
    worker.unref();
  }

  /** Nothing where no thread can be had. */
  static start(): PipeThread | undefined {
    try {
      const program = new URL("./command/pipe-thread.cjs", DIST);
      return hasRoomForThread() ? new PipeThread(startThread(program)) : undefined;
    } catch {
      return undefined;
    }
  }

  /** Until the pipe ends or `stop` is raised. What has been taken from it is still given. */
  async *read(stop: AbortSignal): AsyncGenerator<Buffer> {
    if (stop.aborted) return;
    stop.addEventListener("abort", () => {
      this.worker.postMessage("stop" satisfies Request);
    });
    this.ask();
    for (let reply; (reply = await this.nextReply()).length !== 0;) {
      this.ask();
      yield filledPart(adopt(reply.room), reply.length);
    }
  }

  async close(): Promise<void> {
    await this.worker.terminate();
  }

  private ask(): void {
    const room = borrow(PIPE_BYTES * MOST_QUEUED).buffer as ArrayBuffer;
    this.reply = undefined;
    this.worker.postMessage(room satisfies Request, [room]);
  }

  private async nextReply(): Promise<Reply> {
    this.worker.ref();
    while (!this.reply) {
      if (this.error) throw this.error;
      await this.notifier.wait();
    }
    this.worker.unref();
    return this.reply;
  }
}
