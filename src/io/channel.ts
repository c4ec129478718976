// A pipe within the process, from one step of a chain to the next.
import { copyOf } from "./buffers.js";
import { ChunkQueue } from "./chunk-queue.js";
import type { Chunk } from "./chunks.js";

/** The writer waits once this much is unread, unless the reader has asked for more. */
const CAPACITY = 1 << 20;

/** Its bytes are one stream across all the runs that share a state, as a growing file's are. */
export class Channel extends ChunkQueue {
  /** Including what earlier runs wrote. */
  length = 0;
  /** The reader has ended, so whatever is still written only waits for a later run. */
  hasLostReader = false;
  /** Whether the writer's time passes without rows, and is the reader's too. */
  carriesTime = false;
  /** No row will follow up to this time, in nanoseconds since 1970. */
  passed: bigint | undefined;
  private isWanted = false;

  constructor(
    readonly isLive: boolean,
    private readonly notifyBoth: () => void,
  ) {
    super();
  }

  get isCongested(): boolean {
    return this.bytes > CAPACITY && !this.isWanted && !this.hasLostReader;
  }

  open(): void {
    this.push({ kind: "start", label: "stdin", isRegular: true, index: 0 });
  }

  write(bytes: Uint8Array): void {
    this.length += bytes.length;
    this.push({ kind: "bytes", bytes: copyOf(bytes) });
  }

  pass(time: bigint): void {
    if (time === this.passed) return;
    this.passed = time;
    this.notifyBoth();
  }

  /** `isCut` says that the writer stopped before its inputs did. */
  end(isCut: boolean): void {
    this.isExhausted = true;
    this.push({ kind: "end", isLast: true, isCut });
  }

  fail(error: Error): void {
    this.isExhausted = true;
    this.error = error;
    this.notifyBoth();
  }

  pull(): void {
    const wasCongested = this.isCongested;
    this.isWanted = true;
    if (wasCongested) this.notifyBoth();
  }

  override take(): Chunk | undefined {
    if (this.isCongested) this.notifyBoth();
    return super.take();
  }

  private push(chunk: Chunk): void {
    this.add(chunk);
    this.isWanted = false;
    this.notifyBoth();
  }
}
