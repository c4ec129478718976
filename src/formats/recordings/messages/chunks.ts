// Inflates the chunks of MCAP files and bags.
import { lazy } from "../../../core/lazy.js";
import { grouped, quoted } from "../../../core/words.js";
import { inflateLz4Frames } from "../../../io/lz4.js";
import { inflateZstdBlock } from "../../../io/zstd.js";
import type { RecordedFile } from "../file.js";
import { damaged } from "../recording.js";
import { Malformed } from "./cursor.js";

/** None gives more than `size` bytes. */
const INFLATERS = new Map<string, (packed: Buffer, size: number) => Buffer>([
  ["", (packed) => packed],
  ["none", (packed) => packed],
  ["lz4", inflateLz4Frames],
  ["zstd", (packed, size) => inflateZstdBlock(packed, size, (cause) => new Malformed(cause))],
  ["bz2", (packed, size) => lazy("seek-bzip").decode(packed, size)],
]);

export function inflateChunk(compression: string, packed: Buffer, size: number): Buffer {
  const inflate = INFLATERS.get(compression);
  if (!inflate) throw new Malformed(`it has the unknown compression ${quoted(compression)}`);
  let bytes;
  try {
    bytes = inflate(packed, size);
  } catch (error) {
    if (error instanceof Malformed) throw error;
    throw new Malformed(`its ${compression} data cannot be inflated, or fails its checksum`);
  }
  if (bytes.length !== size) throw new Malformed("it has another size than it says");
  return bytes;
}

/** Whatever is malformed around the messages leaves no way to tell what has been lost, so it is an error. */
export function orDamaged<Result>(file: RecordedFile, position: number, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof Malformed
      ? damaged(file, `in what begins at byte ${grouped(position)}, ${error.message}`)
      : error;
  }
}
