import { copyBytes } from "../core/bytes.js";
import type { StreamopError } from "../core/errors.js";
import { THRESHOLDS } from "../core/thresholds.js";
import type { Appendage } from "./appendage.js";
import type { Backlog } from "./backlog.js";
import { giveBack, isLent, keep, roomFor } from "./buffers.js";
import { attempt, fileError } from "./failure.js";
import type { Location } from "./location.js";
import type { Target } from "./targets.js";

const MOST_QUEUED = 2;
const PACKING_MILLISECONDS = 2000;

export interface Buffering {
  /** A buffer starts with the least size, and is passed on when it has grown to the most and is full. */
  leastBytes: number;
  mostBytes: number;
  backlog: Backlog;
  onProgress: () => void;
  onFailure: (output: Output) => void;
  /** Compresses each buffer by itself, so that the file is whole after each, and can be cut back to there. */
  pack?: ((bytes: Buffer) => Buffer) | undefined;
}

/** Gathers bytes for a target, and passes them on in order. A failure is kept in `error`, and later bytes are dropped. */
export class Output {
  error: StreamopError | undefined;
  /** While set, it gathers without limit, and only the backlog has its bytes passed on. */
  isHeld = false;
  /** Of a file that is added to, until its first new bytes. */
  appendage: Appendage | undefined;
  private buffer: Buffer | undefined;
  private filled = 0;
  private readonly queue: Buffer[] = [];
  private pumping: Promise<void> | undefined;
  private syncedLength: number;
  /** That of its file once it is flushed, which compression makes less than `length`. */
  storedLength: number;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    readonly location: Location,
    private readonly target: Target,
    private readonly settings: Buffering,
    /** Including what an earlier run wrote. */
    public length: number,
  ) {
    this.storedLength = this.syncedLength = length;
  }

  get isCongested(): boolean {
    return this.queue.length > MOST_QUEUED;
  }

  get isFlushed(): boolean {
    return !this.buffer && !this.pumping;
  }

  open(): void {
    this.attempt(() => {
      this.target.open();
    });
  }

  clear(): void {
    this.attempt(() => this.target.clear?.());
  }

  hurry(): void {
    this.target.hurry?.();
  }

  write(bytes: Uint8Array): void {
    const { backlog, mostBytes } = this.settings;
    if (this.appendage && bytes.length > 0) {
      const lineEnd = Buffer.from(this.appendage.check());
      this.appendage = undefined;
      this.write(lineEnd);
    }
    this.length += bytes.length;
    if (this.needsNoCopy(bytes)) {
      keep(bytes);
      this.send();
      this.queue.push(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
      if (!this.pumping) this.pump();
      return;
    }
    for (let done = 0; done < bytes.length;) {
      const buffer = this.buffer && this.filled < this.buffer.length ? this.buffer : this.grow(bytes.length - done);
      const count = Math.min(bytes.length - done, buffer.length - this.filled);
      copyBytes(count === bytes.length ? bytes : bytes.subarray(done, done + count), buffer, this.filled);
      done += count;
      if ((this.filled += count) >= mostBytes && !this.isHeld) this.send();
    }
    backlog.sendIfFull();
  }

  /** Passes on what has been gathered, without waiting for it to be written. */
  send(): void {
    if (!this.buffer) return;
    const bytes = this.buffer.subarray(0, this.filled);
    // If this throws, the bytes must still be here for the last flush.
    this.queue.push(this.settings.pack?.(bytes) ?? bytes);
    this.settings.backlog.count(this, -this.buffer.length);
    this.buffer = undefined;
    this.filled = 0;
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!this.pumping) this.pump();
  }

  /** Input has paused. A row at a time would not compress, so that may wait a little longer. */
  sendSoon(): void {
    if (!this.settings.pack) this.send();
    else
      this.timer ??= setTimeout(() => {
        this.send();
      }, PACKING_MILLISECONDS).unref();
  }

  /** Nothing, compressed, is still a few bytes. */
  padIfEmpty(): void {
    if (this.settings.pack && this.length === 0) this.grow(0);
  }

  async flush(): Promise<void> {
    this.send();
    while (this.pumping) await this.pumping;
  }

  sync(): void {
    if (this.syncedLength !== this.length) this.attempt(() => this.target.sync?.());
    this.syncedLength = this.length;
  }

  async commit(): Promise<void> {
    try {
      await this.target.commit();
    } catch (error) {
      throw fileError(`write ${this.location.label}`, error);
    }
  }

  abandon(): void {
    clearTimeout(this.timer);
    this.target.abandon?.();
  }

  private needsNoCopy(bytes: Uint8Array): boolean {
    const { isDirect = false, isFile = false } = this.target;
    if (bytes.length < THRESHOLDS.leastUncopiedBytes || this.isHeld || this.settings.pack) return false;
    // A pipe's reader may come late. A few small pieces would then fill the queue, and each hold back all the lent memory.
    return (isDirect && !this.pumping) || (isFile && isLent(bytes));
  }

  private grow(more: number): Buffer {
    const { backlog, leastBytes, mostBytes } = this.settings;
    const wanted = Math.max(leastBytes, this.filled * 2, Math.min(this.filled + more, mostBytes));
    const buffer = roomFor(2 ** Math.ceil(Math.log2(wanted)));
    if (this.buffer) {
      this.buffer.copy(buffer);
      giveBack(this.buffer);
    }
    backlog.count(this, buffer.length - this.filled);
    return (this.buffer = buffer);
  }

  private fail(error: unknown): void {
    this.error = fileError(`write ${this.location.label}`, error);
    this.settings.onFailure(this);
  }

  private attempt(action: () => void): void {
    attempt(`write ${this.location.label}`, action);
  }

  private pump(): void {
    this.pumping = undefined;
    for (let bytes; !this.pumping && (bytes = this.queue.shift());) {
      try {
        const writing = this.store(bytes);
        if (writing) this.pumping = this.pumpAfter(writing);
      } catch (error) {
        this.fail(error);
      }
    }
  }

  private store(bytes: Buffer): Promise<void> | undefined {
    this.storedLength += bytes.length;
    const writing = this.error ? undefined : this.target.write(bytes);
    if (!writing) giveBack(bytes);
    return writing?.finally(() => {
      giveBack(bytes);
    });
  }

  private async pumpAfter(writing: Promise<void>): Promise<void> {
    await writing.catch((error: unknown) => {
      this.fail(error);
    });
    this.pump();
    this.settings.onProgress();
  }
}
