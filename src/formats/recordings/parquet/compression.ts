import type { CompressionCodec } from "hyparquet";
import { lazy } from "../../../core/lazy.js";
import { inflateLz4Block } from "../../../io/lz4.js";
import { inflateZstdBlock } from "../../../io/zstd.js";
import { check, Fault, Unsupported } from "./fault.js";

const WRONG_SIZE = "a page does not inflate to the size that it states";
const fail = (cause: string) => new Fault(cause);

/** Inflates the pages of one file. Snappy's decoder has a memory, which a damaged page must not spoil for other files. */
export class Inflater {
  private snappy: ((bytes: Uint8Array, size: number) => Uint8Array) | undefined;

  /** The size has been checked. */
  inflate(codec: CompressionCodec | undefined, stored: Buffer, size: number): Buffer {
    const bytes = size === 0 ? Buffer.alloc(0) : this.decode(codec, stored, size);
    check(bytes.length === size, WRONG_SIZE);
    return bytes;
  }

  private decode(codec: CompressionCodec | undefined, stored: Buffer, size: number): Buffer {
    switch (codec) {
      case "UNCOMPRESSED":
        return stored;
      case "SNAPPY":
        return this.unsnap(stored, size);
      case "GZIP":
        return lazy("node:zlib").gunzipSync(stored, { maxOutputLength: size });
      case "BROTLI":
        return lazy("node:zlib").brotliDecompressSync(stored, { maxOutputLength: size });
      case "ZSTD":
        return inflateZstdBlock(stored, size, fail);
      case "LZ4_RAW":
        return inflateLz4([stored], size);
      case "LZ4":
        return inflateLz4(hadoopBlocksIn(stored, size) ?? [stored], size);
      default:
        throw new Unsupported(`is compressed with ${codec ?? "a codec of a later Parquet"}`);
    }
  }

  /** The decoder goes by the size that the data itself begins with. */
  private unsnap(stored: Buffer, size: number): Buffer {
    const view = new DataView(stored.buffer, stored.byteOffset, stored.length);
    check(lazy("hyparquet/src/thrift.js").readVarInt({ view, offset: 0 }) === size, WRONG_SIZE);
    const bytes = (this.snappy ??= lazy("hysnappy").snappyUncompressor())(stored, size);
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }
}

function inflateLz4(blocks: readonly Buffer[], size: number): Buffer {
  const room = Buffer.allocUnsafe(size);
  return room.subarray(
    0,
    blocks.reduce((to, block) => inflateLz4Block(block, room, to), 0),
  );
}

/** Hadoop puts both sizes before each block, and other writers used the same codec's name for a bare block. */
function hadoopBlocksIn(stored: Buffer, size: number): Buffer[] | undefined {
  const blocks: Buffer[] = [];
  let at = 0;
  while (at + 8 <= stored.length) {
    size -= stored.readUInt32BE(at);
    blocks.push(stored.subarray(at + 8, (at += 8 + stored.readUInt32BE(at + 4))));
  }
  return at === stored.length && size === 0 ? blocks : undefined;
}
