import type { Chunk } from "./chunks.js";
import type { Notifier } from "./notifier.js";

/** What a queued chunk costs beyond its bytes. */
const CHUNK_COST = 200;

/** The chunks of one input that have arrived, for a loop that asks without waiting. */
export abstract class ChunkQueue {
  readonly items: Chunk[] = [];
  bytes = 0;
  /** A chunk has been asked for, and is yet to come. */
  isPulling = false;
  /** No more will be queued. */
  isExhausted = false;
  error: Error | undefined;
  /** All its bytes are to be saved for a later run. Whoever takes a chunk may overwrite it, and so gets a copy. */
  isKept = false;

  /** Asks for one more chunk. Whoever waits is notified when it has come. */
  abstract pull(): void;

  add(chunk: Chunk): void {
    this.items.push(chunk);
    this.bytes += costOf(chunk);
  }

  take(): Chunk | undefined {
    const chunk = this.items.shift();
    if (chunk) this.bytes -= costOf(chunk);
    return this.isKept && chunk?.kind === "bytes" ? { ...chunk, bytes: Buffer.from(chunk.bytes) } : chunk;
  }
}

/** The chunks of files, pipes and devices. */
export class FileQueue extends ChunkQueue {
  constructor(
    private readonly chunks: AsyncGenerator<Chunk>,
    private readonly notifier: Notifier,
  ) {
    super();
  }

  pull(): void {
    if (this.isPulling || this.isExhausted) return;
    this.isPulling = true;
    this.chunks.next().then(
      (next) => {
        if (next.done) this.isExhausted = true;
        else this.add(next.value);
        this.isPulling = false;
        this.notifier.notify();
      },
      (error: unknown) => {
        this.error = error as Error;
        this.isExhausted = true;
        this.notifier.notify();
      },
    );
  }

  /** Closes the file that is being read. */
  async close(): Promise<void> {
    await this.chunks.return(undefined).catch(() => undefined);
  }
}

function costOf(chunk: Chunk): number {
  return CHUNK_COST + (chunk.kind === "bytes" ? chunk.bytes.length : 0);
}
