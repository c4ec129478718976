// Reads the bytes of one message or record, and never past their end.
import type { TextWriter } from "../text-writer.js";

/** Why some bytes are not what they should be. It has no stack, since a whole topic may be so. */
export class Malformed extends Error {
  constructor(
    cause: string,
    readonly fix?: string,
  ) {
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(cause);
    Error.stackTraceLimit = stackTraceLimit;
  }
}

export const MOST_DEPTH = 100;

/** Spells the value at the cursor as JSON, and moves past it. */
export type Spell = (cursor: Cursor, text: TextWriter) => void;

export class Cursor {
  readonly view: DataView;
  /** What sizes are aligned from, in CDR. */
  origin = 0;
  isLittleEndian = true;
  /** How long the text may become before the message is given up. */
  textLimit = Infinity;

  constructor(
    readonly bytes: Buffer,
    public at = 0,
    public end = bytes.length,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get left(): number {
    return this.end - this.at;
  }

  /** Gives where those bytes begin. */
  take(size: number): number {
    const { at } = this;
    if (size > this.end - at) throw new Malformed("it ends in the middle of a field");
    this.at = at + size;
    return at;
  }

  /** After the padding that puts them at a multiple of `alignment`. */
  takeAligned(size: number, alignment: number): number {
    this.at += (this.origin - this.at) & (alignment - 1);
    return this.take(size);
  }

  uint16(): number {
    return this.view.getUint16(this.take(2), true);
  }

  uint32(): number {
    return this.view.getUint32(this.take(4), true);
  }

  /** A size or a position, which is exact if any file could have it. */
  uint64(): number {
    return this.uint32() + this.uint32() * 2 ** 32;
  }

  slice(size: number): Buffer {
    return this.bytes.subarray(this.take(size), this.at);
  }

  /** What follows a length of 32 bits. */
  sized(): Buffer {
    return this.slice(this.uint32());
  }

  checkRoom(text: TextWriter, more = 0): void {
    if (text.length + more > this.textLimit)
      throw new Malformed(
        "its text is longer than --max-record",
        "Raise --max-record, or name the fields that you need with --fields.",
      );
  }
}
