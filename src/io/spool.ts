import { SpillFile } from "./spill.js";

/** Before each piece: where the one before it of the same owner begins, and its own length. */
const LINK_BYTES = 12;
export const NO_PIECE = -1;

/** Fills a room with the next bytes, and returns how many they are. They are fewer only at the end. */
export type SpoolReader = (room: Uint8Array) => number;

/** One temporary file for the bytes of any number of owners, each of which need only know its last piece. */
export class Spool {
  private file: SpillFile | undefined;

  constructor(private readonly purpose: string) {}

  /** Returns the owner's new last piece. */
  add(last: number, bytes: Uint8Array): number {
    const file = (this.file ??= new SpillFile(this.purpose));
    const position = file.length;
    const link = Buffer.allocUnsafe(LINK_BYTES);
    link.writeUInt32LE(bytes.length, link.writeDoubleLE(last));
    file.append(link);
    file.append(bytes);
    return position;
  }

  /** Of an owner's pieces, in the order that they were added. */
  readerOf(last: number): SpoolReader {
    const unread: { position: number; length: number }[] = [];
    const link = Buffer.alloc(LINK_BYTES);
    for (let position = last; position !== NO_PIECE; position = link.readDoubleLE()) {
      this.file?.fill(link, position);
      unread.push({ position: position + LINK_BYTES, length: link.readUInt32LE(8) });
    }
    return (room) => {
      let filled = 0;
      for (let piece = unread.at(-1); piece && filled < room.length; piece = unread.at(-1)) {
        const length = Math.min(piece.length, room.length - filled);
        this.file?.fill(room.subarray(filled, (filled += length)), piece.position);
        piece.position += length;
        if ((piece.length -= length) === 0) unread.pop();
      }
      return filled;
    };
  }

  close(): void {
    this.file?.close();
    this.file = undefined;
  }
}
