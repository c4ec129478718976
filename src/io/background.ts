import { read, readSync, write, writeSync } from "node:fs";

/** Reads and writes regular files on other threads, so that the system's copying overlaps the work on rows. */
export class Background {
  /** While set, all is done at once, as if there were no threads. */
  isResting = false;
  private free: number;
  private readonly waiting: (() => void)[] = [];

  /** With no `threads`, all is done at once on the main one. */
  constructor(readonly threads: number) {
    this.free = threads;
  }

  get isDirect(): boolean {
    return this.threads === 0 || this.isResting;
  }

  read(descriptor: number, buffer: Buffer, position: number | null): Promise<number> | number {
    if (this.isDirect) return readSync(descriptor, buffer, 0, buffer.length, position);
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
          else this.free++;
          if (error) reject(error);
          else resolve(count);
        });
      };
      if (this.free === 0) this.waiting.push(begin);
      else {
        this.free--;
        begin();
      }
    });
  }
}

export function writeAllNow(descriptor: number, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) written += writeSync(descriptor, bytes, written);
}
