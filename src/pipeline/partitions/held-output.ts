// A partition's output, until the main thread has come as far.
import { copyBytes } from "../../core/bytes.js";
import { LimitError } from "../../core/errors.js";
import type { ByteOutput } from "../../formats/sink.js";

export class HeldOutput {
  /** For each piece, the number of its stream and where it ends. */
  pieces: number[] = [];
  private buffer: Buffer = Buffer.alloc(0);
  private filled = 0;
  private isKept = false;

  constructor(private readonly mostBytes: number) {}

  get room(): SharedArrayBuffer | undefined {
    return this.buffer.length > 0 ? (this.buffer.buffer as SharedArrayBuffer) : undefined;
  }

  /** What is written is thrown away until `keep`. */
  begin(room: SharedArrayBuffer | undefined): void {
    this.buffer = room ? Buffer.from(room) : Buffer.alloc(0);
    this.pieces = [];
    this.filled = 0;
    this.isKept = false;
  }

  keep(): void {
    this.isKept = true;
  }

  /** It has a length, so that no sink gives it a header. */
  stream(number: number): ByteOutput {
    return {
      length: 1,
      write: (bytes) => {
        if (this.isKept) this.add(number, bytes);
      },
    };
  }

  private add(number: number, bytes: Uint8Array): void {
    const { filled, pieces } = this;
    if (filled + bytes.length > this.mostBytes) throw new LimitError("the partition has too much output to hold");
    // Pages cost nothing until they are touched.
    if (this.buffer.length === 0) this.buffer = Buffer.from(new SharedArrayBuffer(this.mostBytes));
    copyBytes(bytes, this.buffer, filled);
    if (pieces.at(-2) === number) pieces.length -= 2;
    pieces.push(number, (this.filled += bytes.length));
  }
}
