import { read, readSync, write, writeSync } from "node:fs";

/** These are read in less time than it takes to hand the work to a thread. */
const SHORT_READ_BYTES = 1 << 16;

/** Reads and writes regular files on other threads, so that the system's copying overlaps the work on rows. */
export class Background {
  private mostRunning: number;
  private readsAtOnce = false;
  private running = 0;
  private readonly waiting: (() => void)[] = [];

  /** With no `threads`, all is done at once on the main one. */
  constructor(private readonly threads: number) {
    this.mostRunning = threads;
  }

  /** Whether it writes at once. */
  get isDirect(): boolean {
    return this.mostRunning === 0;
  }

  /** For a time in which the cores have other work: it reads at once, and no more than so many threads write. */
  yieldCores(writers: number): void {
    this.mostRunning = Math.min(this.threads, writers);
    this.readsAtOnce = true;
  }

  regainCores(): void {
    this.mostRunning = this.threads;
    this.readsAtOnce = false;
  }

  read(descriptor: number, buffer: Buffer, position: number | null, expected = Infinity): Promise<number> | number {
    if (this.isDirect || this.readsAtOnce || expected <= SHORT_READ_BYTES)
      return readSync(descriptor, buffer, 0, buffer.length, position);
    return this.run((done) => {
      read(descriptor, buffer, 0, buffer.length, position, done);
    });
  }

  /** Returns nothing if the bytes are written already. */
  write(descriptor: number, bytes: Buffer): Promise<void> | undefined {
    if (!this.isDirect) return this.writeAll(descriptor, bytes);
    writeAllNow(descriptor, bytes);
    return undefined;
  }

  private async writeAll(descriptor: number, bytes: Buffer): Promise<void> {
    for (let written = 0; written < bytes.length;) {
      written += await this.run((done) => {
        write(descriptor, bytes, written, bytes.length - written, null, done);
      });
    }
  }

  private run(start: (done: (error: Error | null, count: number) => void) => void): Promise<number> {
    return new Promise((resolve, reject) => {
      const begin = () => {
        start((error, count) => {
          const next = this.waiting.shift();
          if (next) next();
          else this.running--;
          if (error) reject(error);
          else resolve(count);
        });
      };
      // The rest of a short write may come when no thread is allowed any more.
      if (this.running >= Math.max(this.mostRunning, 1)) this.waiting.push(begin);
      else {
        this.running++;
        begin();
      }
    });
  }
}

export function writeAllNow(descriptor: number, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) written += writeSync(descriptor, bytes, written);
}
