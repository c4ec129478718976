// The places for output that cannot be replaced or cut back: open descriptors, devices and pipes.
import { closeSync, constants, openSync, statSync, writeSync } from "node:fs";
import type { Writable } from "node:stream";
import { lazy } from "../core/lazy.js";
import { uptime } from "../core/uptime.js";
import type { Background } from "./background.js";
import { codeOf } from "./failure.js";
import type { Location } from "./location.js";
import type { Target } from "./targets.js";

/** A file that was opened for us. */
export class DescriptorTarget implements Target {
  readonly isFile = true;

  constructor(
    private readonly descriptor: number,
    private readonly background: Background,
  ) {}

  get isDirect(): boolean {
    return this.background.isDirect;
  }

  open(): void {
    // It is open already.
  }

  write(bytes: Buffer): Promise<void> | undefined {
    return this.background.write(this.descriptor, bytes);
  }

  commit(): void {
    // Whoever opened it closes it.
  }
}

const LONGEST_POLL_MILLISECONDS = 100;
const GRACE_MILLISECONDS = 1000;

/** A terminal or another device. Any program that shares it may have made it non-blocking. */
export class DeviceTarget implements Target {
  private descriptor = -1;

  constructor(private readonly location: Location) {}

  open(): void {
    this.descriptor = this.location.descriptor ?? openSync(this.location.path, constants.O_WRONLY | constants.O_NOCTTY);
  }

  write(bytes: Buffer): Promise<void> | undefined {
    const rest = this.writeWhatFits(bytes);
    return rest.length > 0 ? this.writeAsItDrains(rest) : undefined;
  }

  commit(): void {
    if (this.location.descriptor === undefined && this.descriptor >= 0) closeSync(this.descriptor);
    this.descriptor = -1;
  }

  abandon(): void {
    this.commit();
  }

  private async writeAsItDrains(bytes: Buffer): Promise<void> {
    for (let pause = 1; bytes.length > 0;) {
      await new Promise((resolve) => setTimeout(resolve, pause));
      const rest = this.writeWhatFits(bytes);
      pause = rest.length < bytes.length ? 1 : Math.min(pause * 2, LONGEST_POLL_MILLISECONDS);
      bytes = rest;
    }
  }

  /** Returns the rest. */
  private writeWhatFits(bytes: Buffer): Buffer {
    try {
      while (bytes.length > 0) bytes = bytes.subarray(writeSync(this.descriptor, bytes));
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") throw error;
    }
    return bytes;
  }
}

/** For standard output or error. A descriptor can have only one stream, so these belong to the program around the run. */
export type StandardWriter = (descriptor: 1 | 2, bytes: Buffer, done: (error?: Error | null) => void) => void;

/** Standard output or error, where that is a pipe or a socket. */
export class StandardTarget implements Target {
  constructor(
    private readonly descriptor: 1 | 2,
    private readonly writer: StandardWriter,
  ) {}

  open(): void {
    // It is open already.
  }

  async write(bytes: Buffer): Promise<void> {
    const error = await new Promise<Error | null | undefined>((resolve) => {
      this.writer(this.descriptor, bytes, resolve);
    });
    if (error) throw error;
  }

  commit(): void {
    // It stays open.
  }
}

const ignore = () => undefined;

export class PipeTarget implements Target {
  private stream: Promise<Writable> | undefined;
  private deadline = Infinity;

  constructor(private readonly location: Location) {}

  open(): void {
    this.stream = this.connect().then((stream) => stream.on("error", ignore));
    this.stream.catch(() => undefined);
  }

  async write(bytes: Buffer): Promise<void> {
    const stream = (await this.stream) as Writable;
    const error = await new Promise<Error | null | undefined>((resolve) => stream.write(bytes, resolve));
    if (error) throw error;
  }

  /** The reader of a FIFO must be met even if there is nothing for it, or it would wait for ever. */
  async commit(): Promise<void> {
    const stream = await this.stream;
    if (this.location.descriptor === undefined) stream?.destroy();
  }

  abandon(): void {
    this.deadline = 0;
    this.commit().catch(ignore);
  }

  hurry(): void {
    this.deadline = Math.min(this.deadline, uptime() + GRACE_MILLISECONDS);
  }

  /** A blocking open would hold one of Node's four I/O threads for each FIFO that has no reader yet. */
  private async connect(): Promise<Writable> {
    let { descriptor } = this.location;
    for (let pause = 2; descriptor === undefined; pause = Math.min(pause * 2, LONGEST_POLL_MILLISECONDS)) {
      try {
        descriptor = openSync(this.location.path, constants.O_WRONLY | constants.O_NONBLOCK);
      } catch (error) {
        if (codeOf(error) !== "ENXIO" || !statSync(this.location.path).isFIFO() || uptime() > this.deadline)
          throw error;
        await new Promise((resolve) => setTimeout(resolve, pause));
      }
    }
    return new (lazy("node:net").Socket)({ fd: descriptor, readable: false, writable: true });
  }
}
