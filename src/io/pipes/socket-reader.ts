import type { OnReadOpts, Socket } from "node:net";
import { lazy } from "../../core/lazy.js";
import { borrow, filledPart } from "../buffers.js";
import { Notifier } from "../notifier.js";

export const PIPE_BYTES = 1 << 16;
/** What arrives during the work on one chunk becomes the next, so a flood comes in chunks that two threads can share. */
export const MOST_QUEUED = 16;

/** Reads a pipe or a terminal as data arrives, until it ends or is closed. */
export class SocketReader {
  isOpen = true;
  private readonly queue: Buffer[] = [];
  private readonly notifier = new Notifier();
  private readonly socket: Socket;
  private error: Error | undefined;

  constructor(descriptor: number, isPipe: boolean) {
    const onread: OnReadOpts = {
      buffer: () => borrow(PIPE_BYTES),
      callback: (length, buffer) => {
        this.queue.push(filledPart(buffer as Buffer, length));
        this.notifier.notify();
        return this.queue.length < MOST_QUEUED;
      },
    };
    const options = { fd: descriptor, readable: true, writable: false, onread };
    this.socket = isPipe
      ? new (lazy("node:net").Socket)(options)
      : new (lazy("node:tty").ReadStream)(descriptor, options);
    this.socket.on("end", this.close).on("error", (error) => {
      this.error = error;
      this.close();
    });
  }

  /** What has been read can still be taken. */
  readonly close = (): void => {
    this.isOpen = false;
    this.socket.destroy();
    this.notifier.notify();
  };

  /** The pieces that have arrived, once there are any. None at the end. */
  async take(): Promise<Buffer[]> {
    while (this.queue.length === 0 && this.isOpen) await this.notifier.wait();
    if (this.queue.length === 0 && this.error) throw this.error;
    const pieces = this.queue.splice(0, MOST_QUEUED);
    if (this.isOpen) this.socket.resume();
    return pieces;
  }
}
