import { SpillFile } from "./spill.js";

/** Before each piece: where the one before it of the same owner begins, and its own length. */
const LINK_BYTES = 12;
export const NO_PIECE = -1;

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

  /** In the order that they were added. */
  *pieces(last: number): Generator<Buffer> {
    const places: [position: number, length: number][] = [];
    const link = Buffer.alloc(LINK_BYTES);
    for (let position = last; position !== NO_PIECE; position = link.readDoubleLE()) {
      this.file?.fill(link, position);
      places.push([position + LINK_BYTES, link.readUInt32LE(8)]);
    }
    for (const [position, length] of places.reverse()) {
      const bytes = Buffer.allocUnsafe(length);
      this.file?.fill(bytes, position);
      yield bytes;
    }
  }

  close(): void {
    this.file?.close();
    this.file = undefined;
  }
}
