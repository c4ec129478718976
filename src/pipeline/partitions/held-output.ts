// A partition's output, until the main thread has come as far. Each stream's bytes lie together as far as their amount
// can be foreseen, so that the main thread has few pieces to write.
import { copyBytes } from "../../core/bytes.js";
import { LimitError } from "../../core/errors.js";
import type { ByteOutput } from "../../formats/sink.js";
import type { Piece } from "./task.js";

/** A stream is given room for this many times what it had in the last partition. */
const MARGIN = 1.25;

interface HeldStream {
  piece: Piece | undefined;
  /** Where the room of that piece ends. */
  limit: number;
  bytes: number;
  lastBytes: number;
}

export class HeldOutput {
  pieces: Piece[] = [];
  private readonly streams: HeldStream[] = [];
  private buffer: Buffer = Buffer.alloc(0);
  private filled = 0;
  /** How much of the room the pieces have been given. */
  private top = 0;
  private isKept = false;

  constructor(private readonly mostBytes: number) {}

  get room(): SharedArrayBuffer | undefined {
    return this.buffer.length > 0 ? (this.buffer.buffer as SharedArrayBuffer) : undefined;
  }

  /** What is written is thrown away until `keep`. */
  begin(room: SharedArrayBuffer | undefined): void {
    this.buffer = room ? Buffer.from(room) : Buffer.alloc(0);
    this.pieces = [];
    this.filled = this.top = 0;
    this.isKept = false;
    for (const stream of this.streams) Object.assign(stream, { piece: undefined, bytes: 0, lastBytes: stream.bytes });
  }

  keep(): void {
    this.isKept = true;
  }

  /** It has a length, so that no sink gives it a header. */
  stream(number: number): ByteOutput {
    this.streams[number] ??= { piece: undefined, limit: 0, bytes: 0, lastBytes: 0 };
    return {
      length: 1,
      write: (bytes) => {
        if (this.isKept) this.add(number, bytes);
      },
    };
  }

  private add(number: number, bytes: Uint8Array): void {
    if (this.filled + bytes.length > this.mostBytes) throw new LimitError("the partition has too much output to hold");
    // Half of it may be left empty between pieces. Pages cost nothing until they are touched.
    if (this.buffer.length === 0) this.buffer = Buffer.from(new SharedArrayBuffer(this.mostBytes * 2));
    const stream = this.streams[number];
    const piece = this.pieceFor(number, bytes.length);
    copyBytes(bytes, this.buffer, piece.end);
    piece.end += bytes.length;
    stream.bytes += bytes.length;
    this.filled += bytes.length;
  }

  /** One with room for so many more bytes. No more than `mostBytes` are ever left empty, so all that is allowed fits. */
  private pieceFor(number: number, length: number): Piece {
    const stream = this.streams[number];
    if (stream.piece && stream.piece.end + length <= stream.limit) return stream.piece;
    if (!stream.piece || stream.limit < this.top) {
      stream.piece = { stream: number, start: this.top, end: this.top };
      this.pieces.push(stream.piece);
    }
    // The piece is now the topmost, so it can grow.
    const { end } = stream.piece;
    const mostEmpty = this.mostBytes - (end - this.filled);
    const expected = Math.max(Math.ceil(stream.lastBytes * MARGIN) - stream.bytes, stream.bytes >> 1);
    stream.limit = this.top = end + length + Math.min(expected, mostEmpty);
    return stream.piece;
  }
}
